"""Turns one model's settings and one dataset into trials, one for each seed."""

from dataclasses import replace
from typing import NamedTuple

from wuglab.errors import InputError
from wuglab.models.base import Settings
from wuglab.models.kinds import kind_named
from wuglab.storage.records import AUXILIARY, Member, Variant
from wuglab.workflows.planning.datasets import DrawnDataset, StudyDataset
from wuglab.workflows.planning.identity import configuration_of, trial_ids
from wuglab.workflows.workflow import Auxiliary


class PlannedTrial(NamedTuple):
    """A trial's place in the study, with what it takes to train it."""

    member: Member
    data: DrawnDataset
    settings: Settings  # resolved

    @property
    def title(self) -> str:
        member = self.member
        candidate = f" candidate {member.candidate}" if member.candidate else ""
        return f"{member.dataset_label} {member.variant.label}{candidate} seed {member.seed}"


def trials_on(
    dataset: StudyDataset,
    kind: str,
    variant: Variant,
    given: Settings,
    position: int,
    candidate: int | None = None,
) -> list[PlannedTrial]:
    """Plan trials from this position on. Raises InputError if the settings do not suit the data."""
    trials: list[PlannedTrial] = []
    if dataset.size:
        variant = variant._replace(label=variant.label + dataset.size.suffix)
    for data in dataset.samples:
        settings = given.resolved(data.lexicon)
        configuration, read = configuration_of(kind, settings), data.digest(settings.reads())
        shared = (configuration, data.vocabulary, data.stored, dataset.label, variant)
        ids = trial_ids(data.workflow, configuration.digest, read, data.splits)
        for trial, seed in zip(ids, data.splits, strict=True):
            member = Member(trial, seed, *shared, position + len(trials), candidate, dataset.size)
            trials.append(PlannedTrial(member, data, settings))
    return trials


def auxiliary_trials(dataset: StudyDataset, model: Auxiliary, position: int) -> list[PlannedTrial]:
    """Plan a trial for each seed, from this position on. An unsuitable dataset gets none."""
    samples, drawn = dataset.samples[: len(model.seeds)], []
    try:
        for turn, sample in enumerate(samples):
            seeds = list(model.seeds[turn :: len(samples)])
            drawn.append(DrawnDataset(model.workflow, sample.dataset, sample.spec, seeds))
            drawn[-1].stored = sample.stored
    except InputError:
        return []
    variant = Variant(model.kind, model.workflow.name, swept="{}", files="{}")
    given, own = (
        kind_named(model.kind).settings.parse(dict(model.settings)),
        replace(dataset, samples=drawn),
    )
    return trials_on(own, model.kind, variant, given, position, AUXILIARY)


def warnings_of(trials: list[PlannedTrial]) -> list[str]:
    """Collect what a user should hear before these trials are trained, without repeats."""
    distinct = {id(trial.settings): trial for trial in trials}.values()
    return list({text: None for t in distinct for text in t.settings.warnings(t.data.lexicon)})
