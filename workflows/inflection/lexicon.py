"""What a dataset says of its forms and their symbols, before any map is trained.

The tables are cached, and shared by all the dataset's trials: copy one before changing it.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from wuglab.caching import cached_with
from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms import entropy
from wuglab.corpora.paradigms.annotation import annotations_of, paradigms_of
from wuglab.corpora.sample_spec import ANNOTATIONS

MARKERS = ("<start>", "<end>")


@cached_with
def described(dataset: Dataset) -> pd.DataFrame:
    """Give a row for each of `dataset.forms`. A form in two paradigms goes to the first lemma."""
    segments = pd.Index([" ".join(form) for form in dataset.forms], name="segments")
    owned = annotations_of(dataset).sort_values("lemma", kind="stable").drop_duplicates("segments")
    forms = owned.set_index("segments").loc[segments].reset_index()
    forms["length"] = [len(form) for form in dataset.forms]
    forms["frequency"] = np.nan if dataset.frequencies is None else dataset.frequencies
    annotations = [name for name in ANNOTATIONS if name != "reason"]
    return forms[["lemma", "form", "segments", "length", "frequency", *annotations]]


@cached_with
def spelled_out(dataset: Dataset) -> pd.DataFrame:
    """Return a row for each symbol and each end marker, by word and position."""
    forms = described(dataset)
    word = np.repeat(forms.index, forms["length"] + 1)
    symbols = forms.loc[word, ["lemma", "form", "segments", "regular"]].reset_index(drop=True)
    symbols["position"] = symbols.groupby(word).cumcount() + 1
    symbols["symbol"] = [symbol for form in dataset.forms for symbol in (*form, MARKERS[1])]
    symbols["boundary_distance"] = symbols["position"] - 1 - forms["stem_end"].array[word]
    return symbols


_paradigms = cached_with(paradigms_of)


def paradigms_in(samples: Iterable[Dataset]) -> pd.DataFrame:
    """Return the labels of each lemma that any of these samples has."""
    labels = pd.concat(map(_paradigms, dict.fromkeys(samples)))
    return labels[~labels.index.duplicated()].sort_index()


@cached_with
def sizes_of(dataset: Dataset) -> dict[str, float]:
    """Count a dataset's forms, lemmas, cells, symbols and distinct prefixes."""
    regular = _paradigms(dataset)["regular"]
    return {
        "forms": len(dataset.forms),
        "lemmas": len(regular),
        "cells": dataset.entries["cell"].nunique(),
        "regular": int(regular.sum()),
        "irregular": int((~regular).sum()),
        "unknown": int(regular.isna().sum()),
        "length": float(np.mean(list(map(len, dataset.forms)))),
        "alphabet": len({symbol for form in dataset.forms for symbol in form}),
        "prefixes": len({form[: i + 1] for form in dataset.forms for i in range(len(form))}),
    }


@cached_with
def entropies_of(dataset: Dataset) -> dict[str, float]:
    """Compute the paradigm entropies, with classes counted equally and by their lemmas."""
    tables = entropy.exponents(dataset.entries)
    equal, weighted = entropy.entropies(tables.by_class), entropy.entropies(tables.by_lemma)
    return {
        "classes": len(tables.by_class),
        "cell_entropy": equal.cell,
        "conditional_entropy": equal.conditional,
        "cell_entropy_by_lemma": weighted.cell,
        "conditional_entropy_by_lemma": weighted.conditional,
    }


def regularity_strata(dataset: Dataset) -> pd.Series:
    """Give each lemma or form that may be held out 1 if it looks regular, 0 if not, or else −1."""
    if dataset.holdout_by == "lemma":  # irregular if any form is
        regular = annotations_of(dataset).groupby("lemma")["regular_guess"].min()
    else:
        regular = described(dataset).set_index("segments")["regular_guess"]
    return regular.astype("Int64").fillna(-1)
