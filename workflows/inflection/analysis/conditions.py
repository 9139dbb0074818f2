"""Groups a study's trials into conditions, whose trials differ in their seed alone."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from wuglab.storage.records import Trial
from wuglab.workflows.results.record import StudyRecord


@dataclass(frozen=True, eq=False)
class Condition:
    dataset: str
    variant: str
    trials: list[Trial]

    @property
    def settings(self) -> dict[str, Any]:
        return self.trials[0].settings

    def uniform_twin(self, others: list["Condition"]) -> "Condition | None":
        """The condition that differs from this one only in being trained uniformly."""
        wanted = self.settings | {"regime": "uniform"}
        twins = (c for c in others if c.dataset == self.dataset and c.settings == wanted)
        return None if wanted == self.settings else next(twins, None)


def conditions_of(record: StudyRecord) -> list[Condition]:
    """Of the finished trials, in the study's order."""
    groups = defaultdict(list)
    for trial in record.finished:
        groups[trial.dataset, trial.variant].append(trial)
    return [Condition(dataset, variant, trials) for (dataset, variant), trials in groups.items()]
