"""The user's own columns of regularity and stems."""

import pandas as pd

from wuglab.corpora.notes import refuse
from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.corpora.tables.numerals import MISSING, is_numeric
from wuglab.corpora.tables.table import HeadedTable

_YES = ("true", "t", "yes", "y", "1", "1.0", "regular", "reg", "r")
_NO = ("false", "f", "no", "n", "0", "0.0", "irregular", "irreg", "irr", "i")
_FLAGS = dict.fromkeys(_YES, True) | dict.fromkeys(_NO, False)


def parse_annotations(
    rows: pd.DataFrame, table: HeadedTable, roles: dict[str, int], decimal: str | None
) -> pd.DataFrame:
    """Return the rows with flags and numbers in place of their text."""
    rows = rows.copy(deep=False)
    if "regularity" in rows and "regular" not in rows and not is_numeric(rows["regularity"]):
        rows = rows.rename(columns={"regularity": "regular"})
    for flag in (flag for flag in ("regular", "regular_guess") if flag in rows):
        text = rows[flag].str.lower()
        refuse(
            table.name,
            rows[flag][~text.isin([*_FLAGS, *MISSING, "unknown"])],
            "does not say whether the form is regular. Write true or false, or leave it empty.",
        )
        rows[flag] = text.map(_FLAGS).astype("boolean")
    if "regularity" in rows:
        numbers = table.numbers(roles["regularity"], decimal)
        outside = (numbers < 0) | (numbers > 1)
        refuse(table.name, rows["regularity"][outside], "is not a regularity between 0 and 1.")
        rows["regularity"] = numbers
    for role, least in (("stem_start", 0), ("stem_end", 0), ("stem_family", 1)):
        if role in rows:
            numbers = table.numbers(roles[role], decimal)
            wrong = (numbers < least) | (numbers > 1e9) | (numbers % 1 > 0)
            refuse(
                table.name, rows[role][wrong], f"is no {role}: give a whole number from {least}."
            )
            rows[role] = numbers
    return rows


def with_split_stems(name: str, rows: pd.DataFrame, segmenter: Segmenter) -> pd.DataFrame:
    """Split the stems of segmented rows, and refuse a stem that lies outside its form."""
    if {"stem_start", "stem_end"} & set(rows):
        span = rows.reindex(columns=["stem_start", "stem_end"])
        start, end = span["stem_start"], span["stem_end"]
        length = rows["segments"].str.count(" ") + 1
        refuse(
            name,
            rows["form"][(start > length) | (end > length) | (start > end)],
            "does not hold its stem. stem_start is the number of symbols before the stem, and "
            "stem_end the number up to its end.",
        )
    if "stem" in rows:
        stems = {stem: " ".join(segmenter.loosely(stem)) for stem in rows["stem"].unique() if stem}
        return rows.assign(stem=rows["stem"].map(stems).astype("str"))
    return rows
