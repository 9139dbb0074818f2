"""What a dataset says of its forms and their symbols, before any map is trained.

The tables are cached, and shared by all the dataset's trials: copy one before changing it.
"""

from functools import lru_cache

import numpy as np
import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.annotation import COLUMNS, annotate

MARKERS = ("<start>", "<end>")


@lru_cache(maxsize=64)
def annotated(dataset: Dataset) -> pd.DataFrame:
    """The entries, with every annotation column."""
    return annotate(dataset.entries)


@lru_cache(maxsize=64)
def described(dataset: Dataset) -> pd.DataFrame:
    """A row for each of `dataset.forms`. A form in two paradigms goes to the first lemma."""
    segments = pd.Index([" ".join(form) for form in dataset.forms], name="segments")
    owned = annotated(dataset).sort_values("lemma", kind="stable").drop_duplicates("segments")
    forms = owned.set_index("segments").loc[segments].reset_index()
    forms["length"] = [len(form) for form in dataset.forms]
    forms["frequency"] = np.nan if dataset.frequencies is None else dataset.frequencies
    return forms[["lemma", "form", "segments", "length", "frequency", *COLUMNS]]


@lru_cache(maxsize=64)
def spelled_out(dataset: Dataset) -> pd.DataFrame:
    """A row for each symbol and each end marker, by word and position."""
    forms = described(dataset)
    word = np.repeat(forms.index, forms["length"] + 1)
    symbols = forms.loc[word, ["lemma", "form", "segments", "regular"]].reset_index(drop=True)
    symbols["position"] = symbols.groupby(word).cumcount() + 1
    symbols["symbol"] = [symbol for form in dataset.forms for symbol in (*form, MARKERS[1])]
    symbols["boundary_distance"] = symbols["position"] - 1 - forms["stem_end"].array[word]
    return symbols


def regularity_strata(dataset: Dataset) -> pd.Series:
    """Give each lemma or form that may be held out 1 if regular, 0 if not and -1 if unknown."""
    if dataset.holdout_by == "lemma":
        regular = annotated(dataset).groupby("lemma")["regular"].min()  # irregular if any form is
    else:
        regular = described(dataset).set_index("segments")["regular"]
    return regular.astype("Int64").fillna(-1)
