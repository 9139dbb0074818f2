"""One version of a study as the ledger holds it: all that an analysis reads."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property, partial
from hashlib import sha256
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from wuglab import __version__
from wuglab.corpora.dataset import Dataset
from wuglab.corpora.sample_spec import SIZE_UNITS
from wuglab.errors import MissingPluginError
from wuglab.models.base import Model, Settings
from wuglab.models.kinds import kind_named, kind_names, load_model
from wuglab.orchestrator.events import Listener
from wuglab.storage import outcomes, studies
from wuglab.storage.candidates import candidates_of
from wuglab.storage.database import Database
from wuglab.storage.declared import rows_of
from wuglab.storage.records import CandidateResult, Measurements, SampleSize, StudyVersion, Trial
from wuglab.workflows.analysis import ItemAnalysis, TrainedTrial
from wuglab.workflows.planning.stored_data import stored_dataset
from wuglab.workflows.results.measuring import metrics_revision
from wuglab.workflows.results.stored_models import in_study
from wuglab.workflows.workflow import Mask, workflow_named

LABELS = ["trial", "dataset", "model", "variant", "seed"]
STATE = [*LABELS, "kind", "status", "node", "train_seconds", "error"]

MOST_ENTRIES_KEPT = 1_000_000  # of the datasets that a record holds in memory
MOST_MODEL_BYTES_KEPT = 16_000_000  # as they are stored; a loaded model takes several times that

TableSource = Callable[["StudyRecord"], Iterator[pd.DataFrame]]
"""Gives a table in parts, so that exports stream. All parts have the same columns and dtypes."""


class StudyRecord:
    """Reads one version of a study. Its `trials` are by dataset, size, model, setting and seed."""

    def __init__(
        self,
        ledger: Database,
        study: StudyVersion,
        trials: list[Trial] | None = None,
        unstored: dict[int, Measurements] | None = None,
    ) -> None:
        """`unstored` holds study metrics by position, in place of those in the ledger."""
        self.unstored = unstored or {}
        self.ledger = ledger
        self.study = study
        self.name = study.name
        self.workflow = workflow_named(study.workflow)
        self.metrics_revision = metrics_revision(self.workflow)
        self.trials = studies.trials_of(ledger, study.key) if trials is None else trials
        self._warned: set[str] = set()
        kept: LRUCache[Any, Dataset] = LRUCache(MOST_ENTRIES_KEPT, _weight)
        self._dataset = cached(kept)(partial(stored_dataset, ledger))
        # By position, each with its stored size. Several sections of a report read the same model.
        self._models: LRUCache[int, tuple[Model, int]] = LRUCache(
            MOST_MODEL_BYTES_KEPT, itemgetter(1)
        )
        self.all_sizes: StudyRecord = self
        """The whole study, of which this record may show only one size for each dataset."""

    @cached_property
    def sizes(self) -> list[SampleSize]:
        """The sizes of the trials' datasets, from the smallest. Only a swept size counts."""
        return sorted({trial.size for trial in self.trials if trial.size})

    def at_size(self, size: SampleSize | None) -> "StudyRecord":
        """Return the part of the study that has this size. None means the unswept datasets."""
        return self._part([trial for trial in self.trials if trial.size == size])

    @cached_property
    def at_largest_size(self) -> "StudyRecord":
        """The study as if each dataset had only its largest size that has been trained.

        This is what a report's analyses read. They can so take each label for one sample, and
        cannot mistake sizes for seeds, settings or languages. Its variants name no size.
        """
        if not self.sizes:
            return self
        largest = {trial.dataset: trial.size for trial in (*self.trials, *self.finished)}
        return self._part(
            [
                replace(trial, variant=trial.unsized_variant)
                for trial in self.trials
                if trial.size == largest[trial.dataset]
            ]
        )

    def _part(self, trials: list[Trial]) -> "StudyRecord":
        part = StudyRecord(self.ledger, self.study, trials, self.unstored)
        part.all_sizes, part._dataset, part._warned = self.all_sizes, self._dataset, self._warned
        return part

    @cached_property
    def finished(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.status == "finished"]

    @property
    def is_superseded(self) -> bool:
        """Whether the ledger has a later version of the study by now."""
        return studies.latest_key(self.ledger, self.name) != self.study.key

    @cached_property
    def usable(self) -> list[Trial]:
        """The finished trials whose models can be loaded, since no plug-in is missing."""
        kinds = kind_names()
        return [trial for trial in self.finished if trial.kind in kinds]

    @cached_property
    def candidates(self) -> list[CandidateResult]:
        """What the study's searches have tried. Their trials are not among `trials`."""
        searched = "search" in self.study.definition
        return candidates_of(self.ledger, self.study.key) if searched else []

    @cached_property
    def auxiliary(self) -> list[Trial]:
        """The finished trials that only serve an analysis. They are not among `trials`."""
        found = studies.trials_of(self.ledger, self.study.key, auxiliary=True)
        own = {(trial.dataset, trial.size) for trial in self.trials}
        return [
            trial
            for trial in found
            if trial.status == "finished" and (not trial.size or (trial.dataset, trial.size) in own)
        ]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that the report depends on: the release, the study and its trials."""
        states = "".join(f"{t.trial}{t.status[:3]}" for t in (*self.trials, *self.auxiliary))
        code = f"{__version__} {self.metrics_revision}"
        return sha256(f"{code} {self.study.digest} {states} {self.candidates}".encode()).hexdigest()

    @property
    def headline(self) -> list[str]:
        """The main metrics of all the workflow's analyses. Some may have no value in this study."""
        return [name for analysis in self.workflow.analyses for name in analysis.headline]

    def trials_with(self, analysis: ItemAnalysis) -> dict[str, list[Trial]]:
        """Return the usable trials that an analysis applies to, by the label of their dataset."""
        found: dict[str, list[Trial]] = {}
        for trial in self.usable:
            if analysis.applies(self.dataset(trial), kind_named(trial.kind).model):
                found.setdefault(trial.dataset, []).append(trial)
        return found

    def trained(self, trial: Trial) -> TrainedTrial:
        return TrainedTrial(
            self.dataset(trial),
            trial.seed,
            is_candidate=bool(trial.candidate),
            own_metrics=outcomes.metrics_of(self.ledger, self.study.key, trial)[0],
            rows=partial(self.rows, trial),
            load_settings=partial(self.settings, trial),
            load_model=partial(self.model, trial),
        )

    def dataset(self, trial: Trial) -> Dataset:
        """Read a trial's dataset. Trials that share one get one object, which can key a cache."""
        return self._dataset(trial.dataset_key)

    def model(self, trial: Trial) -> Model:
        if kept := self._models.get(trial.position):
            return kept[0]
        data = outcomes.model_of(self.ledger, trial.key)
        model = in_study(load_model(data), trial.settings, self.dataset(trial))
        if len(data) <= MOST_MODEL_BYTES_KEPT:
            self._models[trial.position] = model, len(data)
        return model

    def settings(self, trial: Trial) -> Settings:
        return kind_named(trial.kind).settings.model_validate(trial.settings, strict=False)

    def epochs(self, trial: Trial) -> pd.DataFrame:
        """Read a trial's curves, with a row for each epoch and a column for each curve."""
        curves = outcomes.curves_of(self.ledger, trial.key)
        return curves.pivot(index="epoch", columns="name", values="value").reset_index()

    def rows(self, trial: Trial, table: str, *columns: str) -> pd.DataFrame:
        """Read a trial's rows in one of the workflow's `trial_tables`, in the order of its keys.

        With no columns named, it has all. Whole values are Int64, with NA where undefined.
        """
        return rows_of(self.ledger, self.workflow.trial_tables[table], trial.key, *columns)

    def words(self, trial: Trial, *columns: str) -> pd.DataFrame:
        """Read a row for each of `dataset.forms`, in that order."""
        return self.rows(trial, "words", *columns)

    def held_out(self, trial: Trial) -> Mask:
        """Mark the forms of `dataset.forms` that the trial was not trained on."""
        return self.words(trial, "held_out")["held_out"].to_numpy(bool)

    def fitted(self, trial: Trial) -> set[str]:
        """Name the metrics that flatter a trial, as a search chose its settings on their data."""
        return set((trial.fitted or "").split())

    def by_trial(self, part: Callable[[Trial], pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """Give each finished trial's part of a table, led by its labels and its swept settings."""
        axes = dict.fromkeys(name for trial in self.finished for name in trial.swept)
        labels = self.finished_table[[*LABELS, *map(setting_column, axes)]]
        for row, trial in enumerate(self.finished):
            try:
                rows = part(trial).reset_index(drop=True)
            except MissingPluginError as error:
                self.warn_once(f"the rows of {trial.model} are left out: {error}")
                continue
            lead = labels.iloc[np.full(len(rows), row)].reset_index(drop=True)
            lead = lead.rename(columns={name: f"{name}_setting" for name in axes if name in rows})
            yield pd.concat([lead.drop(columns=rows.columns, errors="ignore"), rows], axis=1)

    def warn_once(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            Listener().notice(text)

    @property
    def finished_table(self) -> pd.DataFrame:
        """The rows of `trial_table` for the trials that are `finished`."""
        return self.trial_table[self.trial_table["status"] == "finished"]

    @cached_property
    def trial_table(self) -> pd.DataFrame:
        """A row for each of `trials`, with its labels, state, settings and final metrics."""
        table = pd.DataFrame(
            [[getattr(t, name) for name in STATE] for t in self.trials], columns=STATE
        )
        table = table.astype({"node": "str", "train_seconds": float, "error": "str"})
        if any(trial.fitted for trial in self.trials):
            table["fitted"] = pd.Series([trial.fitted for trial in self.trials], dtype="str")
        for unit, numbers in size_columns(self, [trial.size for trial in self.trials]).items():
            table[unit] = numbers
        settings = [trial.shown_settings for trial in self.trials]
        for name in dict.fromkeys(name for values in settings for name in values):
            table[setting_column(name)] = typed_column([values.get(name) for values in settings])
        metrics = outcomes.final_metrics(self.ledger, self.study.key, self.unstored.keys())
        if own := [(at, *pair) for at, m in self.unstored.items() for pair in m.metrics.items()]:
            metrics = pd.concat([metrics, pd.DataFrame(own, columns=metrics.columns)])
        wide = metrics.pivot(index="position", columns="name", values="value")
        finished = {
            trial.position: row
            for row, trial in enumerate(self.trials)
            if trial.status == "finished"
        }
        wide = wide.reindex(list(finished)).set_axis(list(finished.values()))
        distinct = {name: f"{name}_measured" for name in wide if name in table}
        return table.join(wide.rename(columns=distinct).rename_axis(columns=None))


def _weight(dataset: Dataset) -> int:
    """Count a dataset's entries, but so that any two datasets fit into memory together."""
    return min(len(dataset.entries), MOST_ENTRIES_KEPT // 2)


def size_columns(record: StudyRecord, sizes: list[SampleSize | None]) -> dict[str, pd.Series]:
    """Return a column for each unit in which the study sweeps a size, with these rows' sizes."""
    units = dict.fromkeys(size.unit for size in record.sizes)
    return {
        unit: pd.Series([s.number if s and s.unit == unit else None for s in sizes], dtype="Int64")
        for unit in units
    }


def setting_column(name: str) -> str:
    """Name a setting's column, so that a setting called `model` or `status` hides no label."""
    return f"{name}_setting" if name in (*STATE, "fitted", *SIZE_UNITS) else name


def typed_column(values: list[Any]) -> pd.Series:
    """Return one setting across trials, in a dtype that every export format takes."""
    types = {type(value) for value in values if value is not None}
    if types == {bool}:
        return pd.Series(values, dtype="boolean" if None in values else bool)
    if types == {int}:
        return pd.Series(values, dtype="Int64" if None in values else int)
    if types <= {int, float}:
        return pd.Series(values, dtype=float)
    return pd.Series([None if value is None else str(value) for value in values], dtype="str")
