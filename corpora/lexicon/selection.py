"""Chooses a part of speech, cells and lexemes."""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from hashlib import sha256

import pandas as pd

from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.segmenter import tidy
from wuglab.corpora.tables.roles import is_tags, tags_of
from wuglab.errors import InputError
from wuglab.validated import unknown

_PART = re.compile(r"(?:^|;|pos=)(V|N|ADJ|ADV|PRO|PRON|PROPN|DET|NUM|ART|AUX|ADP)(?:$|[;.,|])")


def select_pos(name: str, rows: pd.DataFrame, pos: str | None, notes: Notes) -> pd.DataFrame:
    if "pos" in rows:
        parts = rows["pos"]
    elif "cell" in rows:
        cells = rows["cell"].unique().tolist()
        found = {cell: m[1] for cell in cells if is_tags(cell) and (m := _PART.search(cell))}
        parts = _mapped(rows["cell"], found)
    else:
        parts = pd.Series("", rows.index, dtype="str")
    present = sorted(filter(None, parts.unique()))
    if pos is None:
        if len(present) > 1 and "cell" in rows:
            notes.add(f"parts of speech: {listed(present)} are mixed. To keep one, set pos.")
        return rows
    keep = parts.str.lower() == tidy(pos).lower()
    if not keep.any():
        raise InputError(f"{name}: {unknown('part of speech', pos, present[:50])}")
    notes.count("rows of other parts of speech", parts[~keep], "left out")
    return rows[keep]


def select_cells(
    name: str, rows: pd.DataFrame, wanted: list[str] | int | None, notes: Notes
) -> pd.DataFrame:
    if wanted is None:
        return rows
    if "cell" not in rows:
        raise InputError(f"{name} has no cells to choose from: remove `cells`, or set `columns`.")
    if isinstance(wanted, int):
        chosen = _commonest(name, rows[rows["cell"] != ""], wanted)
    else:
        chosen = _named(name, sorted(rows["cell"].unique()), wanted)
    keep = rows["cell"].isin(chosen)
    notes.count("forms in other cells", rows["cell"][~keep], "left out")
    return rows[keep]


def _named(name: str, present: list[str], wanted: list[str]) -> list[str]:
    """Tags match in any order and case, unless a cell is written exactly as asked."""
    by_tags: dict[frozenset[str], list[str]] = {}
    for cell in present:
        by_tags.setdefault(tags_of(cell), []).append(cell)
    cells = list(map(tidy, wanted))
    if absent := [cell for cell in cells if tags_of(cell) not in by_tags]:
        hints = [get_close_matches(cell, present, n=3, cutoff=0) for cell in absent]
        raise InputError(
            *(
                f"{name}: no form is in the cell {cell!r}. The nearest are {listed(hint)}."
                for cell, hint in zip(absent, hints, strict=True)
            )
        )
    return [c for cell in cells for c in ([cell] if cell in present else by_tags[tags_of(cell)])]


def _commonest(name: str, rows: pd.DataFrame, size: int) -> list[str]:
    """By the lexemes that fill them, then by frequency, then by name."""
    cells = rows.groupby("cell")
    ranks = pd.DataFrame({"filled": cells["lemma" if "lemma" in rows else "text"].nunique()})
    if "frequency" in rows:
        ranks["frequency"] = _rounded(cells["frequency"].sum())
    if size > len(ranks):
        raise InputError(f"{name}: cells = {size}, but there are only {len(ranks)}.")
    ranks = ranks.sort_index(key=lambda names: names.str.lower(), kind="stable")
    return ranks.sort_values(list(ranks), ascending=False, kind="stable").index[:size].tolist()


@dataclass(frozen=True, eq=False)
class Sampler:
    """Draws lexemes. Where cells were chosen, the most complete paradigms come first."""

    size: int
    lexemes: pd.DataFrame  # by lemma: the `cells` filled, and `frequency` if the top are wanted

    @classmethod
    def of(cls, name: str, rows: pd.DataFrame, spec: DataSpec, size: int) -> "Sampler":
        if "lemma" not in rows:
            raise InputError(f"{name} has no lemmas to sample: remove `lemmas`, or set `columns`.")
        rows = rows[rows["lemma"] != ""]
        paradigms = rows.groupby("lemma")
        filled = paradigms["cell"].nunique() if spec.cells else paradigms.size() * 0
        if size > len(filled):
            raise InputError(f"{name}: lemmas = {size}, but there are only {len(filled):,}.")
        lexemes = pd.DataFrame({"cells": filled})
        if not (spec.sample == "random" or spec.redraw or spec.sample_seed):
            frequency = _lexeme_frequencies(rows)
            if frequency is not None:
                lexemes["frequency"] = _rounded(frequency)
            elif spec.sample == "top":
                raise InputError(f'{name}: sample = "top" needs frequencies. Set `frequencies`.')
        return cls(size, lexemes[filled >= filled.nlargest(size).iloc[-1]])

    @property
    def random(self) -> bool:
        return "frequency" not in self.lexemes

    def draw(self, *seeds: int) -> pd.Index:
        """Lots are hashes, so they depend on neither the file's order nor a library's version."""
        lots = [
            sha256(f"{seeds} {lemma}".encode()).hexdigest() for lemma in self.lexemes.index.tolist()
        ]
        ranks = self.lexemes.assign(lot=lots)
        return ranks.sort_values(list(ranks), ascending=False).index[: self.size]


def _lexeme_frequencies(rows: pd.DataFrame) -> pd.Series | None:
    if "lemma_frequency" in rows and rows["lemma_frequency"].notna().any():
        return rows.groupby("lemma")["lemma_frequency"].max()
    if "frequency" in rows and rows["frequency"].notna().any():
        return rows.drop_duplicates(["lemma", "text"]).groupby("lemma")["frequency"].sum()
    return None


def _rounded(sums: pd.Series) -> pd.Series:
    """So that the order in which they were added cannot break a tie."""
    return sums.astype("float32")


def _mapped(column: pd.Series, values: dict[str, str]) -> pd.Series:
    codes, distinct = column.factorize()
    return pd.Series(
        pd.array([values.get(v, "") for v in distinct], dtype="str")[codes], column.index
    )
