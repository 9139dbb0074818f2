"""Finds the stems of paradigms that have several, such as Dutch blink, blonk and ge-blonk-en.

Irregular paradigms need not have the regular affixes: a weak Dutch past plural ends in -den or
-ten, and a strong one in -en. So their stems and affixes are estimated in turn, each from the
other. A way to cut a word is likely if other irregular paradigms have its affixes in that cell, and
if the paradigm's other words have its stem, or one like it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from itertools import accumulate, product
from statistics import geometric_mean
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from wuglab.corpora.paradigms.inventory import PREFIX, SUFFIX, Affix, AffixInventory
from wuglab.corpora.paradigms.strings import Words

_ROWS_LEARNED = 5_000
_LEARNING_ROUNDS = 3
_ROUNDS_IN_A_PARADIGM = 3
_STEMS_COMPARED = 4
_LEAST_CERTAINTY = 0.75  # the probability below which the likeliest cut is doubtful
_MOST_UNSHARED_STEMS = 5  # more words with a stem of their own mean that affixes were missed

# Prior weights of an affix. A weight of 1 counts as much as one irregular paradigm that has it.
_REGULAR = 3.0  # if every regular paradigm has it in this cell
_BORROWED = 1.0  # the outer part of this cell's regular affix, and a whole affix in another cell
_POSSIBLE = 0.1  # any other outer part, or an ending that follows many different letters
_UNKNOWN = 0.02

_UNSHARED_STEM = 0.2  # the weight of a stem that no other word has; each that has it adds 1
_FACTOR_PER_EDIT = 0.3  # a stem is less likely for each edit away from the paradigm's other stems


class Stem(NamedTuple):
    """A stem, the offsets of its start and end, and whether those are beyond doubt."""

    text: str
    start: int
    end: int
    is_certain: bool = True


Chances = dict[tuple[int, int], float]
"""The probability of each start and end of one word's stem."""


class _Boundaries(NamedTuple):
    """The offsets in a word at which a known prefix ends or a suffix starts, with their weights."""

    starts: dict[int, float]
    ends: dict[int, float]

    def weight(self, start: int, end: int) -> float:
        return self.starts.get(start, _UNKNOWN) * self.ends.get(end, _UNKNOWN)

    def known_spans(self) -> dict[tuple[int, int], float]:
        spans = product(self.starts, self.ends)
        return {(start, end): self.weight(start, end) for start, end in spans if start < end}


