"""Keeps the rows of one part of speech."""

import re

import pandas as pd

from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.symbols.segmenter import tidy
from wuglab.corpora.tables.roles import is_tags
from wuglab.errors import InputError
from wuglab.validated import unknown

_PART = re.compile(r"(?:^|;|pos=)(V|N|ADJ|ADV|PRO|PRON|PROPN|DET|NUM|ART|AUX|ADP)(?:$|[;.,|])")


def parts_of_speech(rows: pd.DataFrame) -> pd.Series:
    """Return each row's part of speech, from its column or its tags, or else ""."""
    if "pos" in rows:
        return rows["pos"]
    if "cell" not in rows:
        return pd.Series("", rows.index, dtype="str")
    cells = rows["cell"].unique().tolist()
    return _mapped(rows["cell"], {c: m[1] for c in cells if is_tags(c) and (m := _PART.search(c))})


def select_pos(
    name: str, rows: pd.DataFrame, pos: str | list[str] | None, notes: Notes
) -> pd.DataFrame:
    """Keep the rows of one part of speech: of a list, the first that the file has."""
    parts = parts_of_speech(rows)
    present = sorted(filter(None, parts.unique()))
    if isinstance(pos, list):
        has = {part.lower() for part in present}
        pos = next((part for part in pos if tidy(part).lower() in has), pos[0])
    if pos is None:
        if len(present) > 1 and "cell" in rows:
            notes.add(f"parts of speech: {listed(present)} are mixed. To keep one, set pos.")
        return rows
    keep = parts.str.lower() == tidy(pos).lower()
    if not keep.any():
        raise InputError(f"{name}: {unknown('part of speech', pos, present[:50])}")
    notes.count("rows of other parts of speech", parts[~keep], "left out")
    if not keep.all():
        notes.chose(f"Only {pos!r} was kept, of the parts of speech {listed(present)}.")
    return rows[keep]


def _mapped(column: pd.Series, values: dict[str, str]) -> pd.Series:
    codes, distinct = column.factorize()
    return pd.Series(
        pd.array([values.get(v, "") for v in distinct], dtype="str")[codes], column.index
    )
