"""CLDF word lists: forms.csv alone, or a package whose metadata lists it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from wuglab.corpora.formats import long
from wuglab.corpora.formats.base import DatasetFile, FormTable
from wuglab.corpora.formats.packages import credit_of, descriptors, is_package, read_descriptor
from wuglab.corpora.tables.framing import read_table
from wuglab.corpora.tables.roles import LEXICON
from wuglab.errors import InputError

NAME = "cldf"
_ENDING = "metadata.json"
_TERMS = {"form": "Form", "segments": "Segments", "languageReference": "Language_ID"}


def fits(file: DatasetFile) -> bool:
    """Tell whether it has Form beside Language_ID or Parameter_ID, or is CLDF's metadata."""
    if not is_package(file.path):
        return "form" in file.headers and bool({"languageid", "parameterid"} & file.headers)
    if file.path.is_dir():
        return bool(descriptors(file.path, _ENDING))
    _, metadata = read_descriptor(file.path, _ENDING, file.spec.encoding_of("path"))
    return isinstance(metadata, dict) and "tables" in metadata


def read(file: DatasetFile) -> FormTable:
    credit = ""
    if is_package(file.path):
        encoding = file.spec.encoding_of("path")
        path, metadata = read_descriptor(file.path, _ENDING, encoding)
        forms, names, credit = _form_table(path, metadata)
        table = read_table(forms, {**LEXICON, "own": tuple(names)}, file.notes, encoding)
        header = {position: names.get(name, name) for position, name in table.header.items()}
        file = DatasetFile(forms, file.spec, file.notes, replace(table, header=header))
    return replace(with_plain_segments(long.read(file)), credit=credit)


def with_plain_segments(found: FormTable) -> FormTable:
    """Apply the notation of CLDF and LingPy, in which i/j is the sound j, and + a boundary."""
    if "segments" not in found.roles:
        return found
    position = found.roles["segments"]
    sounds: pd.Series = found.table.cells[position].str.replace(r"[^ /]*/([^ ])", r"\1", regex=True)
    conventions = replace(found.conventions, boundaries=("+", "_", "#"))
    return replace(
        found, table=found.table.with_column(sounds, None, position), conventions=conventions
    )


def _form_table(path: Path, metadata: Any) -> tuple[Path, dict[str, str], str]:
    """Return the file of forms, the standard names of its columns, and the package's credit."""
    try:
        table = next(t for t in metadata["tables"] if _term(t, "dc:conformsTo") == "FormTable")
        columns = table.get("tableSchema", {}).get("columns", [])
        terms = {column["name"]: _term(column, "propertyUrl") for column in columns}
        parts = (
            metadata.get(f"dc:{name}") for name in ("title", "bibliographicCitation", "license")
        )
        names = {name: _TERMS[term] for name, term in terms.items() if term in _TERMS}
        return path.parent / table["url"], names, credit_of(*parts)
    except (AttributeError, KeyError, StopIteration, TypeError):
        raise InputError(f"{path} lists no FormTable, so it is not a CLDF word list.") from None


def _term(description: dict[str, Any], name: str) -> str:
    return str(description.get(name, "")).rpartition("#")[2]
