"""Writes a study's runs to an MLflow experiment. Any write may be cut short and done again."""

import json
import math
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import regex

from wuglab.offline import stay_offline
from wuglab.storage.local_store import STUDY_TAG
from wuglab.storage.workspace import Workspace

stay_offline()

from mlflow import MlflowClient  # noqa: E402
from mlflow.entities import Dataset, DatasetInput, InputTag, Metric, Param, Run, RunTag  # noqa: E402

TRIAL_TAG = "wuglab.trial"
CURRENT_TAG = "wuglab.current"  # "false" once the study has been edited to leave the trial out
_STATE_TAG = "wuglab.mirrored"  # set last, so it tells a whole run from a broken one
_BULK_TAG = "wuglab.bulk"
_REVISED_TAG = "wuglab.revised"
LONGEST_VALUE = 6000

Point = tuple[str, int, float | None]
"""A metric's name, a step and a value."""


@dataclass(frozen=True)
class DatasetCard:
    name: str
    digest: str
    profile: dict[str, Any]


@dataclass(frozen=True)
class RunContent:
    name: str
    started_at: datetime
    ended_at: datetime
    failed: bool = False
    parent: str | None = None  # the name under which another run was written before this one
    tags: Mapping[str, Any] = field(default_factory=dict)  # None removes one
    revised: Mapping[str, float | None] = field(default_factory=dict)  # metrics that may change
    revision: int = 0  # their step, as MLflow shows the value with the highest
    # The rest is costly, and is written again only when this version changes.
    bulk_version: str = "none"
    disposable: bool = False  # then as a new run, so that no earlier file stays
    dataset: DatasetCard | None = None
    params: Mapping[str, Any] = field(default_factory=dict)  # these can never change
    curves: Sequence[Point] = ()
    write_files: Callable[[Path], object] | None = None


