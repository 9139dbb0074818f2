"""What reading skipped, merged or found odd, and the problems that stop it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import pandas as pd

from wuglab.errors import InputError

_SHOWN = 10


@dataclass
class Notes:
    lines: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    choices: list[str] = field(default_factory=list)

    def chose(self, sentence: str) -> None:
        """Record what wuglab chose for the user. `data show` and the report's Methods print it."""
        if sentence not in self.choices:
            self.choices.append(sentence)

    def add(self, line: str) -> None:
        if line not in self.lines:
            self.lines.append(line)

    def count(self, what: str, values: pd.Series, outcome: str, advice: str = "") -> None:
        """Say what became of some values, which are indexed by their lines."""
        if len(values):
            self.counts[what] = self.counts.get(what, 0) + len(values)
            first = f"line {values.index[0]}: {quoted(values.iloc[0])}"
            self.add(f"{what}: {len(values):,} {outcome} (first on {first}). {advice}".strip())


def refuse(name: str, values: pd.Series, fault: str) -> None:
    """Raise InputError if there are any values. They are indexed by their lines."""
    problems = [
        f"{name}, line {line}: {quoted(value)} {fault}" for line, value in values[:_SHOWN].items()
    ]
    if len(values) > _SHOWN:
        problems.append(f"{name}: {len(values) - _SHOWN:,} more values have the same fault.")
    if problems:
        raise InputError(*problems)


def quoted(text: str) -> str:
    return repr(text if len(text) <= 50 else text[:50] + "…")


def listed(texts: Iterable[str], most: int = 20) -> str:
    first = list(islice(texts, most + 1))
    return ", ".join(map(quoted, first[:most])) + (", …" if len(first) > most else "")
