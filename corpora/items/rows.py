"""Reads a table of items, and splits its forms into symbols as the dataset's own were split."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import pandas as pd
import regex

from wuglab.corpora.formats.base import Conventions
from wuglab.corpora.formats.layout import FileLayout
from wuglab.corpora.formats.reader import FoundTable, advising, find_table
from wuglab.corpora.items.responses import check_responses
from wuglab.corpora.items.roles import check_nothing_is_lost, with_item_roles
from wuglab.corpora.items.whole_lexicon import WholeWordList
from wuglab.corpora.kinds import TIMES, FileKind
from wuglab.corpora.lexicon.cleaning import (
    check_lemmas,
    gap_marks,
    refuse_damage,
    without_footnotes,
)
from wuglab.corpora.lexicon.variants import split_variants
from wuglab.corpora.limits import check_form_lengths
from wuglab.corpora.notes import Notes, listed, quoted, refuse
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.segmentation import boundaries_in, lengths_of, symbols_of
from wuglab.corpora.tables.contents import DEFECTIVE, look_spaced
from wuglab.corpora.tables.notation import plain
from wuglab.corpora.tables.table import in_toml
from wuglab.corpora.text import resolve
from wuglab.errors import InputError
from wuglab.forms import tidy
from wuglab.segmenting.segmenter import WORD_BREAK, Segmenter

QUESTION = ["lemma", "cell"]
"""The columns that say what a form is a form of. Rows that differ in them are never merged."""

_NO_VALUE = ("NA", "N/A", "NaN", "NULL")
_SIGN = regex.compile(r"[\p{P}\p{Sm}\p{Nd}ˈˌ]")


@dataclass(frozen=True, eq=False)
class ItemReader:
    """Reads the files that go with one dataset."""

    spec: DataSpec
    base: Path
    layout: FileLayout  # of the dataset's own file
    cells: frozenset[str]  # the keys of the dataset's cells
    segmenter: Segmenter
    notes: Notes
    all_rows: pd.DataFrame  # of the dataset's own file, before any sample
    file_segmenter: Segmenter  # which splits those rows, while `segmenter` splits new words

    @cached_property
    def lexicon(self) -> WholeWordList:
        return WholeWordList(self.all_rows, self.file_segmenter)

    def read(self, kind: FileKind) -> tuple[pd.DataFrame, FoundTable]:
        """Return the rows, by line, and the table that they come from.

        They have `form`, `segments` and `category`, `lemma_segments` if there is a `lemma`, and
        the text of the file's other roles. A row that has a lemma needs no form. Responses
        also have `row`, their position in the table. In a file of times, `segments` is empty for
        a spelling that a transcribed dataset lacks, or transcribes in several ways.
        """
        path = resolve(getattr(self.spec, kind.setting), self.base)
        table = find_table(kind, path, self.spec, self.notes, self.layout)
        asks = "lemma" in kind.roles
        paradigms = asks and "lemma" in self.layout.columns
        with advising(kind, path, self.notes):
            table = with_item_roles(table, self.segmenter, paradigms)
            if asks:
                check_nothing_is_lost(table, paradigms, self.cells)
            if kind.responses:
                check_responses(table)
        rows, layout = table.rows(self.notes)
        with advising(kind, path, self.notes) as notes:
            rows = self._without_absent_forms(rows) if kind.responses else rows
            rows = self._with_text(layout.name, rows, notes)
            if "participant" in rows:
                rows["participant"] = _participants(rows["participant"])
            conventions = layout.conventions
            if conventions.footnotes:
                rows = without_footnotes(rows, notes)
            splits = self.spec.variants == "split" and conventions.variants
            if splits and "lemma" in rows and not kind.responses:
                rows = split_variants(rows, look_spaced(rows["text"][rows["text"] != ""]), notes)
            spellings = self._spellings_in(rows)
            if spellings and kind is TIMES:  # otherwise their letters would be taken for sounds
                unambiguous = [word for word, found in spellings.items() if len(found) == 1]
                rows["text"] = rows["text"].where(rows["text"].isin(unambiguous), "")
            return self._with_symbols(layout.name, rows, conventions, spellings, notes), table

    def _spellings_in(self, rows: pd.DataFrame) -> dict[str, list[str]]:
        """Look spelled words up in the whole file, since the segmenter knows only the sample's."""
        if not self.segmenter.known or "segments" in rows:
            return {}
        return self.lexicon.transcriptions(pd.concat([rows["text"], rows.get("lemma")]))

    def _without_absent_forms(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Empty each NA that software wrote for no form, unless it can be a word here."""
        letters = {*"".join(self.segmenter.inventory)}
        marks = [mark for mark in _NO_VALUE if "lemma" in rows or not letters.issuperset(mark)]
        return rows.assign(
            **{
                role: rows[role].mask(
                    rows[role].isin(marks) & (rows[role] != rows.get("lemma")), ""
                )
                for role in ("form", "segments")
                if role in rows
            }
        )

    def _with_text(self, name: str, rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
        """Add `text`, which is what will be split, and drop the rows that ask nothing."""
        blank = pd.Series("", rows.index, dtype="str")
        text = plain(rows.get("segments", rows.get("form", blank)))
        form = rows["form"] if {"form", "segments"} <= set(rows) else text
        untranscribed = form[(text == "") & (form != "")]
        notes.count("rows without a transcription", untranscribed, "split as they are spelled")
        rows = rows.assign(form=form.mask(form == "", text), text=text.mask(text == "", form))
        asked = rows.get("lemma", blank) != ""
        marks = [*DEFECTIVE, "?", "_", *map(tidy, self.spec.missing)]
        gaps = asked & rows["text"].isin([*marks, *gap_marks(rows)])
        rows.loc[gaps, ["form", "text"]] = ""
        empty = (rows["text"] == "") & ~asked
        notes.count("rows without a form", rows["text"][empty], "skipped")
        if empty.all():
            raise InputError(f"{name}: the column of forms is empty.")
        refuse_damage(name, rows["text"])
        refuse_damage(name, rows.get("lemma", blank))
        check_lemmas(name, rows[~empty], notes)
        return rows.assign(category=rows.get("category", blank))[~empty]

    def _with_symbols(
        self,
        name: str,
        rows: pd.DataFrame,
        conventions: Conventions,
        spellings: dict[str, list[str]],
        notes: Notes,
    ) -> pd.DataFrame:
        texts = rows["text"].drop_duplicates()
        lemmas = plain(rows["lemma"]) if "lemma" in rows else texts[:0]
        segmenter = self._segmenter_for(texts, conventions)
        segmenter = replace(segmenter, known=segmenter.known | spellings)
        if "segments" in rows and (rows["segments"] != "").all():  # no spellings to look up
            segmenter = replace(segmenter, known={})
        if changes := segmenter.respelling.changes({*texts.tolist(), *lemmas.tolist()}):
            notes.chose(f"In {Path(name).name}, as the dataset spells its symbols, {changes}.")
            notes.add(f"spelled as in the dataset: {changes}.")
        segments, problems = _split(name, rows["text"], segmenter)
        if problems:
            raise InputError(*problems[:10])
        emptied = rows["text"][(segments == "") & (rows["text"] != "")]
        refuse(name, emptied, "has no symbols left. Check `replace`.")
        check_form_lengths(name, rows["text"], lengths_of(segments), "symbols")
        _refuse_other_notation(name, rows["text"], segments, segmenter)
        rows = rows.assign(segments=segments).drop(columns="text")
        if "lemma" in rows:  # one that cannot be split, as a mere label may not, gets no symbols
            rows["lemma_segments"] = _split(name, lemmas, segmenter)[0]
        return rows

    def _segmenter_for(self, texts: pd.Series, conventions: Conventions) -> Segmenter:
        """Drop the file's boundary marks, and keep apart the spellings that it tells apart."""
        segmenter = self.segmenter
        marks = boundaries_in(texts, look_spaced(texts), conventions.boundaries or ())
        dropped = {mark: "" for mark in marks if mark not in segmenter.inventory}
        return replace(
            segmenter,
            replacements=dropped | segmenter.replacements,
            respelling=segmenter.respelling.for_file("\n".join(texts.tolist())),
        )


def _participants(names: pd.Series) -> pd.Series:
    """Among numbers, read 7.0 as 7 and NA as nobody. Software writes both where one is missing."""
    absent = names.isin(["", *_NO_VALUE])
    if not names[~absent].str.fullmatch(r"[0-9]+(?:\.0)?").all():
        return names
    return names.mask(absent, "").str.removesuffix(".0")


def _refuse_other_notation(
    name: str, texts: pd.Series, segments: pd.Series, segmenter: Segmenter
) -> None:
    """Refuse forms such as PAMA, pama.wav or *pama, if the dataset has no such capitals or signs.

    One stray sign is only that form's problem. If most forms have one, no score would mean much.
    """
    known = [*segmenter.inventory, *segmenter.replacements.values()]
    characters = "".join(known) + WORD_BREAK
    texts, segments = texts[segments != ""], segments[segments != ""]
    new = {*"".join(segments.unique().tolist())} - {*characters, " "}
    new = {c for c in new if _SIGN.match(c) or (c.isupper() and characters.islower())}
    if not new:
        return
    marked = segments.str.contains("|".join(map(re.escape, new)))
    if marked.mean() > 0.5 or ("*" in new and segments.str.startswith("*").any()):
        symbols = [symbol for symbol in symbols_of(name, segments) if not new.isdisjoint(symbol)]
        raise InputError(
            f"{name}: forms such as {quoted(texts[marked].iloc[0])} have {listed(symbols, 8)}, "
            "which the dataset lacks. Write the forms as the dataset does, or say what each "
            f'symbol stands for, as in replace = {{ {in_toml(symbols[0])} = "…" }}. There, "" '
            "drops a symbol, and its own spelling keeps it."
        )


def _split(name: str, texts: pd.Series, segmenter: Segmenter) -> tuple[pd.Series, list[str]]:
    """Return each text's symbols, joined by spaces, and what is wrong with those that have none."""
    distinct = texts[texts != ""].drop_duplicates()
    check_form_lengths(name, distinct, distinct.str.len(), "characters")
    # In a spaced file, a form without spaces is one symbol, even one that the dataset lacks.
    spaced = look_spaced(distinct) and not (segmenter.known or segmenter.periphrases)
    forms, problems = {}, list[str]()
    for line, text in distinct.items():
        try:
            forms[text] = " ".join(segmenter.spaced(text) if spaced else segmenter.segment(text))
        except InputError as error:
            problems += error.at(f"{name}, line {line}").problems
    return texts.map(forms).astype("str").fillna(""), problems
