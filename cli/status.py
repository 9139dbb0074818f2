"""`wuglab status`."""

from collections import Counter
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from wuglab.cli.options import Folder, readable_workspace
from wuglab.cli.terminal import MOST_SUMMARY_ROWS, print_searches, print_summary, print_table, say
from wuglab.orchestrator.events import Listener

if TYPE_CHECKING:
    from wuglab.storage.records import Trial
    from wuglab.workflows.results.record import StudyRecord

STATES = ("finished", "running", "failed", "interrupted", "pending")
MOST_TRIALS = 100
MOST_REASONS = 20


def status(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="A study's name.")] = None,
    folder: Folder = None,
) -> None:
    """List the studies, or one study's trials and summary, also while it runs."""
    from wuglab.workflows.results.tables import all_records, record_named

    workspace = readable_workspace(folder)
    if name is not None:
        _print_study(record_named(workspace, name))
    elif records := all_records(workspace) if workspace.exists else []:
        rows = []
        for record in records:
            trials = record.trials
            labels = record.name, record.study.workflow
            rows.append([*labels, len(trials), *_counts_by_state(trials), _time_left(trials)])
        print_table(["study", "workflow", "trials", *STATES, "time left"], rows)
    else:
        say(f"There are no studies in {workspace.folder}. Try `wuglab run inflection`.")


def _print_study(record: "StudyRecord") -> None:
    from wuglab.workflows.results.study_metrics import measured
    from wuglab.workflows.results.summary import summarise

    trials = record.trials
    if not any(trial.status == "running" for trial in trials):  # a run measures its own trials
        record = measured(record, Listener(), must_store=False)
    _print_trials(trials)
    print_searches(record)
    print_summary(summarise(record, MOST_SUMMARY_ROWS + 1))
    nodes: dict[str, list[Trial]] = {}
    for trial in trials:
        if trial.node:
            nodes.setdefault(trial.node, []).append(trial)
    if nodes:
        rows = [[node, *_counts_by_state(own)[:-1]] for node, own in sorted(nodes.items())]
        print_table(["node", *STATES[:-1]], rows, "By node")
    if reasons := Counter(trial.error for trial in trials if trial.status == "failed"):
        print_table(["reason", "trials"], reasons.most_common(MOST_REASONS), "Failures")
    by_state = zip(STATES, _counts_by_state(trials), strict=True)
    counts = ", ".join(f"{count} {state}" for state, count in by_state if count)
    time_left = f" Time left: {left}." if (left := _time_left(trials)) else ""
    print(f"{record.name}: {len(trials)} trials, {counts}.{time_left}")


def _print_trials(trials: list["Trial"]) -> None:
    shown = trials
    if len(trials) > MOST_TRIALS:
        urgency = {"running": 0, "failed": 1, "finished": 2}
        shown = sorted(trials, key=lambda trial: urgency.get(trial.status, 3))[:MOST_TRIALS]
    rows = []
    for trial in shown:
        labels = trial.trial[:10], trial.dataset, trial.variant, trial.seed
        epoch = trial.epochs and f"{trial.epoch}/{trial.epochs}"
        rows.append([*labels, trial.status, epoch, trial.node])
    title = "Trials" if shown is trials else f"{MOST_TRIALS} of the trials; `wuglab export` has all"
    print_table(["trial", "dataset", "model", "seed", "status", "epoch", "node"], rows, title)


def _counts_by_state(trials: list["Trial"]) -> list[int]:
    counts = Counter(trial.status for trial in trials)
    return [counts[state] for state in STATES]


def _time_left(trials: list["Trial"]) -> str | None:
    from wuglab.orchestrator.forecast import seconds_left

    if not any(trial.status == "running" for trial in trials):
        return None
    seconds = seconds_left(trials)
    return "not known yet" if seconds is None else f"about {timedelta(seconds=round(seconds))}"
