"""What MLflow is given: a run for each trial, and a summary run with the report."""

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from wuglab import __version__
from wuglab.models.kinds import load_model
from wuglab.storage import outcomes, studies
from wuglab.storage.mirror import DatasetCard, RunContent
from wuglab.storage.records import Trial
from wuglab.storage.workspace import Workspace
from wuglab.workflows.reporting.pictures import view
from wuglab.workflows.reporting.publish import current_report
from wuglab.workflows.reporting.style import figure_style, save_figure
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.summary import summarise

# wuglab is not named: it is not on a package index, where its name could be anyone's.
REQUIREMENTS = ("mlflow", "numba", "numpy", "pandas", "pydantic", "regex", "safetensors", "scipy")

Due = tuple[str, Callable[[], RunContent]]
"""A run is written again when its state changes. The content is made only then."""


def due_runs(record: StudyRecord, workspace: Workspace, *, final: bool) -> dict[str, Due]:
    due: dict[str, Due] = {}
    for trial in record.trials:
        if trial.status in ("finished", "failed"):
            state = f"{record.study.digest[:16]} {trial.status} {trial.measured_by}"
            due.setdefault(trial.trial, (state, partial(_trial_run, record, trial)))
    if final:
        page = current_report(record, workspace)
        state = f"{record.fingerprint} {page is not None}"
        due["summary"] = (state, partial(_summary_run, record, page))
    return due


def _trial_run(record: StudyRecord, trial: Trial) -> RunContent:
    dataset = record.dataset(trial)
    profile = {"forms": len(dataset.forms), "symbols": len(dataset.symbols)}
    digest = studies.dataset_digest(record.ledger, trial.dataset_key)
    # Labels and paths may change while the trial stays the same, and a run's params may not.
    labels = {"dataset": trial.dataset, "model": trial.model, "variant": trial.variant}
    settings = {name: value for name, value in trial.settings.items() if name not in trial.files}
    content = RunContent(
        name=f"{trial.dataset} {trial.variant} seed {trial.seed}"[:250],
        started_at=trial.started_at or record.study.created_at,
        ended_at=trial.heartbeat_at or record.study.created_at,
        failed=trial.status == "failed",
        tags=labels | trial.files | {"node": trial.node, "error": trial.error},
        params={"kind": trial.kind, "seed": trial.seed, **settings},
        dataset=DatasetCard(trial.dataset, digest, profile),
    )
    if content.failed:
        return content
    own, added = outcomes.metrics_of(record.ledger, record.study.key, trial)
    points = outcomes.curves_of(record.ledger, trial.key).to_numpy().tolist()
    curves = {(name, epoch): value for epoch, name, value in points}
    finals = own | {"train_seconds": trial.train_seconds}
    curves |= {(name, trial.epoch or 0): value for name, value in finals.items()}
    return replace(
        content,
        revised=added,
        revision=record.study.key * 1000 + int(record.analysis),
        bulk_version="finished",
        curves=[(name, epoch, value) for (name, epoch), value in curves.items()],
        write_files=partial(_write_model, record, trial),
    )


def _write_model(record: StudyRecord, trial: Trial, folder: Path) -> None:
    from mlflow.pyfunc import save_model

    from wuglab.pyfunc import SIGNATURE, write_data

    stored = outcomes.model_of(record.ledger, trial.key)
    data = folder / "wuglab"
    write_data(data, stored, record.dataset(trial))
    save_model(
        str(folder / "model"),
        loader_module="wuglab.pyfunc",
        data_path=str(data),
        signature=SIGNATURE,
        pip_requirements=[f"{name}=={version(name)}" for name in REQUIREMENTS],
        metadata={"trial": trial.trial, "needs": f"wuglab {__version__} or later"},
    )
    shutil.rmtree(data)
    model = load_model(stored)
    with figure_style(model.symbols):
        if figure := view.picture(model):
            save_figure(figure, folder / f"{trial.kind}.png")


def _summary_run(record: StudyRecord, page: Path | None) -> RunContent:
    summary = summarise(record)

    def write_files(folder: Path) -> None:
        definition = json.dumps(record.study.definition, indent=2, ensure_ascii=False)
        (folder / "study.json").write_text(definition, encoding="utf-8")
        summary.to_csv(folder / "summary.csv", index=False)
        if page:
            shutil.copytree(page.parent, folder / "report", ignore=shutil.ignore_patterns(".*"))

    ends = [trial.heartbeat_at for trial in record.finished if trial.heartbeat_at]
    last = max([record.study.created_at, *ends])
    return RunContent(
        name="summary",
        started_at=last,  # so that it heads MLflow's list
        ended_at=last,
        tags={"workflow": record.study.workflow, "finished": len(record.finished)},
        bulk_version=f"{record.fingerprint} {page is not None}",
        disposable=True,
        write_files=write_files,
    )
