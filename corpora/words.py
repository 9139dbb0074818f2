"""Lists of words to score, and of lemmas to inflect."""

from pathlib import Path

import pandas as pd

from wuglab.corpora.formats.reader import advising, find_table
from wuglab.corpora.items.roles import with_item_roles
from wuglab.corpora.kinds import WORDS
from wuglab.corpora.notes import Notes
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.tables.notation import plain
from wuglab.errors import InputError
from wuglab.segmenting.segmenter import Segmenter


def read_words(path: Path) -> list[str]:
    """Return the forms of a list or table, in order and with repeats."""
    return read_word_column(path, None, None).tolist()


def read_word_column(path: Path, encoding: str | None, segmenter: Segmenter | None) -> pd.Series:
    """Return the forms as a column, which takes a small part of the memory of a list.

    Of a spelling and a transcription, the one that suits the segmenter is taken.
    """
    rows = _rows(path, encoding, segmenter)
    spelled = segmenter is None or ("form" in rows and rows["form"].isin(segmenter.known).all())
    order = ("form", "segments", "lemma") if spelled else ("segments", "form", "lemma")
    column = next(rows[role] for role in order if role in rows)
    words = plain(column[column != ""])
    if words.empty:
        raise InputError(f"{path}: the column of forms is empty.")
    return words


def read_questions(path: Path, encoding: str | None = None) -> pd.DataFrame:
    """Return the `lemma` and `cell` of each row, by line. A cell that is not given is ""."""
    rows = _rows(path, encoding, None)
    lemmas = next(rows[role] for role in ("lemma", "form", "segments") if role in rows)
    cells = rows.get("cell", rows.get("category", ""))  # the second column, if there is no header
    return pd.DataFrame({"lemma": plain(lemmas), "cell": cells})


def _rows(path: Path, encoding: str | None, segmenter: Segmenter | None) -> pd.DataFrame:
    spec, notes = DataSpec.parse({"path": str(path), "encoding": encoding}), Notes()
    table = find_table(WORDS, path, spec, notes)
    with advising(WORDS, path, notes):
        return with_item_roles(table, segmenter, paradigms=True).rows(notes)[0]
