"""Keeps the rows of one part of speech."""

import re

import pandas as pd

from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.symbols.segmenter import tidy
from wuglab.corpora.tables.roles import is_tags
from wuglab.errors import InputError
from wuglab.validated import unknown

_PART = re.compile(r"(?:^|;|pos=)(V|N|ADJ|ADV|PRO|PRON|PROPN|DET|NUM|ART|AUX|ADP)(?:$|[;.,|])")


def select_pos(name: str, rows: pd.DataFrame, pos: str | None, notes: Notes) -> pd.DataFrame:
    if "pos" in rows:
        parts = rows["pos"]
    elif "cell" in rows:
        cells = rows["cell"].unique().tolist()
        found = {cell: m[1] for cell in cells if is_tags(cell) and (m := _PART.search(cell))}
        parts = _mapped(rows["cell"], found)
    else:
        parts = pd.Series("", rows.index, dtype="str")
    present = sorted(filter(None, parts.unique()))
    if pos is None:
        if len(present) > 1 and "cell" in rows:
            notes.add(f"parts of speech: {listed(present)} are mixed. To keep one, set pos.")
        return rows
    keep = parts.str.lower() == tidy(pos).lower()
    if not keep.any():
        raise InputError(f"{name}: {unknown('part of speech', pos, present[:50])}")
    notes.count("rows of other parts of speech", parts[~keep], "left out")
    return rows[keep]


def _mapped(column: pd.Series, values: dict[str, str]) -> pd.Series:
    codes, distinct = column.factorize()
    return pd.Series(
        pd.array([values.get(v, "") for v in distinct], dtype="str")[codes], column.index
    )
