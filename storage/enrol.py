"""Stores a version of a study, with whichever of its trials and datasets are new."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import Column, Connection, Select, Table, func, select

from wuglab.storage import schema
from wuglab.storage.database import insert_rows, lock_structure, now, reads, writes
from wuglab.storage.declared import DeclaredTable, create_missing, store_rows
from wuglab.storage.records import Member, StoredDataset, StudyVersion, Vocabulary
from wuglab.storage.studies import version_from

SourcesAfter = Callable[[StudyVersion | None], dict[str, Any] | None]
"""Returns the `sources` to store, given the study that now has the name. It raises to refuse it.

It is called within the transaction, so that two runs which start at once cannot both take a name.
"""


@writes
def enrol(
    connection: Connection,
    digest: str,
    definition: dict[str, Any],
    members: Sequence[Member],
    tables: Sequence[DeclaredTable],
    sources_after: SourcesAfter = lambda latest: None,
) -> int:
    """Store a study as its latest version, create the tables that it needs, and return its key."""
    lock_structure(connection)
    study = schema.study
    versions = select(study).where(study.c.name == definition["name"])
    latest = connection.execute(versions.order_by(study.c.id.desc()).limit(1)).first()
    sources = sources_after(version_from(latest) if latest else None)
    create_missing(connection, tables)
    if latest and latest.digest == digest:
        if sources != latest.sources:
            connection.execute(study.update().where(study.c.id == latest.id), {"sources": sources})
        return latest.id
    row = {"name": definition["name"], "workflow": definition["workflow"], "digest": digest}
    row |= {"definition": definition, "created_at": now(), "sources": sources}
    key = _insert(connection, study, **row)
    _insert_members(connection, key, members)
    return key


@writes
def add_members(connection: Connection, study: int, members: Sequence[Member]) -> None:
    """Add a search's new trials to a study. Each replaces any other trial at its position."""
    lock_structure(connection)
    member = schema.study_trial.c
    placed = select(member.position, schema.trial.c.trial).join_from(
        schema.study_trial, schema.trial
    )
    wanted = member.study_id == study, member.position.in_([m.position for m in members])
    present = dict(connection.execute(placed.where(*wanted)).all())
    changed = [m for m in members if present.get(m.position) != m.trial]
    for table in (schema.study_trial, schema.study_metric, schema.study_estimate):
        outdated = table.c.position.in_([m.position for m in changed if m.position in present])
        connection.execute(table.delete().where(table.c.study_id == study, outdated))
    _insert_members(connection, study, changed)


def _insert_members(connection: Connection, study: int, members: Sequence[Member]) -> None:
    if not members:
        return
    given = _by_column(Member._fields, members)
    datasets = {
        dataset: _owner_key(connection, schema.dataset, dataset, details=dataset.details)
        for dataset in dict.fromkeys(given["dataset"])
    }
    columns = {
        "study_id": [study] * len(members),
        "position": given["position"],
        "trial_id": _trial_keys(connection, given),
        "dataset_id": [datasets[dataset] for dataset in given["dataset"]],
        "dataset": given["dataset_label"],
        "candidate": given["candidate"],
        **_by_column(("model", "variant", "swept", "files", "fitted"), given["variant"]),
        **_by_column(("size_unit", "size"), [size or (None, None) for size in given["size"]]),
    }
    # SQLite's driver is slow to take None, so columns that hold nothing else are left out.
    used = {name: cells for name, cells in columns.items() if any(c is not None for c in cells)}
    insert_rows(connection, schema.study_trial, list(used), zip(*used.values(), strict=True))


def _by_column(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> dict[str, list[Any]]:
    return {name: list(map(itemgetter(place), rows)) for place, name in enumerate(names)}


@reads
def unfinished_of(connection: Connection, study: int) -> dict[int, int]:
    """Return the positions of a study's unfinished trials, by their keys."""
    member = schema.study_trial.c
    unfinished = (
        select(member.trial_id, member.position)
        .join_from(schema.study_trial, schema.trial)
        .where(member.study_id == study, schema.trial.c.finished_by.is_(None))
        .where(member.candidate.is_(None))
        .order_by(member.position)
    )
    return _pairs(connection, unfinished)


@reads
def finished_among(connection: Connection, ids: Collection[str]) -> set[str]:
    trial = schema.trial.c
    finished = select(trial.trial).where(trial.finished_by.is_not(None))
    return {
        found
        for batch in _batches(ids)
        for found in connection.scalars(finished.where(trial.trial.in_(batch)))
    }


def _trial_keys(connection: Connection, members: Mapping[str, Sequence[Any]]) -> list[int]:
    """Return the key of each member's trial, given the members' fields by column."""
    vocabularies = {
        vocabulary: _owner_key(connection, schema.vocabulary, vocabulary)
        for vocabulary in dict.fromkeys(members["vocabulary"])
    }
    by_digest = {each.digest: each for each in members["configuration"]}
    configurations = _insert_missing(connection, schema.configuration, by_digest)
    rows = zip(
        members["trial"],
        [configurations[each.digest] for each in members["configuration"]],
        [vocabularies[each] for each in members["vocabulary"]],
        members["seed"],
        strict=True,
    )
    keys = _insert_missing(connection, schema.trial, dict(zip(members["trial"], rows, strict=True)))
    return [keys[trial] for trial in members["trial"]]


def _insert_missing(connection: Connection, table: Table, rows: dict[str, Any]) -> dict[str, int]:
    """Insert the rows that the table lacks, and return keys that include those of all the rows.

    A row's values follow the table's columns after `id`, and the first of them is unique.
    """
    names = table.c.keys()[1 : 1 + len(next(iter(rows.values())))]
    unique, last = table.c[names[0]], connection.scalar(select(func.max(table.c.id))) or 0
    every = select(unique, table.c.id)
    # Reading a small table whole is quicker than asking it for many names.
    is_small = last < 3 * len(rows)
    keys = _pairs(connection, every) if is_small else _stored_keys(connection, unique, rows)
    insert_rows(connection, table, names, (row for name, row in rows.items() if name not in keys))
    return keys | _pairs(connection, every.where(table.c.id > last))


def _stored_keys(
    connection: Connection, unique: Column[str], names: Collection[str]
) -> dict[str, int]:
    query = select(unique, unique.table.c.id)
    return {
        name: key
        for batch in _batches(names)
        for name, key in connection.execute(query.where(unique.in_(batch)))
    }


def _pairs(connection: Connection, query: Select[Any, Any]) -> dict[Any, Any]:
    """Read two columns of text or numbers. The driver's tuples are quicker than SQLAlchemy's."""
    with connection.execute(query) as result:
        return dict(result.cursor.fetchall())


def _batches(names: Collection[str], size: int = 10_000) -> Iterator[list[str]]:
    """Split names into lists, since both databases limit a statement's parameters."""
    listed = list(names)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def _insert(connection: Connection, table: Table, **values: Any) -> int:
    return connection.execute(table.insert().values(values).returning(table.c.id)).scalar_one()


def _owner_key(
    connection: Connection, table: Table, owner: StoredDataset | Vocabulary, **values: Any
) -> int:
    """Return the key of a dataset or a vocabulary, and store it with its rows if it is new."""
    if known := _stored_keys(connection, table.c.digest, [owner.digest]):
        return known[owner.digest]
    key = _insert(connection, table, digest=owner.digest, **values)
    store_rows(connection, key, owner.rows)
    return key
