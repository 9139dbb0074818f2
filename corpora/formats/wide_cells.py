"""Tells the columns of forms in a wide table from those of labels and of other spellings."""

import pandas as pd

from wuglab.corpora.formats.base import DatasetFile
from wuglab.corpora.formats.transcriptions import names_a_transcription
from wuglab.corpora.notes import listed
from wuglab.corpora.tables.contents import DEFECTIVE, is_varied, look_spaced, resembles
from wuglab.corpora.tables.roles import NOT_CELLS, key, names_a_cell, words_of
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError

_LABEL_HEADERS = {*NOT_CELLS, "type", "group", "pattern", "regular", "irregular", "regularity"}
_LABELS = "(?i)(?:ir)?reg(?:ulars?)?|weak|strong|mixed|true|false|yes|no|[0-9]+[a-z]?|[IVX]+"
_HOW = "To choose the cells, set columns = { cell = [...] }."


def is_glossed(table: HeadedTable, position: int) -> bool:
    return names_a_cell(table.header.get(position, ""))


def names_the_lemma(table: HeadedTable, position: int) -> bool:
    return bool({"lemma", "lexeme"} & set(words_of(table.header.get(position, ""))))


def holds_labels(table: HeadedTable, position: int) -> bool:
    """Tell whether a column's header, its few values or values such as "weak" suggest labels."""
    column = table.cells[position][~table.cells[position].isin(DEFECTIVE)]
    if column.empty:
        return False
    named = not _LABEL_HEADERS.isdisjoint(words_of(table.label(position)))
    return named or not is_varied(column) or bool(column.str.fullmatch(_LABELS).all())


def transcribed(table: HeadedTable, positions: list[int]) -> list[int]:
    """Return the columns with headers such as past_ipa, or of those, any that are spaced."""
    named = [position for position in positions if names_a_transcription(table.label(position))]
    return [position for position in named if look_spaced(table.cells[position])] or named


def cell_columns(file: DatasetFile, lemma: int, described: set[int]) -> list[int]:
    """Return the columns whose headers name cells, or whose words are like others in their rows."""
    table = file.table
    words, numbers = table.kinds()
    zeros = [p for p in numbers if is_glossed(table, p) and not _has(table.cells[p], "[1-9]")]
    free = [
        position
        for position in sorted(words + zeros)  # 0 is the zero affix
        if position not in described
        and key(table.label(position)) not in NOT_CELLS
        and not names_the_lemma(table, position)
    ]
    if not free:
        return []
    cells = _forms_among(file, free)
    if is_glossed(table, lemma):  # an infinitive names its own lexeme
        cells.append(lemma)
    if unnamed := [position for position in cells if position not in table.header]:
        raise InputError(
            f"{table.name}: column {unnamed[0] + 1} holds forms but has no header. "
            "Give each cell a name of its own, on one line."
        )
    if others := [table.label(position) for position in free if position not in cells]:
        file.notes.add(f"columns that do not look like forms: ignored {listed(others)}. {_HOW}")
    return _in_one_notation(file, cells)


def _forms_among(file: DatasetFile, free: list[int]) -> list[int]:
    table = file.table
    sample = table.cells.sort_values(free, ignore_index=True)
    sample = sample[:: len(sample) // 40 + 1]
    # In a table of affixes no column is like another, and all have few values.
    of_words = 2 * sum(_mean_length(sample[p]) > 3 for p in free) >= len(free)

    def alike(position: int) -> bool:
        return is_varied(sample[position]) and resembles(
            sample[position], sample.drop(columns=position)
        )

    labels = [p for p in free if of_words and holds_labels(table, p) and not alike(p)]
    glossed = [p for p in free if is_glossed(table, p) and p not in labels]
    cells = [position for position in free if position in glossed or alike(position)]
    if cells or file.spec.format or not of_words:
        return cells or free
    names = ", ".join(map(table.as_setting, free))
    raise InputError(
        f"{table.name}: no header names a cell, and no column is like the lexemes. If they are "
        f"forms, write columns = {{ cell = [{names}] }}. If one column has all the forms, write "
        f"columns = {{ form = {table.as_setting(min(table.kinds()[0], default=free[0]))} }}."
    )


def _in_one_notation(file: DatasetFile, cells: list[int]) -> list[int]:
    """Keep past_ipa rather than past_orth. A bare `pronunciation` is the lemma's, and no cell."""
    table = file.table
    named = [p for p in cells if names_a_transcription(table.label(p))]
    bare = [p for p in named if all(map(names_a_transcription, words_of(table.label(p))))]
    rest = [position for position in cells if position not in bare] or cells
    kept = transcribed(table, rest) or rest
    if others := [table.label(position) for position in cells if position not in kept]:
        file.notes.add(f"columns in another notation: ignored {listed(others)}. {_HOW}")
    return kept


def _has(column: pd.Series, pattern: str) -> bool:
    return bool(column.str.contains(pattern).any())


def _mean_length(column: pd.Series) -> float:
    return float(column[~column.isin(DEFECTIVE)].str.len().mean())
