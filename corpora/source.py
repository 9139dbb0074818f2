"""From a `[data.NAME]` table to its datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa

from wuglab.corpora.assembly import Assembler
from wuglab.corpora.dataset import Dataset
from wuglab.corpora.features import DERIVED
from wuglab.corpora.lexicon.cleaning import clean, without_repeats
from wuglab.corpora.lexicon.frequencies import with_frequencies
from wuglab.corpora.lexicon.layouts import FileLayout, read_rows
from wuglab.corpora.lexicon.selection import Sampler, select_cells, select_pos
from wuglab.corpora.named.names import locate
from wuglab.corpora.notes import Notes
from wuglab.corpora.phonology.feature_file import read_feature_file
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.segmentation import choose_segmenter
from wuglab.corpora.text import resolve
from wuglab.errors import Problems


@dataclass(frozen=True, eq=False)
class Source:
    spec: DataSpec  # with the defaults of a bundled or fetched set filled in
    layout: FileLayout
    notes: list[str]
    counts: dict[str, int]  # of what the notes say was skipped, merged or split
    draw: Callable[[int], Dataset]  # from a seed; always the same object unless `redrawn`

    @property
    def redrawn(self) -> bool:
        return self.spec.redraw


def open_source(spec: DataSpec, base: Path, annotated: bool = False) -> Source:
    """Reads and checks every file. `spec.path` is a dataset's name, or a path from `base`."""
    notes, problems, table = Notes(), Problems(), None
    spec, path, credit = locate(spec, base, notes)
    with problems.gathered():
        rows, layout, spaced = _read(path, spec, base, notes, named=bool(credit))
    if spec.features and spec.features not in DERIVED:
        with problems.gathered():
            table = read_feature_file(resolve(spec.features, base), spec.encoding, notes)
    problems.check()

    if spec.lemmas is not None:
        sampler = Sampler.of(layout.name, rows, spec, spec.lemmas)
        how = "at random" if sampler.random else "by frequency"
        notes.add(f"lexemes: {spec.lemmas:,} of {rows['lemma'].nunique():,} chosen {how}.")
        lemmas = sampler.lexemes.index if spec.redraw else sampler.draw(spec.sample_seed)
        rows = rows[rows["lemma"].isin(lemmas)]
    segmenter = choose_segmenter(rows["text"], spaced, table, spec, base, notes)
    assembler = Assembler(layout.name, spec, base, segmenter, table, credit or layout.credit)
    whole = assembler.dataset(rows, notes)  # if redrawn, this checks all that any seed may draw
    pa.default_memory_pool().release_unused()  # Arrow would keep it from the forms' tuples
    if not spec.redraw:
        return Source(spec, layout, notes.lines, notes.counts, lambda seed: whole)

    def draw(seed: int) -> Dataset:
        chosen = rows["lemma"].isin(sampler.draw(spec.sample_seed, seed))
        return assembler.dataset(rows[chosen], Notes())

    return Source(spec, layout, notes.lines, notes.counts, draw)


def _read(
    path: Path, spec: DataSpec, base: Path, notes: Notes, named: bool
) -> tuple[pd.DataFrame, FileLayout, bool]:
    # A named set is in UTF-8, whatever the user's files beside it are in.
    rows, layout = read_rows(
        path, spec.model_copy(update={"encoding": None}) if named else spec, notes
    )
    rows = select_pos(layout.name, rows, spec.pos, notes)
    rows, spaced = clean(rows, layout, spec, notes)
    rows = with_frequencies(rows, layout.format, spec, base, notes)
    rows = select_cells(layout.name, rows, spec.cells, notes)
    return without_repeats(layout.name, rows, "text", notes), layout, spaced
