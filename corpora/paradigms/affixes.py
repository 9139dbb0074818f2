"""Finds each cell's affixes from the variety of letters beside them (Harris's criterion)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from math import exp, log

LONGEST_AFFIX = 12
LEAST_VARIETY = 2.9  # as a perplexity: about three different letters, equally often
FREE_SHARE = 0.25  # the variety that a free ending needs, as a share of the greatest in its cell


class FreeEndings:
    """A cell's free endings: those that follow many different letters, as a real suffix does."""

    def __init__(self, words: Iterable[str]) -> None:
        before: defaultdict[str, list[str]] = defaultdict(list)
        for word in set(words):
            for cut in _cuts(word):
                before[word[cut:]].append(word[cut - 1])
        variety = {end: _perplexity(seen) for end, seen in before.items() if len(seen) > 2}
        best = max(variety.values(), default=0)
        self._shares = {end: v / best for end, v in variety.items() if v >= LEAST_VARIETY} | {"": 1}

    def is_free(self, ending: str) -> bool:
        return self._shares.get(ending, 0) >= FREE_SHARE


class FreeAffixes:
    """Each cell's free suffixes and prefixes, learned from at most `most` of its words.

    Prefixes are kept as the endings of reversed words.
    """

    def __init__(self, rows: Iterable[tuple[str, str]], most: int) -> None:
        by_cell = defaultdict(list)
        for cell, word in rows:
            by_cell[cell].append(word)
        self.suffixes: defaultdict[str, FreeEndings] = defaultdict(lambda: FreeEndings([]))
        self.prefixes: defaultdict[str, FreeEndings] = defaultdict(lambda: FreeEndings([]))
        for cell, words in by_cell.items():
            self.suffixes[cell] = FreeEndings(words[:most])
            self.prefixes[cell] = FreeEndings(word[::-1] for word in words[:most])


def _cuts(word: str) -> range:
    return range(max(1, len(word) - LONGEST_AFFIX), len(word) + 1)


def _perplexity(letters: list[str]) -> float:
    total = len(letters)
    return total / exp(sum(n * log(n) for n in Counter(letters).values()) / total)
