"""Reads the user's list of lemmas with their regularity or their inflection class."""

from pathlib import Path

import pandas as pd

from wuglab.corpora.lexicon.annotations import parse_annotations
from wuglab.corpora.notes import Notes, listed, refuse
from wuglab.corpora.tables.framing import read_table
from wuglab.corpora.tables.roles import ANNOTATION_NAMES, LEXICON
from wuglab.errors import InputError

_NAMES = {
    "lemma": LEXICON["lemma"],
    "regular": (*LEXICON["regular"], *LEXICON["regularity"]),
    "inflection_class": ANNOTATION_NAMES["inflection_class"],
}


def with_lemma_labels(
    rows: pd.DataFrame, path: Path, encoding: str | None, notes: Notes
) -> pd.DataFrame:
    """Return the rows with the file's labels, which win over those that the rows have."""
    table = read_table(path, _NAMES, notes, encoding)
    roles = table.roles(_NAMES, {})
    if "lemma" not in roles or len(roles) < 2:
        raise table.lacks("regular" if "lemma" in roles else "lemma", None)
    if "lemma" not in rows:
        raise InputError(f"{table.name} labels lemmas, and the dataset has none. Set `columns`.")
    labels = pd.DataFrame({role: table.cells[position] for role, position in roles.items()})
    labels = parse_annotations(labels, table, roles, None).drop_duplicates()
    lemmas = labels["lemma"]
    refuse(table.name, lemmas[lemmas.duplicated()], "is listed again with another label.")
    known = lemmas.isin(rows["lemma"].unique())
    if not known.any():
        raise InputError(
            f"{table.name}: none of its lemmas, such as {listed(lemmas, 3)}, is in the dataset, "
            f"which has {listed(rows['lemma'].unique(), 3)}."
        )
    notes.count(f"lemmas in {path.name} that the dataset lacks", lemmas[~known], "ignored")
    notes.chose(f"{path.name} labels {known.sum():,} lemmas: {table.described(roles)}.")
    for role, values in labels.set_index("lemma").items():
        given = rows["lemma"].map(values.replace("", None)).astype(values.dtype)
        rows = rows.assign(**{role: given.where(given.notna(), rows.get(role))})
    return rows
