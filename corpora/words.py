"""Lists of words to score, and of lemmas to inflect."""

from pathlib import Path

import pandas as pd

from wuglab.corpora.items.columns import item_columns
from wuglab.corpora.notes import Notes
from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.corpora.tables.framing import read_table
from wuglab.corpora.tables.notation import with_spaces, without_brackets
from wuglab.corpora.tables.roles import LEXICON
from wuglab.errors import InputError


def read_words(
    path: Path, encoding: str | None = None, segmenter: Segmenter | None = None
) -> list[str]:
    """Return the forms of a list or table, in order and with repeats.

    Of a spelling and a transcription, the one that suits the segmenter is taken.
    """
    table = read_table(path, LEXICON, Notes(), encoding)
    roles = item_columns(table, LEXICON, {}, None, segmenter)
    transcribed = segmenter is not None and not segmenter.known
    order = ("segments", "form") if transcribed else ("form", "segments")
    column = table.cells[next(roles[role] for role in (*order, "lemma") if role in roles)]
    words: list[str] = with_spaces(without_brackets(column[column != ""])[0])[0].tolist()
    if not words:
        raise InputError(f"{path}: the column of forms is empty.")
    return words


def read_questions(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """Return the `lemma` and `cell` of each row, by line. A cell that is not given is ""."""
    table = read_table(path, LEXICON, Notes(), encoding)
    roles = item_columns(table, LEXICON, {}, None, None)
    lemma = next(roles[role] for role in ("lemma", "form", "segments") if role in roles)
    cell = roles.get("cell", roles.get("category"))  # the second column, if there is no header
    lemmas = with_spaces(without_brackets(table.cells[lemma])[0])[0]
    return pd.DataFrame({"lemma": lemmas, "cell": "" if cell is None else table.cells[cell]})
