"""Sorts inflected forms into patterns, such as the suffix -en, whose shares can be compared."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from wuglab.corpora.dataset import Dataset
from wuglab.forms import Pair
from wuglab.models.inflecting.alphabet import FIRST_CODE, UnitCodes, UnitSort
from wuglab.models.inflecting.changes import END, START, Change, Word, changes_of
from wuglab.models.inflecting.copying import LEFT
from wuglab.workflows.wug.analysis.patterns import affixes_of

NO_CHANGE = "no change"

NEARLY_ALL = 0.8
"""Affixes that so many of a cell's responses have are no choice, so the stem's change counts."""

_COPIES = re.compile(f"([\\x00-\\x{FIRST_CODE - 1:02x}]+)")


class PatternNamer:
    """Names the pattern of any form, given the responses of one experiment.

    A pattern is a form's affixes, so Bräle and Brale both have -e. The change in the stem is part
    of it only if there is no affix, as in splung, or if nearly all responses have the same ones.
    """

    def __init__(self, dataset: Dataset, given: Sequence[Pair], counts: Sequence[int]) -> None:
        self._alphabet = UnitCodes((), dataset.features)
        self._joint = " " if dataset.segmenter.rule == "spaces" else ""
        self.changes = self._changes_of(given)
        by_cell, by_affixes = Counter[str](), Counter[tuple[str, str]]()
        for pair, count in zip(given, counts, strict=True):
            by_cell[pair.cell] += count
            by_affixes[pair.cell, self._affixes(self.changes[pair])] += count
        self._usual = {key for key, n in by_affixes.items() if n >= NEARLY_ALL * by_cell[key[0]]}

    def names(self, pairs: Collection[Pair]) -> list[str]:
        """Name each form's pattern. A form that a speaker gave has one name whatever is asked."""
        changes = self.changes
        if new := [pair for pair in pairs if pair not in changes]:
            # Doubling and reduplication are only recognised among many forms.
            changes = self._changes_of([*changes, *new]) | changes
        return [self._name(pair.cell, changes[pair]) for pair in pairs]

    def _changes_of(self, pairs: Sequence[Pair]) -> dict[Pair, Change]:
        encode, sorts = self._alphabet.encode, self._alphabet.sorts
        coded = [(Word(encode(pair.base), sorts), encode(pair.form)) for pair in pairs]
        return dict(zip(pairs, changes_of(coded, sorts), strict=True))

    def _name(self, cell: str, change: Change) -> str:
        affixes = self._affixes(change)
        parts = [affixes] if affixes else []
        if not affixes or (cell, affixes) in self._usual:
            parts += [
                f"{self._text(edit.old) or '∅'} → {self._text(edit.new) or '∅'}"
                for edit in change
                if edit.place not in (START, END) or not edit.new
            ]
        return ", ".join(parts) or NO_CHANGE

    def _affixes(self, change: Change) -> str:
        prefix, suffix = affixes_of(change)
        suffix = suffix.removeprefix(chr(LEFT)) or suffix  # wugged has -ed, as walked has
        return f"{self._text(prefix)}-{self._text(suffix)}" if prefix or suffix else ""

    def _text(self, template: str) -> str:
        """Write added material, with ⟨copy⟩ for any stretch that repeats the base."""
        parts = []
        for part in filter(None, _COPIES.split(template)):
            if _COPIES.match(part):
                parts.append("⟨copy⟩")
            else:
                carrier = "◌" if self._alphabet.sorts[part[0]] == UnitSort.ACCENT else ""
                parts.append(carrier + self._joint.join(self._alphabet.decode(part)))
        return self._joint.join(parts)
