"""A study's headline figures: the mean and interval over seeds, for each dataset and setting."""

from collections import defaultdict

import numpy as np
import pandas as pd

from wuglab.workflows.results.estimates import combined, estimates_by_trial
from wuglab.workflows.results.record import StudyRecord

COLUMNS = ["dataset", "variant", "seeds", "metric", "mean", "low", "high", "fitted", "by_seed"]


def summarise(record: StudyRecord, most: int | None = None) -> pd.DataFrame:
    """Make a row for each metric of each setting, or of the first `most` settings.

    Where there is no interval, `by_seed` lists the seeds' values. A metric that some seed lacks
    has no mean, since the mean of the others would pass for that of all.
    """
    table = record.finished_table
    headline = record.headline
    metrics = {m: table[m].to_numpy() for m in headline if m in table and table[m].notna().any()}
    settings = defaultdict(list)
    for place, trial in enumerate(record.finished):
        settings[trial.dataset, trial.variant].append(place)
    rows = []
    for labels, places in list(settings.items())[:most]:
        trials = [record.finished[place] for place in places]
        estimates = combined(trials, estimates_by_trial(record, trials))
        for metric, column in metrics.items():
            values, estimate = column[places], estimates.get(metric)
            mean, low, high = estimate.interval if estimate else (values.mean(), np.nan, np.nan)
            by_seed = values.tolist() if np.isnan(low) and not np.isnan(mean) else []
            fitted = metric in record.fitted(trials[0])
            rows.append((*labels, len(trials), metric, mean, low, high, fitted, by_seed))
    return pd.DataFrame(rows, columns=COLUMNS)
