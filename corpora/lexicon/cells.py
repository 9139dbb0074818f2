"""Chooses the cells of a dataset, and says which were left out."""

from difflib import get_close_matches

import numpy as np
import pandas as pd

from wuglab.corpora.lexicon.frequencies import rounded_sums
from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError
from wuglab.forms import tidy
from wuglab.tags import cell_key, tags_of

_WELL_FILLED = 0.8  # of the fullest cell's lexemes; emptier cells would make paradigms defective
_MOST_ROWS_COMPARED = 200_000
_MOST_CELLS_NAMED = 60


def select_cells(name: str, rows: pd.DataFrame, spec: DataSpec, notes: Notes) -> pd.DataFrame:
    if spec.cells is None:
        return rows
    if "cell" not in rows:
        if spec.if_fewer == "keep":
            return rows
        raise InputError(f"{name} has no cells to choose from: remove `cells`, or set `columns`.")
    labelled = rows[rows["cell"] != ""]
    present = sorted(labelled["cell"].unique())
    if not isinstance(spec.cells, int):
        chosen, how = _named(name, present, spec.cells), "as the study lists them"
    elif spec.cells > len(present) and spec.if_fewer == "refuse":
        raise InputError(f"{name}: cells = {spec.cells}, but there are only {len(present)}.")
    elif spec.cell_choice == "cover" and "lemma" in rows:
        chosen = _covering(labelled, spec.cells)
        how = "so as to cover the paradigm's distinct forms"
    else:
        chosen, how = _ranked(labelled).index[: spec.cells].tolist(), "as those most often filled"
    keep = rows["cell"].isin(chosen)
    notes.count("forms in other cells", rows["cell"][~keep], "left out")
    if left_out := sorted(set(present) - set(chosen)):
        notes.chose(
            f"{len(present) - len(left_out):,} of {len(present):,} cells were chosen, {how}: "
            f"{listed(sorted(set(chosen)), _MOST_CELLS_NAMED)}. "
            f"These were left out: {listed(left_out, _MOST_CELLS_NAMED)}."
        )
        if isinstance(spec.cells, int):
            notes.add(f"cells left out: {listed(left_out, 12)}.")
    return rows[keep]


def _named(name: str, present: list[str], wanted: list[str]) -> list[str]:
    """Tags match in any order and case, unless a cell is written exactly as asked."""
    by_tags: dict[str, list[str]] = {}
    for cell in present:
        by_tags.setdefault(cell_key(cell), []).append(cell)
    cells = list(map(tidy, wanted))
    if absent := [cell for cell in cells if cell_key(cell) not in by_tags]:
        hints = [get_close_matches(cell, present, n=3, cutoff=0) for cell in absent]
        raise InputError(
            *(
                f"{name}: no form is in the cell {cell!r}. The nearest are {listed(hint)}."
                for cell, hint in zip(absent, hints, strict=True)
            )
        )
    return [c for cell in cells for c in ([cell] if cell in present else by_tags[cell_key(cell)])]


def _ranked(rows: pd.DataFrame) -> pd.DataFrame:
    """Order the cells by the lexemes that fill them, then by frequency, then by name."""
    cells = rows.groupby("cell")
    ranks = pd.DataFrame({"filled": cells["lemma" if "lemma" in rows else "text"].nunique()})
    if "frequency" in rows:
        ranks["frequency"] = rounded_sums(cells["frequency"].sum())
    ranks = ranks.sort_index(key=lambda names: names.str.lower(), kind="stable")
    return ranks.sort_values(list(ranks), ascending=False, kind="stable")


def _covering(rows: pd.DataFrame, size: int) -> list[str]:
    """Take cells one by one, each the well-filled one that adds most forms not yet covered.

    Among those that add nearly as many, it takes the one whose tags are the least used so far. So
    a large paradigm gives cells of every tense and mood, and not the first in the alphabet.
    """
    ranks = _ranked(rows)
    cells = ranks.index.tolist()
    lemmas = sorted(rows["lemma"].unique())
    rows = rows[rows["lemma"].isin(lemmas[:: 1 + len(rows) // _MOST_ROWS_COMPARED])]
    rows = rows.drop_duplicates(["lemma", "cell", "text"])
    form = rows.groupby(["lemma", "text"]).ngroup().to_numpy()
    cell = ranks.index.get_indexer(rows["cell"])
    share = 1 / rows.groupby(["lemma", "cell"])["text"].transform("size").to_numpy()
    tags = pd.Series([";".join(tags_of(cell.casefold())) for cell in cells])
    has_tag = tags.str.get_dummies(";").to_numpy(float)
    filled = ranks["filled"].to_numpy()
    covered, free = np.zeros(form.max() + 1, bool), np.ones(len(cells), bool)
    for _ in range(min(size, len(cells))):
        eligible = free & (filled >= _WELL_FILLED * filled[free].max())
        gains = np.bincount(cell, share * ~covered[form], len(cells)).round(6)
        eligible &= gains >= _WELL_FILLED * gains[eligible].max()
        use = has_tag @ has_tag[~free].sum(axis=0) / has_tag.sum(axis=1).clip(min=1)
        best = np.where(eligible, use, np.inf).argmin()
        free[best], covered[form[cell == best]] = False, True
    return [name for name, left in zip(cells, free, strict=True) if not left]
