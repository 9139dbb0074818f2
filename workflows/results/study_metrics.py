"""Computes the figures that belong to a study and not to its trials, from the stored models."""

from dataclasses import replace

from threadpoolctl import threadpool_limits

from wuglab.orchestrator.events import Listener
from wuglab.storage.outcomes import add_study_metrics
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.workflow import workflow_named

TRIALS_A_COMMIT = 50


def measured(record: StudyRecord, listener: Listener) -> StudyRecord:
    """The record, once every finished trial has them."""
    lacking = [trial for trial in record.finished if not trial.measured]
    if not lacking:
        return record
    workflow = workflow_named(record.study.workflow)
    with threadpool_limits(1):
        for start in range(0, len(lacking), TRIALS_A_COMMIT):
            listener.stage("Measuring")
            batch = lacking[start : start + TRIALS_A_COMMIT]
            metrics = {trial.position: workflow.study_metrics(record, trial) for trial in batch}
            add_study_metrics(record.ledger, record.study.key, metrics)
    # Reading the trials again could bring in some that have finished since, and lack them.
    trials = [replace(trial, measured=trial.status == "finished") for trial in record.trials]
    return StudyRecord(record.ledger, record.study, trials)
