"""Rated forms or test forms, by the category that their file gives them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from wuglab.workflows.comparison.items import ItemComparison
from wuglab.workflows.reporting.document import Block, Table
from wuglab.workflows.reporting.wording import number
from wuglab.workflows.results.estimates import combined
from wuglab.workflows.statistics.intervals import Range
from wuglab.workflows.statistics.item_estimates import correlations, mean, shares_below

CATEGORIES_SHOWN = 10
PERCENTILE = Range(0, 100, logit_scale=True)


def by_category(models: ItemComparison) -> list[Block]:
    items = models.items.table[models.common]
    if items["category"].isna().all():
        return []
    data = pd.DataFrame(_rows(models, items.fillna({"category": "(none)"})))
    cells = data["mean_score"].apply(number, decimals=2) + data["percentile"].map(
        " ({:.0f})".format
    )
    headings = data["category"] + data["forms"].map(" (n = {:,})".format)
    caption = f"{models.title}, by category: the mean score and, in brackets, the mean percentile"
    if "rating" in items:
        cells += ", r = " + data["pearson"].apply(number, decimals=2)
        headings += ", rated " + data["mean_rating"].apply(number, decimals=2)
        caption += "; r is the correlation with the ratings within the category"
    else:
        data = data.drop(columns=["mean_rating", "pearson"])
    shown = pd.DataFrame(
        cells.to_numpy().reshape(len(models.trials), -1), columns=headings.unique()
    )
    if shown.shape[1] > CATEGORIES_SHOWN:
        caption += f". Only {CATEGORIES_SHOWN} of {shown.shape[1]:,} categories are shown"
    shown = shown.iloc[:, :CATEGORIES_SHOWN]
    shown.insert(0, "Model", list(map(models.row_label, models.trials)))
    name = f"categories-{models.items.name}-{models.label}"
    caption += ". The files have every category, with the percentiles' intervals."
    return [Table(name, caption, data, shown, reshaped=True)]


def _rows(models: ItemComparison, items: pd.DataFrame) -> Iterator[dict[str, Any]]:
    keys = models.items.keys[items.index]
    ratings = items.reindex(columns=["rating"])["rating"].to_numpy()
    categories = items.groupby("category").indices
    for variant, trials in models.trials.items():
        scores = np.array([models.scores[t][items.index] for t in trials])  # seeds × items
        percentiles = [100 * shares_below(s, s, np.ones(len(s))) for s in scores]
        by_seed = [
            {name: mean(own[rows], keys[rows], PERCENTILE) for name, rows in categories.items()}
            for own in percentiles
        ]
        estimates = combined(trials, by_seed)
        for category, rows in categories.items():
            within = scores[:, rows]
            percentile, low, high = estimates[category].interval
            rated = np.broadcast_to(ratings[rows], within.shape)
            yield {
                "model": variant,
                "category": category,
                "forms": len(rows),
                "mean_score": within.mean(),
                "percentile": percentile,
                "percentile_low": low,
                "percentile_high": high,
                "mean_rating": ratings[rows].mean(),
                "pearson": correlations(within.T, rated.T).mean(),
            }
