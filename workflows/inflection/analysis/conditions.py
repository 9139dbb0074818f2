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


def conditions_of(record: StudyRecord) -> list[Condition]:
    """Group the finished trials, in the study's order."""
    groups = defaultdict(list)
    for trial in record.finished:
        groups[trial.dataset, trial.variant].append(trial)
    return [Condition(dataset, variant, trials) for (dataset, variant), trials in groups.items()]


def uniform_twins(conditions: list[Condition]) -> dict[Condition, Condition]:
    """Pair each condition that was trained by frequency with its twin that was not, if any."""

    def others(condition: Condition) -> str:
        return repr([condition.dataset, sorted((condition.settings | {"regime": None}).items())])

    uniform = {others(c): c for c in reversed(conditions) if c.settings["regime"] == "uniform"}
    weighted = (c for c in conditions if c.settings["regime"] != "uniform")
    return {c: uniform[others(c)] for c in weighted if others(c) in uniform}
