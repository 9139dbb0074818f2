"""What an explorer shows: a model, its words, and the same model after other numbers of epochs."""

from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Self

import pandas as pd

from wuglab.models.base import Model
from wuglab.models.capabilities import HasMap
from wuglab.storage import studies
from wuglab.storage.records import Trial
from wuglab.storage.workspace import Workspace
from wuglab.workflows.reporting.explorer.entries import dataset_entries, remembered_entries
from wuglab.workflows.reporting.names import dataset_name, variant_name
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.stored_models import find_model, names_a_file

MOST_STAGES = 20


@dataclass(frozen=True, eq=False)
class TrainingStage:
    """A model after some number of epochs, with its results for each word."""

    model: Model
    results: pd.DataFrame  # by spaced segments: `held_out` and `first_epoch`, where they are known
    epochs: int | None = None


@dataclass(frozen=True, eq=False)
class ExploredModel:
    title: str
    name: str  # by which the commands know the model
    stages: list[TrainingStage]
    opening: int  # the index of the stage that the page opens on
    entries: pd.DataFrame  # its words, as the module `entries` lists them

    @classmethod
    def find(cls, workspace: Workspace, name: str) -> Self:
        """Open a trial by the start of its id, or a saved model's file."""
        if names_a_file(name):
            model = find_model(workspace, name).with_test_segments
            file, stage = Path(name).name, TrainingStage(model, pd.DataFrame())
            return cls(file, file, [stage], 0, remembered_entries(model))
        ledger = workspace.open()
        study, trial = studies.find_use(ledger, name)
        return cls.of(StudyRecord(ledger, studies.study_at(ledger, study)), trial)

    @classmethod
    def of(cls, record: StudyRecord, trial: Trial) -> Self:
        trials = _trials_across_epochs(record, trial)
        dataset, model = dataset_name(record, trial.dataset), variant_name(record, trial.variant)
        stages, opening = [_training_stage(record, each) for each in trials], trials.index(trial)
        annotated = record.workflow.reads_annotations
        entries = dataset_entries(stages[opening].model, record.dataset(trial), annotated)
        title = f"{dataset}: {model}, seed {trial.seed}"
        return cls(title, trial.trial[:10], stages, opening, entries)

    @property
    def stage(self) -> TrainingStage:
        return self.stages[self.opening]


def _trials_across_epochs(record: StudyRecord, trial: Trial) -> list[Trial]:
    """List the trials that differ from this one only in their swept `epochs`, in that order."""

    def all_but_epochs(each: Trial) -> object:
        return each.dataset, each.size, each.model, each.seed, each.swept | {"epochs": None}

    if "epochs" not in trial.swept or not isinstance(record.model(trial), HasMap):
        return [trial]
    wanted = all_but_epochs(trial)
    found = [t for t in record.finished if t.key != trial.key and all_but_epochs(t) == wanted]
    found = found[:: max(1, ceil(len(found) / MOST_STAGES))]
    return sorted([trial, *found], key=lambda each: each.swept["epochs"])


def _training_stage(record: StudyRecord, trial: Trial) -> TrainingStage:
    results, declared = pd.DataFrame(), record.workflow.trial_tables.get("words")
    if declared:
        columns = [name for name in ("held_out", "first_epoch") if name in declared.columns]
        forms = record.dataset(trial).forms
        results = record.words(trial, *columns).set_axis([" ".join(form) for form in forms])
    model = record.model(trial).with_test_segments
    return TrainingStage(model, results, trial.settings.get("epochs"))
