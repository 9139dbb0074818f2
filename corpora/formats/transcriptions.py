"""Finds the columns whose headers say that they hold transcriptions."""

import re

from wuglab.corpora.tables.contents import look_spaced
from wuglab.corpora.tables.roles import key, words_of
from wuglab.corpora.tables.table import HeadedTable

_NOTATION = re.compile(
    r"ipa|phon(?:o|s|es|em\w+|etic\w*|ology|ological|etique)?|pron(?:unciations?)?|"
    r"transcri\w+|arpa(?:bet)?|cmu(?:dict)?|x?sampa|disc|klatt(?:ese)?"
)
_OF_SOMETHING_ELSE = {"lemma", "lexeme", "stem", "root", "base", "cv", "type", "class", "source"}


def names_a_transcription(header: str) -> bool:
    return any(map(_NOTATION.fullmatch, words_of(header)))


def named_transcriptions(table: HeadedTable, positions: list[int]) -> list[int]:
    """Return those of the columns that transcribe the forms, narrowed to the plainest.

    A spaced column is preferred to an unspaced one, and then the header `phon` to `phon2`.
    """
    found = [
        position
        for position in positions
        if names_a_transcription(table.label(position))
        and not _OF_SOMETHING_ELSE.intersection(words_of(table.label(position)))
    ]
    found = [position for position in found if look_spaced(table.cells[position])] or found
    return [p for p in found if _NOTATION.fullmatch(key(table.label(p)))] or found
