"""Forms as arrays of symbol numbers, for the models that take many forms at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wuglab.forms import Form

Codes = NDArray[np.int64]
Floats = NDArray[np.float64]
UNKNOWN = -1
MANY_FORMS = 1000


@dataclass(frozen=True, eq=False)
class Coded:
    """Forms laid end to end. A symbol's code is its place in the alphabet, or UNKNOWN."""

    codes: Codes
    lengths: Codes

    @classmethod
    def of(cls, forms: Sequence[Form], symbols: Sequence[str]) -> Self:
        code = {symbol: i for i, symbol in enumerate(symbols)}
        lengths = np.fromiter(map(len, forms), np.int64)
        text = "".join(map("".join, forms)) if len(forms) > MANY_FORMS else ""
        if text and len(text) == lengths.sum():
            # Each symbol is one character, so NumPy can look them all up at once.
            characters = np.array([text]).view(np.uint32)
            table = np.full(characters.max() + 1, UNKNOWN)
            for point in np.flatnonzero(np.bincount(characters)).tolist():
                table[point] = code.get(chr(point), UNKNOWN)
            return cls(table[characters], lengths)
        codes = map(code.get, chain.from_iterable(forms), repeat(UNKNOWN))
        return cls(np.fromiter(codes, np.int64), lengths)

    @cached_property
    def owners(self) -> Codes:
        """The number of the form that each symbol is in."""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @property
    def positions(self) -> Codes:
        """Each symbol's place in its form, from 0."""
        starts = np.cumsum(self.lengths) - self.lengths
        return np.arange(len(self.codes)) - np.repeat(starts, self.lengths)

    def count(self, marked: NDArray[np.bool_]) -> Codes:
        """Count the marked symbols of each form."""
        return np.bincount(self.owners[marked], minlength=len(self.lengths))

    def by_form(self, values: Floats) -> list[Floats]:
        """Cut an array with a value for each symbol into an array for each form."""
        return np.split(values, np.cumsum(self.lengths))[:-1]

    def recoded(self, table: Codes) -> "Coded":
        """Look each code up in `table`, and drop it where that gives UNKNOWN."""
        codes = table[self.codes]
        kept = (codes != UNKNOWN) & (self.codes != UNKNOWN)
        return Coded(codes[kept], self.count(kept))

    def padded(self, before: Sequence[int], after: Sequence[int]) -> "Coded":
        """Put these codes before and after each form."""
        lengths = self.lengths + len(before) + len(after)
        ends = np.cumsum(lengths)
        codes = np.empty(lengths.sum(), np.int64)
        shifts = self.owners * (len(before) + len(after)) + len(before)
        codes[np.arange(len(self.codes)) + shifts] = self.codes
        codes[(ends - lengths)[:, None] + np.arange(len(before))] = before
        codes[ends[:, None] + np.arange(-len(after), 0)] = after
        return Coded(codes, lengths)

    def windows(self, width: int, boundary: int) -> tuple[Codes, "Coded"]:
        """Return the n-gram that ends at each symbol and each form's end, and those last codes.

        `boundary` stands for the end, and for whatever lies before the start.
        """
        ended = self.padded([], [boundary])
        padded = ended.padded([boundary] * (width - 1), []).codes
        firsts = np.arange(len(ended.codes)) + ended.owners * (width - 1)
        return np.array([padded[firsts + place] for place in range(width)]).T, ended
