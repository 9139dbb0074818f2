"""Paralex packages: a JSON file that lists tables of forms, lexemes and frequencies."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from rapidfuzz.distance import Indel

from wuglab.corpora.formats import long, paralex_tags, wide
from wuglab.corpora.formats.base import DatasetFile, FormTable
from wuglab.corpora.formats.declared import Dialect, PackageColumn, PackageTable
from wuglab.corpora.formats.packages import (
    as_texts,
    chained,
    credit_of,
    inline,
    is_package,
    read_descriptor,
)
from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.tables.roles import LEXICON, key
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError

NAME = "paralex"


def fits(file: DatasetFile) -> bool:
    """Tell whether it is a lone table of forms with Paralex's tags."""
    is_tagged = not file.headers.isdisjoint(paralex_tags.TAG_COLUMNS)
    return is_tagged and {"lexeme", "cell"} <= file.headers


def read(file: DatasetFile) -> FormTable:
    notes, where = file.notes, file.spec.where
    tables, credit = _read_package(file) if is_package(file.path) else ({"forms": file.table}, "")
    forms = paralex_tags.without_defective_forms(tables["forms"], where, notes)
    lexeme = forms.column("lexeme")
    if "lexemes" in tables:
        forms = _with_lexemes(forms, tables["lexemes"], lexeme, notes)
    forms = paralex_tags.with_chosen_tags(forms, where, notes)
    paralex_tags.check_pooled_tags(forms, where, notes)
    counted = forms.find(("frequency",))
    if "frequencies" in tables and (counted is None or (forms.cells[counted] == "").all()):
        counts = paralex_tags.counts_of_chosen_analysis(tables["frequencies"], where)
        forms = _with_frequencies(forms, counts, lexeme, notes)
    joined = DatasetFile(file.path, file.spec, notes, forms, file.kind)
    is_wide = file.spec.format == wide.NAME or (file.spec.format != long.NAME and wide.fits(joined))
    found = wide.read(joined) if is_wide else long.read(joined)
    return replace(found, conventions=replace(found.conventions, counts_add_up=True), credit=credit)


def _read_package(file: DatasetFile) -> tuple[dict[str, HeadedTable], str]:
    """Return the tables of forms, lexemes and frequencies that it has, and its credit."""
    encoding = file.spec.encoding_of("path")
    path, package = read_descriptor(file.path, NAME, encoding)
    try:
        resources = {r["name"]: r for r in package["resources"] if r.get("path")}
        if "paradigms" in resources:  # the name of the table of forms in early Paralex
            resources.setdefault("forms", resources["paradigms"])
        declared = {
            name: _declared(resources[name], path)
            for name in ("forms", "lexemes", "frequencies")
            if name in resources
        }
        licences = ", ".join(str(item.get("name", "")) for item in package.get("licenses") or [])
    except (AttributeError, KeyError, TypeError):
        raise InputError(
            f"{path} is not a Paralex package, which lists resources, each with a name and a path."
        ) from None
    if "forms" not in declared:
        raise InputError(f"{path} lists no table called 'forms', only {listed(resources)}.")
    tables = {
        name: chained([part.read(encoding, file.notes) for part in parts])
        for name, parts in declared.items()
    }
    return tables, credit_of(package.get("title"), package.get("citation"), licences)


def _declared(resource: dict[str, Any], path: Path) -> list[PackageTable]:
    """Translate a resource of Frictionless, on which Paralex is built. It may be in parts."""
    schema, options = inline(resource.get("schema"), path), inline(resource.get("dialect"), path)
    options = options | options.get("csv", {})
    header_rows = options.get("headerRows") or [1]
    dialect = Dialect(
        delimiter=options.get("delimiter", ","),
        quote=options.get("quoteChar", '"'),
        escape=options.get("escapeChar"),
        skipped_lines=header_rows[0] - 1,
        header_rows=len(header_rows) if options.get("header", True) else 0,
        comment_prefix="".join(as_texts(options.get("commentChar"))),
    )

    def missing(level: dict[str, Any]) -> tuple[str, ...]:
        values = level.get("missingValues", schema.get("missingValues", []))
        plain = [value["value"] if isinstance(value, dict) else value for value in values]
        return as_texts(plain) + as_texts(options.get("nullSequence"))

    columns = [PackageColumn(str(f["name"]), missing=missing(f)) for f in schema.get("fields", [])]
    encoding = str(resource.get("encoding", "utf-8"))
    return [
        PackageTable(path.parent / part, encoding, dialect, columns, missing(schema))
        for part in as_texts(resource["path"])
    ]


def _with_lexemes(
    forms: HeadedTable, lexemes: HeadedTable, lexeme: int, notes: Notes
) -> HeadedTable:
    identifier = lexemes.column("lexeme_id")
    by_id = lexemes.cells.drop_duplicates(identifier).set_index(identifier)
    for position in by_id:
        name = lexemes.label(position)
        name = "lemma_frequency" if key(name) == "frequency" else name
        if key(name) not in ("label", *LEXICON["lemma"], *LEXICON["form"], *LEXICON["segments"]):
            forms = _with(forms, name, forms.cells[lexeme].map(by_id[position]))
    label = lexemes.find(("label", "lemma"))
    return forms if label is None else _with_labels(forms, by_id[label], lexeme, notes)


def _with_labels(forms: HeadedTable, labels: pd.Series, lexeme: int, notes: Notes) -> HeadedTable:
    """Make the labels the lemmas, if they are more like the forms than the identifiers are.

    That holds for palo beside palo_v, but not for a label that is a gloss. Homonyms are kept apart
    by their identifiers, as in "mouse (mouse_2)".
    """
    written = forms.find((*LEXICON["form"], *LEXICON["segments"]))
    labels = labels[labels != ""]
    sample = forms.cells[forms.cells[lexeme].isin(labels.index)].drop_duplicates(lexeme)[:500]
    if written is None or sample.empty:
        return forms
    words = sample[written].str.replace(" ", "")

    def likeness(names: pd.Series) -> float:
        return sum(map(Indel.normalized_similarity, names, words))

    if likeness(sample[lexeme].map(labels)) <= likeness(sample[lexeme]):
        return forms
    notes.chose("The lemmas are the lexemes' labels, not their identifiers.")
    lemmas = labels.mask(labels.duplicated(keep=False), labels + " (" + labels.index + ")")
    return _with(forms, "lemma", forms.cells[lexeme].map(lemmas).fillna(forms.cells[lexeme]))


def _with_frequencies(
    forms: HeadedTable, counts: HeadedTable, lexeme: int, notes: Notes
) -> HeadedTable:
    """Add the counts of forms, of lexemes in one cell, or of lexemes. Sources add up."""
    position = counts.find(("value", *LEXICON["frequency"]))
    if position is None:
        raise counts.lacks("value", None)
    values = counts.numbers(counts.cells[position], ".", counts=True)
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
