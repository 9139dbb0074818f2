"""From a `[data.NAME]` table to its datasets."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd
import pyarrow as pa

from wuglab.corpora.annotator import Annotator
from wuglab.corpora.dataset import Dataset
from wuglab.corpora.notes import Notes
from wuglab.corpora.phonology.transcription import stress_that_items_lack
from wuglab.corpora.reading import WholeFile, read_whole_file
from wuglab.corpora.selection import RowSelection
from wuglab.corpora.spec import DataSpec


class Source:
    """A dataset's files, read and checked, from which its samples are drawn."""

    def __init__(self, file: WholeFile, annotated: bool, notes: Notes) -> None:
        self.spec = spec = file.spec  # with the defaults of a bundled or fetched set filled in
        self.layout, self.notes, self.counts = file.layout, notes.lines, notes.counts
        self._selection = selection = RowSelection(file, notes)
        self.sizes = selection.sizes
        self._sample_sentence = selection.described(self.sizes[-1]) if self.sizes else None
        if self._sample_sentence:
            notes.chose(self._sample_sentence)
            notes.add(selection.summary())
        rows = selection.drawable()
        # All the sizes of a sweep are split into symbols alike, whichever sizes the study lists.
        assembler = file.assembler(selection.all_rows if spec.sweeps_size else rows, notes)
        self.segmentation = assembler.segmenter.rule  # by which the file's own forms were split
        self.drawable = assembler.dataset(rows, notes)  # this checks all that any seed may draw
        self._choices = notes.choices
        self._assembler = assembler.for_samples_of(self.drawable)
        self._annotator = Annotator(file, assembler.segmenter) if annotated else None
        pa.default_memory_pool().release_unused()  # Arrow would keep it from the forms' tuples

    @property
    def redrawn(self) -> bool:
        return self.spec.redraw

    def draw(self, seed: int, size: int | None = None) -> Dataset:
        """Return the sample of one of `sizes`, by default the largest, or else the whole file."""
        if not self.redrawn and size in (None, *self.sizes[-1:]):
            return self._largest
        size = size or self.sizes[-1]
        return self._dataset(self._selection.rows(size, seed), self._selection.described(size))

    @cached_property
    def test_pool(self) -> Dataset:
        """The part of the file from which a sweep over sizes draws its held-out forms."""
        return self._dataset(self._pool_rows)

    def draw_with_tests(self, seed: int, size: int, tests: pd.DataFrame) -> Dataset:
        """Return a sample, together with these entries of `test_pool`."""
        rows, pool = self._selection.rows(size, seed), self._pool_rows
        wanted = _lemmas_with(tests, tests["segments"])
        extra = pool[_lemmas_with(pool, self._pool_segments).isin(wanted)]
        identity = [column for column in ("lemma", "cell", "text") if column in rows]
        both = pd.concat([rows, extra]).drop_duplicates(identity)
        return self._dataset(both, self._selection.described(size))

    @cached_property
    def _pool_rows(self) -> pd.DataFrame:
        return self._selection.test_pool()

    @cached_property
    def _pool_segments(self) -> pd.Series:
        return self._assembler.segments_of(self._pool_rows)

    @cached_property
    def _largest(self) -> Dataset:
        return self._annotated(self.drawable)

    def _dataset(self, rows: pd.DataFrame, sample_sentence: str = "") -> Dataset:
        choices = [sample_sentence if c == self._sample_sentence else c for c in self._choices]
        return self._annotated(self._assembler.dataset(rows, Notes(choices=choices)))

    def _annotated(self, dataset: Dataset) -> Dataset:
        return self._annotator.annotated(dataset) if self._annotator else dataset


def open_source(spec: DataSpec, base: Path, annotated: bool = False) -> Source:
    """Read and check every file. `spec.path` is a dataset's name, or a path from `base`.

    If `annotated`, each dataset has its stems, classes and regularity, from the whole file.
    """
    return _opened(spec, base, annotated, Notes())


def _opened(spec: DataSpec, base: Path, annotated: bool, notes: Notes) -> Source:
    file = read_whole_file(spec, base, notes)
    if annotated and file.spec.paradigm_size is None:
        sized = file.spec.model_copy(update={"paradigm_size": _usual_cells(file)})
        file = replace(file, spec=sized)
    source = Source(file, annotated, notes)
    unstressed = stress_that_items_lack(source.drawable.symbols, source.drawable.items.values())
    if unstressed.keys() - file.spec.replace.keys():
        why = "The ratings or tests have no stress digits, so the training forms lost theirs."
        settled = spec.model_copy(update={"replace": unstressed | file.spec.replace})
        return _opened(settled, base, annotated, Notes(lines=[why], choices=[why]))
    return source


def _usual_cells(file: WholeFile) -> int | None:
    if not {"lemma", "cell"} <= set(file.rows):
        return None
    rows = file.rows[(file.rows["lemma"] != "") & (file.rows["cell"] != "")]
    return round(rows.groupby("lemma")["cell"].nunique().median()) if len(rows) else None


def _lemmas_with(rows: pd.DataFrame, segments: pd.Series) -> pd.Series:
    """Give each row a key that joins its lemma, if it has one, to its segments."""
    return (rows["lemma"].fillna("") if "lemma" in rows else "") + "\t" + segments
