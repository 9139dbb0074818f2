"""Finds a column of frequencies that has no header, or an unusual one."""

import re
from math import inf

from wuglab.corpora.formats.base import DatasetFile
from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.tables.roles import words_of
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError

_FREQUENCY = re.compile(r"\w*fr[eé][qck]\w*|frq|häufigkeit|occurrences|tokens")
_COUNT_OF_USES = {"count", "counts", "corpus", "raw", "total", "n"}
_NO_COUNT = re.compile(
    r"(?:log|lg|ln|zipf|rank|neigh|bigram|trigram|biphon|syll|letter|phon)\w*|z|\w*(?:band|class)"
)
_OF_THE_LEXEME = re.compile(r"\w*(?:lem|lexeme|stem|root|base)\w*")


def named_counts(file: DatasetFile, roles: dict[str, int]) -> dict[str, int]:
    """Return the role of the one column with a header such as celex_freq, if none is usual."""
    spec = file.spec
    table = file.table.where(spec.where, Notes())
    if spec.frequencies or {"frequency", "lemma_frequency"} & {*roles, *spec.columns}:
        return {}
    numbers = [position for position in table.kinds()[1] if position not in roles.values()]
    named = [p for p in numbers if _names_counts(words_of(table.header.get(p, "")))]
    plain = [p for p in named if not any(map(_NO_COUNT.fullmatch, words_of(table.label(p))))]
    if len(plain) == 1 and not table.cells[plain[0]].str.match("[-−][0-9]").any():
        _check_counts(table, plain[0], spec.decimal)
        of_lexeme = any(map(_OF_THE_LEXEME.fullmatch, words_of(table.label(plain[0]))))
        return {"lemma_frequency" if of_lexeme else "frequency": plain[0]}
    if named:
        line = f"columns = {{ frequency = {table.as_setting((plain or named)[0])} }}"
        file.notes.add(
            f"possible frequencies: ignored {listed(map(table.label, named))}. If one holds plain "
            f"counts, name it, as in {line}."
        )
    return {}


def _names_counts(words: list[str]) -> bool:
    counted = bool({"count", "counts"} & set(words)) and set(words) <= _COUNT_OF_USES
    return counted or any(map(_FREQUENCY.fullmatch, words))


def _check_counts(table: HeadedTable, position: int, decimal: str | None) -> None:
    try:
        table.numbers(position, decimal, counts=True)
    except InputError as error:
        raise InputError(
            *error.problems,
            f"If {table.label(position)!r} is not wanted, set columns = {{ frequency = false }}.",
        ) from None


def list_counts(file: DatasetFile, categories: list[int]) -> dict[str, int]:
    """Return the role of a list's one column of numbers, unless it numbers the rows.

    In the UCLA learner's testing data, numbers that follow a column of categories are no counts.
    """
    table = file.table
    if "frequency" in {*file.roles, *file.spec.columns}:
        return {}
    numbers = table.kinds()[1]
    if _starts_with_ranks(table):
        file.notes.add(f"{table.label(numbers[0])} numbers the rows, so it was not read as counts.")
        numbers = numbers[1:]
    if not numbers or numbers[0] > min(categories, default=inf):
        return {}
    if len(numbers) > 1:
        raise table.lacks("frequency", "columns", numbers)
    return {"frequency": numbers[0]}


def _starts_with_ranks(table: HeadedTable) -> bool:
    """Tell whether the first of several columns counts the rows off, from 0 or 1."""
    first = table.cells.iloc[:, 0]
    if len(table.cells.columns) < 2 or len(first) < 5:
        return False
    if not first.str.fullmatch(r"[0-9]{1,9}\.?").all():
        return False
    ranks = first.str.rstrip(".").astype("int64")
    return bool(ranks.is_unique and ranks.min() <= 1 and ranks.max() - ranks.min() < len(ranks))
