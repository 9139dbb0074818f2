"""A paradigm is regular if its forms are one stem, with affixes that other paradigms have too."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from wuglab.corpora.paradigms.affixes import Affixes

Words = Mapping[str, Collection[tuple[str, str]]]
"""Each lemma's cells, with their words as a Speller writes them."""

# How many paradigms, and what share of those with the cell, must have an affix in common.
FREE_AFFIX = (2, 0.02)  # one that also attaches to many different letters
OTHER_AFFIX = (3, 0.04)
NO_AFFIX = (2, 0.15)  # every word ends in nothing, so variety is no evidence for a bare stem
FEW_PARADIGMS = 10  # among so few, any two make a class
STRAY_CELLS = 0.02  # a slip in one cell of a large paradigm does not make it irregular


class Frame(NamedTuple):
    """A word of one cell, as what stands round the string that its whole paradigm shares."""

    cell: str
    before: str
    core: str
    after: str


def common_stretch(words: Collection[str]) -> str:
    """The longest string that is in every word, and the leftmost of those."""
    shortest = min(sorted(words), key=len)
    for size in range(len(shortest), 0, -1):
        for start in range(len(shortest) - size + 1):
            stretch = shortest[start : start + size]
            if all(stretch in word for word in words):
                return stretch
    return ""


class Regularity:
    def __init__(self, words: Words) -> None:
        self.affixes = Affixes(row for rows in words.values() for row in rows)
        self.cores = {
            lemma: common_stretch({word for _, word in rows}) for lemma, rows in words.items()
        }
        filled = Counter(cell for rows in words.values() for cell in dict(rows))
        evidence = {
            lemma: [(cell, word) for cell, word in rows if filled[cell] > 2]
            for lemma, rows in words.items()
        }
        self.judged = {lemma for lemma, rows in evidence.items() if len(rows) > 1}
        """The lemmas with two or more words in cells that other paradigms fill."""

        frames = {
            lemma: {Frame(cell, *word.partition(core)) for cell, word in evidence[lemma]}
            for lemma, core in self.cores.items()
            if core and lemma in self.judged
        }
        self.links = _largest_regular_set(frames, self.affixes, filled)
        """The regular lemmas, each with the letter that it adds before some suffixes, or ""."""


def _largest_regular_set(
    frames: dict[str, set[Frame]], affixes: Affixes, filled: Counter[str]
) -> dict[str, str]:
    """Drops paradigms whose affixes too few others share, until none is left to drop."""
    while True:
        norms = _Norms(frames.values(), affixes, filled)
        links = {lemma: norms.link(rows) for lemma, rows in frames.items()}
        kept = {lemma: link for lemma, link in links.items() if link is not None}
        if len(kept) == len(frames):
            return kept
        frames = {lemma: frames[lemma] for lemma in kept}


class _Norms:
    """What enough of these paradigms do in each cell."""

    def __init__(
        self, paradigms: Collection[set[Frame]], affixes: Affixes, filled: Counter[str]
    ) -> None:
        def enough(cell: str, count: int, bar: tuple[int, float]) -> bool:
            least = 2 if filled[cell] <= FEW_PARADIGMS else bar[0]
            return count >= max(least, bar[1] * filled[cell])

        def prefix_bar(cell: str, prefix: str) -> tuple[int, float]:
            return FREE_AFFIX if affixes.prefixes[cell].is_free(prefix[::-1]) else OTHER_AFFIX

        def suffix_bar(cell: str, suffix: str) -> tuple[int, float]:
            if not suffix:
                return NO_AFFIX
            return FREE_AFFIX if affixes.suffixes[cell].is_free(suffix) else OTHER_AFFIX

        self._prefixes = {
            (cell, prefix)
            for (cell, prefix), count in _tally({(f.cell, f.before) for f in p} for p in paradigms)
            if not prefix or enough(cell, count, prefix_bar(cell, prefix))
        }
        self._suffixes = {
            (cell, suffix)
            for (cell, suffix), count in _tally({(f.cell, f.after) for f in p} for p in paradigms)
            if enough(cell, count, suffix_bar(cell, suffix))
        }
        # Irregular verbs are no witnesses to spelling: usc-i says nothing against cerc-h-i.
        self._joints = {
            (f.core[-1], f.cell, f.after)
            for frames in paradigms
            if all(self._is_plain(f) for f in frames)
            for f in frames
        }

    def link(self, frames: set[Frame]) -> str | None:
        """The one letter, or none, that must join stem and suffix. None if that is not enough."""
        odd = [frame for frame in frames if not self._is_plain(frame)]
        links = Counter(frame.after[0] for frame in odd if self._is_spelling(frame))
        link = max(sorted(links), key=links.__getitem__, default="")
        return link if len(odd) - links[link] <= STRAY_CELLS * len(frames) else None

    def _is_plain(self, frame: Frame) -> bool:
        cell, before, core, after = frame
        suffixes = {(cell, after), (cell, core[-1] + after)}  # lasci + i is written lasci
        return (cell, before) in self._prefixes and not suffixes.isdisjoint(self._suffixes)

    def _is_spelling(self, frame: Frame) -> bool:
        """A doubled letter (stop-p-ed), or one that no such stem goes without (lleg-u-é)."""
        cell, before, core, after = frame
        suffix = after[1:]
        if not (suffix and (cell, before) in self._prefixes and (cell, suffix) in self._suffixes):
            return False
        return after[0] == core[-1] or (core[-1], cell, suffix) not in self._joints


def _tally(sets: Iterable[set[tuple[str, str]]]) -> Iterable[tuple[tuple[str, str], int]]:
    return Counter(key for keys in sets for key in keys).items()
