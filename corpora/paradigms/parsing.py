"""Parses a paradigm as one stem with known affixes, and lists the changes that this assumes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from wuglab.corpora.paradigms.inventory import PREFIX, SUFFIX, AffixInventory, Support
from wuglab.corpora.paradigms.strings import Words, common_substring

_MOST_STEMS_TRIED = 3
_MOST_LETTERS_CHANGED = 3

Place = Literal["length", "start", "end", "inside"]


class Change(NamedTuple):
    """One difference between a word and the plain sequence of its prefix, stem and suffix."""

    place: Place
    old: str
    new: str
    offset: int  # how many letters of the stem follow it; -1 if it takes in the suffix's first


class Cut(NamedTuple):
    """A word cut into a prefix, a stem and a suffix. `start` and `end` are the stem's offsets."""

    cell: str
    word: str
    prefix: str
    suffix: str
    start: int
    end: int
    support: Support  # of the rarer affix
    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Parse:
    stem: str
    cuts: list[Cut]
    unparsed: list[tuple[str, str]]  # each cell and word that is not this stem with known affixes

    @property
    def is_plain(self) -> bool:
        return not (self.unparsed or any(cut.changes for cut in self.cuts))


class ParadigmParser:
    def __init__(self, inventory: AffixInventory) -> None:
        self._prefixes, self._suffixes = inventory.by_cell
        self._counts = inventory.counts

    def parses(self, rows: Words) -> list[Parse]:
        """Return a paradigm's parses.

        If one unchanged stem with firm affixes fits every word, that is the only parse. Otherwise
        the likeliest stems are tried too, each with the changes that it needs.
        """
        core = common_substring({word for _, word in rows})
        tried = (self._parse_without_changes(rows, stem) for stem in _trimmed_stems(core))
        plain = [parse for parse in tried if parse]
        plain.sort(key=lambda parse: (-min(cut.support for cut in parse.cuts), len(parse.stem)))
        if plain and min(cut.support for cut in plain[0].cuts) == Support.FIRM:
            return plain[:1]
        counts = Counter(stem for cell, word in rows for stem in self._possible_stems(cell, word))
        stems = sorted(counts, key=lambda stem: (-counts[stem], len(stem), stem))
        changed = [self._parse_with_changes(rows, stem) for stem in stems[:_MOST_STEMS_TRIED]]
        return plain[:1] + changed

    def _parse_without_changes(self, rows: Words, stem: str) -> Parse | None:
        cuts = []
        for cell, word in rows:
            if not (cut := self._exact_cut(cell, word, stem)):
                return None
            cuts.append(cut)
        return Parse(stem, cuts, [])

    def _exact_cut(self, cell: str, word: str, stem: str) -> Cut | None:
        prefixes, suffixes = self._prefixes[cell], self._suffixes[cell]
        start = word.find(stem)
        while start >= 0:
            end = start + len(stem)
            if (prefix := word[:start]) in prefixes:
                # A letter that both ends the stem and begins the suffix may be written once.
                own, shared = (suffixes.get(word[cut:], Support.NONE) for cut in (end, end - 1))
                if support := min(prefixes[prefix], max(own, shared)):
                    suffix = word[end - (shared > own) :]
                    return Cut(cell, word, prefix, suffix, start, end, support)
            start = word.find(stem, start + 1)
        return None

    def _possible_stems(self, cell: str, word: str) -> set[str]:
        starts = [len(prefix) for prefix in self._prefixes[cell] if word.startswith(prefix)]
        ends = [len(word) - len(suffix) for suffix in self._suffixes[cell] if word.endswith(suffix)]
        return {word[start:end] for start in starts for end in ends if start < end}

    def _parse_with_changes(self, rows: Words, stem: str) -> Parse:
        cuts, unparsed = [], []
        for cell, word in rows:
            cut = self._exact_cut(cell, word, stem)
            if not cut or cut.support < Support.FIRM:
                near = self._nearest_cut(cell, word, stem, cut.support if cut else Support.NONE)
                cut = near or cut
            if cut:
                cuts.append(cut)
            else:
                unparsed.append((cell, word))
        return Parse(stem, cuts, unparsed)

    def _nearest_cut(self, cell: str, word: str, stem: str, to_beat: Support) -> Cut | None:
        """Find the affixes with which the stem comes closest to the word.

        An affix may differ from the known one only in the letter that touches the stem.
        """
        prefixes, suffixes = self._prefixes[cell], self._suffixes[cell]
        fitting = [p for p in prefixes if prefixes[p] > to_beat and word.startswith(p[:-1])]
        options = [
            (
                distance + (not word.startswith(prefix)) / 2 + (not word.endswith(suffix)) / 2,
                -self._counts[PREFIX, cell, prefix] - self._counts[SUFFIX, cell, suffix],
                prefix,
                suffix,
            )
            for suffix in suffixes
            if suffixes[suffix] > to_beat and word.endswith(suffix[1:])
            for prefix in fitting
            if (distance := Levenshtein.distance(prefix + stem + suffix, word))
            <= _MOST_LETTERS_CHANGED
        ]
        if not options:
            return None
        *_, prefix, suffix = min(options)
        if stem in word:
            start = word.index(stem)
            end = start + len(stem)
        else:
            start = len(prefix) - (not word.startswith(prefix))
            end = len(word) - len(suffix) + (not word.endswith(suffix))
        if start >= end:
            return None
        changes = tuple(_changes(prefix, stem, suffix, word))
        support = min(prefixes[prefix], suffixes[suffix])
        return Cut(cell, word, prefix, suffix, start, end, support, changes)


def _trimmed_stems(core: str) -> Iterator[str]:
    """Yield the shared substring with up to two letters removed from each end."""
    for start in range(3):
        for end in range(len(core), max(start, len(core) - 3), -1):
            yield core[start:end]


def _changes(prefix: str, stem: str, suffix: str, word: str) -> Iterator[Change]:
    plain, start, end = prefix + stem + suffix, len(prefix), len(prefix) + len(stem)
    spans: list[list[int]] = []
    for tag, left, right, new_left, new_right in Levenshtein.opcodes(plain, word).as_list():
        if tag != "equal" and spans and spans[-1][1] == left:
            spans[-1][1::2] = right, new_right
        elif tag != "equal":
            spans.append([left, right, new_left, new_right])
    for left, right, new_left, new_right in spans:
        # A letter that is doubled, or no longer doubled, is a change of its own.
        surplus = (right - left) - (new_right - new_left)
        if surplus > 0 and plain[left] == plain[left - 1 : left]:
            yield Change("length", plain[left], "", max(0, end - left - 1))
            left += 1
        elif surplus < 0 and word[new_left] == word[new_left - 1 : new_left]:
            yield Change("length", "", word[new_left], max(0, end - left))
            new_left += 1
        old, new = plain[left:right], word[new_left:new_right]
        place: Place = "inside"
        if len(old + new) == 1 and old + new == plain[right : right + 1]:
            place = "length"
        elif right >= end:
            place = "end"
        elif left <= start and (prefix or not old):
            place = "start"
        if old or new:
            yield Change(place, old, new, end - right)
