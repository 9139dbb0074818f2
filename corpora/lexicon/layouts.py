"""Recognises how a table lays out its forms, and gives them a row each."""

from dataclasses import dataclass, replace
from math import inf
from pathlib import Path

import pandas as pd

from wuglab.corpora.lexicon import paralex, wide
from wuglab.corpora.lexicon.annotations import parse_annotations
from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.tables.contents import look_spaced
from wuglab.corpora.tables.roles import DIMENSIONS, LEXICON, is_tags, key, with_chosen
from wuglab.corpora.tables.table import HeadedTable, read_table
from wuglab.errors import InputError

_TAGGED = {
    "unimorph": {"lemma": 0, "form": 1, "cell": 2},
    "sigmorphon": {"lemma": 0, "cell": 1, "form": 2},
}


@dataclass(frozen=True, eq=False)
class FileLayout:
    name: str
    format: str
    rows_read: int
    columns: dict[str, list[str]]  # the headers that fill each role
    ignored: list[str]
    credit: str = ""


def read_rows(path: Path, spec: DataSpec, notes: Notes) -> tuple[pd.DataFrame, FileLayout]:
    """The rows are indexed by line, and have a column for each role that the file fills."""
    if paralex.is_package(path):
        table, credit = paralex.read_package(path, spec.encoding_of("path"), notes)
        rows, layout = _lay_out(table, spec, notes)
        return rows, replace(layout, format="paralex", credit=credit)
    wanted = [*spec.columns.items(), *(("where", name) for name in spec.where)]
    names = with_chosen(LEXICON, wanted)
    return _lay_out(
        read_table(path, names, notes, spec.encoding_of("path"), spec.sheet, spec.header),
        spec,
        notes,
    )


def _lay_out(table: HeadedTable, spec: DataSpec, notes: Notes) -> tuple[pd.DataFrame, FileLayout]:
    chosen = {role: c for role, c in spec.columns.items() if not isinstance(c, list)}
    several = spec.columns.get("cell")
    cells = [table.column(c) for c in several] if isinstance(several, list) else []
    roles = table.roles(LEXICON, chosen)
    format = spec.format or _recognise(table, roles, spec)
    guessed = False
    if format == "wide":
        roles, cells = wide.columns(table, roles, cells, notes)
    else:
        roles = _long_roles(table, format, roles, spec, notes)
        if "lemma" in roles and "cell" not in roles and not cells:
            found = (table.find((name,), frozenset(roles.values())) for name in DIMENSIONS)
            cells = [position for position in found if position is not None]
            guessed = bool(cells)

    kept = table.where(spec.where, notes)
    if guessed:
        _check_dimensions(kept, roles, cells)
    rows = pd.DataFrame({role: kept.cells[position] for role, position in roles.items()})
    for role in {"frequency", "lemma_frequency"} & roles.keys():
        rows[role] = kept.numbers(roles[role], spec.decimal, counts=True)
    rows = parse_annotations(rows, kept, roles, spec.decimal)
    if format == "wide":
        rows = wide.stacked(kept, rows, cells)
    elif cells:
        rows["cell"] = _joined(kept.cells[cells])

    used = {role: [position] for role, position in roles.items()} | (
        {"cell": cells} if cells else {}
    )
    positions = {position for group in used.values() for position in group}
    return rows, FileLayout(
        name=table.name,
        format=format,
        rows_read=len(table.cells),
        columns={role: [table.label(position) for position in used[role]] for role in used},
        ignored=[table.label(position) for position in table.cells if position not in positions],
    )


def _recognise(table: HeadedTable, roles: dict[str, int], spec: DataSpec) -> str:
    if table.header:
        named = {"form", "segments"} & spec.columns.keys()
        return "wide" if not named and wide.is_wide(table, roles) else "long"
    if spec.columns.keys() & {"lemma", "cell", "segments"}:
        return "long"
    return ("form" not in roles and tagged_layout(table)) or "list"


def tagged_layout(table: HeadedTable) -> str | None:
    top = table.cells[:200]
    for format in _TAGGED:
        positions = tagged_roles(table, format)
        if {*positions.values()} <= set(top) and top[positions["cell"]].map(is_tags).mean() > 0.8:
            if 2 * top[positions["form"]].nunique() <= top[positions["lemma"]].nunique():
                return None  # a lexeme has many forms, so these columns are in another order
            return format
    return None


def tagged_roles(table: HeadedTable, format: str) -> dict[str, int]:
    """Counted from the first column in use, since a sheet may have a margin."""
    return {role: min(table.cells) + offset for role, offset in _TAGGED[format].items()}


