"""Turns the rows of a file of ratings or tests into symbols, as the dataset's own were split."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from wuglab.corpora.lexicon.cleaning import refuse_damage
from wuglab.corpora.lexicon.variants import split_variants
from wuglab.corpora.limits import check_form_lengths
from wuglab.corpora.notes import Notes, refuse
from wuglab.corpora.symbols.segmentation import lengths_of
from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.corpora.tables.contents import DEFECTIVE, look_spaced
from wuglab.corpora.tables.notation import with_spaces, without_brackets
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError
from wuglab.forms import Form

QUESTION = ["lemma", "cell"]
"""The columns that say what a form is a form of. Rows that differ in them are never merged."""


def item_rows(
    table: HeadedTable,
    roles: dict[str, int],
    segmenter: Segmenter,
    notes: Notes,
    variants: bool = False,
) -> pd.DataFrame:
    """Return `form`, `segments` and `category` by line, and `lemma` and `cell` if there are any.

    A row that has a lemma needs no form. With `variants`, a cell of several forms gives several
    rows.
    """
    blank = pd.Series("", table.cells.index, dtype="str")
    given = {role: table.cells[position] for role, position in roles.items()}
    text = _plain(given.get("segments", given.get("form", blank)))
    form = given["form"] if {"form", "segments"} <= given.keys() else text
    rows = pd.DataFrame(
        {"form": form.where(form != "", text), "text": text.where(text != "", form)}
        | {"category": given.get("category", blank)}
        | {role: given[role] for role in QUESTION if role in given}
    )
    if {"form", "segments"} <= given.keys():
        what = f"rows without a transcription in {Path(table.name).name}"
        notes.count(what, form[(text == "") & (form != "")], "split as they are spelled")
    asked = given.get("lemma", blank) != ""
    rows.loc[asked & rows["text"].isin(DEFECTIVE), ["form", "text"]] = ""
    empty = (rows["text"] == "") & ~asked
    notes.count(f"rows without a form in {Path(table.name).name}", rows["text"][empty], "skipped")
    rows = rows[~empty]
    if rows.empty:
        raise InputError(f"{table.name}: the column of forms is empty.")
    refuse_damage(table.name, rows["text"])
    spaced = look_spaced(rows["text"][rows["text"] != ""])
    if variants and "lemma" in rows:
        rows = split_variants(rows, spaced, notes)
    if "segments" in roles and (text != "").all():  # these are no spellings to look up
        segmenter = replace(segmenter, known={})
    rows["segments"] = _split(table.name, rows["text"], segmenter)
    if "lemma" in rows:
        rows["lemma_segments"] = _lemma_segments(table.name, rows["lemma"], segmenter)
    return rows.drop(columns="text").where(rows != "")


def _plain(texts: pd.Series) -> pd.Series:
    return with_spaces(without_brackets(texts)[0])[0]


def _split(name: str, texts: pd.Series, segmenter: Segmenter) -> pd.Series:
    forms, problems = _forms(name, texts, segmenter)
    if problems:
        raise InputError(*problems[:10])
    segments = texts.map(lambda text: " ".join(forms.get(text, ()))).astype("str")
    refuse(name, texts[(segments == "") & (texts != "")], "has no symbols left. Check `replace`.")
    check_form_lengths(name, texts, lengths_of(segments), "symbols")
    return segments


def _lemma_segments(name: str, lemmas: pd.Series, segmenter: Segmenter) -> pd.Series:
    """Split a lemma, or give it no symbols if it cannot be split, as a mere label may not."""
    texts = _plain(lemmas)
    forms, _ = _forms(name, texts, segmenter)
    return texts.map(lambda text: " ".join(forms.get(text, ()))).astype("str")


def _forms(name: str, texts: pd.Series, segmenter: Segmenter) -> tuple[dict[str, Form], list[str]]:
    texts = texts[texts != ""]
    check_form_lengths(name, texts, texts.str.len(), "characters")
    # In a spaced file, a form without spaces is one symbol, even one that the dataset lacks.
    spaced = look_spaced(texts) and not (segmenter.known or segmenter.periphrases)
    forms: dict[str, Form] = {}
    problems: list[str] = []
    for line, text in texts.drop_duplicates().items():
        try:
            forms[text] = segmenter.replace(text.split()) if spaced else segmenter.segment(text)
        except InputError as error:
            problems += error.at(f"{name}, line {line}").problems
    return forms, problems
