"""Writes a study's runs to an MLflow experiment. Any write may be cut short and done again."""

import json
import math
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import regex

from wuglab.offline import stay_offline
from wuglab.storage.local_store import STUDY_TAG
from wuglab.storage.ownership import milliseconds, run_mark
from wuglab.storage.run_content import DatasetCard, Point, RunContent
from wuglab.storage.server import VIEW_KEY
from wuglab.storage.workspace import Workspace

stay_offline()

from mlflow import MlflowClient  # noqa: E402
from mlflow.entities import (  # noqa: E402
    Dataset,
    DatasetInput,
    InputTag,
    LoggedModelOutput,
    Metric,
    Param,
    Run,
    RunTag,
)

TRIAL_TAG = "wuglab.trial"
CURRENT_TAG = "wuglab.current"  # "false" once the study has been edited to leave the trial out
# MLflow's pages hide the tags that begin with "mlflow.". Release 0.1.0 wrote these without it.
_HIDDEN = "mlflow."
_STATE_TAG = "mlflow.wuglab.mirrored"
_BULK_TAG = "mlflow.wuglab.bulk"
_REVISED_TAG = "mlflow.wuglab.revised"
_BOOKKEEPING = (_STATE_TAG, _BULK_TAG, _REVISED_TAG)
_CUT_SHORT = ("RUNNING", "KILLED")
LONGEST_VALUE = 6000


