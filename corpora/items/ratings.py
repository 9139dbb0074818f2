"""Human ratings: a row an item, and the responses by participant."""

import pandas as pd

from wuglab.corpora.dataset import typed
from wuglab.corpora.items.other_columns import other_columns
from wuglab.corpora.items.rows import QUESTION, ItemReader
from wuglab.corpora.kinds import FORM_ROLES, RATINGS
from wuglab.corpora.lexicon.frequencies import add_up
from wuglab.corpora.notes import refuse
from wuglab.corpora.tables.numerals import (
    REGULAR_OR_NOT,
    YES_OR_NO,
    holds_flags,
    parse_flags,
)
from wuglab.errors import InputError


def read_ratings(reader: ItemReader) -> dict[str, pd.DataFrame]:
    """Return the items with their mean ratings and, if participants are named, the responses.

    A response has `item`, which is a row of the ratings, `participant`, `rating`, and the
    file's other columns.
    """
    rows, table = reader.read(RATINGS)
    path, notes = table.file.path, reader.notes
    name = str(path)
    rows["rating"] = rows["rating"].mask(rows["rating"].isin(reader.spec.missing), "")
    if holds_flags(rows["rating"], YES_OR_NO):
        notes.chose(f"The ratings in {path.name} are yes or no, so an item's is its share of yes.")
        rows["rating"] = parse_flags(name, rows["rating"], YES_OR_NO, "yes or no").astype(float)
    else:
        numbers = table.numbers(rows["rating"])
        _refuse_codes(name, rows["rating"], numbers)
        rows["rating"] = numbers
    if "production" in rows:
        rows["production"] = table.numbers(rows["production"])
    if "regular" in rows:
        rows["regular"] = parse_flags(name, rows["regular"], REGULAR_OR_NOT, "regular or irregular")
    unrated = rows["rating"].isna() | (rows["segments"] == "")
    notes.count(f"rows without a rating in {path.name}", rows["form"][unrated], "skipped")
    rows = rows[~unrated].replace("", None)
    if rows.empty:
        raise InputError(f"{path}: the column of ratings is empty.")

    identity = [*(column for column in QUESTION if column in rows), "segments"]
    rows["item"] = rows.groupby(identity, dropna=False).ngroup()
    items = _items(name, rows)
    if len(items) < len(rows):
        notes.add(f"{path.name}: {len(rows):,} ratings averaged into {len(items):,} items.")
        lowest, highest = rows["rating"].agg(["min", "max"])
        notes.add(f"{path.name}: the responses run from {lowest:g} to {highest:g}.")
    if "participant" not in rows:
        return {"ratings": items}
    order = ["item", "participant", "rating"]
    # An item has one `category`, but its responses may come from several groups or conditions.
    others = other_columns(table, rows, (*FORM_ROLES, "participant", "rating"), notes)
    responses = pd.concat([rows[order], others], axis="columns").dropna(subset=order)
    return {"ratings": items, "responses": typed(responses.sort_values([*order, *others]))}


def _refuse_codes(name: str, texts: pd.Series, numbers: pd.Series) -> None:
    """A code for no answer, such as -99 on a scale from 1 to 7, would vanish into a mean."""
    nines = texts.str.fullmatch("-9+|99+")
    others = numbers[~nines].dropna()
    if len(others) and others.between(0, 100).all():
        coded = nines & ~numbers.between(0, 9 * others.max())
        for code in texts[coded][:1]:
            advice = f'If it means no answer, set missing = ["{code}"]. If not, write {code}.0.'
            refuse(name, texts[coded][:1], f"lies far outside the other ratings. {advice}")


def _items(name: str, rows: pd.DataFrame) -> pd.DataFrame:
    groups = rows.groupby("item")
    labelled = rows[["item", "category"]].dropna().drop_duplicates().sort_values("category")
    items = pd.DataFrame(
        {
            "form": groups["form"].min(),
            "segments": groups["segments"].first(),
            "rating": add_up(rows["rating"], rows["item"]) / groups.size(),
            "category": labelled.groupby("item")["category"].agg(" / ".join),
        }
    )
    for column in (c for c in (*QUESTION, "lemma_segments", "regular") if c in rows):
        items[column] = groups[column].first()
    if "regular" in rows:
        clashing = rows["form"][groups["regular"].transform("nunique") > 1]
        refuse(name, clashing, "is called both regular and irregular. Keep one.")
    if "production" in rows:
        counted = groups["production"].count()
        items["production"] = add_up(rows["production"], rows["item"]) / counted
    return typed(items.sort_index())
