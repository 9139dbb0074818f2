"""The functions that `import wuglab` offers. docs/python.md describes them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wuglab.models.base import Model
from wuglab.orchestrator.events import Listener
from wuglab.orchestrator.execution import Execution
from wuglab.storage.workspace import Workspace
from wuglab.study_results import Results
from wuglab.workflows.planning.plan import plan_study
from wuglab.workflows.planning.study_file import read_study
from wuglab.workflows.results.stored_models import Trained
from wuglab.workflows.results.tables import record_named
from wuglab.workflows.running.standalone import Data, train_standalone
from wuglab.workflows.running.study import run_study


def run(
    study: str | Path,
    *,
    overrides: Mapping[str, Any] | None = None,
    workspace: str | Path | None = None,
    workers: int | None = None,
    address: str | None = None,
    serial: bool = False,
    report: bool = True,
    mirror: bool = True,
) -> Results:
    """Run a study file or a built-in study, as `wuglab run` does."""
    execution = Execution.chosen(serial=serial, workers=workers, address=address)
    plan = plan_study(read_study(study, overrides or {}))
    where, listener = Workspace.locate(workspace), Listener()
    for notice in plan.notices:
        listener.notice(notice)
    record = run_study(plan, where, execution, listener, report=report, mirror=mirror)
    if failed := [trial for trial in record.trials if trial.status != "finished"]:
        listener.notice(f"{len(failed)} trials failed, the first with {failed[0].error}")
    return Results(where, record)


def results(name: str, *, workspace: str | Path | None = None) -> Results:
    """The results of a study, by its name."""
    where = Workspace.locate(workspace)
    return Results(where, record_named(where, name))


def load(trial: str, *, workspace: str | Path | None = None) -> Model:
    """A trained model, by its trial's id or the start of it."""
    return Trained.find(Workspace.locate(workspace), str(trial)).model


def train(kind: str, data: Data, *, seed: int = 1, **settings: Any) -> Model:
    """Train one model on all of the data, with no workspace and no Ray.

    `data` is a dataset's name or path, the keys of a `[data.NAME]` table, or a list of words.
    """
    return train_standalone(kind, data, seed, settings)