class Mirror:
    """One study's experiment. A local store changes the current folder, so use a new process."""

    def __init__(self, workspace: Workspace, study: str) -> None:
        self._study = study
        self._local = None if workspace.tracking_uri else workspace.local_store
        self._artifacts = self._local.artifacts if self._local else None
        self._client = MlflowClient(workspace.tracking_uri or workspace.local_store.enter())
        self.experiment = self._find_experiment()
        self._surveyed: dict[str, Run] = {}

    def survey(self, current: set[str], own_marks: Callable[[], set[str]]) -> dict[str, str]:
        """Return the state of each own run. Remove twins, and mark those that are not current."""
        runs, states = self._runs(), {}
        self._surveyed = {}
        for trial, run in _own(runs, own_marks()):  # marks read later cover every run listed
            key, tags = run.info.run_id, run.data.tags
            if trial in states:  # two drivers made it at the same moment
                self._discard(run)
                continue
            self._surveyed[trial], states[trial] = run, tags.get(_STATE_TAG, "")
            if trial not in current and tags.get(CURRENT_TAG) != "false":
                self._client.set_tag(key, _STATE_TAG, "")
                self._client.set_tag(key, CURRENT_TAG, "false")
            if run.info.status == "RUNNING":
                self._client.set_terminated(key, "KILLED")
            if run.info.status in _CUT_SHORT:
                states[trial] = ""
        return states

    def write(self, trial: str, state: str, content: RunContent) -> None:
        """Write a run under this name. Survey first, so that an earlier one is found."""
        run = self._surveyed.get(trial)
        run = run and self._client.get_run(run.info.run_id)
        whole = run is not None and run.info.status not in _CUT_SHORT
        fresh = not (run and whole and run.data.tags.get(_BULK_TAG) == content.bulk_version)
        if run and fresh and content.disposable:
            self._discard(run)
            run = None
        if run and fresh:
            self._discard_models(run)
        run = self._surveyed[trial] = run or self._create(trial, content)
        key, ended = run.info.run_id, milliseconds(content.ended_at)
        # A metric cannot be removed, so one that is withdrawn becomes NaN.
        revised = dict.fromkeys(json.loads(_bookkeeping(run, _REVISED_TAG) or "[]"), math.nan)
        revised |= {name: value for name, value in content.revised.items() if value is not None}
        points: list[Point] = [(name, content.revision, value) for name, value in revised.items()]
        points += self._curves_left(key, ended, content) if fresh else []
        # With the same time as before, a point that is sent again is not stored twice.
        metrics = [
            Metric(_metric_key(name), value, ended, step)
            for name, step, value in points
            if value is not None
        ]
        params = {name: _text(value) for name, value in content.params.items() if fresh}
        if content.dataset and fresh:
            self._client.log_inputs(key, [_dataset_input(content.dataset)])
        if fresh or content.pages:
            self._write_files(run, content, fresh)
        tags = self._tags(run, content) | {_REVISED_TAG: list(revised) or None}
        # A new run counts as written once it has ended, and an older one once it has these.
        last = {_BULK_TAG: content.bulk_version, _STATE_TAG: state}
        tags |= {} if whole else last
        for name in run.data.tags.keys() & {name for name in tags if tags[name] is None}:
            self._client.delete_tag(key, name)
        self._client.log_batch(
            key,
            metrics=metrics,
            params=[Param(name, value) for name, value in params.items()],
            tags=[RunTag(name, _text(value)) for name, value in tags.items() if value is not None],
            synchronous=True,
        )
        self._client.set_terminated(key, "FAILED" if content.failed else "FINISHED", ended)
        if whole:
            self._client.log_batch(key, tags=[RunTag(*t) for t in last.items()], synchronous=True)

    def share_view(self, view: dict[str, Any]) -> None:
        """Store the state of MLflow's table, for the link that names VIEW_KEY."""
        tag = f"mlflow.sharedViewState.{VIEW_KEY}"
        self._client.set_experiment_tag(self.experiment, tag, json.dumps(view))

    def delete(self, own_marks: set[str]) -> None:
        """Delete the own runs, and then the experiment, if wuglab made it and it is empty."""
        runs = self._runs()
        own = _own(runs, own_marks)
        for _, run in own:
            self._discard(run)
        made_here = STUDY_TAG in self._client.get_experiment(self.experiment).tags
        models = self._client.search_logged_models([self.experiment], max_results=1)
        if made_here and len(own) == len(runs) and not models:
            self._set_aside(self.experiment)

    def _create(self, trial: str, content: RunContent) -> Run:
        started = milliseconds(content.started_at)
        return self._client.create_run(self.experiment, started, {TRIAL_TAG: trial}, content.name)

    def _curves_left(self, run: str, time: int, content: RunContent) -> list[Point]:
        """Write most of the curves straight to a local store, and return the points that remain."""
        if not self._local:
            return list(content.curves)
        known = [(name, step, value) for name, step, value in content.curves if value is not None]
        ends = {name: step for name, step, value in sorted(known) if math.isfinite(value)}
        keys = {name: _metric_key(name) for name in ends}
        early = {(n, s): v for n, s, v in known if math.isfinite(v) and s < ends[n]}
        self._local.add_history(run, time, ((keys[n], s, v) for (n, s), v in early.items()))
        return [point for point in known if point[:2] not in early]

    def _tags(self, run: Run, content: RunContent) -> dict[str, Any]:
        place = f"#/experiments/{self.experiment}/runs/{run.info.run_id}/artifacts"
        links = [f"[{name}]({place}/{name})" for name in content.pages]
        return {
            **content.tags,
            **dict.fromkeys(name.removeprefix(_HIDDEN) for name in _BOOKKEEPING),
            CURRENT_TAG: "true",
            "mlflow.runName": content.name,
            "mlflow.parentRunId": content.parent and self._surveyed[content.parent].info.run_id,
            **self._description(run, " ".join([content.description, *links]).strip()),
        }

    @staticmethod
    def _description(run: Run, text: str) -> dict[str, str]:
        """Return the tags that describe a run, or none if a user has written a description."""
        present = run.data.tags.get("mlflow.note.content", "")
        ours = run.data.tags.get("mlflow.wuglab.note", "")
        names = "mlflow.note.content", "mlflow.wuglab.note"
        return dict.fromkeys(names, text) if text and present == ours else {}

    def _write_files(self, run: Run, content: RunContent, fresh: bool) -> None:
        with tempfile.TemporaryDirectory(prefix="wuglab") as temporary:
            folder = Path(temporary)
            if fresh and content.write_files:
                content.write_files(folder)
            for name, page in content.pages.items():
                shutil.copyfile(page, folder / name)
            if any(folder.iterdir()):
                self._client.log_artifacts(run.info.run_id, temporary)
            if (folder / "model").is_dir():
                name = regex.sub(r"""[/:.%"']""", "_", content.name)  # which MLflow forbids
                params = {name: _text(value) for name, value in content.params.items()}
                key = self._client.create_logged_model(
                    self.experiment, name, run.info.run_id, params=params
                ).model_id
                self._client.log_model_artifacts(key, str(folder / "model"))
                self._client.finalize_logged_model(key, "READY")
                self._client.log_outputs(run.info.run_id, [LoggedModelOutput(key, 0)])

    def _discard(self, run: Run) -> None:
        self._discard_models(run)
        self._remove_files(run.info.run_id)
        self._client.delete_run(run.info.run_id)

    def _discard_models(self, run: Run) -> None:
        made_by_it = f"source_run_id = '{run.info.run_id}'"
        for model in self._client.search_logged_models([self.experiment], made_by_it):
            self._remove_files(f"models/{model.model_id}")
            self._client.delete_logged_model(model.model_id)

    def _remove_files(self, folder: str) -> None:
        """Remove local artifacts, which MLflow only hides. A server's are its owner's to purge."""
        if self._artifacts:
            shutil.rmtree(self._artifacts / folder, ignore_errors=True)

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
        """Rename an experiment and delete it, since a deleted one keeps its name taken."""
        self._client.rename_experiment(experiment, f"{self._study} (deleted {time.time_ns()})")
        self._client.delete_experiment(experiment)

    def _runs(self) -> list[Run]:
        """List all runs, in an order that every driver sees alike."""
        runs: list[Run] = []
        token = None
        while True:
            page = self._client.search_runs([self.experiment], page_token=token)
            runs += page
            if not (token := page.token):
                return sorted(runs, key=lambda run: run.info.run_id)


def _own(runs: list[Run], marks: set[str]) -> list[tuple[str, Run]]:
    named = [(run.data.tags.get(TRIAL_TAG, ""), run) for run in runs]
    return [(name, run) for name, run in named if run_mark(name, run.info.start_time) in marks]


def _bookkeeping(run: Run, tag: str) -> str | None:
    return run.data.tags.get(tag) or run.data.tags.get(tag.removeprefix(_HIDDEN))


def _metric_key(name: str) -> str:
    return regex.sub(r"[^\w.\- ]", "_", name)[:250]


def _text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text[:LONGEST_VALUE]


def _dataset_input(card: DatasetCard) -> DatasetInput:
    source = json.dumps({"tags": {"wuglab.dataset": card.digest}})
    dataset = Dataset(card.name[:500], card.digest[:12], "code", source, None, _text(card.profile))
    return DatasetInput(dataset, [InputTag("mlflow.data.context", "training")])
