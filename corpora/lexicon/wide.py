"""Tables with a lexeme a row and a cell a column."""

from difflib import SequenceMatcher

import pandas as pd

from wuglab.corpora.notes import Notes, listed, quoted
from wuglab.corpora.tables.roles import NOT_CELLS, is_tags, key, names_a_cell
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError

_OF_THE_LEXEME = ("lemma", "lemma_frequency", "pos", "regular", "regularity", "stem")


def is_wide(table: HeadedTable, roles: dict[str, int]) -> bool:
    if roles.keys() & {"cell", "segments"}:
        return False
    words, _ = table.kinds()
    glossed = [p for p in words if names_a_cell(table.label(p)) and p not in roles.values()]
    if "form" in roles and "form" in key(table.label(roles["form"])):
        return False
    if "form" in roles:
        return len(glossed) > 1 and all(_varied(table.cells[p]) for p in glossed)
    if len(glossed) > 1:
        return True
    others = [p for p in words if p not in roles.values() and key(table.label(p)) not in NOT_CELLS]
    return "lemma" in roles and len(others) > 1 and _varied(table.cells[roles["lemma"]])


def columns(
    table: HeadedTable, roles: dict[str, int], cells: list[int], notes: Notes
) -> tuple[dict[str, int], list[int]]:
    """The columns that describe the lexeme, and those that are its cells."""
    if not table.header:
        raise InputError(f"{table.name}: a wide table needs a header. Give its line: header = 1.")
    words, numbers = table.kinds()
    lexeme = {role: roles[role] for role in _OF_THE_LEXEME if role in roles}
    if "frequency" in roles:
        lexeme["lemma_frequency"] = roles["frequency"]
    if "lemma" not in lexeme:
        lexeme["lemma"] = roles["form"] if "form" in roles else _lemma_column(table, words)
    if not cells:
        described = {*roles.values(), *lexeme.values()}
        zero_affixes = [
            p for p in numbers if names_a_cell(table.label(p)) and _zeros(table.cells[p])
        ]
        free = [p for p in sorted(words + zero_affixes) if p not in described]
        cells = _cell_columns(table, free, notes)
        if names_a_cell(table.label(lexeme["lemma"])):  # an infinitive names its own lexeme
            cells.append(lexeme["lemma"])
    names = [table.label(position) for position in cells]
    if not names:
        raise InputError(f"{table.name} has no columns of forms beside its lexemes.")
    if repeated := [name for name in names if names.count(name) > 1]:
        raise InputError(
            f"{table.name}: several columns are called {quoted(repeated[0])}. "
            "Give each cell a name of its own, on one line."
        )
    return lexeme, cells


def stacked(table: HeadedTable, lexemes: pd.DataFrame, cells: list[int]) -> pd.DataFrame:
    headers = [table.label(position) for position in cells]
    names = [h.upper() if ";" in h and is_tags(h.upper()) else h.lower() for h in headers]
    if len(set(names)) < len(names):  # only then does the case of a header matter
        names = headers
    parts = [lexemes.assign(cell=n, form=table.cells[p]) for n, p in zip(names, cells, strict=True)]
    return pd.concat(parts).sort_index(kind="stable")


def _lemma_column(table: HeadedTable, words: list[int]) -> int:
    """With no usual name to go by: a column that names no cell, an infinitive, or the first."""
    for position in table.cells:
        label = table.label(position)
        fits = key(label) == "class" or (position in words and key(label) not in NOT_CELLS)
        if fits and not names_a_cell(label) and table.cells[position].is_unique:
            return position
    infinitive = table.find(("infinitive", "inf"))
    return next(iter(words or table.cells)) if infinitive is None else infinitive


def _cell_columns(table: HeadedTable, free: list[int], notes: Notes) -> list[int]:
    """Those with a gloss for a name, or with forms like the others in their rows."""
    free = [position for position in free if key(table.label(position)) not in NOT_CELLS]
    glossed = [position for position in free if names_a_cell(table.label(position))]
    if glossed == free:
        return free
    sample = table.cells.sort_values(free, ignore_index=True)
    sample = sample[:: len(sample) // 40 + 1]
    alike = [p for p in free if _varied(sample[p]) and _resembles(sample, p)]
    cells = [p for p in free if p in glossed or p in alike] or free
    if unnamed := [position for position in cells if position not in table.header]:
        raise InputError(
            f"{table.name}: column {unnamed[0] + 1} holds forms but has no header. "
            "Give each cell a name of its own, on one line."
        )
    if others := [table.label(position) for position in free if position not in cells]:
        notes.add(
            f"columns that do not look like forms: ignored {listed(others)}. "
            "To choose the cells, set columns = { cell = [...] }."
        )
    return cells


def _resembles(sample: pd.DataFrame, position: int) -> bool:
    rows = sample[sample[position].str.len().between(2, 200)]
    alike = sum(
        any(SequenceMatcher(None, form, other[:200]).ratio() >= 0.5 for other in others)
        for form, others in zip(rows[position], rows.drop(columns=position).to_numpy(), strict=True)
    )
    return 2 * alike > len(rows)


def _zeros(column: pd.Series) -> bool:
    return not column.str.contains("[1-9]").any()


def _varied(column: pd.Series) -> bool:
    filled = column[column != ""]
    return bool(2 * filled.nunique() > len(filled))
