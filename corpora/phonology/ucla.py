"""The UCLA learner's files of projections and of trigram limits.

Projections may also be tabbed, as Gouskova & Gallagher's learner writes them.
"""

import csv
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from wuglab.corpora.tables.roles import key
from wuglab.corpora.text import read_text
from wuglab.errors import InputError
from wuglab.forms import Bundle, Features, Tier, tidy
from wuglab.validated import unknown

BOUNDARY = "word_boundary"
SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}

_TIER = re.compile(
    rf"(?P<name>.+?) \[?(?P<selects>[{re.escape(''.join(SIGNS))}][^:]*?)\]? ?"
    r"(?:: ?(?P<features>[^:]*?))?(?: ?\bgrams ?: ?(?P<grams>[0-9]{1,3}))?",
    re.IGNORECASE,
)
_TABBED = re.compile(
    r"(?P<name>\S+) (?P<selects>any|[-+−–].*?) (?P<features>\w.*?)(?P<grams>(?: [0-9]{1,3})+)"
)
Item = TypeVar("Item")


def read_projections(path: Path, features: Features, encoding: str | None) -> tuple[Tier, ...]:
    """Return the tiers. The default one, which has every segment, needs no listing."""
    parsed = _parse_lines(path, encoding, lambda line: _tier(line, features))
    tiers = [tier for tier in parsed if tier is not None]
    names = [tier.name for tier in tiers]
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise InputError(f"{path}: two tiers are called {repeated[0]!r}. Rename one.")
    return tuple(tiers)


def read_trigram_limits(path: Path, features: Features, encoding: str | None) -> tuple[Bundle, ...]:
    return tuple(sorted(_parse_lines(path, encoding, lambda line: _bundle(line, features))))


def _parse_lines(path: Path, encoding: str | None, parse: Callable[[str], Item]) -> list[Item]:
    items: list[Item] = []
    problems: list[str] = []
    for number, line in enumerate(read_text(path, encoding).split("\n"), 1):
        if (line := _unpadded(line)) and not line.startswith("# "):
            try:
                items.append(parse(line))
            except InputError as error:
                problems += error.at(f"{path}, line {number}").problems
    if problems:
        raise InputError(*problems[:10])
    if not items:
        raise InputError(f"{path} is empty.")
    return list(dict.fromkeys(items))


def _unpadded(line: str) -> str:
    """Undo what a spreadsheet does to a line: its padding, quotes and separators for tabs."""
    line = tidy(line).strip(" ,;")
    if ":" not in line and (ending := re.search(r"([,;])[0-9]+$", line)):
        line = " ".join(next(csv.reader([line[:10_000]], delimiter=ending[1])))
    return "" if line.startswith("```") else line.replace('"', "").strip(" ,;`")


def _tier(line: str, features: Features) -> Tier | None:
    match = (":" not in line and _TABBED.fullmatch(line)) or _TIER.fullmatch(line)
    if match and match["selects"] == "any":
        return None
    grams = max(map(int, (match["grams"] or "3").split())) if match else 0
    if match is None or grams < 1:
        raise InputError(
            f"{line!r} is not a tier. Write it as: Vowel +syllabic : high, back Grams: 3"
        )
    names = [] if match["features"] == "all" else _items(match["features"] or "")
    listed = [_feature(name, features) for name in names]
    return Tier(
        name=match["name"],
        selects=_bundle(match["selects"], features),
        features=tuple(dict.fromkeys(listed)) or (*features.names, BOUNDARY),
        grams=grams,
    )


def _bundle(text: str, features: Features) -> Bundle:
    values = _items(text.strip("[] "))
    if not values or any(value[0] not in SIGNS for value in values):
        raise InputError(f"{text!r} is not a natural class. Write it as: +high,-back")
    return tuple((_feature(value[1:].strip(), features), SIGNS[value[0]]) for value in values)


def _items(text: str) -> list[str]:
    return [item.strip() for item in re.split("[,;]", text) if item.strip()]


def _feature(name: str, features: Features) -> str:
    """Return a feature's name as the table spells it."""
    names = [*features.names, BOUNDARY]
    matches = [name] if name in names else [n for n in names if key(n) == key(name)]
    if not matches and name == "wb":
        return BOUNDARY
    if len(matches) != 1:
        raise InputError(unknown("feature", name, names))
    return matches[0]