def _check_dimensions(table: HeadedTable, roles: dict[str, int], cells: list[int]) -> None:
    """If Person is known and Tempus is not, cells that differ in tense must not become one."""
    identity = [roles["lemma"], *cells]
    forms = table.cells.drop_duplicates([*identity, roles.get("form", roles.get("segments"))])
    shared = forms[forms.duplicated(identity, keep=False)]
    if 2 * len(shared) <= len(forms):  # a few cells with several forms are usual
        return
    telling = [
        table.label(position)
        for position in table.cells
        if position not in {*roles.values(), *cells}
        and 2 * forms[position].nunique() <= len(forms)
        and shared.duplicated([*identity, position]).sum() < shared.duplicated(identity).sum()
    ]
    if telling:
        raise InputError(
            f"{table.name}: with cells made of {listed(map(table.label, cells))}, most forms share "
            f"a cell with another, and differ in {listed(telling)}. List the columns that make a "
            "cell: columns = { cell = [...] }."
        )


def _long_roles(
    table: HeadedTable, format: str, roles: dict[str, int], spec: DataSpec, notes: Notes
) -> dict[str, int]:
    if format in _TAGGED:
        tagged = tagged_roles(table, format)
        return {role: table.column(p + 1) for role, p in tagged.items()} | roles
    words, numbers = table.kinds()
    if not roles.keys() & {"form", "segments"}:
        roles = _with_form(table, format, roles, words, spec)
    if format == "list" and "frequency" not in roles and _starts_with_ranks(table):
        notes.add(f"{table.label(numbers[0])} numbers the rows, so it was not read as counts.")
        numbers = numbers[1:]
    if not table.header and spec.header is None and format == "list":
        _note_possible_header(table.cells[roles.get("form", roles.get("segments"))], notes)
    # In the UCLA learner's testing data, numbers that follow a category are not counts.
    if (
        format == "list"
        and "frequency" not in roles
        and numbers
        and numbers[0] < min(words[1:], default=inf)
    ):
        if len(numbers) > 1:
            raise table.lacks("frequency", "columns")
        roles = {**roles, "frequency": numbers[0]}
    if {"form", "segments"} <= roles.keys() and "segments" not in spec.columns:
        phonemic = key(table.label(roles["segments"])) == "phonform"
        resplit = spec.profile or spec.segmentation not in (None, "spaces")
        if resplit or (phonemic and "form" in spec.columns):
            return {role: position for role, position in roles.items() if role != "segments"}
    return roles


def _starts_with_ranks(table: HeadedTable) -> bool:
    """Whether the first of several columns counts the rows off, from 0 or 1."""
    first = table.cells.iloc[:, 0]
    if len(table.cells.columns) < 2 or len(first) < 5:
        return False
    if not first.str.fullmatch(r"[0-9]{1,9}\.?").all():
        return False
    ranks = first.str.rstrip(".").astype("int64")
    return bool(ranks.is_unique and ranks.min() <= 1 and ranks.max() - ranks.min() < len(ranks))


def _note_possible_header(forms: pd.Series, notes: Notes) -> None:
    first, others = forms.iloc[0], forms[1:200]
    if len(others) > 2 and len(first) > 2 and first.istitle() and others.str.islower().all():
        advice = f"If it is a header, set header = {forms.index[0]}."
        notes.count("words that look like a header", forms[:1], "read as a form", advice)


def _with_form(
    table: HeadedTable, format: str, roles: dict[str, int], words: list[int], spec: DataSpec
) -> dict[str, int]:
    """No header says where the forms are, so the columns of text must leave no doubt."""
    others = {role: position for role, position in roles.items() if role != "lemma"}
    if len(words) == 1 and words[0] not in others.values():
        if format == "list" or roles or spec.header:
            return {**others, "form": words[0]}
    elif words and format == "list" and (spec.format or look_spaced(table.cells[words[0]])):
        return {**roles, "form": words[0]}
    problems = [*table.lacks("form", "columns").problems]
    if len(words) > 2 and spec.format is None:
        line = "" if table.header else f" and header = {table.cells.index[0]}"
        problems.append(f'If it has a lexeme a row and a cell a column, set format = "wide"{line}.')
    raise InputError(*problems)


def _joined(dimensions: pd.DataFrame) -> pd.Series:
    """R writes NA for a dimension that a cell lacks."""
    parts = [(dimensions[p] + ".").where(~dimensions[p].isin(["", "NA"]), "") for p in dimensions]
    return sum(parts[1:], parts[0]).str.removesuffix(".")
