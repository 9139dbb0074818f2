"""A trial's figures that need lemmas, annotations or baselines."""

import numpy as np
import pandas as pd

from wuglab.storage.records import Trial
from wuglab.workflows.inflection.analysis.nonwords import nonword_table
from wuglab.workflows.inflection.analysis.trial_results import TrialResults
from wuglab.workflows.results.record import StudyRecord


def study_metrics(record: StudyRecord, trial: Trial) -> dict[str, float]:
    items = TrialResults(record, trial)
    trained = ~items.held_out[items.layout.word]
    metrics = {name: pd.Series(values).mean() for name, values in items.sharing().items()}
    for name, hits in items.baselines.hits.items():
        metrics[f"{name}_accuracy"] = hits[trained].mean()
    if items.held_out.any() and len(nonwords := nonword_table(items, record.model(trial))):
        metrics["nonword_recall_accuracy"] = nonwords["recalled"].mean()
        metrics["nonword_prediction_accuracy"] = np.average(
            nonwords["prediction_accuracy"], weights=nonwords["length"] + 1
        )
    return {name: float(value) for name, value in metrics.items()}
