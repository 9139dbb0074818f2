"""What a correlation with ratings should be held against: the raters, and two trivial models."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.forms import Form
from wuglab.workflows.statistics.item_estimates import Floats, correlations, root_of_reliability

SPLITS = 200


def split_half_ceiling(responses: pd.DataFrame, among: np.ndarray, ranked: bool) -> float:
    """Return the highest correlation with these items' mean ratings that a model can expect.

    The participants are halved at random, and the halves' means are correlated. Spearman and
    Brown's formula gives the reliability of the whole panel, and the ceiling is its square root.
    """
    responses = responses[responses["item"].isin(np.flatnonzero(among))]
    cells = responses.groupby(["item", "participant"])["rating"]
    sums, counts = (
        table.unstack(fill_value=0).to_numpy(float) for table in (cells.sum(), cells.size())
    )
    if len(sums) < 3 or (raters := sums.shape[1]) < 2:
        return np.nan
    halves = np.tile(np.arange(raters)[:, None] % 2, SPLITS)
    halves = np.random.default_rng(0).permuted(halves, axis=0)
    with np.errstate(invalid="ignore"):
        first, second = (sums @ half / (counts @ half) for half in (halves, 1 - halves))
    # An item that one half never rated is left out of that split.
    found = correlations(first + 0 * second, second + 0 * first, ranked)
    if np.isnan(found).all():
        return np.nan
    return float(root_of_reliability(float(np.nanmean(found))))


def trivial_predictors(dataset: Dataset, forms: Sequence[Form]) -> Floats:
    """Return a row for each form: 1, its length, and its log probability under a unigram model."""
    counts = Counter(symbol for form in dataset.forms for symbol in form)
    total = counts.total() + len(dataset.symbols) / 2
    unigram = [sum(np.log((counts[symbol] + 0.5) / total) for symbol in form) for form in forms]
    return np.column_stack([np.ones(len(forms)), list(map(len, forms)), unigram])


def unexplained(values: Floats, predictors: Floats, among: np.ndarray) -> Floats:
    """Return what a regression on the predictors leaves of these values, and NaN for the rest."""
    left = np.full(len(values), np.nan)
    if among.sum() > predictors.shape[1] + 2 and not np.isnan(values[among]).any():
        x, y = predictors[among], values[among]
        left[among] = (y - x @ np.linalg.lstsq(x, y)[0]).round(9)
    return left
