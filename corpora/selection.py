"""Chooses the rows of a dataset's file that make up a sample of a given size."""

from functools import cached_property
from hashlib import sha256

import pandas as pd

from wuglab.corpora.annotator import Annotator
from wuglab.corpora.lexicon.cells import select_cells
from wuglab.corpora.lexicon.cleaning import without_repeats
from wuglab.corpora.lexicon.sampling import Sampler
from wuglab.corpora.notes import Notes
from wuglab.corpora.reading import WholeFile
from wuglab.errors import InputError

POOL_FORMS, POOL_LEXEMES = 10_000, 100
"""A test pool is the whole file, or else as much of it as has this many forms and lexemes."""


class RowSelection:
    """The rows in the chosen cells, and samples of them. A smaller sample lies within a larger."""

    def __init__(self, file: WholeFile, notes: Notes) -> None:
        self._file, self._spec, self._name = file, file.spec, file.layout.name
        self._with_repeats = select_cells(self._name, file.rows, file.spec, notes)
        self.all_rows = without_repeats(self._name, self._with_repeats, "text", notes)
        self.sizes = self._possible_sizes(notes)
        """The sizes to draw, from the smallest. Without any, the dataset is the whole file."""

    def rows(self, size: int, seed: int) -> pd.DataFrame:
        if self._spec.rows:
            return self._first_rows(size)
        return self._of_lexemes(self._lexemes(size, seed))

    def drawable(self) -> pd.DataFrame:
        """Return every row that can be in a sample, at some size and with some seed."""
        if not self.sizes:
            return self.all_rows
        if self._spec.redraw:
            return self._of_lexemes(self._sampler.drawable)
        return self.rows(self.sizes[-1], 1)

    def test_pool(self) -> pd.DataFrame:
        """Return the rows from which held-out forms are drawn. They depend on no sample's size."""
        rows = self.all_rows
        units = rows["text"]
        if "lemma" in rows:
            units = rows["lemma"].where(rows["lemma"] != "", units)
        names = sorted(units.unique().tolist(), key=lambda name: sha256(name.encode()).digest())
        wanted = max(POOL_LEXEMES, len(names) * POOL_FORMS // len(rows))
        return rows[units.isin(names[:wanted])]

    def described(self, size: int) -> str:
        """Say how the sample of this size was chosen."""
        if self._spec.rows:
            lines = len(self._file.lines)
            return f"The first {size:,} of the file's {lines:,} rows were used."
        return self._sampler.described(self._lexemes(size, 1), self.all_rows["lemma"].nunique())

    def summary(self) -> str:
        """Say in a few words which samples are drawn."""
        if self._spec.rows:
            what, counts, total, how = "rows", self.sizes, len(self._file.lines), "from the top"
        else:
            what, total = "lexemes", self.all_rows["lemma"].nunique()
            counts = [len(self._lexemes(size, 1)) for size in self.sizes]
            how = "by frequency" if "frequency" in self._sampler.ranks else "at random"
        return f"{what}: {' / '.join(f'{count:,}' for count in counts)} of {total:,} chosen {how}."

    def _possible_sizes(self, notes: Notes) -> list[int]:
        """Refuse a size beyond the data or, if the study allows it, cut it to what there is."""
        unit, wanted = self._spec.size_unit, self._spec.sizes
        if unit is None:
            return []
        most = len(self._file.lines) if unit == "rows" else self._sampler.available(unit)
        if beyond := [size for size in wanted if size > most]:
            among = " in the strata" * (unit != "rows" and self._sampler.is_stratified)
            shortfall = f"{unit} = {beyond[0]}, but there are only {most:,}{among}"
            if self._spec.if_fewer == "refuse" or not most:
                raise InputError(f"{self._name}: {shortfall}.")
            if self._spec.sweeps_size:
                notes.add(f"{shortfall}, so the largest size is {most:,}.")
        return sorted({min(size, most) for size in wanted})

    def _first_rows(self, size: int) -> pd.DataFrame:
        rows = self._with_repeats[self._with_repeats.index.isin(self._file.lines[:size])]
        if rows.empty:
            raise InputError(f"{self._name}: the first {size:,} rows have no form to keep.")
        if self._spec.repeats == "count":  # a repeat further down has not been met yet
            rows = rows.assign(frequency=rows.groupby("text")["text"].transform("size") * 1.0)
        return without_repeats(self._name, rows, "text", Notes())

    def _lexemes(self, size: int, seed: int) -> pd.Index:
        return self._sampler.draw(size, self._spec.sample_seed, *[seed] * self._spec.redraw)

    def _of_lexemes(self, lemmas: pd.Index) -> pd.DataFrame:
        return self.all_rows[self.all_rows["lemma"].isin(lemmas)]

    @cached_property
    def _sampler(self) -> Sampler:
        file, rows = self._file, self.all_rows

        def strata(lemmas: pd.Index) -> pd.Series:
            return Annotator(file, file.assembler(rows, Notes()).segmenter).strata(lemmas)

        if "length" in file.spec.matched_on:
            segmenter = file.assembler(rows, Notes()).segmenter
            lengths = [len(segmenter.by_rule(text)) for text in rows["text"].tolist()]
            rows = rows.assign(length=lengths)
        return Sampler.of(self._name, rows, file.spec, strata)
