"""Paralex packages: a JSON file that lists tables of forms, lexemes and frequencies."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.tables.roles import LEXICON, key
from wuglab.corpora.tables.table import HeadedTable, read_table
from wuglab.corpora.text import read_text
from wuglab.errors import InputError


def is_package(path: Path) -> bool:
    return path.suffix.lower() == ".json" or os.path.isdir(path)  # noqa: PTH112 (never raises)


def read_package(path: Path, encoding: str | None, notes: Notes) -> tuple[HeadedTable, str]:
    """The forms, with what the other tables say of them, and the package's credit."""
    path = _descriptor(path)
    files, credit = _contents(path, encoding)

    def read(name: str) -> HeadedTable:
        parts = [read_table(path.parent / f, LEXICON, notes, encoding) for f in files[name]]
        return _chained(parts)

    if "forms" not in files and "paradigms" not in files:
        raise InputError(f"{path} lists no table called 'forms', only {listed(files)}.")
    forms = read("forms" if "forms" in files else "paradigms")
    lexeme = forms.column("lexeme")
    if "frequencies" in files and forms.find(("frequency",)) is None:
        forms = _with_frequencies(forms, read("frequencies"), lexeme)
    if "lexemes" in files:
        lexemes = read("lexemes")
        identifier = lexemes.column("lexeme_id")
        by_id = lexemes.cells.drop_duplicates(identifier).set_index(identifier)
        for position in by_id:
            name = lexemes.label(position)
            name = "lemma_frequency" if key(name) == "frequency" else name
            # A lemma is a label, which two lexemes may share.
            if key(name) not in LEXICON["lemma"] + LEXICON["form"] + LEXICON["segments"]:
                forms = _with(forms, name, forms.cells[lexeme].map(by_id[position]))
    return forms, credit


def _descriptor(path: Path) -> Path:
    if not path.is_dir():
        return path
    found = sorted(f for f in path.glob("*") if f.name.lower().endswith("package.json"))
    if len(found) != 1:
        raise InputError(
            f"{path} is a folder with {len(found)} Paralex files (*.package.json). Name one file."
        )
    return found[0]


def _contents(path: Path, encoding: str | None) -> tuple[dict[str, list[str]], str]:
    try:
        package = json.loads(read_text(path, encoding))
        files = {r["name"]: _paths(r["path"]) for r in package["resources"] if r.get("path")}
        licences = ", ".join(str(item.get("name", "")) for item in package.get("licenses") or [])
        parts = [package.get("title"), package.get("citation"), licences and f"Licence: {licences}"]
    except json.JSONDecodeError as error:
        raise InputError(f"{path}, line {error.lineno}: not valid JSON: {error.msg}.") from None
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise InputError(
            f"{path} is not a Paralex package, which lists resources, each with a name and a path."
        ) from None
    return files, " ".join(f"{str(part).rstrip('.')}." for part in parts if part)


def _paths(value: Any) -> list[str]:
    return [str(part) for part in value] if isinstance(value, list) else [str(value)]


def _chained(parts: list[HeadedTable]) -> HeadedTable:
    """A large table comes in several files. Their lines are counted on from one to the next."""
    whole = parts[0]
    for part in parts[1:]:
        if part.header != whole.header:
            raise InputError(f"{part.name} must have the same header as {parts[0].name}.")
        cells = part.cells.set_axis(part.cells.index + whole.cells.index[-1])
        name = f"{whole.name} + {Path(part.name).name}"
        whole = replace(whole, name=name, cells=pd.concat([whole.cells, cells]).fillna(""))
    return whole


def _with_frequencies(forms: HeadedTable, frequencies: HeadedTable, lexeme: int) -> HeadedTable:
    """A row counts a form or else a lexeme. Counts from several sources add up."""
    values = frequencies.numbers(frequencies.column("value"), ".", counts=True)
    form, owner = frequencies.find(("form",)), frequencies.find(("lexeme",))
    if form is not None and (identifier := forms.find(("formid",))) is not None:
        totals = values.groupby(frequencies.cells[form]).sum(min_count=1)
        forms = _with(forms, "frequency", forms.cells[identifier].map(totals))
    elif owner is not None:
        totals = values.groupby(frequencies.cells[owner]).sum(min_count=1)
        forms = _with(forms, "lemma_frequency", forms.cells[lexeme].map(totals))
    return forms


def _with(table: HeadedTable, name: str, values: pd.Series) -> HeadedTable:
    if table.find((key(name),)) is not None or values.isna().all():
        return table
    cells, position = table.cells.copy(deep=False), table.cells.columns.max() + 1
    cells[position] = values.astype("str").fillna("")
    return replace(table, header={**table.header, position: name}, cells=cells)
