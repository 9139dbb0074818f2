"""Paralex packages: a JSON file that lists tables of forms, lexemes and frequencies."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wuglab.corpora.formats import long, wide
from wuglab.corpora.formats.base import DatasetFile, FormTable
from wuglab.corpora.formats.packages import chained, credit_of, descriptors, read_descriptor
from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.tables.framing import read_table
from wuglab.corpora.tables.roles import LEXICON, key
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError

NAME = "paralex"
_ENDING = "package.json"


def fits(file: DatasetFile) -> bool:
    """Tell whether it is a folder with a *package.json, or JSON that lists no CLDF tables."""
    if file.path.is_dir():
        return bool(descriptors(file.path, _ENDING))
    _, package = read_descriptor(file.path, _ENDING, file.spec.encoding_of("path"))
    return not (isinstance(package, dict) and "tables" in package)


def read(file: DatasetFile) -> FormTable:
    encoding, notes = file.spec.encoding_of("path"), file.notes
    path, package = read_descriptor(file.path, _ENDING, encoding)
    files, credit = _contents(path, package)

    def table(name: str) -> HeadedTable:
        return chained([read_table(path.parent / f, LEXICON, notes, encoding) for f in files[name]])

    if "forms" not in files and "paradigms" not in files:
        raise InputError(f"{path} lists no table called 'forms', only {listed(files)}.")
    forms = table("forms" if "forms" in files else "paradigms")
    lexeme = forms.column("lexeme")
    counted = forms.find(("frequency",))
    if "frequencies" in files and (counted is None or (forms.cells[counted] == "").all()):
        forms = _with_frequencies(forms, table("frequencies"), lexeme, notes)
    if "lexemes" in files:
        forms = _with_lexemes(forms, table("lexemes"), lexeme)
    joined = DatasetFile(path, file.spec, notes, forms)
    is_wide = file.spec.format == wide.NAME or (file.spec.format != long.NAME and wide.fits(joined))
    found = wide.read(joined) if is_wide else long.read(joined)
    return replace(found, conventions=replace(found.conventions, counts_add_up=True), credit=credit)


def _contents(path: Path, package: Any) -> tuple[dict[str, list[str]], str]:
    """Return the files of each table, and the package's credit."""
    try:
        files = {r["name"]: _paths(r["path"]) for r in package["resources"] if r.get("path")}
        licences = ", ".join(str(item.get("name", "")) for item in package.get("licenses") or [])
        return files, credit_of(package.get("title"), package.get("citation"), licences)
    except (AttributeError, KeyError, TypeError):
        raise InputError(
            f"{path} is not a Paralex package, which lists resources, each with a name and a path."
        ) from None


def _paths(value: Any) -> list[str]:
    return [str(part) for part in value] if isinstance(value, list) else [str(value)]


def _with_lexemes(forms: HeadedTable, lexemes: HeadedTable, lexeme: int) -> HeadedTable:
    identifier = lexemes.column("lexeme_id")
    by_id = lexemes.cells.drop_duplicates(identifier).set_index(identifier)
    for position in by_id:
        name = lexemes.label(position)
        name = "lemma_frequency" if key(name) == "frequency" else name
        # A lemma is a label, which two lexemes may share.
        if key(name) not in LEXICON["lemma"] + LEXICON["form"] + LEXICON["segments"]:
            forms = _with(forms, name, forms.cells[lexeme].map(by_id[position]))
    return forms


def _with_frequencies(
    forms: HeadedTable, counts: HeadedTable, lexeme: int, notes: Notes
) -> HeadedTable:
    """Add the counts of forms, of lexemes in one cell, or of lexemes. Sources add up."""
    position = counts.find(("value", *LEXICON["frequency"]))
    if position is None:
        raise counts.lacks("value", None)
    values = counts.numbers(position, ".", counts=True)
    form, owner, cell = (_column(counts, name) for name in ("form", "lexeme", "cell"))
    frequency = _column(forms, "formid").map(_totals(values, form, form != ""))

    of_cells = (owner != "") & (cell != "") & ((form == "") | frequency.isna().all())
    slots = forms.cells[lexeme] + "\t" + _column(forms, "cell")
    of_slot = slots.map(_totals(values, owner + "\t" + cell, of_cells))
    sharing = slots.map(slots.value_counts())
    if (of_slot.notna() & frequency.isna() & (sharing > 1)).any():
        notes.chose("Where a cell has several forms, they share its frequency equally.")
    forms = _with(forms, "frequency", frequency.fillna(of_slot / sharing))

    of_lexemes = (owner != "") & (form == "") & (cell == "")
    totals = _totals(values, owner, of_lexemes if of_lexemes.any() else of_cells)
    return _with(forms, "lemma_frequency", forms.cells[lexeme].map(totals))


def _column(table: HeadedTable, name: str) -> pd.Series:
    position = table.find((name, f"{name}id"))
    return pd.Series("", table.cells.index, "str") if position is None else table.cells[position]


def _totals(values: pd.Series, keys: pd.Series, among: pd.Series) -> pd.Series:
    return values[among].groupby(keys[among]).sum(min_count=1)


def _with(table: HeadedTable, name: str, values: pd.Series) -> HeadedTable:
    """Add a column, unless it would be empty or the table has filled one of that name."""
    position = table.find((key(name),))
    if values.isna().all() or (position is not None and (table.cells[position] != "").any()):
        return table
    return table.with_column(values.astype("str").fillna(""), name, position)
