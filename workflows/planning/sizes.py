"""Draws the samples of a dataset whose size is swept, and holds the same forms out of each."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.source import Source
from wuglab.workflows.workflow import Mask, Splitter, Workflow


class CommonHoldout:
    """For each seed, the forms on which every size is tested, and no size is trained.

    They are drawn from the whole file. A sample's own forms would not do: a small sample has too
    few, and its frequent or early words are not like those of a large one.
    """

    def __init__(self, workflow: Workflow, source: Source, seeds: list[int]) -> None:
        self._workflow, self._source = workflow, source
        self._held_out: dict[int, set[Hashable]] = {}
        if source.spec.holdout != 0 and not self._hides_cells_of_known_lexemes():
            pool = source.test_pool
            split, units = workflow.splitter(pool, source.spec), self._units(pool)
            if split(seeds[0]).any():
                self._held_out = {seed: set(compress(units, split(seed))) for seed in seeds}

    def samples(self, size: int) -> Iterator[tuple[int, Dataset, Splitter]]:
        """Give each seed its sample, to which its held-out forms are added, and its split.

        There are none if nothing is held out, or if each size must hold out forms of its own.
        """
        for seed, held_out in self._held_out.items():
            tests = self._entries(held_out)
            dataset = self._source.draw_with_tests(seed, size, tests)
            sentence = (
                f"Every size was tested on the same {tests['segments'].nunique():,} forms, which "
                "were drawn from the whole file, anew for each seed. Any of them that a sample "
                "has were left out of its training."
            )
            dataset = replace(dataset, choices=(*dataset.choices, sentence))
            mask = np.array([unit in held_out for unit in self._units(dataset)])
            yield seed, dataset, _always(mask)

    def _hides_cells_of_known_lexemes(self) -> bool:
        """Such a holdout tests the paradigms of the sample, so it cannot be shared by all sizes."""
        largest = self._source.drawable
        unit = largest.holdout_by or ("lemma" if self._inflects() else "form")
        has_lexemes = largest.entries["lemma"].notna().any()
        return unit == "form" and self._workflow.reads_annotations and has_lexemes

    def _inflects(self) -> bool:
        return bool(self._workflow.lexicon(self._source.drawable).pairs)

    def _units(self, dataset: Dataset) -> Sequence[Hashable]:
        """Name what each place in a split of a dataset stands for."""
        lexicon = self._workflow.lexicon(dataset)
        return [pair.lemma for pair in lexicon.pairs] or list(map(" ".join, lexicon.forms))

    def _entries(self, units: set[Hashable]) -> pd.DataFrame:
        entries = self._source.test_pool.entries
        return entries[entries["lemma" if self._inflects() else "segments"].isin(units)]


def _always(held_out: Mask) -> Splitter:
    return lambda seed: held_out
