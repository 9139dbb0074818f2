"""How much a model dislikes consonants of one place, and where it prefers a doubled one."""

from collections.abc import Mapping

import numpy as np

from wuglab.corpora.dataset import Dataset
from wuglab.models.capabilities import Measures
from wuglab.workflows.analyses.places.pairs import places_of
from wuglab.workflows.analysis import Basis, ItemAnalysis, StudyMetrics, TrainedTrial
from wuglab.workflows.comparison.unattested_forms import comparison_scores, scores_of

PLACES = ("ocp_adjacent_auc", "ocp_nonadjacent_auc", "doubling_preference")


class PlaceAvoidance(ItemAnalysis):
    items = ("places",)
    needs = Measures
    requirement = "a model that scores a form on its own"
    headline = ("ocp_adjacent_auc", "ocp_nonadjacent_auc")
    sections = "wuglab.workflows.analyses.places.report:sections"

    def objectives(self, dataset: Dataset) -> Mapping[str, Basis]:
        # A metric that random scores leave undefined lacks the forms that it needs.
        places = places_of(dataset)
        found = places.estimates(np.random.default_rng(0).normal(size=len(places.forms)))
        return {name: "places" for name, estimate in found.items() if not np.isnan(estimate.value)}

    def metrics(self, trial: TrainedTrial) -> StudyMetrics:
        places = places_of(trial.dataset)
        doubled = scores_of(trial.model, places.forms[len(places.pool.forms) :])
        return places.estimates(np.append(comparison_scores(trial), doubled))
