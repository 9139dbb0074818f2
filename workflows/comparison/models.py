"""One dataset's finished trials, with their estimates over seeds, ready to be compared."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wuglab.storage.records import Trial
from wuglab.workflows.reporting.names import dataset_name, variant_label, variant_name
from wuglab.workflows.results.estimates import combined, estimates_by_trial
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.crossed_estimates import CrossedEstimate
from wuglab.workflows.statistics.item_estimates import ItemEstimate

COMMON = "_common"
"""Ends the name of a metric that is computed only on the forms that every model can score."""

BASELINE = "(attested or not)"


class ModelComparison:
    """A variant is a model at one point of its sweep. Only a variant's seeds are ever averaged."""

    def __init__(self, record: StudyRecord, trials: Sequence[Trial], wanted: Sequence[str]) -> None:
        """Of the `wanted` metrics, the first that is defined is the main one."""
        self.record, self.label, self.wanted = record, trials[0].dataset, wanted
        self.dataset = record.dataset(trials[0])
        self.redrawn = len({trial.dataset_key for trial in trials}) > 1
        self.title = dataset_name(record, self.label)
        self.trials: dict[str, list[Trial]] = {}
        for trial in trials:
            self.trials.setdefault(trial.variant, []).append(trial)
        self.ceilings: dict[str, float] = {}  # by metric, the most that a model can expect

    @cached_property
    def estimates(self) -> dict[str, dict[str, CrossedEstimate]]:
        """By metric and then by variant, where every seed has a value."""
        found: dict[str, dict[str, CrossedEstimate]] = defaultdict(dict)
        for variant, trials in self.trials.items():
            for metric, estimate in combined(trials, self._by_trial(trials)).items():
                if metric.removesuffix(COMMON) in self.wanted:
                    found[metric][variant] = estimate
        return dict(found)

    def _by_trial(self, trials: list[Trial]) -> list[dict[str, ItemEstimate]]:
        return estimates_by_trial(self.record, trials)

    def comparable(self, metric: str) -> str:
        """Name the version of a metric on which all the models can be compared."""
        return metric

    @cached_property
    def metrics(self) -> list[str]:
        """The metrics on which the models are compared, with the main one first."""
        return [name for name in map(self.comparable, self.wanted) if name in self.estimates]

    @cached_property
    def handicaps(self) -> dict[str, str]:
        """For each variant that cannot show what it is able to, words that go on from its name."""
        return {
            variant: "stopped at its limit of constraints"
            for variant, trials in self.trials.items()
            if any(_is_capped(self.record, trial) for trial in trials)
        }

    def name(self, variant: str) -> str:
        """Name a variant, or the baseline, inside a sentence."""
        if variant == BASELINE:
            return "the attested-or-not baseline"
        return variant_name(self.record, variant)

    def row_label(self, variant: str) -> str:
        """Name a variant, or the baseline, on an axis or in a table."""
        return "Attested or not" if variant == BASELINE else variant_label(self.record, variant)

    def leading(self, limit: int) -> list[str]:
        """Return at most so many of the best variants, in the study's order."""
        variants, main = list(self.trials), self.estimates[self.metrics[0]] if self.metrics else {}
        means = [main[variant].mean if variant in main else -np.inf for variant in variants]
        return [variants[i] for i in sorted(np.argsort(-np.array(means), kind="stable")[:limit])]


def _is_capped(record: StudyRecord, trial: Trial) -> bool:
    """Tell whether a model stopped selecting constraints at its limit, with evidence left."""
    limit = trial.settings.get("max_constraints")
    if not isinstance(limit, int) or trial.settings.get("grammar"):
        return False
    return max(record.epochs(trial).get("constraints", []), default=0) >= limit
