"""Tells a ledger's own MLflow runs from other people's runs in the same experiment.

A run starts at a moment that its ledger has recorded, to the millisecond. That holds for the runs
of every release, and another ledger's run of the same trial has another moment.
"""

from datetime import UTC, datetime

from sqlalchemy import Connection, select

from wuglab.storage import schema
from wuglab.storage.database import reads

STUDY_RUNS = ("summary", "search-")  # how the names of runs begin that belong to no trial


def milliseconds(moment: datetime) -> int:
    return round(moment.replace(tzinfo=UTC).timestamp() * 1000)


def run_mark(name: str, started: int) -> str:
    """Identify a run by the name under which it was written, and by its start."""
    return f"{'study' if name.startswith(STUDY_RUNS) else name} {started}"


@reads
def own_marks(connection: Connection, study: str) -> set[str]:
    """Return the mark of every run that this ledger can have made for any version of a study."""
    attempt, named = schema.attempt.c, schema.study.c.name == study
    members = select(schema.study_trial.c.trial_id).join_from(schema.study_trial, schema.study)
    attempts = select(schema.trial.c.trial, attempt.started_at, attempt.heartbeat_at, attempt.state)
    attempts = attempts.join_from(schema.attempt, schema.trial)
    starts = [
        ("summary", at) for at in connection.scalars(select(schema.study.c.created_at).where(named))
    ]
    for trial, started, ended, state in connection.execute(
        attempts.where(attempt.trial_id.in_(members.where(named)))
    ):
        starts += [(trial, started)] + [("summary", ended)] * (state == "finished")
    return {run_mark(name, milliseconds(moment)) for name, moment in starts}
