"""One version of a study as the ledger holds it: all that an analysis reads."""

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache, partial
from hashlib import sha256
from typing import Any

import numpy as np
import pandas as pd

from wuglab import __version__
from wuglab.corpora.dataset import Dataset
from wuglab.models.base import Model, Settings
from wuglab.models.kinds import kind_named, load_model
from wuglab.storage import outcomes, studies
from wuglab.storage.database import Database
from wuglab.storage.records import StudyVersion, Trial
from wuglab.workflows.workflow import Task, lexicon_of

LABELS = ["trial", "dataset", "model", "variant", "seed"]


class StudyRecord:
    """`trials` are in the study's order: by dataset, model, setting and seed."""

    def __init__(
        self, ledger: Database, study: StudyVersion, trials: list[Trial] | None = None
    ) -> None:
        self.ledger = ledger
        self.study = study
        self.name = study.name
        self.trials = trials or studies.trials_of(ledger, study.key)
        self._dataset = lru_cache(maxsize=64)(partial(stored_dataset, ledger))

    @cached_property
    def finished(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.status == "finished"]

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever something derived from the results, such as the report, may."""
        states = "".join(trial.status[:3] for trial in self.trials)
        return sha256(f"{__version__} {self.study.digest} {states}".encode()).hexdigest()

    def dataset(self, trial: Trial) -> Dataset:
        """Trials with one `dataset_key` share one object, so it can key a cache."""
        return self._dataset(trial.dataset_key)

    def model(self, trial: Trial) -> Model:
        return stored_model(self.ledger, trial.key)

    def settings(self, trial: Trial) -> Settings:
        return kind_named(trial.kind).settings.model_validate(trial.settings, strict=False)

    def task(self, trial: Trial) -> Task:
        """What a finished trial was given."""
        lexicon = lexicon_of(self.dataset(trial), self.settings(trial).reads())
        return Task(lexicon, self.words(trial)["held_out"].to_numpy(dtype=bool), trial.seed)

    def epochs(self, trial: Trial) -> pd.DataFrame:
        """`epoch`, and a column for each of the trial's curves."""
        curves = outcomes.curves_of(self.ledger, trial.key)
        return curves.pivot(index="epoch", columns="name", values="value").reset_index()

    def words(self, trial: Trial, *columns: str) -> pd.DataFrame:
        """`storage.schema.word_result`: a row for each of `dataset.forms`, in that order.

        With no columns named, it has all. Whole numbers are Int64, with NA where undefined.
        """
        return outcomes.words_of(self.ledger, trial.key, *columns)

    def symbols(self, trial: Trial, *columns: str) -> pd.DataFrame:
        """`storage.schema.symbol_result`, by word and position."""
        return outcomes.symbols_of(self.ledger, trial.key, *columns)

    def by_trial(self, part: Callable[[Trial], pd.DataFrame]) -> Iterator[pd.DataFrame]:
        """Each finished trial's part of a table, led by the trial's labels and swept settings."""
        axes = pd.DataFrame([trial.swept for trial in self.finished]).columns
        labels = self.trial_table.loc[self.trial_table["status"] == "finished", [*LABELS, *axes]]
        for row, trial in enumerate(self.finished):
            rows = part(trial).reset_index(drop=True)
            lead = labels.iloc[np.full(len(rows), row)].reset_index(drop=True)
            yield pd.concat([lead.drop(columns=rows.columns, errors="ignore"), rows], axis=1)

    @cached_property
    def trial_table(self) -> pd.DataFrame:
        """A row for each of `trials`: labels, state, settings and final metrics."""
        state = [*LABELS, "kind", "status", "node", "train_seconds", "error"]
        table = pd.DataFrame([[getattr(t, name) for name in state] for t in self.trials])
        table = table.set_axis(state, axis=1).astype(
            {"node": "str", "train_seconds": float, "error": "str"}
        )
        settings = [trial.shown_settings for trial in self.trials]
        names = dict.fromkeys(name for values in settings for name in values)
        columns = {name: _column([values.get(name) for values in settings]) for name in names}
        metrics = outcomes.final_metrics(self.ledger, self.study.key)
        wide = metrics.pivot(index="position", columns="name", values="value").reindex(table.index)
        wide.loc[table["status"] != "finished"] = np.nan  # finished since `trials` was read
        table = table.assign(**columns)
        distinct = {name: f"{name}_measured" for name in wide if name in table}
        return table.join(wide.rename(columns=distinct).rename_axis(columns=None))


def stored_dataset(ledger: Database, key: int) -> Dataset:
    stored = studies.dataset_of(ledger, key)
    return Dataset.restore(pd.DataFrame(stored.entries), stored.details)


def stored_model(ledger: Database, trial: int) -> Model:
    return load_model(outcomes.model_of(ledger, trial))


def _column(values: list[Any]) -> pd.Series:
    """One setting across trials, in a dtype that every export format takes."""
    types = {type(value) for value in values if value is not None}
    if types == {bool}:
        return pd.Series(values, dtype="boolean" if None in values else bool)
    if types == {int}:
        return pd.Series(values, dtype="Int64" if None in values else int)
    if types <= {int, float}:
        return pd.Series(values, dtype=float)
    return pd.Series([None if value is None else str(value) for value in values], dtype="str")
