"""From a `[data.NAME]` table to its datasets."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.lexicon.cleaning import without_repeats
from wuglab.corpora.lexicon.selection import Sampler, select_cells
from wuglab.corpora.notes import Notes
from wuglab.corpora.reading import FileLayout, read_whole_file
from wuglab.corpora.spec import DataSpec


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
    notes = Notes()
    file = read_whole_file(spec, base, notes)
    spec, layout = file.spec, file.layout
    rows = select_cells(layout.name, file.rows, spec.cells, notes)
    rows = without_repeats(layout.name, rows, "text", notes)

    if spec.lemmas is not None:
        sampler = Sampler.of(layout.name, rows, spec, spec.lemmas)
        how = "at random" if sampler.random else "by frequency"
        notes.add(f"lexemes: {spec.lemmas:,} of {rows['lemma'].nunique():,} chosen {how}.")
        lemmas = sampler.lexemes.index if spec.redraw else sampler.draw(spec.sample_seed)
        rows = rows[rows["lemma"].isin(lemmas)]
    assembler = file.assembler(rows, notes)
    whole = assembler.dataset(rows, notes)  # if redrawn, this checks all that any seed may draw
    pa.default_memory_pool().release_unused()  # Arrow would keep it from the forms' tuples
    if not spec.redraw:
        return Source(spec, layout, notes.lines, notes.counts, lambda seed: whole)

    def draw(seed: int) -> Dataset:
        chosen = rows["lemma"].isin(sampler.draw(spec.sample_seed, seed))
        return assembler.dataset(rows[chosen], Notes(choices=list(notes.choices)))

    return Source(spec, layout, notes.lines, notes.counts, draw)
