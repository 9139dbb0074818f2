"""Settles the roles of a table of items that depend on the dataset it goes with."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from wuglab.corpora.formats.base import FormTable
from wuglab.corpora.formats.reader import FoundTable
from wuglab.corpora.formats.transcriptions import named_transcriptions, transcribes
from wuglab.corpora.formats.wide import names_the_lemma
from wuglab.corpora.notes import quoted
from wuglab.corpora.tables.contents import (
    holds_tags_alone,
    is_varied,
    look_spaced,
    resembles,
    sample_of,
)
from wuglab.corpora.tables.notation import plain
from wuglab.corpora.tables.numerals import REGULAR_OR_NOT, holds_flags, is_numeric
from wuglab.corpora.tables.roles import NOT_CELLS, is_gloss, key
from wuglab.errors import InputError
from wuglab.segmenting.segmenter import Segmenter
from wuglab.tags import cell_key

_READABLE: dict[str, Callable[[pd.Series], bool]] = {
    "regular": lambda column: holds_flags(column, REGULAR_OR_NOT),
    "production": is_numeric,
}
"""A column with one of these headers may hold something else, and then has no role."""


def with_item_roles(table: FoundTable, segmenter: Segmenter | None, paradigms: bool) -> FoundTable:
    """Choose between a spelling and a transcription, and find the categories of a plain list."""
    chosen, cells = table.file.chosen, table.found.table.cells
    roles = {
        role: position
        for role, position in table.found.roles.items()
        if role in chosen or role not in _READABLE or _READABLE[role](cells[position])
    }
    found = replace(table.found, roles=roles)  # which follows the changes to `roles`
    if found.wide:
        table = table.with_roles(roles)
        return _inflected_columns(table) if table.file.kind.responses else table
    if not (roles.keys() & {"form", "segments", "cell"} or found.dimensions or "lemma" in chosen):
        lemma = roles["lemma"]
        asks = paradigms and not table.file.kind.value and names_the_lemma(found.table, lemma)
        if not (asks or any(_alike(cells, p, lemma) for p in found.unused_words())):
            roles["form"] = roles.pop("lemma")  # a list of words under a header such as "verb"
    if segmenter and "form" in roles and not table.own_columns & {"form", "segments"}:
        transcription = _suitable_transcription(found, segmenter)
        roles.pop("segments", None)
        roles |= {} if transcription is None else {"segments": transcription}
    if not found.table.header and "category" not in chosen:
        spelling = cells[roles.get("form", min(cells))]
        for position in found.unused_words():
            if not transcribes(cells[position], spelling):
                roles.setdefault("category", position)
    return table.with_roles(roles)


def check_nothing_is_lost(table: FoundTable, paradigms: bool, known: frozenset[str]) -> None:
    """Refuse to drop a column that may hold the questions' answers, lemmas or cells.

    `known` has the keys of the dataset's cells.
    """
    found, roles, cells = table.found, table.found.roles, table.found.table.cells
    if found.wide:
        return
    free = [p for p in found.unused_words() if key(found.table.label(p)) not in NOT_CELLS]
    free += [roles["stem"]] if "stem" in roles and "lemma" not in roles else []
    if not found.table.header and "category" in roles.keys() - table.own_columns:
        free.append(roles["category"])
    form, has_cells = roles.get("form", roles.get("segments")), "cell" in roles or found.dimensions
    word = roles["lemma"] if form is None else form

    def names_cell(text: str) -> bool:
        return cell_key(text) in known or is_gloss(text)

    for position in free:
        column, lost = cells[position], None
        if holds_tags_alone(column) or sum(map(names_cell, column[:200])) > len(column[:200]) / 2:
            lost = "cell" if known and not has_cells else None
        elif _alike(cells, position, word) or (has_cells and is_varied(column)):
            lost = "form" if form is None else "lemma" if paradigms else None
        sounds = named_transcriptions(found.table, [position]) or transcribes(column, cells[word])
        if lost and lost not in {*roles, *table.own_columns} and not (sounds and form is not None):
            raise _would_lose(found, position, lost, form)


def _alike(cells: pd.DataFrame, one: int, other: int) -> bool:
    return resembles(cells[one][:40], cells[[other]][:40])


def _would_lose(found: FormTable, position: int, role: str, form: int | None) -> InputError:
    table = found.table
    line = f"{role} = {table.as_setting(position)}"
    if role == "lemma" and form is not None:
        line = "lemma = {}, form = {}".format(*map(table.as_setting, sorted([form, position])))
    return InputError(
        f"{table.name}: {table.label(position)!r}, which begins with "
        f"{quoted(table.cells[position].iloc[0])}, looks like part of the questions or their "
        f"answers, but has no usual header. Name it, as in columns = {{ {line} }}. To do without "
        f"it, set columns = {{ {role} = false }}."
    )


def _inflected_columns(table: FoundTable) -> FoundTable:
    """People rate or give inflected forms, and not the lemma. A row's rating is of just one."""
    found = table.found
    cells = [position for position in found.cells if position != found.roles["lemma"]]
    if not cells or (table.file.kind.value and len(cells) > 1):
        raise found.table.lacks("form", "columns", cells)
    return replace(table, found=replace(found, cells=cells))


def _suitable_transcription(found: FormTable, segmenter: Segmenter) -> int | None:
    """Return the column of transcriptions, unless the spellings are more like the dataset's."""
    table, roles = found.table, found.roles
    spelling, free = table.cells[roles["form"]], found.unused_words()
    candidates = [roles["segments"]] if "segments" in roles else []
    candidates = candidates or named_transcriptions(table, free)
    candidates = candidates or [p for p in free if transcribes(table.cells[p], spelling)]
    spelled = _fit(spelling, segmenter)
    if not candidates:
        others = [p for p in free if not table.header and is_varied(table.cells[p].iloc[:5])]
        if better := [p for p in others if _fit(table.cells[p], segmenter) > spelled + 0.4]:
            raise table.lacks("form", "columns", better)
        return None
    fits = {position: _fit(table.cells[position], segmenter) for position in candidates}
    best = max(fits, key=fits.__getitem__)
    if segmenter.rule in ("spaces", "ipa") or segmenter.known or "segments" in roles:
        # A spelling such as KNIB can pass for a transcription, so it must fit almost wholly.
        spelling_wins = spelled > max(fits[best], 0.95) or look_spaced(spelling)
    else:
        spelling_wins = spelled >= fits[best]
    return None if spelling_wins else best


def _fit(column: pd.Series, segmenter: Segmenter) -> float:
    """Return the share of a column's symbols that the dataset has."""
    inventory, known = set(segmenter.inventory), []
    for text in plain(sample_of(column)[:300]):
        try:
            known += [symbol in inventory for symbol in segmenter.segment(text[:200])]
        except InputError:
            continue
    return sum(known) / max(len(known), 1)
