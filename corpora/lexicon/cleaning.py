"""The rules for defective cells, variants, periphrases and repeated rows."""

import pandas as pd

from wuglab.corpora.formats.layout import FileLayout
from wuglab.corpora.lexicon.variants import split_variants
from wuglab.corpora.limits import check_form_lengths
from wuglab.corpora.notes import Notes, listed, quoted, refuse
from wuglab.corpora.sample_spec import ANNOTATIONS
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.segmentation import Notation, boundaries_in
from wuglab.corpora.tables.contents import DEFECTIVE, look_spaced
from wuglab.corpora.tables.notation import with_spaces, without_brackets
from wuglab.corpora.tables.numerals import SPREADSHEET_ERRORS
from wuglab.corpora.tables.roles import LEXICON
from wuglab.errors import InputError
from wuglab.forms import tidy
from wuglab.segmenting.scripts import letters
from wuglab.tags import cell_key

_SPREADSHEET_DATE = "[0-9]{4}-[0-9]{2}-[0-9]{2} 00:00:00"
_DAMAGED = "[\x01-\x1f\x7f-\x9f\ufffd]"


def clean(
    rows: pd.DataFrame, layout: FileLayout, spec: DataSpec, notes: Notes
) -> tuple[pd.DataFrame, Notation]:
    """Return the rows with one form each, and what their notation turned out to be.

    `text` is what will be split into symbols: the file's segments if it has them, else the form.
    """
    conventions = layout.conventions
    rows = _without_defective(_with_text(rows, notes), spec, notes)
    if rows.empty:
        raise InputError(f"{layout.name}: the column of forms is empty.")
    refuse_damage(layout.name, rows["text"])
    brackets = separator = ""
    if not spec.profile and conventions.boundaries != ():
        rows, brackets, separator = _plain(rows, spec, notes)
    spaced = bool(separator) or _is_spaced(rows, layout, spec)
    check_lemmas(layout.name, rows, notes)
    # In CELEX's codes, the case matters.
    if {"lemma", "cell"} <= set(rows) and layout.format != "celex":
        rows = _one_name_for_each_cell(rows, notes)
    in_cells = "lemma" in rows or "cell" in rows or bool(brackets) or conventions.transcribed
    if in_cells and spec.variants == "split" and conventions.variants:
        rows = split_variants(rows, spaced, notes)
    if conventions.footnotes:
        rows = without_footnotes(rows, notes)
    if not spaced:
        rows = _periphrases(rows, spec, notes)
    if rows.empty:
        raise InputError(f"{layout.name}: no form is left.", *notes.lines)
    # The user's positions of stems count the boundaries as symbols.
    counted = bool({"stem_start", "stem_end"} & set(rows))
    boundaries = () if counted else boundaries_in(rows["text"], spaced, conventions.boundaries)
    return rows, Notation(spaced, (*brackets, *separator), boundaries)


def without_repeats(name: str, rows: pd.DataFrame, by: str, notes: Notes) -> pd.DataFrame:
    """Keep one row for each value of `by` in each cell of each lexeme."""
    identity = [column for column in ("lemma", "cell", by) if column in rows]
    repeated = rows.duplicated(identity, keep=False)
    if not repeated.any():
        return rows
    twins = rows[repeated].assign(line=lambda twins: twins.index).sort_values(["form", "line"])
    groups = twins.groupby(identity, dropna=False, sort=False)
    for column in (column for column in ANNOTATIONS if column in rows and column in LEXICON):
        clashing = twins["form"][groups[column].transform("nunique") > 1]
        refuse(name, clashing, f"is listed again with another value of {column}. Keep one.")
    later = twins["form"][twins.duplicated(identity)].sort_index()
    tokens = by == "text" and not {"frequency", "cell", "segments"} & set(rows)
    advice = 'Their counts are dropped: to keep them, set repeats = "count".' if tokens else ""
    notes.count("repeated rows", later, "merged", advice)
    if tokens:
        notes.chose(f"{len(later):,} repeated rows were merged, and not counted as frequencies.")
    return pd.concat([rows[~repeated], groups.first().reset_index().set_index("line")])


