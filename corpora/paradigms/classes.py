"""Groups paradigms into inflection classes. A missing cell fits any class."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from wuglab.corpora.paradigms.strings import Words, around, places

_MOST_CLASSES_TRIED = 60

Exponent = frozenset[tuple[str, ...]]
"""What each word of a cell has round the letters that its paradigm shares."""
Exponents = dict[str, Exponent]


class SharedLetters(NamedTuple):
    """A paradigm's words, and the letters that they all have."""

    rows: Words
    letters: str

    def exponents(self) -> Exponents:
        found = defaultdict(set)
        for cell, word in self.rows:
            found[cell].add(around(self.letters, word))
        return {cell: frozenset(parts) for cell, parts in found.items()}


@dataclass(eq=False)
class InflectionClass:
    exponents: Exponents
    members: dict[str, Exponents] = field(default_factory=dict)


def inflection_classes(paradigms: Mapping[str, SharedLetters]) -> list[InflectionClass]:
    """Return the classes, the largest first. A paradigm with one cell is in none."""
    own = {lemma: paradigm.exponents() for lemma, paradigm in paradigms.items()}
    keys = {lemma: frozenset(row.items()) for lemma, row in own.items() if len(row) > 1}
    alike = Counter(keys.values())
    order = sorted(keys, key=lambda lemma: (-len(own[lemma]), -alike[keys[lemma]], lemma))
    classes: list[InflectionClass] = []
    homes: dict[object, InflectionClass] = {}
    for number, lemma in enumerate(order):
        if number % _MOST_CLASSES_TRIED == 0:
            classes.sort(key=lambda found: -len(found.members))
        home, row = homes.get(keys[lemma]), own[lemma]
        if home is None:
            home, row = next(_fits(paradigms[lemma], row, classes), (None, row))
        if home is None:
            classes.append(home := InflectionClass({}))
        if row == own[lemma]:
            homes[keys[lemma]] = home
        home.exponents |= row
        home.members[lemma] = row
    # A class that began with a defective paradigm may have taken part of an affix for the stem.
    classes.sort(key=lambda found: (-len(found.exponents), -len(found.members)))
    for place, small in reversed(list(enumerate(classes))):
        fuller = [c for c in classes[:place] if len(c.exponents) > len(small.exponents)]
        for lemma in list(small.members) if fuller else []:
            for home, row in _fits(paradigms[lemma], own[lemma], fuller):
                if row.keys() <= home.exponents.keys():
                    home.members[lemma] = row
                    del small.members[lemma]
                    break
    return sorted((c for c in classes if c.members), key=lambda found: -len(found.members))


def _fits(
    paradigm: SharedLetters, own: Exponents, classes: list[InflectionClass]
) -> Iterator[tuple[InflectionClass, Exponents]]:
    """Yield each class that the paradigm can belong to, with its exponents as a member."""
    for found in classes[:_MOST_CLASSES_TRIED]:
        known = found.exponents
        shared = [cell for cell in own if cell in known]
        if len(shared) < 2:
            continue
        if all(own[cell] == known[cell] for cell in shared):
            yield found, own
        elif len(shared) < len(known):
            # The cells that remain may share more letters than the whole paradigm would.
            for letters in _residues(paradigm.rows, shared[:2], known):
                if all(places(letters, word) for _, word in paradigm.rows):
                    row = SharedLetters(paradigm.rows, letters).exponents()
                    if all(row[cell] == known[cell] for cell in shared):
                        yield found, row


def _residues(rows: Words, cells: list[str], known: Exponents) -> set[str]:
    """Return what is left of the words in all these cells, once a class's exponents are gone."""
    left: list[set[str]] = []
    for cell in cells:
        words = [word for own, word in rows if own == cell]
        matches = (_pattern(parts).fullmatch(word) for parts in known[cell] for word in words)
        left.append({"".join(match.groups()) for match in matches if match})
        if not left[-1]:
            break
    return set.intersection(*left)


@lru_cache(maxsize=4096)
def _pattern(parts: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("(.+)".join(map(re.escape, parts)))
