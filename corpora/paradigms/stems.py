"""Finds the stems of a paradigm that has several."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import product

from wuglab.corpora.paradigms.affixes import Affixes
from wuglab.corpora.paradigms.strings import Words


@dataclass(frozen=True)
class Stem:
    """A stem, and the offsets of its start and end."""

    text: str
    start: int
    end: int


def cut_irregular(rows: Words, core: str, affixes: Affixes) -> dict[str, Stem]:
    """Strip from each word the affixes that leave it the stem that most others can have too.

    Every stem must contain the `core`.
    """
    options: defaultdict[str, dict[str, int]] = defaultdict(dict)  # each stem, and its start
    for cell, word in rows:
        options[word][word] = 0
        starts = affixes.prefixes[cell].lengths(word[::-1])
        for start, size in product(starts, affixes.suffixes[cell].lengths(word)):
            stem = word[start : len(word) - size]
            if stem and core in stem:
                options[word][stem] = start
    takers = Counter(stem for stems in options.values() for stem in stems)

    def merit(stem: str) -> tuple[int, int]:
        # Letters that the same words share are stem. A word that shares none loses all it can.
        return takers[stem], len(stem) if takers[stem] > 1 else -len(stem)

    chosen = {word: max(stems, key=merit) for word, stems in options.items()}
    shared = sorted({stem for stem in chosen.values() if takers[stem] > 1})
    if len(core) >= max(3, min(map(len, options)) - 1):  # all but the whole of a word
        shared.append(core)
    cuts = {}
    for word, stem in chosen.items():
        start = options[word][stem]
        if stem == word and takers[stem] == 1:  # a rare suffix on a known stem: know + n
            stem = max(filter(word.startswith, shared), key=len, default=word)
        cuts[word] = Stem(stem, start, start + len(stem))
    return _recut(cuts)


def _recut(cuts: dict[str, Stem]) -> dict[str, Stem]:
    """Move a stem's last letter to the suffix if another word has it there: find-est, find-en."""
    joints = {(cut.text, word[cut.end : cut.end + 1]) for word, cut in cuts.items()}
    return {
        word: Stem(cut.text[:-1], cut.start, cut.end - 1)
        if cut.text[1:] and (cut.text[:-1], cut.text[-1]) in joints
        else cut
        for word, cut in cuts.items()
    }
