"""A rule: a change, and the contexts in which it applies."""

from collections.abc import Callable, Sequence
from functools import cache
from math import sqrt
from typing import NamedTuple

from wuglab.models.inflecting.alphabet import WORD_BREAK
from wuglab.models.inflecting.changes import END, START, Change, Word

EDGE = "\0"
"""Ends every side of an edit, and stands for the edge of the word."""


class Context(NamedTuple):
    """What one side of an edit must have, read outwards: these units, and then one of a class."""

    units: str = ""
    bits: int = 0  # of the class; 0 asks for nothing


class Rule(NamedTuple):
    contexts: tuple[Context, ...]  # one for each of `sides_of`
    hits: int
    scope: int
    confidence: float

    def fits(self, sides: Sequence[str], bits: Callable[[str], int]) -> bool:
        for (units, wanted), side in zip(self.contexts, sides, strict=True):
            if not side.startswith(units):
                return False
            if wanted and (side[len(units)] == EDGE or bits(side[len(units)]) & wanted != wanted):
                return False
        return True


def sides_of(word: Word, change: Change, spans: Sequence[tuple[int, int]]) -> list[str]:
    """Return what lies left and right of each edit, read outwards. An affix has one side.

    A change without edits is treated as an empty suffix. Where there are several sides, a last one
    has a unit for each syllable, so that a rule can say how far apart its edits are.
    """
    base = word.text
    sides = [] if change else [base[::-1] + EDGE]
    for edit, (start, end) in zip(change, spans, strict=True):
        if edit.place != START:
            sides.append(base[:start][::-1] + EDGE)
        if edit.place != END:
            sides.append(base[end:] + EDGE)
    if len(sides) > 1:
        sides.append(WORD_BREAK * word.syllables + EDGE)
    return sides


@cache
def lower_limit(hits: int, scope: int, level: float) -> float:
    """Return a rule's confidence: the lower limit on its reliability, after Mikheev (1997)."""
    from scipy.special import stdtrit

    share = (hits + 0.5) / (scope + 1)
    margin = float(stdtrit(max(scope - 1, 1), level)) * sqrt(share * (1 - share) / scope)
    return max(share - margin, 0.0)
