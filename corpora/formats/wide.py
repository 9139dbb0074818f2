"""Tables with a lexeme a row and a cell a column."""

from wuglab.corpora.formats.base import DatasetFile, FormTable
from wuglab.corpora.formats.transcriptions import names_a_transcription, spaced_among
from wuglab.corpora.notes import listed, quoted
from wuglab.corpora.tables.contents import holds_feature_values, is_varied, resembles, without_gaps
from wuglab.corpora.tables.roles import DIMENSIONS, NOT_CELLS, key, names_a_cell, words_of
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError

NAME = "wide"
_OF_ONE_FORM = ("form", "segments", "cell", "stem_start", "stem_end", "stem_family")
_LABEL_HEADERS = {*NOT_CELLS, "type", "group", "pattern", "regular", "irregular", "regularity"}
_LABELS = "(?i)(?:ir)?reg(?:ulars?)?|weak|strong|mixed|true|false|yes|no|[0-9]+[a-z]?|[IVX]+"


def fits(file: DatasetFile) -> bool:
    """Tell whether several headers name cells, as past and 3sg do, or a lemma has several forms."""
    table, roles = file.table, file.roles
    if not table.header or file.names_its_forms or roles.keys() & {"cell", "segments"}:
        return False
    free = _free_columns(file)
    glossed = [position for position in free if _is_glossed(table, position)]
    varied = all(is_varied(table.cells[position]) for position in glossed)
    if "form" in roles:
        return "form" not in key(table.label(roles["form"])) and len(glossed) > 1 and varied
    if holds_feature_values(table.cells[free]):
        return False
    if len(glossed) > 1:
        return True
    lemma = roles.get("lemma", _row_names(table))
    if lemma is None or not is_varied(table.cells[lemma]):
        return False
    others, top = [position for position in free if position != lemma], table.cells[:40]
    related = file.kind.trains or any(resembles(top[p], top[[lemma]]) for p in others)
    return (len(others) > 1 and related) or (bool(glossed) and varied)


def read(file: DatasetFile) -> FormTable:
    table, free = file.table, _free_columns(file)
    if not table.header:
        raise InputError(f"{table.name}: a wide table needs a header. Give its line: header = 1.")
    # Of past_orth and past_ipa, the second is read. A lone `pronunciation` is the lemma's.
    sounds = [position for position in free if names_a_transcription(table.label(position))]
    transcribed = any(_is_glossed(table, position) for position in sounds)
    columns = spaced_among(table, sounds) if transcribed else [p for p in free if p not in sounds]
    cells = file.chosen_cells(table)
    lemma = _lemma_column(file, columns, transcribed and not cells)
    if not cells:
        cells = _cell_columns(file, [position for position in columns if position != lemma])
        if others := [table.label(p) for p in free if p not in (*cells, lemma)]:
            file.notes.add(
                f"columns that are not read as forms: ignored {listed(others)}. To choose the "
                "cells, set columns = { cell = [...] }."
            )
        if cells and _is_glossed(table, lemma):  # an infinitive names its own lexeme
            cells.append(lemma)
    roles = {role: p for role, p in file.roles.items() if role not in _OF_ONE_FORM and p != lemma}
    # Where a lexeme has a row for each tense, say, the tense is part of each form's cell.
    repeats = table.cells[lemma].duplicated().mean() > 0.3 and not file.kind.responses
    dimensions = [
        p for p in (table.cells if repeats else cells) if key(table.label(p)) in DIMENSIONS
    ]
    cells = [position for position in cells if position not in dimensions]
    _check_headers(table, cells)
    return FormTable(table, roles | {"lemma": lemma}, dimensions, cells)


def names_the_lemma(table: HeadedTable, position: int) -> bool:
    return bool({"lemma", "lexeme"} & set(words_of(table.label(position))))


def _is_glossed(table: HeadedTable, position: int) -> bool:
    return names_a_cell(table.header.get(position, ""))


def _free_columns(file: DatasetFile) -> list[int]:
    """Return the columns that may hold forms. One that holds only 0 may be the zero affix."""
    table = file.table
    return [
        position
        for position, column in table.cells.items()
        if position not in file.roles.values()
        and key(table.label(position)) not in (*NOT_CELLS, *DIMENSIONS)
        and (
            not table.is_numeric(position)
            or (_is_glossed(table, position) and not column.str.contains("[1-9]").any())
        )
    ]


def _row_names(table: HeadedTable) -> int | None:
    """Return the first column if it has text and no header, as R and pandas write row names."""
    first = min(table.cells)
    return first if first not in table.header and not table.is_numeric(first) else None


def _lemma_column(file: DatasetFile, columns: list[int], transcribed: bool) -> int:
    """Return the column that names the lexemes, in the notation of the cells if there is one."""
    table, roles = file.table, file.roles
    no_cells = [position for position in columns if not _is_glossed(table, position)]
    candidates = [
        *(no_cells if transcribed and "lemma" not in file.spec.columns else ()),
        roles.get("lemma"),
        roles.get("form"),
        _row_names(table),
        *(position for position in table.text_columns if names_the_lemma(table, position)),
        *(
            position
            for position in (*no_cells, table.find(("class",)))
            if position in table.header and table.cells[position].is_unique
        ),
        table.find(("infinitive", "inf")),
        *(position for position in columns if not _holds_labels(table, position)),
        *columns,
        *table.cells,
    ]
    return next(position for position in candidates if position is not None)


def _cell_columns(file: DatasetFile, columns: list[int]) -> list[int]:
    """Return the columns whose headers name cells, or whose words are like others in their rows."""
    table = file.table
    columns = [position for position in columns if not names_the_lemma(table, position)]
    sample = table.cells.sort_values(columns, ignore_index=True)
    sample = sample[:: len(sample) // 40 + 1]
    # In a table of affixes no column is like another, and all have few values.
    of_words = sum(without_gaps(sample[p]).str.len().mean() > 3 for p in columns)
    of_affixes = 2 * of_words < len(columns)
    cells = [
        p
        for p in columns
        if (_is_glossed(table, p) and (of_affixes or not _holds_labels(table, p)))
        or (is_varied(sample[p]) and resembles(sample[p], sample.drop(columns=p)))
    ]
    if cells or file.spec.format or of_affixes or not columns:
        return cells or columns
    names, first = ", ".join(map(table.as_setting, columns)), min(table.text_columns + columns)
    raise InputError(
        f"{table.name}: no header names a cell, and no column is like the lexemes. If they are "
        f"forms, write columns = {{ cell = [{names}] }}. If one column has all the forms, write "
        f"columns = {{ form = {table.as_setting(first)} }}."
    )


def _check_headers(table: HeadedTable, cells: list[int]) -> None:
    names = [table.header.get(position, "") for position in cells]
    if not names:
        raise InputError(f"{table.name} has no columns of forms beside its lexemes.")
    for position, name in zip(cells, names, strict=True):
        if not name or names.count(name) > 1:
            fault = f"shares its header, {quoted(name)}" if name else "has no header"
            raise InputError(
                f"{table.name}: column {position + 1} holds forms but {fault}. "
                "Give each cell a name of its own, on one line."
            )


def _holds_labels(table: HeadedTable, position: int) -> bool:
    """Tell whether a column's header, its few values or values such as "weak" suggest labels."""
    column = without_gaps(table.cells[position])
    named = not _LABEL_HEADERS.isdisjoint(words_of(table.label(position)))
    return len(column) > 0 and (
        named or not is_varied(column) or column.str.fullmatch(_LABELS).all()
    )
