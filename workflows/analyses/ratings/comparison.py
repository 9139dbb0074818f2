"""The models of one dataset against its ratings, beside a baseline and the raters' ceiling."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from wuglab.storage.records import Trial
from wuglab.workflows.analyses.ratings.analysis import RATINGS, RatedForms
from wuglab.workflows.comparison.items import ItemComparison
from wuglab.workflows.comparison.models import BASELINE
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.crossed_estimates import CrossedEstimate, over_seeds
from wuglab.workflows.statistics.item_estimates import ItemEstimate

MOST_TIED = 0.5
"""If a larger share of the forms has one score, the correlations rest on too few."""


class RatingsComparison(ItemComparison[RatedForms]):
    def __init__(self, record: StudyRecord, trials: Sequence[Trial]) -> None:
        super().__init__(record, trials, RATINGS, RatedForms)
        self.ceilings = dict(self.items.ceilings)
        if not self.common.all():
            on_common = self.items.ceilings_among(self.common).items()
            self.ceilings |= {self.comparable(metric): value for metric, value in on_common}

    @cached_property
    def estimates(self) -> dict[str, dict[str, CrossedEstimate]]:
        found = super().estimates
        for metric, by_seed in self._baseline().items():
            if baseline := over_seeds(by_seed, deterministic=True):
                found.setdefault(metric, {})[BASELINE] = baseline
        return found

    def tied_forms(self, variant: str) -> int:
        """Count the rated forms that share a model's commonest score."""
        scores = (self.scores[trial][self.common] for trial in self.trials[variant])
        return max(int(np.unique(own, return_counts=True)[1].max(initial=0)) for own in scores)

    def _baseline(self) -> dict[str, dict[int, ItemEstimate]]:
        """Score a rated form 1 if the seed's models were trained on it, and otherwise 0."""
        found: dict[str, dict[int, ItemEstimate]] = defaultdict(dict)
        for seed, trial in {trial.seed: trial for trial in self.scores}.items():
            dataset = self.record.dataset(trial)
            trained = set(compress(dataset.forms, ~self.record.held_out(trial)))
            scores = np.array([form in trained for form in self.items.forms], dtype=float)
            estimates = RatedForms.of(dataset).estimates(scores)
            for name, estimate in (estimates | self._on_common_forms(trial, scores)).items():
                found[name][seed] = estimate
        return found
