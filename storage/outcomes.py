"""Reads what finished trials left, and keeps the metrics that a study adds to them."""

import math
from collections.abc import Collection
from typing import Any

import pandas as pd
from sqlalchemy import Connection, Text, bindparam, cast, select, union_all

from wuglab.storage import schema
from wuglab.storage.attempts import defined
from wuglab.storage.blobs import read_blob
from wuglab.storage.database import insert_rows, lock_structure, reads, writes
from wuglab.storage.records import Trial


@reads
def model_of(connection: Connection, trial: int) -> bytes:
    return read_blob(connection, schema.trained_model, trial)


@reads
def curves_of(connection: Connection, trial: int) -> pd.DataFrame:
    """Read a trial's learning curves, with the columns `epoch`, `name` and `value`."""
    point = schema.epoch_metric.c
    query = select(point.epoch, point.name, point.value).where(point.trial_id == trial)
    return _metrics(connection, query.order_by(point.epoch, point.name))


@reads
def curve_names(connection: Connection, study: int) -> list[str]:
    member, point = schema.study_trial.c, schema.epoch_metric.c
    trials = select(member.trial_id).where(member.study_id == study, member.candidate.is_(None))
    return sorted(
        connection.scalars(select(point.name).where(point.trial_id.in_(trials)).distinct())
    )


@reads
def final_metrics(connection: Connection, study: int, stale: Collection[int] = ()) -> pd.DataFrame:
    """Read the trials' own metrics and the study's, as `position`, `name` and `value`.

    The study's metrics are left out at the stale positions.
    """
    member, own, added = schema.study_trial.c, schema.trial_metric.c, schema.study_metric.c
    both = union_all(
        select(member.position, own.name, own.value).where(
            member.study_id == study, member.trial_id == own.trial_id, member.candidate.is_(None)
        ),
        select(added.position, added.name, added.value).where(
            added.study_id == study,
            added.position.not_in(bindparam("stale", list(stale), literal_execute=True)),
            added.position.in_(
                select(member.position).where(member.study_id == study, member.candidate.is_(None))
            ),
        ),
    )
    return _metrics(connection, both)


@reads
def metrics_of(connection: Connection, study: int, trial: Trial) -> list[dict[str, float | None]]:
    """Read one trial's own final metrics, and then the study's metrics of it."""
    own, added = schema.trial_metric.c, schema.study_metric.c
    queries = (
        select(own.name, own.value).where(own.trial_id == trial.key),
        select(added.name, added.value).where(
            added.study_id == study, added.position == trial.position
        ),
    )
    return [dict(connection.execute(query).all()) for query in queries]


@reads
def platforms_of(connection: Connection, study: int) -> list[str]:
    """List the distinct platforms on which a study's trials were finished, as JSON."""
    member, attempt = schema.study_trial.c, schema.attempt.c
    query = (
        select(cast(attempt.platform, Text))
        .select_from(schema.study_trial.join(schema.trial))
        .join(schema.attempt, attempt.id == schema.trial.c.finished_by)
        .where(member.study_id == study)
    )
    return sorted(connection.scalars(query.distinct()))


@reads
def known_study_metrics(
    connection: Connection, trial: Trial, revision: str
) -> dict[str, float] | None:
    """Find the metrics that any study has computed from this trial, dataset and revision."""
    member, stored = schema.study_trial.c, schema.study_metric.c
    same = member.trial_id == trial.key, member.dataset_id == trial.dataset_key
    source = select(member.study_id, member.position).where(*same, member.measured_by == revision)
    if not (found := connection.execute(source.limit(1)).first()):
        return None
    place = stored.study_id == found.study_id, stored.position == found.position
    rows = connection.execute(select(stored.name, stored.value).where(*place))
    return {name: math.nan if value is None else value for name, value in rows}


@writes
def add_study_metrics(
    connection: Connection, study: int, revision: str, metrics: dict[int, dict[str, float]]
) -> None:
    """Store metrics by position, in place of those from another revision of the analysis."""
    lock_structure(connection)
    member, stored = schema.study_trial.c, schema.study_metric.c
    claim = schema.study_trial.update().where(
        member.study_id == study,
        member.position.in_(metrics),
        member.measured_by.is_distinct_from(revision),  # another driver may just have stored them
    )
    claimed = list(
        connection.scalars(claim.values(measured_by=revision).returning(member.position))
    )
    connection.execute(
        schema.study_metric.delete().where(stored.study_id == study, stored.position.in_(claimed))
    )
    rows = (
        (study, position, name, defined(value))
        for position in claimed
        for name, value in metrics[position].items()
    )
    insert_rows(connection, schema.study_metric, schema.study_metric.c.keys(), rows)


def _metrics(connection: Connection, query: Any) -> pd.DataFrame:
    result = connection.execute(query)
    return pd.DataFrame(result.all(), columns=list(result.keys())).astype({"value": float})
