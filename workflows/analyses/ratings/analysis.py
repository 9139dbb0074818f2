"""The correlations of a model's scores with people's ratings."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.models.capabilities import Measures
from wuglab.storage.records import Trial
from wuglab.workflows.analyses.ratings.raters import (
    split_half_ceiling,
    trivial_predictors,
    unexplained,
)
from wuglab.workflows.analysis import UNSCORED, Basis, ItemAnalysis, StudyMetrics, TrainedTrial
from wuglab.workflows.comparison.items import ItemForms
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.response_tables import by_participant, with_file_columns
from wuglab.workflows.statistics.item_estimates import (
    Floats,
    ItemEstimate,
    correlation,
    correlations,
)
from wuglab.workflows.workflow import Mask

RATINGS = (
    "ratings_spearman",  # first, because it does not depend on a model's scale
    "ratings_pearson",
    "ratings_spearman_unattested",
    "ratings_pearson_unattested",
    "ratings_partial",
)


class Ratings(ItemAnalysis):
    items = ("ratings", "responses")
    needs = Measures
    requirement = "a model that scores a form on its own"
    headline = ("ratings_spearman", "ratings_spearman_unattested")
    tables = f"{__name__}:TABLES"
    sections = "wuglab.workflows.analyses.ratings.report:sections"

    def objectives(self, dataset: Dataset) -> Mapping[str, Basis]:
        names = RatedForms.of(dataset).possible_metrics()
        if "ratings_pearson" in names:
            names.append("ratings_pearson_fitted")
        return dict.fromkeys(names, "ratings")

    def metrics(self, trial: TrainedTrial) -> StudyMetrics:
        rated = RatedForms.of(trial.dataset)
        scores = rated.scores(trial.model)
        return {
            **rated.estimates(scores),
            **{f"{name}_ceiling": value for name, value in rated.ceilings.items()},
            **fitted(scores, rated.ratings),
            UNSCORED: float(np.isnan(scores).sum()),
        }


class RatedForms(ItemForms):
    name = "ratings"
    columns: ClassVar[Mapping[str, str]] = {**ItemForms.columns, "rating": "float64"}

    def __init__(self, dataset: Dataset) -> None:
        super().__init__(dataset)
        self.ratings = self.table["rating"].to_numpy()
        self._responses = dataset.items.get("responses")
        self._predictors = trivial_predictors(dataset, self.forms)
        self._all = np.ones(len(self.forms), dtype=bool)

    def estimates(self, scores: Floats, among: Mask | bool = True) -> dict[str, ItemEstimate]:
        found = {}
        for name, forms, ranked in self._correlations():
            kept = forms & among
            found[name] = correlation(scores[kept], self.ratings[kept], self.keys[kept], ranked)
        # The partial correlation takes length and the unigram out of both sides.
        kept = self._all & among
        x, y = (unexplained(side, self._predictors, kept)[kept] for side in (scores, self.ratings))
        return found | {"ratings_partial": correlation(x, y, self.keys[kept])}

    @cached_property
    def ceilings(self) -> dict[str, float]:
        """For each correlation, the highest that the raters' own agreement allows."""
        return self.ceilings_among(self._all)

    def ceilings_among(self, among: Mask) -> dict[str, float]:
        if self._responses is None:
            return {}
        found = {
            name: split_half_ceiling(self._responses, kept & among, ranked)
            for name, kept, ranked in self._correlations()
        }
        return {name: value for name, value in found.items() if not np.isnan(value)}

    def _correlations(self) -> Iterator[tuple[str, Mask, bool]]:
        for suffix, kept in (("", self._all), ("_unattested", ~self.attested)):
            yield f"ratings_pearson{suffix}", kept, False
            yield f"ratings_spearman{suffix}", kept, True


def _responses(record: StudyRecord) -> Iterator[pd.DataFrame]:
    def part(trial: Trial) -> pd.DataFrame:
        dataset, model = record.dataset(trial), record.model(trial).with_test_segments
        rated = RatedForms.of(dataset)
        forms = rated.forms if isinstance(model, Measures) else []
        items = rated.table[: len(forms)].assign(
            score=model.scores(forms) if forms else np.nan,
            surprisal=model.surprisals(forms) if forms else np.nan,
        )
        return by_participant(dataset, items)

    return with_file_columns(record, ("responses",), part)


TABLES = {"ratings": RatedForms.export, "responses": _responses}


def fitted(scores: Floats, ratings: Floats) -> dict[str, float]:
    """Hayes & Wilson's measure: r of exp(score / T), at the T that suits the ratings best."""
    r = temperature = np.nan
    if len(scores) >= 3 and np.ptp(scores) > 0 and np.ptp(ratings) > 0:
        temperature = scores.std()
        for reach in (100, 1.3, 1.02):  # each grid spans the gaps beside the last one's best
            grid = temperature * np.geomspace(1 / reach, reach, 41)
            values = np.exp((scores - scores.max())[:, None] / grid)
            fits = correlations(values, np.broadcast_to(ratings[:, None], values.shape))
            r, temperature = fits.max(), grid[fits.argmax()]
    return {"ratings_pearson_fitted": float(r), "ratings_temperature": float(temperature)}
