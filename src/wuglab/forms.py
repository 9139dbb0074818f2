"""The terms that corpora and models share: forms, features and tiers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self
from unicodedata import category, normalize

import numpy as np
from numpy.typing import NDArray

Form = tuple[str, ...]
"""A word as its symbols, in NFC and without markers. No symbol holds white space."""

Bundle = tuple[tuple[str, int], ...]
"""Feature values that hold together: [+high,-back] is (("high", 1), ("back", -1))."""

MARKERS = 2
"""Where symbols are numbered, 0 marks a word's start and 1 its end, and the symbols follow."""

_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
"""Hints for layout that text picks up when it is copied. The joiners are spelling, and stay."""


class Pair(NamedTuple):
    """An example of inflection: the form that a base takes in one cell."""

    base: Form
    cell: str
    form: Form
    lemma: str = ""  # the lexeme's name, which keeps two lexemes with one base apart


@dataclass(frozen=True, eq=False)
class Features:
    """A feature table. Segments are sorted; features keep the order of their file."""

    segments: tuple[str, ...]
    names: tuple[str, ...]
    values: NDArray[np.int8]  # segments × names, each +1, 0 or −1

    def columns(self, names: Sequence[str]) -> NDArray[np.int8] | None:
        """The values of these features, if all are here. Their case need not be the same."""
        places = {name.casefold(): i for i, name in enumerate(self.names)}
        places |= {name: i for i, name in enumerate(self.names)}
        found = [places.get(name, places.get(name.casefold(), -1)) for name in names]
        return None if -1 in found else self.values[:, found]

    def details(self) -> dict[str, Any]:
        """Return the table as JSON holds it, in the ledger and in saved models."""
        return {
            "segments": list(self.segments),
            "names": list(self.names),
            "values": self.values.tolist(),
        }

    @classmethod
    def restore(cls, details: dict[str, Any]) -> Self:
        values = np.array(details["values"], np.int8)
        return cls(tuple(details["segments"]), tuple(details["names"]), values)


@dataclass(frozen=True)
class Tier:
    """A projection: constraints on it see word boundaries and the selected segments alone."""

    name: str
    selects: Bundle
    features: tuple[str, ...]  # those that its constraints may mention
    grams: int  # its longest constraint


def as_bundle(pairs: Sequence[Sequence[Any]]) -> Bundle:
    """Restore a bundle from the lists that JSON made of it."""
    return tuple((name, value) for name, value in pairs)


def tidy(text: str) -> str:
    """Return the text in NFC, with single spaces and nothing invisible."""
    return normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def as_word(form: Sequence[str]) -> str:
    """Write a form's symbols together, or with spaces if some are several letters."""
    spaced = any(not category(mark).startswith(("M", "Lm")) for s in form for mark in s[1:])
    return (" " if spaced else "").join(form)
