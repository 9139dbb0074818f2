"""Human ratings: a row an item, and the responses by participant."""

from pathlib import Path

import pandas as pd

from wuglab.corpora.dataset import typed
from wuglab.corpora.items.columns import item_columns
from wuglab.corpora.items.rows import QUESTION, item_rows
from wuglab.corpora.lexicon.frequencies import add_up
from wuglab.corpora.notes import Notes, refuse
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.corpora.tables.framing import read_table
from wuglab.corpora.tables.numerals import MISSING
from wuglab.corpora.tables.roles import RATINGS, with_chosen
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError


def _flags(true: str, false: str) -> dict[str, bool]:
    return dict.fromkeys(true.split(), True) | dict.fromkeys(false.split(), False)


_ANSWERS = _flags(
    "yes y true t accept accepted acceptable good possible grammatical legal",
    "no n false f reject rejected unacceptable bad impossible ungrammatical illegal",
)
_REGULAR = _flags(
    "true t yes y 1 1.0 regular regulars reg r weak",
    "false f no n 0 0.0 irregular irregulars irreg irr i strong",
)


def read_ratings(
    path: Path, segmenter: Segmenter, spec: DataSpec, notes: Notes
) -> tuple[pd.DataFrame, pd.DataFrame | None]:
    """Return the items with their mean ratings and, if participants are named, the responses."""
    chosen = spec.ratings_columns
    names = with_chosen(RATINGS, [*chosen.items(), *(("where", c) for c in spec.ratings_where)])
    table = read_table(path, names, notes, spec.encoding_of("ratings"))
    table = table.where(spec.ratings_where, notes)
    roles = table.roles(RATINGS, chosen)
    if "rating" not in roles:
        chosen = {**chosen, "rating": _rating_column(table, roles) + 1}
    roles = item_columns(table, RATINGS, chosen, "ratings_columns", segmenter)
    if not roles.keys() & {"form", "segments"}:
        raise table.lacks("form", "ratings_columns", table.kinds()[0])
    for role, readable in (("regular", _holds_regularity), ("production", HeadedTable.is_numeric)):
        if role in roles and role not in chosen and not readable(table, roles[role]):
            del roles[role]
    notes.chose(f"Columns of the ratings in {path.name}: {table.described(roles)}.")

    rows = item_rows(table, roles, segmenter, notes)
    rows["rating"] = _ratings(table, roles["rating"], spec, notes)
    if "production" in roles:
        rows["production"] = table.numbers(roles["production"], spec.decimal)
    if "regular" in roles:
        rows["regular"] = _decoded(table, roles["regular"], _REGULAR, "regular or irregular")
    unrated = rows["rating"].isna() | rows["segments"].isna()
    notes.count(
        f"rows without a rating in {path.name}", rows["form"][unrated].fillna(""), "skipped"
    )
    rows = rows[~unrated]
    if rows.empty:
        raise InputError(f"{path}: the column {table.label(roles['rating'])!r} has no ratings.")

    identity = [*(column for column in QUESTION if column in rows), "segments"]
    rows["item"] = rows.groupby(identity, dropna=False).ngroup()
    items = _items(table.name, rows)
    if len(items) < len(rows):
        notes.add(f"{path.name}: {len(rows):,} ratings averaged into {len(items):,} items.")
        # A code for no answer, such as -99, would vanish into a mean.
        lowest, highest = rows["rating"].agg(["min", "max"])
        notes.add(f"{path.name}: the responses run from {lowest:g} to {highest:g}.")
    if "participant" not in roles:
        return items, None
    responses = rows.assign(participant=table.cells[roles["participant"]])
    order = ["item", "participant", "rating"]
    return items, typed(responses.loc[responses["participant"] != "", order].sort_values(order))


def _rating_column(table: HeadedTable, roles: dict[str, int]) -> int:
    """Find the only column that could hold ratings, where no header names one."""
    words, numbers = table.kinds()
    numbers = [position for position in numbers if position not in roles.values()]
    answers = [p for p in words[1:] if _holds(table.cells[p], _ANSWERS)]
    candidates = numbers or answers
    if len(candidates) != 1 or (table.header and len(table.cells.columns) > 2):
        raise table.lacks("rating", "ratings_columns", numbers + answers)
    return candidates[0]


def _ratings(table: HeadedTable, position: int, spec: DataSpec, notes: Notes) -> pd.Series:
    if not _holds(table.cells[position], _ANSWERS):
        return table.numbers(position, spec.decimal)
    file = Path(table.name).name
    notes.chose(f"The ratings in {file} are yes or no, so an item's rating is its share of yes.")
    return _decoded(table, position, _ANSWERS, "yes or no").astype("float64")


def _holds_regularity(table: HeadedTable, position: int) -> bool:
    return _holds(table.cells[position], _REGULAR)


def _holds(column: pd.Series, flags: dict[str, bool]) -> bool:
    words = column.str.lower()
    return bool(words[~words.isin(MISSING)].isin(list(flags)).mean() > 0.5)


def _decoded(table: HeadedTable, position: int, flags: dict[str, bool], what: str) -> pd.Series:
    column = table.cells[position]
    words = column.str.lower()
    fault = f"is not {what}. Correct it, or leave the cell empty."
    refuse(table.name, column[~words.isin([*flags, *MISSING])], fault)
    return words.map(flags).astype("boolean")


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
