"""The one reader of tables: it finds a file's format and roles, and gives each form a row."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from wuglab.corpora.formats.base import DatasetFile, FormTable
from wuglab.corpora.formats.choosing import choose_by_role, choose_language
from wuglab.corpora.formats.counts import value_column
from wuglab.corpora.formats.layout import FileLayout
from wuglab.corpora.formats.recognition import format_of
from wuglab.corpora.kinds import FileKind
from wuglab.corpora.notes import Notes, listed, quoted
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.tables.contents import holds_cells, holds_tags_alone
from wuglab.corpora.tables.table import HeadedTable
from wuglab.corpora.text import resolve
from wuglab.errors import InputError
from wuglab.tags import is_tags


@dataclass(frozen=True, eq=False)
class FoundTable:
    """A file whose format and roles are known."""

    file: DatasetFile
    format: str
    found: FormTable  # with only the rows that `where` chose by their columns
    rows_read: int
    own_columns: frozenset[str]  # the roles that the user gave or denied a column for this file

    def with_roles(self, roles: dict[str, int]) -> "FoundTable":
        return replace(self, found=replace(self.found, roles=roles))

    def rows(self, notes: Notes) -> tuple[pd.DataFrame, FileLayout]:
        """Return a form a row, by line, with the text of each role, and say how they were read."""
        kind, found = self.file.kind, self.found
        roles = {role: p for role, p in found.roles.items() if kind.trains or role in kind.roles}
        rows = pd.DataFrame({role: found.table.cells[p] for role, p in roles.items()})
        if kind.responses:  # by which `other_columns` finds the rest of each row
            rows["row"] = range(len(rows))
        if found.dimensions:
            rows = rows.assign(cell=_joined(found.table.cells[found.dimensions]))
        by_cell = found.several_cells and "cell" in rows and not found.wide
        if found.wide:
            rows = _stacked(found, rows)
        elif by_cell:
            rows = rows.assign(cell=rows["cell"].str.split(";")).explode("cell")
            rows = rows.astype({"cell": "str"})
        with advising(kind, self.file.path, notes) as own:
            rows = choose_by_role(rows, found.table, self.file.spec.where, own)
        if by_cell and "frequency" in rows:  # a form counts once, in the first cell that is kept
            rows["frequency"] = rows["frequency"].where(~rows.index.duplicated(), "0")
        layout = FileLayout.of(replace(found, roles=roles), self.format, self.rows_read)
        if not kind.trains:
            notes.chose(layout.described(kind))
            if layout.ignored:
                unused = listed(layout.ignored, len(layout.ignored))
                notes.add(f"columns of {self.file.path.name} that were not read: {unused}.")
        return rows, layout

    def numbers(self, column: pd.Series, counts: bool = False) -> pd.Series:
        """Return the numbers in a column of `rows`."""
        return self.found.table.numbers(column, self.file.spec.decimal, counts)


def find_table(
    kind: FileKind, path: Path, spec: DataSpec, notes: Notes, like: FileLayout | None = None
) -> FoundTable:
    """Find a file's format and roles. `like` is the layout of the dataset's own file."""
    with advising(kind, path, notes) as own:
        file = DatasetFile(path, spec.of_file(kind), own, kind=kind)
        own_columns = frozenset(file.spec.columns)
        if like:
            file.other_headers = like.header
            with suppress(InputError):  # a package, or a format with a syntax of its own
                file = like.applied_to(file, spec)
        format = format_of(file)
        found = format.read(file)
        roles = found.roles
        if not kind.trains:  # a format may know nothing of ratings or participants
            settled = {*roles, *file.spec.columns, "form", "lemma"}
            names = {role: kind.names[role] for role in kind.headers if role not in settled}
            taken = {*found.table.cells} - {*found.unused()}
            roles = found.table.roles(names, {}, taken) | roles
        _refuse_misplaced_tags(file, found)
        table = found.table.where(file.spec.where, own)
        named = file.spec.columns.get("controls")
        controls = [*map(table.column, named)] if isinstance(named, list) else []
        kept = replace(found, table=table, roles=roles, controls=controls)
        kept = replace(kept, table=choose_language(file, kept, spec.where))
        kept = replace(kept, roles=value_column(file, kept))
        return FoundTable(file, format.NAME, kept, len(found.table.cells), own_columns)


def find_columns(
    kind: FileKind, spec: DataSpec, base: Path, notes: Notes
) -> tuple[HeadedTable, dict[str, int]]:
    """Return a table that has no forms, such as a profile, and the position of each role."""
    path = resolve(getattr(spec, kind.setting), base)
    with advising(kind, path, notes) as own:
        file = DatasetFile(path, spec.of_file(kind), own, kind=kind)
        table, roles = file.table, file.table.roles(kind.headers, {})
        if absent := [role for role in kind.roles if role not in roles]:
            raise table.lacks(absent[0], None)
    columns = "; ".join(f"{role} = {table.label(position)}" for role, position in roles.items())
    notes.chose(f"{path.name} was read as the {kind.setting}: {columns}.")
    return table, roles


@contextmanager
def advising(kind: FileKind, path: Path, notes: Notes) -> Iterator[Notes]:
    """Make the errors and notes about a file name the settings that are that file's own."""
    if kind.trains:
        yield notes
        return
    own = Notes(counts=notes.counts)
    try:
        yield own
    except InputError as error:
        raise InputError(*map(kind.advice, error.problems)) from None
    for line in map(kind.advice, own.lines):
        notes.add(line if path.name in line else f"{path.name}: {line}")
    for choice in own.choices:
        notes.chose(kind.advice(choice))


def _refuse_misplaced_tags(file: DatasetFile, found: FormTable) -> None:
    table = found.table
    for role in ("form", "lemma"):
        if role not in found.roles or role in file.spec.columns:
            continue
        column = table.cells[found.roles[role]]
        if holds_tags_alone(column) or (role == "form" and holds_cells(column)):
            others = [p for p in table.text_columns if p not in found.roles.values()]
            tags, words = table.as_setting(found.roles[role]), map(table.as_setting, others)
            raise InputError(
                f"{table.name}: {table.label(found.roles[role])!r} holds the names of cells, such "
                f"as {quoted(column.iloc[0])}, and no {role}s. Name the columns, as in "
                f"columns = {{ cell = {tags}, {role} = {next(words, '…')} }}."
            )


def _stacked(found: FormTable, lexemes: pd.DataFrame) -> pd.DataFrame:
    headers = [found.table.label(position) for position in found.cells]
    names = [h.upper() if ";" in h and is_tags(h.upper()) else h.lower() for h in headers]
    if len(set(names)) < len(names):  # only then does the case of a header matter
        names = headers
    dimensions = lexemes["cell"] + "." if found.dimensions else ""
    parts = [
        lexemes.assign(cell=dimensions + name, form=found.table.cells[position])
        for name, position in zip(names, found.cells, strict=True)
    ]
    return pd.concat(parts).sort_index(kind="stable")


def _joined(dimensions: pd.DataFrame) -> pd.Series:
    """Join columns such as tense and person. R writes NA for a dimension that a cell lacks."""
    parts = [(dimensions[p] + ".").where(~dimensions[p].isin(["", "NA"]), "") for p in dimensions]
    return sum(parts[1:], parts[0]).str.removesuffix(".")
