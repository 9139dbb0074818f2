"""`wuglab run` and `wuglab init`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wuglab.cli.assignments import parse_assignments
from wuglab.cli.options import Folder
from wuglab.cli.terminal import (
    MOST_SUMMARY_ROWS,
    command_line,
    print_searches,
    print_summary,
    print_table,
    say,
    short_path,
)

if TYPE_CHECKING:
    from wuglab.storage.workspace import Workspace
    from wuglab.workflows.planning.plan import Plan
    from wuglab.workflows.planning.study_file import StudyFile
    from wuglab.workflows.results.record import StudyRecord


def run(
    study: Annotated[
        str, typer.Argument(help="A study file, or a built-in study: inflection, phonotactics, …")
    ],
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Override, as in models.tsom.side=30."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Trials at a time. [default: one for each CPU]")
    ] = None,
    address: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="A Ray cluster. [default: RAY_ADDRESS]")
    ] = None,
    serial: Annotated[bool, typer.Option("--serial", help="Train here, without Ray.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check the study and list what it would train.")
    ] = False,
    replace: Annotated[
        bool, typer.Option("--replace", help="Take over a name that another study has.")
    ] = False,
    report: Annotated[bool, typer.Option(help="Write the report.")] = True,
    mirror: Annotated[bool, typer.Option(help="Copy the results to MLflow.")] = True,
    wait: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Wait for a cluster to have room. [default: 10]"),
    ] = None,
    snapshot_seconds: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Save a running trial this often. [default: 10]"),
    ] = None,
    folder: Folder = None,
) -> None:
    """Train a study's missing trials, and report on all of them."""
    from wuglab.cli.progress import Display
    from wuglab.orchestrator.execution import Execution
    from wuglab.storage.workspace import Workspace
    from wuglab.workflows.planning.study_file import read_study
    from wuglab.workflows.running.study import run_study

    execution = Execution.chosen(
        serial=serial,
        workers=workers,
        address=address,
        wait=wait,
        snapshot_seconds=snapshot_seconds,
    )
    parsed = read_study(study, parse_assignments(assignments or []))
    workspace = Workspace.locate(folder)
    if dry_run:
        _dry_run(parsed, workspace.for_reading(), replace)
        return
    try:
        with Display() as display:
            record = run_study(
                parsed, workspace, execution, display, report=report, mirror=mirror, replace=replace
            )
    except KeyboardInterrupt:
        say("Interrupted. Finished trials are safe, and the same command goes on from here.")
        raise
    _print_outcome(record, workspace, folder, mirror)


def init(workflow: Annotated[str, typer.Argument(help="inflection, phonotactics or wug.")]) -> None:
    """Print a commented study file to start from."""
    from wuglab.workflows.planning.template import template

    print(template(workflow), end="")


def _dry_run(study: "StudyFile", workspace: "Workspace", replace: bool) -> None:
    from wuglab.cli.progress import Display
    from wuglab.workflows.planning.plan import plan_study
    from wuglab.workflows.running.training import preview

    with Display() as display:
        plan = plan_study(study, display)
    for notice in plan.notices:
        say(f"note: {notice}")
    if departures := preview(plan, workspace, replace=replace):
        say(f"note: {departures}")
    _print_plan(plan, workspace)


def _print_plan(plan: "Plan", workspace: "Workspace") -> None:
    from wuglab.storage.enrol import finished_among

    members = [*plan.members, *(trial.member for trial in plan.auxiliary)]
    ids = {member.trial for member in members}
    finished = finished_among(workspace.open(), ids) if workspace.exists else set()
    labels = [(member.dataset_label, member.variant.label) for member in members]
    missing = Counter(
        label for label, m in zip(labels, members, strict=True) if m.trial not in finished
    )
    rows = [(*label, count, missing[label]) for label, count in Counter(labels).items()]
    for search in plan.searches[:MOST_SUMMARY_ROWS]:
        stopping = " Weak candidates are stopped early." if len(search.rungs) > 1 else ""
        print(
            f"Search for {search.title}: {search.spec.candidates} candidates. Trials for each: "
            f"{search.trials_a_candidate}; for the winner: {search.trials_of_winner}.{stopping}"
        )
    if not rows:
        return
    print_table(["dataset", "model", "trials", "to train"], rows[:MOST_SUMMARY_ROWS])
    if len(rows) > MOST_SUMMARY_ROWS:
        print(f"… and {len(rows) - MOST_SUMMARY_ROWS} more settings.")
    print(f"{len(ids)} trials: {len(finished)} finished, {len(ids) - len(finished)} to train.")


def _print_outcome(
    record: "StudyRecord", workspace: "Workspace", folder: Path | None, mirrored: bool
) -> None:
    from wuglab.workflows.reporting.publish import current_report
    from wuglab.workflows.results.summary import summarise

    print_searches(record)
    print_summary(summarise(record, MOST_SUMMARY_ROWS + 1))
    if failed := len(record.trials) - len(record.finished):
        status = command_line("status", record.name, folder=folder)
        say(f"{failed} of {len(record.trials)} trials failed, and a rerun tries them again.")
        say(f"The reasons:      {status}")
    if mirrored:
        say(f"Browse in MLflow: {command_line('ui', record.name, folder=folder)}")
    if page := current_report(record, workspace):
        print(f"Report: {short_path(page)}")
    raise typer.Exit(1 if failed else 0)
