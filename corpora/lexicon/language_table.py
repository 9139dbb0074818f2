"""Finds a dataset's language in the user's table of languages."""

from pathlib import Path

import pandas as pd

from wuglab.corpora.formats.reader import find_columns
from wuglab.corpora.kinds import METADATA
from wuglab.corpora.language import Language
from wuglab.corpora.notes import Notes
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError


def language_of(file: Path, spec: DataSpec, base: Path, notes: Notes) -> Language:
    """Return the row whose column `dataset` has the file's name, with or without its extension."""
    table, roles = find_columns(METADATA, spec, base, notes)
    stem = file.name.partition(".")[0]
    names = table.cells[roles.pop("dataset")]
    lines = names.index[names.isin([file.name, stem])]
    if len(lines) > 1:
        raise InputError(f"{table.name}: lines {lines[0]} and {lines[1]} both describe {stem!r}.")
    if lines.empty:
        notes.add(f"{Path(table.name).name} has no row for {stem!r}.")
        return Language()
    values = {}
    for role, position in roles.items():
        texts = table.cells[position]
        column = table.numbers(texts, None) if "itude" in role else texts
        [values[role]] = column[lines].tolist()
    values = {role: value for role, value in values.items() if pd.notna(value) and value != ""}
    try:
        return Language.parse(values)
    except InputError as error:
        raise error.at(f"{table.name}, line {lines[0]}") from None
