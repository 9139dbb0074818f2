"""One trial's stored results, joined to the study's annotations and baselines."""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Any, Self, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wuglab.caching import cached_with
from wuglab.corpora.dataset import Dataset
from wuglab.models.tsom.schedule import presentations
from wuglab.models.tsom.settings import TsomSettings
from wuglab.workflows.analysis import TrainedTrial
from wuglab.workflows.inflection.analysis.baselines import baselines
from wuglab.workflows.inflection.analysis.processing import Floats, SymbolLayout
from wuglab.workflows.inflection.analysis.sample import WordRows, as_floats
from wuglab.workflows.inflection.lexicon import MARKERS, described, spelled_out
from wuglab.workflows.workflow import Mask, Task, lexicon_of

Relabelling = Callable[[Floats], Floats]
RELABELLINGS: tuple[Relabelling, ...] = (lambda guess: 1 - guess, np.ones_like, np.zeros_like)
"""Ways to label the unknown paradigms: against the best guess, all regular, and all irregular."""


class TrialResults:
    def __init__(self, trial: TrainedTrial) -> None:
        self.trial = trial
        self.dataset = trial.dataset
        self.settings = cast(TsomSettings, trial.load_settings())
        self._forms, self._stored = described(self.dataset), trial.rows("words")
        self.held_out = self._stored["held_out"].to_numpy(bool)
        self.layout = _layout(self.dataset)
        self.baselines = baselines(self.dataset, self.held_out)

    @cached_property
    def words(self) -> pd.DataFrame:
        """A row for each distinct form."""
        return self._forms.join(pd.DataFrame(self._results).astype({"recognition_point": int}))

    @cached_property
    def rows(self) -> WordRows:
        """The numeric columns of `words` as plain arrays, which regressions read much faster."""
        forms = _form_rows(self.dataset)
        results = {name: as_floats(values) for name, values in self._results.items()}
        return WordRows(forms.columns | results, forms.paradigms, self.settings.epochs)

    @cached_property
    def trie_rows(self) -> WordRows:
        """`rows`, with the trie's measures of processing in place of the map's."""
        hits, nodes = self.baselines.hits["trie"], self.baselines.trie_nodes
        return self.rows.having(**self._measures(hits, nodes))

    @cached_property
    def symbols(self) -> pd.DataFrame:
        """A row for each symbol after the start marker."""
        stored = self.trial.rows("symbols").drop(columns=["word", "position"])
        names = np.array([*MARKERS, *self.dataset.symbols], dtype=object)
        columns = {
            "held_out": self.held_out[self.layout.word],
            **stored,
            **{c: names[stored[c].to_numpy(int)] for c in ("predicted", "recalled_as")},
            **{f"{name}_hit": hits.astype(int) for name, hits in self.baselines.hits.items()},
        }
        return spelled_out(self.dataset).join(pd.DataFrame(columns))

    def relabelled(self, way: Relabelling) -> Self:
        """Return a copy in whose `rows` the paradigms of unknown regularity have a label."""
        regular, guess = self.rows.columns["regular"], self.rows.columns["regular_guess"]
        is_unknown = np.isnan(regular) & self._forms["lemma"].notna().to_numpy()
        other = copy(self)
        other.rows = self.rows.having(regular=np.where(is_unknown, way(guess), regular))
        vars(other).pop("trie_rows", None)
        return other

    def exposures(self, regime: str) -> NDArray[np.int64]:
        """Count each form's presentations in an epoch, with this trial's seed and that regime."""
        task = Task(lexicon_of(self.dataset), self.held_out, self.trial.seed)
        settings = self.settings.model_copy(update={"regime": regime})
        shown = np.zeros(len(self.held_out), np.int64)
        shown[~self.held_out] = presentations(settings, task.training, task.seed)
        return shown

    @cached_property
    def _results(self) -> dict[str, Any]:
        """The columns of `words` that depend on the trial."""
        steps = self.trial.rows("symbols", "hit", "bmu")
        derived = self._measures(steps["hit"].to_numpy(bool), steps["bmu"].to_numpy(np.int64))
        return {
            "uniqueness_point": self.baselines.uniqueness_points(),
            "exposures": self.exposures(self.settings.regime),
            **{name: values for name, values in self._stored.items() if name != "word"},
            "held_out": self.held_out,
            **{name: values for name, values in derived.items() if name not in self._stored},
            **{f"{name}_accuracy": self.layout.mean(h) for name, h in self.baselines.hits.items()},
        }

    def _measures(self, hits: Mask, nodes: NDArray[np.int64]) -> dict[str, Floats]:
        lemmas = self._forms["lemma"].mask(self.held_out)
        return self.layout.measures(hits) | self.layout.sharing(nodes, lemmas)


@cached_with
def _layout(dataset: Dataset) -> SymbolLayout:
    return SymbolLayout(described(dataset))


@cached_with
def _form_rows(dataset: Dataset) -> WordRows:
    return WordRows.of(described(dataset), epochs=0)
