"""Cells that hold several forms, such as "dreamed, dreamt"."""

import re

import pandas as pd

from wuglab.corpora.notes import Notes
from wuglab.corpora.tables.contents import DEFECTIVE

_SEPARATOR = "[,;/~]"
# Without a space beside it, a separator must stand between words: not as in </i>, ../x or 1,5.
_BETWEEN_VARIANTS = re.compile(r"[,;/] | /| ~ |(?<=[^<(\[.0-9])[,;/](?=.)")
_BETWEEN_SPACED_VARIANTS = re.compile("[,;]| [/~] ")


def split_variants(rows: pd.DataFrame, spaced: bool, notes: Notes) -> pd.DataFrame:
    """Give each form in a row's `text` a row of its own, under the same line."""
    between = _BETWEEN_SPACED_VARIANTS if spaced else _BETWEEN_VARIANTS
    several = rows["text"].str.contains(_SEPARATOR).to_numpy(copy=True)
    several[several] = [between.search(text) is not None for text in rows["text"][several]]
    if not several.any():
        return rows
    advice = 'To keep them whole, set variants = "keep".'
    notes.count("cells with several forms", rows["text"][several], "split", advice)
    cells = rows[several]
    variants = cells["text"].reset_index(drop=True).map(between.split).explode()
    variants = variants.astype("str").str.strip()
    split = cells.iloc[variants.index].assign(text=variants.array)
    spelled_apart = (cells["form"] != cells["text"]).to_numpy()[variants.index]
    split["form"] = split["form"].where(spelled_apart, split["text"])
    keep = ~split["text"].isin(DEFECTIVE).to_numpy()
    if not spaced:
        # In "θα πουν, πούνε" the second variant shares the first one's particle.
        words = variants.str.count(" ")
        shortened = keep & (words < words.groupby(level=0).transform("first")).to_numpy()
        notes.count("shortened variants of periphrases", split["text"][shortened], "skipped")
        keep = keep & ~shortened
    return pd.concat([rows[~several], split[keep]]).sort_index(kind="stable")
