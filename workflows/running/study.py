"""Runs a study from start to end: plan, train, measure, report and mirror."""

from contextlib import nullcontext

from wuglab.errors import ServiceError
from wuglab.orchestrator.events import Listener
from wuglab.orchestrator.execution import Execution
from wuglab.storage.claims import claimed
from wuglab.storage.workspace import Workspace
from wuglab.workflows.mirroring.process import MirrorProcess
from wuglab.workflows.planning.study_file import StudyFile
from wuglab.workflows.reporting.publish import has_outdated_report, publish
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.study_metrics import measured
from wuglab.workflows.running.plugin_checks import note_changed_code
from wuglab.workflows.running.rerun import LastRun


def run_study(
    study: StudyFile,
    workspace: Workspace,
    execution: Execution,
    listener: Listener,
    *,
    report: bool = True,
    mirror: bool = True,
    replace: bool = False,
) -> StudyRecord:
    last_run, name = LastRun(study, workspace), study.definition.name
    if not replace and (unchanged := last_run.if_unchanged()):
        record, notices = unchanged
        for notice in notices:
            listener.notice(notice)
        listener.planned(len({trial.trial for trial in (*record.trials, *record.auxiliary)}), 0)
        mirroring = MirrorProcess(workspace, record.study) if mirror else None
        with claimed(record.ledger, name), mirroring or nullcontext():
            return _concluded(record, workspace, listener, report, mirroring)

    # These are imported late, since the readers of data take a while to load.
    from wuglab.workflows.planning.plan import plan_study
    from wuglab.workflows.running.training import Training

    plan = plan_study(study, listener)
    for notice in plan.notices:
        listener.notice(notice)
    ledger = workspace.create()
    with claimed(ledger, name):
        training = Training(plan, workspace, ledger, listener, replace)
        mirroring = MirrorProcess(workspace, training.study) if mirror else None
        with mirroring or nullcontext():
            if training.backlog:
                if mirroring:
                    mirroring.start()
                training.run(execution)
            record = StudyRecord(ledger, training.study)
            record = _concluded(record, workspace, listener, report, mirroring)
    if failures := [search.failure for search in training.searches if search.failure]:
        raise ServiceError("\n".join(failures))
    last_run.note(record, plan.inputs, plan.notices)
    return record


def _concluded(
    record: StudyRecord,
    workspace: Workspace,
    listener: Listener,
    report: bool,
    mirroring: MirrorProcess | None,
) -> StudyRecord:
    """Bring a trained study's metrics, report and mirror up to date."""
    record = measured(record, listener)
    note_changed_code(record, listener)
    if record.is_superseded:
        listener.notice(
            "another run has changed this study meanwhile. Its report and its summary in "
            "MLflow stay, and the study's name now leads to its results."
        )
    if report and record.finished:
        publish(record, workspace, listener, unless_current=True)
    elif has_outdated_report(record, workspace):
        listener.notice("the report is of earlier results. `wuglab report` writes it anew.")
    if mirroring and (problem := mirroring.finish(record, listener, unless_current=True)):
        listener.notice(f"{problem} The results are safe: `wuglab sync` brings it up to date.")
    return record
