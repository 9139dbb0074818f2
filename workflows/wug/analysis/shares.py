"""A share of answers, with an interval that covers other lemmas and other seeds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from wuglab.workflows.statistics.intervals import Interval, satterthwaite

SHARE_COLUMNS = ["lemmas", "answers", "share", "low", "high"]


def share_interval(rows: pd.DataFrame, column: str = "correct") -> Interval:
    """Return the weighted mean of a column from 0 to 1, with Wilson's interval.

    The sample's size is taken as that which would give the mean its variance, when rows are
    clustered by `lemma` and by `seed`. With no variance to go by, each lemma counts once.
    """
    mean, variance, doubt, lemmas = _clustered(rows, column)
    if lemmas < 2:
        return Interval(mean, np.nan, np.nan)
    size, quantile = float(lemmas), satterthwaite(0, 1, 1 / (lemmas - 1))[0].high
    if variance > 1e-12:
        quantile = satterthwaite(0, variance, doubt)[0].high / np.sqrt(variance)
        size = min(mean * (1 - mean) / variance, len(rows))
    pull = quantile**2 / size
    margin = np.sqrt(pull * max(mean * (1 - mean), 0) + pull**2 / 4)
    low, high = np.clip((mean + pull / 2 + np.array([-margin, margin])) / (1 + pull), 0, 1)
    return Interval(mean, min(float(low), mean), max(float(high), mean))


def difference_interval(first: pd.DataFrame, second: pd.DataFrame) -> Interval:
    """Return the first model's accuracy minus the second's, paired by seed and question."""
    both = first.merge(second[["seed", "question", "correct"]], on=["seed", "question"])
    if both.empty:
        return Interval(np.nan, np.nan, np.nan)
    gains = both.assign(gain=both["correct_x"] - both["correct_y"])
    mean, variance, doubt, lemmas = _clustered(gains, "gain")
    if lemmas < 2 or variance <= 1e-12:
        return Interval(mean, np.nan, np.nan)
    return satterthwaite(mean, variance, doubt)[0]


def shares_by(rows: pd.DataFrame, keys: Sequence[str], column: str = "correct") -> pd.DataFrame:
    """Return a row for each group, with its numbers of lemmas and answers and its interval."""
    found = [
        (*labels, part["lemma"].nunique(), len(part), *share_interval(part, column))
        for labels, part in rows.groupby(list(keys), sort=False)
    ]
    return pd.DataFrame(found, columns=[*keys, *SHARE_COLUMNS])


def _clustered(rows: pd.DataFrame, column: str) -> tuple[float, float, float, int]:
    """Return the mean, its two-way clustered variance, that variance's doubt, and the lemmas."""
    values, weights = rows[column].to_numpy(float), rows["weight"].to_numpy(float)
    mean = float(np.average(values, weights=weights))
    residuals = (values - mean) * weights / weights.sum()
    lemma, seed = (pd.factorize(rows[name])[0] for name in ("lemma", "seed"))
    both = pd.factorize(lemma * (seed.max() + 1) + seed)[0]
    sums = [np.bincount(cluster, residuals) for cluster in (lemma, seed, both)]
    of_lemmas, of_seeds, in_both = ((s**2).sum() * len(s) / max(len(s) - 1, 1) for s in sums)
    beyond = max(of_seeds - in_both, 0)
    doubt = of_lemmas**2 / max(lemma.max(), 1) + beyond**2 / max(seed.max(), 1)
    return mean, of_lemmas + beyond, doubt, len(sums[0])
