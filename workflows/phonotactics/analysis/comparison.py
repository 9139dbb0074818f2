"""One dataset's finished trials, measured on the same items and ready to be compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wuglab.forms import Form
from wuglab.storage.records import Trial
from wuglab.workflows.phonotactics.analysis.judgements import for_items, judged_forms_of
from wuglab.workflows.phonotactics.analysis.likelihood import LIKELIHOOD, held_out_likelihood
from wuglab.workflows.phonotactics.analysis.places import places_of
from wuglab.workflows.phonotactics.comparison_forms import comparison_forms_of, scores_of
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics import item_intervals
from wuglab.workflows.statistics.intervals import Interval
from wuglab.workflows.statistics.item_estimates import Floats, ItemEstimate

HELD_OUT = ("auc_matched", "auc")
PLACES = ("ocp_adjacent_auc", "ocp_nonadjacent_auc", "doubling_preference")
RATINGS = (
    "ratings_spearman",  # first, because it does not depend on a model's scale
    "ratings_pearson",
    "ratings_spearman_unattested",
    "ratings_pearson_unattested",
    "ratings_partial",
)
TESTS = ("legal_auc",)
METRICS = (*RATINGS, *TESTS, *HELD_OUT, LIKELIHOOD, *PLACES)
"""The first that is defined for a dataset is its main metric."""

BASELINE = "(attested or not)"


@dataclass(frozen=True, eq=False)
class Measured:
    trial: Trial
    estimates: dict[str, ItemEstimate]  # those that rest on the pool
    item_scores: Floats
    place_ratings: tuple[Floats, Floats] | None
    obstacles: dict[Form, str | None]  # for each form that the model could not score
    held_out: int


class DatasetComparison:
    """A variant is a model at one point of its sweep. Only a variant's seeds are ever averaged."""

    def __init__(self, record: StudyRecord, trials: Sequence[Trial]) -> None:
        self.record, self.label = record, trials[0].dataset
        self.dataset = record.dataset(trials[0])
        self.redrawn = len({trial.dataset_key for trial in trials}) > 1
        self.items = judged_forms_of(self.dataset)
        self.kinds = {trial.variant: trial.kind for trial in trials}
        self.runs: dict[str, list[Measured]] = {variant: [] for variant in self.kinds}
        self.common = np.ones(len(self.items.forms), dtype=bool)  # scored by every model
        for trial in trials:
            run = _measure(record, trial)
            self.runs[trial.variant].append(run)
            self.common &= ~np.isnan(run.item_scores)

    @cached_property
    def estimates(self) -> dict[str, dict[str, dict[int, ItemEstimate]]]:
        """By metric, variant and seed, where defined."""
        found: dict[str, dict[str, dict[int, ItemEstimate]]] = {name: {} for name in METRICS}
        baselines = {}
        for variant, runs in self.runs.items():
            for run in runs:
                items, seed = judged_forms_of(self.record.dataset(run.trial)), run.trial.seed
                own = run.estimates | items.estimates(run.item_scores, self.common)
                _file(found, variant, seed, own)
                baselines[seed] = items
        for seed, items in baselines.items():
            attested = items.estimates(items.table["attested"].to_numpy(float), self.common)
            _file(found, BASELINE, seed, {n: e for n, e in attested.items() if n in RATINGS})
        return {name: variants for name, variants in found.items() if variants}

    def mean(self, metric: str, variant: str) -> float:
        values = [estimate.value for estimate in self.estimates[metric].get(variant, {}).values()]
        return float(np.mean(values)) if values else np.nan

    def interval(self, metric: str, variant: str) -> Interval:
        by_seed = self.estimates[metric].get(variant, {})
        if metric == LIKELIHOOD:
            return item_intervals.interval(by_seed.values())
        return item_intervals.bounded_interval(
            by_seed.values(), floor=-1 if metric in RATINGS else 0
        )

    def difference(self, metric: str, variant: str, rival: str) -> Interval:
        variants = self.estimates[metric]
        return item_intervals.difference(variants.get(variant, {}), variants.get(rival, {}))

    def leaders(self, metric: str) -> dict[str, str]:
        """Return the best variant of each kind, best first. The baseline is a kind too."""
        best: dict[str, str] = {}
        for variant in sorted(self.estimates[metric], key=lambda v: -self.mean(metric, v)):
            best.setdefault(self.kinds.get(variant, variant), variant)
        return best

    def leading(self, variants: Iterable[str], limit: int) -> list[str]:
        """Return at most so many of the best variants, in the study's order."""
        variants, main = list(variants), next(iter(self.estimates), None)
        means = [self.mean(main, variant) if main else 0 for variant in variants]
        return [variants[i] for i in sorted(np.argsort(-np.array(means), kind="stable")[:limit])]


def _file(
    found: dict[str, dict[str, dict[int, ItemEstimate]]],
    variant: str,
    seed: int,
    estimates: dict[str, ItemEstimate],
) -> None:
    for name, estimate in estimates.items():
        if not np.isnan(estimate.value):
            found[name].setdefault(variant, {})[seed] = estimate


def _measure(record: StudyRecord, trial: Trial) -> Measured:
    model, dataset = record.model(trial), record.dataset(trial)
    held_out = record.words(trial)["held_out"].to_numpy(bool)
    estimates, place_ratings = {}, None
    if dataset.places:
        places = places_of(dataset)
        scores = scores_of(model, places.forms)
        estimates, place_ratings = places.estimates(scores), places.ratings(scores)
    if held_out.any():
        pool = comparison_forms_of(dataset.forms)
        scores = scores[: len(pool.forms)] if dataset.places else scores_of(model, pool.forms)
        estimates |= pool.held_out_estimates(scores, held_out)
        estimates |= held_out_likelihood(model, dataset, held_out)
    model, forms = for_items(model, dataset), judged_forms_of(dataset).forms
    scores = scores_of(model, forms)
    obstacles = {forms[i]: model.obstacle(forms[i]) for i in np.flatnonzero(np.isnan(scores))}
    return Measured(trial, estimates, scores, place_ratings, obstacles, int(held_out.sum()))