class IrregularStems:
    """Learns the affixes of some irregular paradigms, and then finds the stems of any."""

    def __init__(self, paradigms: Sequence[Words], inventory: AffixInventory) -> None:
        self._prior = self._weights = _prior_weights(inventory)
        self._inventory = inventory
        sizes = accumulate(map(len, paradigms))
        some = paradigms[: max(30, sum(size <= _ROWS_LEARNED for size in sizes))]
        for _ in range(_LEARNING_ROUNDS):
            counts: defaultdict[Affix, float] = defaultdict(float)
            for rows in some:
                for affix, chance in self._affix_chances(rows):
                    counts[affix] += chance
            # Each count is lowered by one, so that a paradigm is no evidence for its own affixes.
            self._weights = self._prior | {
                affix: self._prior.get(affix, _UNKNOWN) + count - 1
                for affix, count in counts.items()
                if count > 1
            }

    def stems(self, rows: Words) -> dict[str, Stem]:
        """Return the likeliest stem of each word."""
        found = {}
        for word, chances in self._cut_chances(rows).items():
            (start, end), chance = max(chances.items(), key=lambda item: item[1])
            found[word] = Stem(word[start:end], start, end, chance >= _LEAST_CERTAINTY)
        markers = {
            letter
            for letter in {stem.text[-1] for stem in found.values()}
            if self._is_a_regular_marker(letter, found, rows)
        }
        # A last letter also goes to the suffix if another word has it there: find-est, find-en.
        joints = {
            word[stem.start : stem.end + 1] for word, stem in found.items() if word[stem.end :]
        }
        found |= {
            word: stem._replace(text=stem.text[:-1], end=stem.end - 1)
            for word, stem in found.items()
            if len(stem.text) > 1 and (stem.text[-1] in markers or stem.text in joints)
        }
        stem_counts = Counter(stem.text for stem in found.values())
        alone = [word for word, stem in found.items() if stem_counts[stem.text] == 1]
        if len(alone) > _MOST_UNSHARED_STEMS:
            found |= {word: found[word]._replace(is_certain=False) for word in alone}
        return found | {"": Stem("", 0, 0)}

    def _is_a_regular_marker(self, letter: str, stems: dict[str, Stem], rows: Words) -> bool:
        """Tell whether a letter begins a regular suffix wherever it ends one of these stems.

        Icelandic taldi and töldum have the weak endings -di and -dum. Without the d, their stems
        also end as the present's tel does.
        """
        marked = {word: stem for word, stem in stems.items() if stem.text.endswith(letter)}
        other_ends = {stem.text[-1] for word, stem in stems.items() if word not in marked}
        suffixes = self._inventory.by_cell[SUFFIX]
        return any(stem.text[-2:-1] in other_ends for stem in marked.values()) and all(
            word[marked[word].end - 1 :] in suffixes[cell] for cell, word in rows if word in marked
        )

    def _affix_chances(self, rows: Words) -> Iterator[tuple[Affix, float]]:
        chances, variants = self._cut_chances(rows), Counter(cell for cell, _ in rows)
        for cell, word in rows:
            for (start, end), chance in chances.get(word, {}).items():
                yield (PREFIX, cell, word[:start]), chance / variants[cell]
                yield (SUFFIX, cell, word[end:]), chance / variants[cell]

    def _cut_chances(self, rows: Words) -> dict[str, Chances]:
        cells = defaultdict(list)
        for cell, word in rows:
            if word:
                cells[word].append(cell)
        edges = {word: self._boundaries(word, own) for word, own in cells.items()}
        chances = {word: _normalised(own.known_spans()) for word, own in edges.items()}
        for _ in range(_ROUNDS_IN_A_PARADIGM):
            stem_counts: defaultdict[str, float] = defaultdict(float)
            for word, own in chances.items():
                for (start, end), chance in own.items():
                    stem_counts[word[start:end]] += chance
            main = nlargest(_STEMS_COMPARED, stem_counts, key=stem_counts.__getitem__)
            total = sum(stem_counts[stem] for stem in main)
            for word, word_edges in edges.items():
                weights = word_edges.known_spans()
                # A stem that the paradigm has may take unknown affixes, as know takes -n.
                for stem, count in stem_counts.items():
                    if count > 0.5 and (start := word.find(stem)) >= 0:
                        span = start, start + len(stem)
                        weights[span] = word_edges.weight(*span)
                for start, end in weights:
                    stem = word[start:end]
                    others = stem_counts.get(stem, 0) - chances[word].get((start, end), 0)
                    edits = sum(stem_counts[s] * _distance(stem, s) for s in main) / total
                    weights[start, end] *= (others + _UNSHARED_STEM) * _FACTOR_PER_EDIT**edits
                chances[word] = _normalised(weights)
        return chances

    def _boundaries(self, word: str, cells: list[str]) -> _Boundaries:
        """Find where a known prefix may end and a known suffix may start. Either may be empty."""
        starts = {i: self._weight(PREFIX, cells, word[:i]) for i in range(len(word))}
        ends = {i: self._weight(SUFFIX, cells, word[i:]) for i in range(1, len(word) + 1)}
        return _Boundaries(
            {i: weight for i, weight in starts.items() if weight > _UNKNOWN or i == 0},
            {i: weight for i, weight in ends.items() if weight > _UNKNOWN or i == len(word)},
        )

    def _weight(self, side: int, cells: list[str], text: str) -> float:
        """Weigh an affix in a word that fills these cells, by the geometric mean over them."""
        weights = []
        for cell in cells:
            is_free = side == SUFFIX and self._inventory.affixes.suffixes[cell].is_free(text)
            weights.append(
                self._weights.get((side, cell, text), _POSSIBLE if is_free else _UNKNOWN)
            )
        return geometric_mean(weights) if len(set(weights)) > 1 else weights[0]


def _prior_weights(inventory: AffixInventory) -> dict[Affix, float]:
    """Give prior weights to the regular affixes, and to their outer parts, such as -en of -den."""
    weights: dict[Affix, float] = {}
    for side, by_cell in enumerate(inventory.by_cell):
        shares: dict[tuple[str, str], float] = {}
        for cell, texts in by_cell.items():
            total = sum(inventory.counts[side, cell, text] for text in texts) or 1
            shares |= {(cell, text): inventory.counts[side, cell, text] / total for text in texts}
        anywhere: defaultdict[str, float] = defaultdict(float)
        for (_, text), share in shares.items():
            anywhere[text] = max(anywhere[text], share)
        for (cell, text), share in shares.items():
            for size in range(len(text) + 1):
                part = text[:size] if side == PREFIX else text[len(text) - size :]
                weight = _REGULAR if part == text else _BORROWED * anywhere[part]
                weights[side, cell, part] = (
                    weights.get((side, cell, part), _POSSIBLE) + weight * share
                )
    return weights


@lru_cache(maxsize=4096)  # each round compares the same stems of a paradigm
def _distance(stem: str, other: str) -> int:
    """Count the edits between two stems. An edit of the first or last letter counts twice."""
    return Levenshtein.distance(stem, other) + (stem[0] != other[0]) + (stem[-1] != other[-1])


def _normalised(weights: Chances) -> Chances:
    total = sum(weights.values())
    return {span: weight / total for span, weight in weights.items()}
