"""The inflecting models on the published wug tests, with their default settings."""

from collections.abc import Iterator
from statistics import fmean

import pandas as pd
from published import bootstrapped, tables

from wuglab.corpora.named.wug_origins import WUG_SETS

STUDY = {"workflow": "wug"}


def _pearson(rows: pd.DataFrame) -> float:
    return rows["score"].corr(rows["rating"])


def measure() -> Iterator[tuple[str, str]]:
    accuracies: dict[str, list[float]] = {}
    for name, origin in WUG_SETS.items():
        answers, ratings = tables(STUDY, origin.listing.settings, "answers", "ratings")
        for model, rows in answers.dropna(subset="correct").groupby("model"):
            accuracies.setdefault(model, []).append(rows["correct"].mean())
            yield f"{name}, {model}", bootstrapped(rows["correct"].astype(float), pd.Series.mean)
        for model, rows in ratings.groupby("model"):
            yield f"{name}, {model}, r", bootstrapped(rows, _pearson)
            for regular, part in rows.groupby("regular"):
                kind = "regular" if regular else "irregular"
                yield f"{name}, {model}, r of {kind} forms", bootstrapped(part, _pearson)
    for model, found in accuracies.items():
        yield f"CoNLL 2018, {model}, mean of {len(found)}", f"{fmean(found):.3f}"
