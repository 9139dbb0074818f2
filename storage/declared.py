"""Tables that workflows declare for their results. The ledger stores them without reading them."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import chain, repeat
from typing import Any, Literal

import numpy as np
import pandas as pd
from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Double,
    Integer,
    MetaData,
    SmallInteger,
    Table,
    Text,
    inspect,
    select,
)
from sqlalchemy.schema import CreateColumn

from wuglab.storage import schema
from wuglab.storage.database import insert_rows, reads

ColumnType = Literal["small", "whole", "real", "text", "json"]
"""A column's type. "small" is for flags and for whole numbers below 32,768."""
_Columns = tuple[tuple[str, ColumnType], ...]

_SQL_TYPES: dict[str, Any] = {
    "small": SmallInteger,
    "whole": Integer,
    "real": Double,
    "text": Text,
    "json": JSON(none_as_null=True),
}
_NAME = re.compile(r"[a-z][a-z0-9_]*")


@dataclass(frozen=True, eq=False)
class DeclaredTable:
    """A table whose rows belong to a trial, a dataset or a vocabulary, and are deleted with it.

    The ledger creates it on first use, and adds the columns that it lacks. Several callers may
    therefore declare one table, each with the values that it needs.
    """

    name: str
    keys: Mapping[str, ColumnType]  # with the owner, they make the primary key
    values: Mapping[str, ColumnType]
    owner: Literal["trial", "dataset", "vocabulary"] = "trial"
    view: str | None = None  # the name of an SQL view that adds each row's study and trial labels

    def __post_init__(self) -> None:
        if not all(map(_NAME.fullmatch, [self.name, *self.columns, self.view or "view"])):
            raise ValueError(f"the table {self.name!r} needs names in lower-case ASCII")

    @property
    def columns(self) -> dict[str, ColumnType]:
        return {**self.keys, **self.values}

    @property
    def sql(self) -> Table:
        return _sql_table(
            self.name, self.owner, tuple(self.keys.items()), tuple(self.values.items())
        )


@cache  # a table comes back from the workers with each trial, and is slow to build
def _sql_table(name: str, owner: str, keys: _Columns, values: _Columns) -> Table:
    metadata = MetaData(naming_convention=schema.metadata.naming_convention)
    Table(owner, metadata, Column("id", Integer, primary_key=True))
    columns = [schema.key_column(column, _SQL_TYPES[kind]) for column, kind in keys]
    columns += [Column(column, _SQL_TYPES[kind]) for column, kind in values]
    return schema.part_of(owner, name, *columns, metadata=metadata)


@dataclass(frozen=True, eq=False)
class OwnedRows:
    """The rows of one trial, dataset or vocabulary, by column. NaN and None mean undefined."""

    table: DeclaredTable
    columns: Mapping[str, Any]  # a column of values may be left out

    def as_stored(self, *names: str) -> pd.DataFrame:
        """Return what `rows_of` will read once these rows are stored."""
        table, size = self.table, len(next(iter(self.columns.values()), ()))
        wanted, columns = list(names or table.columns), {}
        for name in dict.fromkeys([*table.keys, *wanted]):
            kind, values = table.columns[name], self.columns.get(name, [None] * size)
            cells = _to_sql(kind, values) if kind == "text" else values
            columns[name] = _to_pandas(kind, cells, name in table.keys)
        return pd.DataFrame(columns).sort_values(list(table.keys), ignore_index=True)[wanted]


def create_missing(connection: Connection, tables: Iterable[DeclaredTable]) -> None:
    """Create the tables, columns and views that the ledger lacks. Lock its structure first."""
    for table in tables:
        table.sql.create(connection, checkfirst=True)
        found = inspect(connection)
        present = {column["name"] for column in found.get_columns(table.name)}
        for name in (name for name in table.values if name not in present):
            column = CreateColumn(table.sql.c[name]).compile(connection)
            connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD COLUMN {column}")
        if table.view and table.view not in found.get_view_names():
            columns = ", ".join(f'r."{name}"' for name in table.columns)
            connection.exec_driver_sql(
                f"CREATE VIEW {table.view} AS "
                f"SELECT t.study, t.trial, t.dataset, t.model, t.variant, t.seed, {columns} "
                f"FROM trials t JOIN {table.name} r ON r.{table.owner}_id = t.{table.owner}_id"
            )


def store_rows(connection: Connection, owner: int, parts: Iterable[OwnedRows]) -> None:
    for part in parts:
        table, types = part.table, part.table.columns
        cells = [_to_sql(types[name], values) for name, values in part.columns.items()]
        rows = zip(repeat(owner, len(cells[0])), *cells, strict=True)
        insert_rows(connection, table.sql, [f"{table.owner}_id", *part.columns], rows)


@reads
def rows_of(connection: Connection, table: DeclaredTable, owner: int, *names: str) -> pd.DataFrame:
    """Read one owner's rows in the order of their keys, with these columns or else with all.

    Whole values come as Int64, with NA where they are undefined.
    """
    sql, types = table.sql, {name: table.columns[name] for name in names or table.columns}
    if not inspect(connection).has_table(table.name):  # no study has run since it was declared
        return pd.DataFrame({n: _to_pandas(kind, [], n in table.keys) for n, kind in types.items()})
    query = select(*(sql.c[name] for name in types)).where(sql.c[f"{table.owner}_id"] == owner)
    with connection.execute(query.order_by(*sql.primary_key)) as result:
        if {"text", "json"}.isdisjoint(types.values()):
            # NumPy takes the driver's plain tuples several times faster than SQLAlchemy's rows.
            values = np.fromiter(chain.from_iterable(result.cursor.fetchall()), float)
            columns = values.reshape(-1, len(types)).T
        else:
            columns = list(zip(*result, strict=True)) or [()] * len(types)  # type: ignore[assignment]
    pairs = zip(types.items(), columns, strict=True)
    return pd.DataFrame(
        {name: _to_pandas(kind, v, name in table.keys) for (name, kind), v in pairs}
    )


def _to_sql(kind: ColumnType, values: Any) -> list[Any]:
    """Return a column as Python values of its type, with None where it is undefined."""
    if kind == "json":
        return [None if v is None else json.dumps(v, ensure_ascii=False) for v in values]
    if kind == "text":
        return [str(value) if isinstance(value, str) else None for value in values]
    numbers = np.asarray(values, dtype=float)
    undefined = np.isnan(numbers)
    cells = np.where(undefined, 0, numbers).astype(float if kind == "real" else int).tolist()
    for place in np.flatnonzero(undefined).tolist():
        cells[place] = None
    return cells


def _to_pandas(kind: ColumnType, values: Any, is_key: bool) -> Any:
    if kind in ("text", "json"):
        return pd.Series(values, dtype="str" if kind == "text" else object)
    numbers = np.asarray(values, dtype=float)
    if kind == "real":
        return numbers
    whole = np.nan_to_num(numbers).astype(np.int64)
    return whole if is_key else pd.arrays.IntegerArray(whole, np.isnan(numbers))
