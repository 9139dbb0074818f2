"""What a model's figures are held against: the speakers' own ceiling, and a constant."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import pandas as pd

from wuglab.workflows.analyses.productions.speakers import (
    CENTRED,
    LIKELIHOOD,
    MODAL,
    POOLED,
    Speakers,
)
from wuglab.workflows.statistics.intervals import CORRELATION, LOG_PROBABILITY, SHARE, Range
from wuglab.workflows.statistics.item_estimates import (
    UNDEFINED,
    Floats,
    ItemEstimate,
    root_of_reliability,
)

_MOST_SPLITS, _FEWEST_SPLITS = 200, 10
_MOST_RESPONSES_COUNTED = 10_000_000  # over all splits: with many responses, splits hardly differ


@lru_cache(maxsize=8)
def constant(speakers: Speakers) -> dict[str, ItemEstimate]:
    """Measure a model that ignores the word, and gives each change its share of all responses.

    In each cell it offers only the changes that some speaker used there. It has seen the
    responses, so no constant that was learned from a lexicon could be expected to do better.
    """
    changes = pd.factorize(pd.Series([speakers.namer.changes[p] for p in speakers.pairs]))[0]
    cells = speakers.cell_of_question[speakers.question_of_form]
    forms = pd.DataFrame({"cell": cells, "change": changes})
    forms["weight"] = np.bincount(changes, speakers.counts)[changes]
    offered = forms.drop_duplicates().sort_values("weight", ascending=False, kind="stable")
    probabilities = forms["weight"] / forms["cell"].map(offered.groupby("cell")["weight"].sum())
    is_best = forms["change"] == forms["cell"].map(offered.groupby("cell")["change"].first())
    agrees = speakers.by_question(is_best.to_numpy() & speakers.modal(speakers.counts)) > 0
    usual = np.ma.masked_array(speakers.shares, ~speakers.compared).mean(axis=0).filled(0)
    shares = np.broadcast_to(usual, speakers.shares.shape)
    found = speakers.estimates(agrees.astype(float), probabilities.to_numpy(), shares)
    return found | {CENTRED: ItemEstimate(0.0, CORRELATION)}  # centring leaves it nothing


@lru_cache(maxsize=8)
def ceilings(speakers: Speakers) -> dict[str, ItemEstimate]:
    """Estimate what a model that knew the population's true shares would reach on these speakers.

    The speakers are halved at random many times, and the halves' agreement is corrected to the
    whole panel. A question that one half never answered is left out of that split.
    """
    keys, lemma = np.unique(speakers.lemma_keys, return_inverse=True)
    lemma_of_share = keys.searchsorted(speakers.share_keys)

    def sums(lemmas: np.ndarray, *terms: Floats) -> Floats:
        """Sum each term over all lemmas, and then without each lemma in turn, for the jackknife."""
        known = ~np.isnan(terms).any(axis=0)
        parts = np.array([np.bincount(lemmas[known], term[known], len(keys)) for term in terms])
        return parts.sum(axis=1, keepdims=True) - np.pad(parts, ((0, 0), (1, 0)))

    def pearson(x: Floats, y: Floats) -> Floats:
        n, sx, sy, sxx, syy, sxy = sums(lemma_of_share, np.ones(len(x)), x, y, x * x, y * y, x * y)
        return (n * sxy - sx * sy) / np.sqrt((n * sxx - sx**2) * (n * syy - sy**2))

    def log_likelihoods(counts: Floats) -> Floats:
        """Return each question's mean log likelihood under the responses' own shares."""
        shares = counts / speakers.by_question(counts)[speakers.question_of_form]
        return speakers.by_question(shares * np.log(np.where(counts > 0, shares, 1)))

    def average(values: Floats, weights: Floats) -> Floats:
        return np.divide(*sums(lemma, values * weights, weights))

    answered, whole = speakers.by_question(speakers.counts), log_likelihoods(speakers.counts)
    splits = []
    with np.errstate(invalid="ignore", divide="ignore"):
        for first, second in _halves(speakers):
            x, y = speakers.pattern_shares(first), speakers.pattern_shares(second)
            modal, other = speakers.modal(first), speakers.modal(second)
            agrees = speakers.by_question(modal & other) / speakers.by_question(modal)
            # Few responses look more predictable than many. Quenouille's correction removes that.
            corrected = 2 * whole - (log_likelihoods(first) + log_likelihoods(second)) / 2
            splits.append(
                {
                    MODAL: average(agrees, np.sign(speakers.by_question(second))),
                    LIKELIHOOD: average(corrected, answered),
                    CENTRED: pearson(speakers.centred(x), speakers.centred(y)),
                    POOLED: pearson(x[speakers.compared], y[speakers.compared]),
                }
            )

    def estimate(name: str, within: Range, correct: Callable[[Floats], Floats]) -> ItemEstimate:
        by_split = np.ma.masked_invalid([split[name] for split in splits])
        values = correct(by_split.mean(axis=0).filled(np.nan))
        if np.isnan(values[0]):
            return UNDEFINED
        influences = (values[1:].mean() - values[1:]) * np.sqrt(1 - 1 / len(keys))
        return ItemEstimate(
            float(values[0]), within, keys, influences, np.bincount(lemma).astype(float)
        )

    return {
        # Two halves agree when both have found the true commonest form, hence the square root.
        MODAL: estimate(MODAL, SHARE, np.sqrt),
        LIKELIHOOD: estimate(LIKELIHOOD, LOG_PROBABILITY, lambda values: values),
        CENTRED: estimate(CENTRED, CORRELATION, root_of_reliability),
        POOLED: estimate(POOLED, CORRELATION, root_of_reliability),
    }


def split_count(speakers: Speakers) -> int:
    affordable = _MOST_RESPONSES_COUNTED // len(speakers.form_of_response)
    return min(max(affordable, _FEWEST_SPLITS), _MOST_SPLITS)


def _halves(speakers: Speakers) -> Iterator[tuple[Floats, Floats]]:
    """Yield the count of each form in one random half of the speakers, and in the other half."""
    random = np.random.default_rng(0)
    for _ in range(split_count(speakers)):
        in_first = random.permutation(speakers.size) % 2
        first = np.bincount(speakers.form_of_response, in_first[speakers.speaker_of_response])
        yield first.astype(float), speakers.counts - first
