"""A study's headline figures: the mean and interval over seeds, for each dataset and setting."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.intervals import mean_interval

COLUMNS = ["dataset", "variant", "seeds", "metric", "mean", "low", "high", "fitted"]


def summarise(record: StudyRecord, most: int | None = None) -> pd.DataFrame:
    """Make a row for each metric of each setting, or of the first `most` settings."""
    table = record.trial_table[record.trial_table["status"] == "finished"]
    headline = record.workflow.headline
    metrics = {m: table[m].to_numpy() for m in headline if m in table and table[m].notna().any()}
    groups = table.groupby(["dataset", "variant"], sort=False).indices.items()
    in_order = sorted(groups, key=lambda group: group[1][0])[:most]
    rows = [
        (
            *labels,
            len(seeds),
            metric,
            *mean_interval(_whole(values[seeds])),
            metric in record.fitted(record.finished[seeds[0]]),
        )
        for labels, seeds in in_order
        for metric, values in metrics.items()
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def _whole(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Drop all values if some are missing, since their mean would pass for that of all seeds."""
    return values[:0] if np.isnan(values).any() else values
