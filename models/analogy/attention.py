"""Learns the weights of the cues, by predicting each training pair from the others."""

import numpy as np
from numpy.typing import NDArray

from wuglab.models.analogy.comparison import (
    BUILT,
    FIRST_EDIT,
    FORM,
    LAST_EDIT,
    NEXT_EDIT,
    SITE,
    SUFFIX_EDIT,
    MatchingSites,
    NearestPairs,
    Weights,
    answer_cues,
    base_cue_sums,
    inner,
    kernel,
    matching_sites,
    nearest_pairs,
    vote_shares,
    zone_row,
)
from wuglab.models.analogy.exemplars import FOLLOWING, KEEP, Exemplars, Ints, UnitSimilarity

_NEGLIGIBLE = 1e-4


@kernel
def tune_weights(
    order: Ints,
    as_new: NDArray[np.bool_],
    known: Exemplars,
    similarity: UnitSimilarity,
    neighbours: int,
    rate: float,
    weights: Weights,
    squares: Weights,
) -> float:
    """Take an AdaGrad step at each site of these pairs, and return the share predicted rightly.

    A pair is never its own neighbour. If it is marked in `as_new`, the other forms of its base are
    left out too, as they would be for a new word.
    """
    gradient, touched = np.zeros(weights.shape, np.float32), np.zeros(len(weights), np.int32)
    built, right = np.zeros(BUILT, np.int32), 0
    for turn, p in enumerate(order):
        b, first = np.int64(known.base[p]), known.starts[p]
        word = known.sites[known.base_starts[b] : known.base_starts[b + 1]]
        near = nearest_pairs(
            word, np.int64(known.cell[p]), known, similarity, neighbours, b, as_new[turn]
        )
        all_right = len(near.pairs) > 0
        for i in range(len(word)):
            found = matching_sites(word, i, near, known, similarity)
            wanted, agreeing = known.edit[first + i], 0
            for edit in found.edit:
                agreeing += edit == wanted
            if agreeing in (0, len(found.edit)):
                all_right &= agreeing > 0 or wanted == KEEP
                continue
            for k in range(FOLLOWING):
                built[k] = known.following[first + i, k]
            built[SUFFIX_EDIT] = known.edit[first + len(word) - 2] if i < len(word) - 2 else -1
            built[NEXT_EDIT] = known.edit[first + i + 1] if i < len(word) - 1 else -1
            built[LAST_EDIT] = known.last_edit[first + i]
            zone = zone_row(word, i, similarity)
            cues = answer_cues(built, near, found, known, similarity)
            sums = base_cue_sums(near, found, zone, weights)
            shares, chance = vote_shares(sums, cues, found, zone, weights), 0.0
            for m in range(len(shares)):
                chance += shares[m] * (found.edit[m] == wanted)
            all_right &= chance > 0.5
            if 1e-30 < chance < 0.995:
                for m in range(len(shares)):
                    shares[m] *= (found.edit[m] == wanted) / chance - 1
                _add_to_gradient(shares, cues, near, found, zone, gradient, touched)
                _adagrad_step(gradient, touched, rate, weights, squares)
        right += all_right
    return right / len(order)


@inner
def _add_to_gradient(
    slopes: Weights,
    cues: Ints,
    near: NearestPairs,
    found: MatchingSites,
    zone: int,
    gradient: Weights,
    touched: Ints,
) -> None:
    """Add each match's slope to the gradient of its cues, in its three rows of weights."""
    for m, slope in enumerate(slopes):
        if abs(slope) < _NEGLIGIBLE:
            continue
        k, edit = found.neighbour[m], found.edit[m]
        for row in (0, zone + (edit != KEEP), FIRST_EDIT + edit):
            touched[row] = 1
            for c in range(near.cue_counts[k]):
                gradient[row, near.cues[k, c]] += slope
            for c in range(SITE):
                gradient[row, found.cues[m, c]] += slope
            for c in range(FORM):
                gradient[row, cues[m, c]] += slope


@inner
def _adagrad_step(
    gradient: Weights, touched: Ints, rate: float, weights: Weights, squares: Weights
) -> None:
    for row in range(len(touched)):
        for cue in range(weights.shape[1] * touched[row]):
            squares[row, cue] += gradient[row, cue] ** 2
            weights[row, cue] += rate * gradient[row, cue] / np.sqrt(squares[row, cue])
            gradient[row, cue] = 0
        touched[row] = 0