def _with_text(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    if "segments" in rows and "form" in rows and (rows["segments"] == "").all():
        rows = rows.drop(columns="segments")
    if "segments" not in rows:
        return rows.assign(text=rows["form"])
    text = rows["segments"].copy()
    if "form" not in rows:
        return rows.assign(form=text, text=text)
    form = rows["form"].where(~rows["form"].isin(DEFECTIVE), text)
    unsplit = (text == "") & (form != "")
    respaced = text.str.replace(" ", "") == form.str.replace(" ", "")
    if unsplit.any() and respaced[text != ""].mean() > 0.9:  # only some words needed splitting
        notes.count("forms without segments", form[unsplit], "split by letter")
        text[unsplit] = form[unsplit].map(lambda word: " ".join(letters(word)))
    return rows.assign(form=form, text=text)


def _without_defective(rows: pd.DataFrame, spec: DataSpec, notes: Notes) -> pd.DataFrame:
    defective = rows["text"].isin([*DEFECTIVE, *map(tidy, spec.missing), *gap_marks(rows)])
    notes.count("empty or defective cells", rows["text"][defective], "skipped")
    return rows[~defective]


def gap_marks(rows: pd.DataFrame) -> list[str]:
    """Return what R, pandas or a database wrote for gaps. A word is not a form of many lexemes."""
    if "lemma" not in rows:
        return []
    suspects = rows[rows["text"].isin(["NA", "NaN", "NULL", "<NA>"])]
    lexemes = suspects.groupby("text")["lemma"].nunique()
    return list(lexemes.index[lexemes > 1])


def refuse_damage(name: str, text: pd.Series) -> None:
    """Refuse forms that are too long, or that a spreadsheet or a wrong encoding has spoilt."""
    check_form_lengths(name, text, text.str.len(), "characters")
    refuse(
        name,
        text[text.isin(SPREADSHEET_ERRORS) | text.str.fullmatch(_SPREADSHEET_DATE)],
        "is a spreadsheet's error, or a date. Format the column as text, and enter the form again.",
    )
    refuse(
        name,
        text[text.str.contains(_DAMAGED)],
        "has a control character, or the sign of a lost letter. Check the file's encoding.",
    )


def _one_name_for_each_cell(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Write v;pst and PST;V as the commoner V;PST, unless some lexeme has forms under both."""
    names = rows["cell"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    for same in names.index.groupby(names.index.map(cell_key)).values():
        if len(same) > 1:
            in_cell = rows["cell"].isin(same)
            if rows[in_cell].groupby("lemma")["cell"].nunique().max() == 1:
                notes.chose(f"{listed(same)} were read as one cell, {quoted(same[0])}.")
                rows = rows.assign(cell=rows["cell"].mask(in_cell, same[0]))
    return rows


def _plain(rows: pd.DataFrame, spec: DataSpec, notes: Notes) -> tuple[pd.DataFrame, str, str]:
    """Return the rows without brackets and with spaces for dots, and the characters removed."""
    text, brackets = without_brackets(rows["text"])
    if brackets:
        notes.chose(f"The marks round the transcriptions, {listed(brackets)}, were removed.")
    spaced, separator = with_spaces(text)
    if spec.segmentation not in (None, "spaces") or spec.replace.get(separator):
        separator = ""
    if separator:
        example = quoted(text[text != spaced].min())
        notes.chose(f"{separator!r} was taken to separate symbols, as in {example}.")
        text = spaced
    if brackets or separator:
        rows = rows.assign(form=rows["form"].where(rows["form"] != rows["text"], text), text=text)
    return rows, brackets, separator


def _is_spaced(rows: pd.DataFrame, layout: FileLayout, spec: DataSpec) -> bool:
    if spec.segmentation or spec.profile:
        return spec.segmentation == "spaces"
    if layout.conventions.spaced is not None:
        return layout.conventions.spaced
    if "segments" not in rows or layout.conventions.transcribed:
        return look_spaced(rows["text"])
    # A few spaces among long words are those of periphrases.
    has_space = rows["text"].str.contains(" ", regex=False)
    short = rows["text"][~has_space].str.len().mean() < 3
    return bool(has_space.mean() >= 0.2 or (has_space.any() and short))


def check_lemmas(name: str, rows: pd.DataFrame, notes: Notes) -> None:
    if "lemma" not in rows:
        return
    blank = rows["lemma"] == ""
    if 0.5 <= blank.mean() < 1 and rows["lemma"][~blank].is_unique:
        raise InputError(
            f"{name}, line {rows.index[blank][0]}: the lemma is empty, as on most lines. If it "
            "is that of the line above, unmerge the cells and fill the column down."
        )
    notes.count("forms without a lemma", rows["form"][blank], "kept outside any paradigm")


def without_footnotes(rows: pd.DataFrame, notes: Notes) -> pd.DataFrame:
    """Remove the footnote digits of forms from Wiktionary. Digits that are common write tones."""
    marked = rows["text"].str.contains("^[^0-9]+[0-9]$") & ~rows["lemma"].str.contains("[0-9]")
    if not 0 < marked.mean() < 0.05:
        return rows
    notes.count("footnote digits", rows["text"][marked], "removed from the ends of forms")
    text = rows["text"].where(~marked, rows["text"].str[:-1].str.rstrip())
    return rows.assign(form=text, text=text)


def _periphrases(rows: pd.DataFrame, spec: DataSpec, notes: Notes) -> pd.DataFrame:
    phrases = rows["text"].str.contains(" ", regex=False)
    if spec.periphrases == "keep" or (spec.periphrases is None and phrases.mean() > 0.8):
        notes.count("periphrases", rows["text"][phrases], "kept, with _ for each space")
        return rows
    advice = 'Set periphrases = "keep" to keep them, or segmentation = "spaces" for spaced symbols.'
    notes.count("periphrases", rows["text"][phrases], "skipped", advice)
    return rows[~phrases]