class Mirror:
    """A local store makes the workspace the current folder, so use a process of its own."""

    def __init__(self, workspace: Workspace, study: str) -> None:
        self._study = study
        self._artifacts = None if workspace.tracking_uri else workspace.local_store.artifacts
        self._client = MlflowClient(workspace.tracking_uri or workspace.local_store.enter())
        self.experiment = self._find_experiment()

    def survey(self, current: set[str]) -> dict[str, str]:
        """The state of each trial's run. Removes twins, and marks runs that are not current."""
        states: dict[str, str] = {}
        for run in self._runs():
            key, tags = run.info.run_id, run.data.tags
            trial = tags.get(TRIAL_TAG)
            if trial is None:
                continue
            if trial in states:  # two drivers made it at the same moment
                self._client.delete_run(key)
                continue
            states[trial] = tags.get(_STATE_TAG, "")
            if trial not in current and tags.get(CURRENT_TAG) != "false":
                self._client.set_tag(key, _STATE_TAG, "")
                self._client.set_tag(key, CURRENT_TAG, "false")
            if run.info.status == "RUNNING":
                self._client.set_terminated(key, "KILLED")
                states[trial] = ""
        return states

    def write(self, trial: str, state: str, content: RunContent) -> None:
        run = self._run_of(trial, content)
        fresh = run.data.tags.get(_BULK_TAG) != content.bulk_version
        if fresh and content.disposable and _BULK_TAG in run.data.tags:
            self._remove_files(run)
            self._client.delete_run(run.info.run_id)
            run = self._run_of(trial, content)
        key, ended = run.info.run_id, _milliseconds(content.ended_at)
        # A metric cannot be removed, so one that is withdrawn becomes NaN.
        revised = dict.fromkeys(json.loads(run.data.tags.get(_REVISED_TAG, "[]")), math.nan)
        revised |= {name: value for name, value in content.revised.items() if value is not None}
        points = [(name, content.revision, value) for name, value in revised.items()]
        # With the same time as before, a point that is sent again is not stored twice.
        metrics = [
            Metric(_metric_key(name), value, ended, step)
            for name, step, value in [*points, *(content.curves if fresh else ())]
            if value is not None
        ]
        tags = {**content.tags, "mlflow.runName": content.name, CURRENT_TAG: "true"}
        tags["mlflow.parentRunId"] = (
            content.parent and self._run_of(content.parent, content).info.run_id
        )
        tags[_REVISED_TAG] = list(revised) or None
        for name in run.data.tags.keys() & {name for name in tags if tags[name] is None}:
            self._client.delete_tag(key, name)
        self._client.log_batch(
            key,
            metrics=metrics,
            params=[Param(name, _text(value)) for name, value in content.params.items() if fresh],
            tags=[RunTag(name, _text(value)) for name, value in tags.items() if value is not None],
            synchronous=True,
        )
        if content.dataset and fresh:
            self._client.log_inputs(key, [_dataset_input(content.dataset)])
        if content.write_files and fresh:
            with tempfile.TemporaryDirectory(prefix="wuglab") as folder:
                content.write_files(Path(folder))
                self._client.log_artifacts(key, folder)
        self._client.set_terminated(key, "FAILED" if content.failed else "FINISHED", ended)
        last = [RunTag(_BULK_TAG, content.bulk_version), RunTag(_STATE_TAG, state)]
        self._client.log_batch(key, tags=last, synchronous=True)

    def delete(self) -> None:
        for run in self._runs():
            self._remove_files(run)
        self._set_aside(self.experiment)

    def _remove_files(self, run: Run) -> None:
        """MLflow only hides what is deleted. On a server, that is for its owner to purge."""
        if self._artifacts:
            shutil.rmtree(self._artifacts / run.info.run_id, ignore_errors=True)

    def _find_experiment(self) -> str:
        found = self._client.get_experiment_by_name(self._study)
        if found and found.lifecycle_stage == "active":
            if STUDY_TAG not in found.tags and self._artifacts:  # MLflow's own "Default"
                self._client.set_experiment_tag(found.experiment_id, STUDY_TAG, self._study)
            return found.experiment_id
        if found:
            self._client.restore_experiment(found.experiment_id)
            self._set_aside(found.experiment_id)
        # The second tag makes MLflow open on the runs, and not on its GenAI view.
        tags = {STUDY_TAG: self._study, "mlflow.experimentKind": "custom_model_development"}
        location = self._artifacts.as_uri() if self._artifacts else None
        return self._client.create_experiment(self._study, location, tags)

    def _set_aside(self, experiment: str) -> None:
        """A deleted experiment would keep its name taken."""
        self._client.rename_experiment(experiment, f"{self._study} (deleted {time.time_ns()})")
        self._client.delete_experiment(experiment)

    def _run_of(self, trial: str, content: RunContent) -> Run:
        for run in self._runs(f"tags.`{TRIAL_TAG}` = '{trial}'"):
            return run
        started = _milliseconds(content.started_at)
        return self._client.create_run(self.experiment, started, {TRIAL_TAG: trial}, content.name)

    def _runs(self, condition: str = "") -> Iterator[Run]:
        """In an order that every driver sees alike. All are fetched first, as callers delete."""
        runs: list[Run] = []
        token = None
        while True:
            page = self._client.search_runs([self.experiment], condition, page_token=token)
            runs += page
            if not (token := page.token):
                return iter(sorted(runs, key=lambda run: run.info.run_id))


def _milliseconds(moment: datetime) -> int:
    return round(moment.replace(tzinfo=UTC).timestamp() * 1000)


def _metric_key(name: str) -> str:
    return regex.sub(r"[^\w.\- ]", "_", name)[:250]


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text[:LONGEST_VALUE]


def _dataset_input(card: DatasetCard) -> DatasetInput:
    source = json.dumps({"tags": {"wuglab.dataset": card.digest}})
    dataset = Dataset(card.name[:500], card.digest[:12], "code", source, None, _text(card.profile))
    return DatasetInput(dataset, [InputTag("mlflow.data.context", "training")])
