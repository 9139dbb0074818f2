"""Grammars as the UCLA learner writes them: `*[+a][^-b,+c]  (tier=default)  3.282`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from math import isnan, nan
from unicodedata import normalize

from wuglab.errors import InputError, Problems
from wuglab.forms import Features, Tier
from wuglab.models.maxent.classes import SEGMENT, NaturalClass
from wuglab.models.maxent.grammar import DEFAULT_TIER, Constraint, tier_of_class

MAX_CONSTRAINTS = 5000
MAX_CLASSES_IN_CONSTRAINT = 12
MAX_WEIGHT = 1e6
NAMED = 20  # constraints in one message

_MINUS = "-−–"
_GAP = r"""[\s,;|"']*+"""  # what a spreadsheet or a typist puts between fields
_MEANT = re.compile(rf"^\*|^\[|\[\s*[{_MINUS}+^]|\(tier")  # as a constraint, however mistyped
_LINE = re.compile(
    rf"""{_GAP} (?:\d+\.?{_GAP})?  # the learner's trace numbers its constraints
    \*?\s* (?P<classes>(?:\[[^][]*\]\s*+)++) (?P<gap>{_GAP})
    (?:\(\s*tier\s*=(?P<tier>.*?)\){_GAP})?
    (?:weight\s*={_GAP})?
    (?P<weight>[{_MINUS}+]?(?:\d+[.,]?\d*+|\.\d+)(?:e[{_MINUS}+]?\d+)?)? {_GAP}""",
    re.VERBOSE | re.IGNORECASE,
)


def read_grammar(text: str) -> tuple[list[Constraint], list[float]]:
    """Return the constraints and their weights, which are NaN where the text gives none."""
    lines = _constraint_lines(text)
    if not lines:
        raise InputError("there is no constraint here, such as *[+a][-b] (tier=default) 2.5")
    if len(lines) > MAX_CONSTRAINTS:
        raise InputError(
            f"this grammar has {len(lines):,} lines, and the limit is {MAX_CONSTRAINTS:,}."
        )
    problems, read = Problems(), []
    for number, line in lines:
        with problems.gathered(f"line {number}, {line.strip()[:200]!r}"):
            read.append(_read_line(line))
    problems.check()
    return [constraint for constraint, _ in read], [weight for _, weight in read]


def with_spelt_tiers(
    tiers: tuple[Tier, ...], constraints: Iterable[Constraint], features: Features
) -> tuple[Tier, ...]:
    """Add the tiers that constraints define by naming a class, as in `(tier=[+syllabic])`."""
    known = {tier.name: tier for tier in tiers}
    for name in dict.fromkeys(constraint.tier for constraint in constraints):
        if name not in known and re.fullmatch(r"\[[^^][^][]*\]", name):
            known[name] = replace(tier_of_class(_read_class(name[1:-1]), features), name=name)
    return tuple(known.values())


def require_weights(
    constraints: Iterable[Constraint], weights: Iterable[float], remedy: str
) -> None:
    if bare := [str(c) for c, weight in zip(constraints, weights, strict=True) if isnan(weight)]:
        more = f" and {len(bare) - NAMED} more" * (len(bare) > NAMED)
        raise InputError(f"there is no weight for {' '.join(bare[:NAMED])}{more}. {remedy}")


def write_grammar(constraints: Iterable[Constraint], weights: Iterable[float]) -> str:
    return "".join(
        f"{constraint}\t(tier={constraint.tier})\t{'' if isnan(weight) else float(weight)}\n"
        for constraint, weight in zip(constraints, weights, strict=True)
    )


def canonical_grammar(text: str) -> str:
    return write_grammar(*read_grammar(text))


def _constraint_lines(text: str) -> list[tuple[int, str]]:
    """Return the numbered lines, without empty ones, comments, and a title above the first."""
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(normalize("NFC", text).split("\n"), 1):
        bare = re.sub(f"^{_GAP}", "", line)
        is_title = not (lines or _MEANT.search(bare))
        if bare and not bare.startswith("#") and not is_title:
            lines.append((number, line))
    return lines


def _read_line(line: str) -> tuple[Constraint, float]:
    match = _LINE.fullmatch(line)
    if not match:
        raise InputError(
            "write a constraint, its tier and its weight: *[+a][-b] (tier=default) 2.5"
        )
    classes = tuple(map(_read_class, re.findall(r"\[(.*?)\]", match["classes"])))
    if len(classes) > MAX_CLASSES_IN_CONSTRAINT:
        raise InputError(f"a constraint may have at most {MAX_CLASSES_IN_CONSTRAINT} classes.")
    tier = DEFAULT_TIER if match["tier"] is None else match["tier"].strip()
    if tier.lower() == DEFAULT_TIER:
        tier = DEFAULT_TIER
    return Constraint(classes, tier), _read_weight(match)


def _read_weight(match: re.Match[str]) -> float:
    written = match["weight"]
    if written is None:
        return nan
    quoted = match.string[match.start("weight") - 1] == '"'
    if "," in written and "," in match["gap"] and not quoted:
        raise InputError(f"{written} may be one number or two. Write it with a decimal point.")
    weight = float(re.sub(f"[{_MINUS}]", "-", written).replace(",", "."))
    if not 0 <= weight <= MAX_WEIGHT:
        raise InputError(f"a weight is a penalty, from 0 to {MAX_WEIGHT:,.0f}, not {written}.")
    return abs(weight)


def _read_class(text: str) -> NaturalClass:
    text = text.strip()
    if not text:
        return SEGMENT
    bundle = []
    for value in map(str.strip, text.removeprefix("^").split(",")):
        if len(value) < 2 or value[0] not in "+" + _MINUS:
            raise InputError(f"{value!r} is no feature value. Write + or -, and then a feature.")
        bundle.append((value[1:].strip(), 1 if value[0] == "+" else -1))
    return NaturalClass(tuple(bundle), complement=text.startswith("^"))
