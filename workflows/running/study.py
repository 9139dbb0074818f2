"""Runs a planned study from start to end: enrol, train, measure, report and mirror."""

from contextlib import nullcontext

from wuglab.orchestrator.events import Listener
from wuglab.orchestrator.execution import Execution
from wuglab.orchestrator.scheduler import Scheduler
from wuglab.storage import enrol
from wuglab.storage.database import Database
from wuglab.storage.workspace import Workspace
from wuglab.workflows.mirroring.process import MirrorProcess
from wuglab.workflows.planning.plan import Plan
from wuglab.workflows.reporting.publish import current_report, publish
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.study_metrics import measured
from wuglab.workflows.running.job import job_at


def run_study(
    plan: Plan,
    workspace: Workspace,
    execution: Execution,
    listener: Listener,
    *,
    report: bool = True,
    mirror: bool = True,
) -> StudyRecord:
    ledger = workspace.create()
    study = plan.enrol(ledger)
    unfinished = enrol.unfinished_of(ledger, study.key)
    listener.planned(len({member.trial for member in plan.members}), len(unfinished))
    with MirrorProcess(workspace, study) if mirror else nullcontext() as mirroring:
        if unfinished:
            if mirroring:
                mirroring.start()
            _train(plan, ledger, unfinished, execution, listener)
        record = measured(StudyRecord(ledger, study), listener)
        if report and record.finished:
            publish(record, workspace, listener, unless_current=True)
        elif workspace.report_folder(record.name).exists() and not current_report(
            record, workspace
        ):
            listener.notice("the report is of earlier results. `wuglab report` writes it anew.")
        if mirroring and (problem := mirroring.finish(record, listener, unless_current=True)):
            listener.notice(f"{problem} The results are safe: `wuglab sync` brings it up to date.")
    return record


def _train(
    plan: Plan,
    ledger: Database,
    positions: dict[int, int],
    execution: Execution,
    listener: Listener,
) -> None:
    members = {trial: plan.members[position] for trial, position in positions.items()}
    with execution.pool(len(positions), listener) as pool:
        listener.queued(
            {
                key: f"{m.dataset_label} {m.variant.label} seed {m.seed}"
                for key, m in members.items()
            }
        )
        Scheduler(ledger, pool, lambda trial: job_at(plan, positions[trial]), listener).run(
            positions
        )
