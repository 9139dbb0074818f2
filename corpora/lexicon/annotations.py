"""The user's own columns of regularity and stems."""

import pandas as pd

from wuglab.corpora.formats.reader import FoundTable
from wuglab.corpora.notes import refuse
from wuglab.corpora.symbols.segmentation import lengths_of
from wuglab.corpora.tables.numerals import REGULAR_OR_NOT, is_numeric, parse_flags
from wuglab.segmenting.segmenter import Segmenter


def parse_values(rows: pd.DataFrame, table: FoundTable) -> pd.DataFrame:
    """Return the rows with flags and numbers in place of their text."""
    rows, name = rows.copy(deep=False), table.found.table.name
    for role in {"frequency", "lemma_frequency"} & set(rows):
        rows[role] = table.numbers(rows[role], counts=True)
    if "regularity" in rows and "regular" not in rows and not is_numeric(rows["regularity"]):
        rows = rows.rename(columns={"regularity": "regular"})
    for flag in (flag for flag in ("regular", "regular_guess") if flag in rows):
        rows[flag] = parse_flags(name, rows[flag], REGULAR_OR_NOT, "regular or irregular")
    if "regularity" in rows:
        numbers = table.numbers(rows["regularity"])
        outside = (numbers < 0) | (numbers > 1)
        refuse(name, rows["regularity"][outside], "is not a regularity between 0 and 1.")
        rows["regularity"] = numbers
    for role, least in (("stem_start", 0), ("stem_end", 0), ("stem_family", 1)):
        if role in rows:
            numbers = table.numbers(rows[role])
            wrong = (numbers < least) | (numbers > 1e9) | (numbers % 1 > 0)
            refuse(name, rows[role][wrong], f"is no {role}: give a whole number from {least}.")
            rows[role] = numbers
    return rows


def with_split_stems(name: str, rows: pd.DataFrame, segmenter: Segmenter) -> pd.DataFrame:
    """Split the stems of segmented rows, and refuse a stem that lies outside its form."""
    if {"stem_start", "stem_end"} & set(rows):
        span = rows.reindex(columns=["stem_start", "stem_end"])
        start, end = span["stem_start"], span["stem_end"]
        length = lengths_of(rows["segments"])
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
