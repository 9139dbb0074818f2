"""What MLflow is given: a run for each trial, and a summary run with the report."""

import json
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from wuglab.storage import outcomes, studies
from wuglab.storage.records import CandidateResult, Trial
from wuglab.storage.run_content import DatasetCard, RunContent
from wuglab.storage.workspace import Workspace
from wuglab.workflows.mirroring.model_files import write_model
from wuglab.workflows.planning.identity import digest_of
from wuglab.workflows.planning.search import search_title
from wuglab.workflows.planning.search_spec import MOST_CANDIDATES
from wuglab.workflows.reporting.explorer.links import explorer_path
from wuglab.workflows.reporting.publish import current_report
from wuglab.workflows.results.record import StudyRecord, setting_column
from wuglab.workflows.results.search_table import best_of, by_search, is_fitted, spec_of
from wuglab.workflows.results.summary import summarise

Due = tuple[str, Callable[[], RunContent]]
"""A run is written again when its state changes. The content is made only then."""


def due_runs(record: StudyRecord, workspace: Workspace, *, final: bool) -> dict[str, Due]:
    due: dict[str, Due] = {}
    page = current_report(record, workspace) if final else None
    for trial in record.trials:
        if trial.status in ("finished", "failed"):
            state = f"{record.study.digest[:16]} {trial.status} {trial.measured_by}"
            pages = {}
            if page and (explorer := page.parent / explorer_path(trial)).exists():
                state, pages = f"{state} explored", {"explorer.html": explorer}
            due.setdefault(trial.trial, (state, partial(_trial_run, record, trial, pages=pages)))
    due = _search_runs(record, due)
    if final:
        state = f"{record.fingerprint} {page is not None}"
        due["summary"] = (state, partial(_summary_run, record, page))
    return due


def _search_runs(record: StudyRecord, due: dict[str, Due]) -> dict[str, Due]:
    """Add a run for each search, followed by those of its candidates."""
    due, parents = dict(due), {}
    for results in by_search(record):
        first = results[0]
        key = "search-" + digest_of([first.variant, first.dataset])[:16]
        parents[first.variant, first.dataset] = key
        state = f"{record.study.digest[:16]} {len(results)} {any(r.best for r in results)}"
        due[key] = (state, partial(_search_run, record, results))
    for trial in (
        studies.trials_of(record.ledger, record.study.key, candidates=True) if parents else ()
    ):
        parent = parents.get((trial.variant, trial.dataset)) or parents.get((trial.variant, None))
        if parent and trial.status in ("finished", "failed"):
            state = f"{record.study.digest[:16]} {trial.status} {trial.measured_by} {parent}"
            due.setdefault(trial.trial, (state, partial(_trial_run, record, trial, parent)))
    return due


def _search_run(record: StudyRecord, results: list[CandidateResult]) -> RunContent:
    spec, first = spec_of(record), results[0]
    best = best_of(results, spec)
    name = f"best_{spec.objectives[0]}" + "_fitted" * is_fitted(record)
    return RunContent(
        name=f"search: {search_title(first.variant, first.dataset)}"[:250],
        started_at=record.study.created_at,
        ended_at=record.study.created_at,
        tags={"candidates": len(results), "best": best and best.settings},
        revised={name: best.objectives[0]} if best and best.objectives else {},
        revision=record.study.key * (MOST_CANDIDATES + 1) + len(results),
    )


def _trial_run(
    record: StudyRecord,
    trial: Trial,
    parent: str | None = None,
    pages: dict[str, Path] | None = None,
) -> RunContent:
    dataset = record.dataset(trial)
    profile = {"forms": len(dataset.forms), "symbols": len(dataset.symbols)}
    digest = studies.dataset_digest(record.ledger, trial.dataset_key)
    # Labels and paths may change while the trial stays the same, and a run's params may not.
    labels = {
        "dataset": trial.dataset,
        "model": trial.model,
        "variant": trial.variant,
        "candidate": trial.candidate,
    }
    candidate = f" candidate {trial.candidate}" if trial.candidate else ""
    settings = {name: value for name, value in trial.settings.items() if name not in trial.files}
    settings = {setting_column(name): value for name, value in settings.items()}
    content = RunContent(
        name=f"{trial.dataset} {trial.variant}{candidate} seed {trial.seed}"[:250],
        parent=parent,
        started_at=trial.started_at or record.study.created_at,
        ended_at=trial.heartbeat_at or record.study.created_at,
        failed=trial.status == "failed",
        tags=labels
        | trial.files
        | {"node": trial.node, "error": trial.error, "fitted": trial.fitted},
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
        bulk_version="candidate" if parent else "finished, with a logged model",
        description=f"`wuglab explore {trial.trial[:10]}` writes a page to explore this model.",
        pages=pages or {},
        curves=[(name, epoch, value) for (name, epoch), value in curves.items()],
        write_files=None if parent else partial(write_model, record, trial),
    )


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
        description="The study's report is among the artifacts." if page else "",
        write_files=write_files,
    )
