"""Exact expectations under a grammar, by the forward-backward algorithm on its automaton.

Probabilities are conditioned on length: `lengths[t]` forms are drawn from the strings of t
segments. `ahead[t, s]` is the weight of the prefixes of t segments that reach state s, scaled to
sum to 1. `behind[s]` is that of their continuations, scaled so that the product of the two is
the expected number of forms that pass there.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from wuglab.models.coding import UNKNOWN, Codes, Floats
from wuglab.models.maxent.automaton import Automaton, Indices, by_last_symbol
from wuglab.models.maxent.ngrams import join_ngrams, split_behind

LEAST_FACTOR = 1e-100  # keeps the sums finite when the optimiser tries huge weights


@dataclass(frozen=True, eq=False)
class Expectations:
    automaton: Automaton
    weights: Floats
    lengths: Floats

    def violations(self) -> tuple[Floats, float]:
        """Return each constraint's E after the first boundary, and Σ log Z over the forms."""
        targets, violated, parents, added, _ = self.automaton
        factors = _edge_factors(violated, parents, added, np.exp(-self.weights))
        ahead, scales, endings, log_partition = _forward(targets, factors, self.lengths)
        flows = _backward(targets, factors, ahead, scales, endings)
        return _violations(violated, parents, added, flows, len(self.weights)), log_partition

    def ngrams(self, codes: Codes, order: int) -> Floats:
        """Return the expected n-grams that end in a tier's segments or in the final boundary.

        `codes` numbers the tier's symbols, the boundary last, and has UNKNOWN for the others.
        Whatever lies before the start counts as a boundary. `order` is at least 2.
        """
        (targets, violated, parents, added, _), last = by_last_symbol(self.automaton, codes)
        factors = _edge_factors(violated, parents, added, np.exp(-self.weights))
        ahead, scales, endings, _ = _forward(targets, factors, self.lengths)
        size = int(codes[-1]) + 1
        # NumPy's own allocation gets large pages, which makes filling this much quicker.
        coming = np.zeros((*ahead.shape, size))
        is_off = codes[:-1] == UNKNOWN
        on_tier, off_tier = (np.flatnonzero(mask).astype(np.uint32) for mask in (~is_off, is_off))
        split_behind(targets, factors, ahead, scales, endings, on_tier, off_tier, coming)
        table = join_ngrams(targets, factors, scales, last, coming, size ** (order - 2))
        return table.reshape((size,) * order)


@njit(cache=True)
def _edge_factors(violated: Indices, parents: Indices, added: Indices, each: Floats) -> Floats:
    by_set = np.ones(len(parents))
    for node in range(1, len(parents)):
        by_set[node] = max(by_set[parents[node]] * each[added[node]], LEAST_FACTOR)
    factors = np.empty(violated.shape)
    for state in range(violated.shape[0]):
        for x in range(violated.shape[1]):
            factors[state, x] = by_set[violated[state, x]]
    return factors


@njit(cache=True)
def _forward(
    targets: Indices, factors: Floats, lengths: Floats
) -> tuple[Floats, Floats, Floats, float]:
    """Return `ahead`, each step's scale, each length's forms over its weight, and Σ log Z."""
    states, segments = targets.shape
    ahead = np.zeros((len(lengths), states))
    scales, endings = np.ones(len(lengths)), np.zeros(len(lengths))
    ahead[0, 0], log_scale, log_partition = 1.0, 0.0, 0.0
    for t in range(len(lengths)):
        now = ahead[t]
        final = 0.0
        for state in range(states):
            final += now[state] * factors[state, segments]
        endings[t] = lengths[t] / final
        log_partition += lengths[t] * (log_scale + np.log(final))
        if t + 1 == len(lengths):
            break
        then = ahead[t + 1]
        for state in range(states):
            weight = now[state]
            if weight > 0:
                for x in range(segments):
                    then[targets[state, x]] += weight * factors[state, x]
        scales[t] = 1 / then.sum()
        for state in range(states):  # as an array expression, this takes seconds to compile
            then[state] *= scales[t]
        log_scale -= np.log(scales[t])
    return ahead, scales, endings, log_partition


@njit(cache=True)
def _backward(
    targets: Indices, factors: Floats, ahead: Floats, scales: Floats, endings: Floats
) -> Floats:
    """Return the expected number of passes over each edge."""
    states, segments = targets.shape
    flows, behind, later = np.zeros(factors.shape), np.zeros(states), np.zeros(states)
    for t in range(len(ahead) - 1, -1, -1):
        for state in range(states):
            weight = ahead[t, state]
            total = 0.0
            if weight > 0:
                total = factors[state, segments] * endings[t]
                flows[state, segments] += weight * total
                for x in range(segments if t + 1 < len(ahead) else 0):
                    onward = factors[state, x] * later[targets[state, x]]
                    flows[state, x] += weight * onward
                    total += onward
            behind[state] = total * scales[t - 1]
        behind, later = later, behind
    return flows


@njit(cache=True)
def _violations(
    violated: Indices, parents: Indices, added: Indices, flows: Floats, constraints: int
) -> Floats:
    by_set, expected = np.zeros(len(parents)), np.zeros(constraints)
    for state in range(violated.shape[0]):
        for x in range(violated.shape[1]):
            by_set[violated[state, x]] += flows[state, x]
    for node in range(len(parents) - 1, 0, -1):
        expected[added[node]] += by_set[node]
        by_set[parents[node]] += by_set[node]
    return expected
