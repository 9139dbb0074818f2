"""Forms to score: human ratings, and test forms with their categories."""

from pathlib import Path

import pandas as pd

from wuglab.corpora.dataset import typed
from wuglab.corpora.lexicon.frequencies import add_up
from wuglab.corpora.limits import check_form_lengths
from wuglab.corpora.notes import Notes, refuse
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.scripts import look_spaced
from wuglab.corpora.symbols.segmentation import lengths_of
from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.corpora.tables.roles import RATINGS, TESTS, with_chosen
from wuglab.corpora.tables.table import HeadedTable, read_table
from wuglab.errors import InputError
from wuglab.forms import Form


def read_ratings(path: Path, segmenter: Segmenter, spec: DataSpec, notes: Notes) -> pd.DataFrame:
    """A row an item, with the mean of its responses."""
    names = with_chosen(RATINGS, spec.ratings_columns.items())
    table = read_table(path, names, notes, spec.encoding)
    roles = item_roles(table, table.roles(RATINGS, spec.ratings_columns), "ratings_columns")
    if "rating" not in roles:
        _, numbers = table.kinds()
        if len(numbers) != 1 or (table.header and len(table.cells.columns) > 2):
            raise table.lacks("rating", "ratings_columns")
        roles["rating"] = numbers[0]
    rows = _items(table, roles, segmenter, notes)
    rows["rating"] = table.numbers(roles["rating"], spec.decimal)
    unrated = rows["rating"].isna()
    notes.count(f"rows without a rating in {path.name}", rows["form"][unrated], "skipped")
    rows = rows[~unrated]
    if rows.empty:
        raise InputError(f"{path}: the column {table.label(roles['rating'])!r} has no ratings.")

    groups = rows.groupby("segments")
    if groups.ngroups < len(rows):
        notes.add(f"{path.name}: {len(rows):,} ratings averaged into {groups.ngroups:,} items.")
        # A code for no answer, such as -99, would vanish into a mean.
        lowest, highest = rows["rating"].agg(["min", "max"])
        notes.add(f"{path.name}: the responses run from {lowest:g} to {highest:g}.")
    items = pd.DataFrame(
        {
            "form": groups["form"].min(),
            "rating": add_up(rows["rating"], rows["segments"]) / groups.size(),
            "category": _categories(rows),
        }
    )
    items = items.rename_axis("segments").sort_index().reset_index()
    return typed(items[["form", "segments", "rating", "category"]])


def read_tests(path: Path, segmenter: Segmenter, spec: DataSpec, notes: Notes) -> pd.DataFrame:
    """A row for each form in each of its categories."""
    table = read_table(path, TESTS, notes, spec.encoding)
    rows = _items(table, item_roles(table, table.roles(TESTS, {}), None), segmenter, notes)
    rows = rows.sort_values(["segments", "category", "form"])
    repeated = rows.duplicated(["segments", "category"])
    notes.count(f"repeated rows in {path.name}", rows["form"][repeated].sort_index(), "merged")
    return typed(rows[~repeated])


def item_roles(table: HeadedTable, roles: dict[str, int], setting: str | None) -> dict[str, int]:
    """Without a header, the first column of text has the forms and the second their category."""
    words = [position for position in table.kinds()[0] if position not in roles.values()]
    if not roles.keys() & {"form", "segments"}:
        if not words or (table.header and len(words) > 1):
            raise table.lacks("form", setting)
        roles = {**roles, "form": words.pop(0)}
    if words and not table.header:
        roles = {"category": words[0], **roles}
    return roles


def _items(
    table: HeadedTable, roles: dict[str, int], segmenter: Segmenter, notes: Notes
) -> pd.DataFrame:
    text = table.cells[roles["segments" if "segments" in roles else "form"]]
    form = table.cells[roles["form"]] if "form" in roles else text
    text, form = text.where(text != "", form), form.where(form != "", text)
    notes.count(f"rows without a form in {Path(table.name).name}", text[text == ""], "skipped")
    text = text[text != ""]
    if text.empty:
        raise InputError(f"{table.name}: the column of forms is empty.")
    check_form_lengths(table.name, text, text.str.len(), "characters")
    segments = _split(table.name, text, segmenter)
    check_form_lengths(table.name, text, lengths_of(segments), "symbols")
    category = table.cells[roles["category"]].replace("", None) if "category" in roles else None
    rows = pd.DataFrame({"form": form, "segments": segments, "category": category}, text.index)
    return rows.astype("str")


def _split(name: str, texts: pd.Series, segmenter: Segmenter) -> pd.Series:
    # In a spaced file, a form without spaces is one symbol, even one that the dataset lacks.
    spaced = look_spaced(texts) and not segmenter.known
    forms: dict[str, Form] = {}
    problems: list[str] = []
    for line, text in texts.drop_duplicates().items():
        try:
            forms[text] = segmenter.replace(text.split()) if spaced else segmenter.segment(text)
        except InputError as error:
            problems += error.at(f"{name}, line {line}").problems
    if problems:
        raise InputError(*problems[:10])
    segments = texts.map({text: " ".join(form) for text, form in forms.items()})
    refuse(name, texts[segments == ""], "has no symbols left. Check `replace`.")
    return segments


def _categories(rows: pd.DataFrame) -> pd.Series:
    pairs = rows[["segments", "category"]].dropna().drop_duplicates().sort_values("category")
    return pairs.groupby("segments")["category"].agg(" / ".join)
