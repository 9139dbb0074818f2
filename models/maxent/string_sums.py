"""Sums a grammar's F over strings, which turns penalties into probabilities."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from wuglab.models.coding import Coded, Floats
from wuglab.models.lengths import length_log_probabilities
from wuglab.models.maxent.automaton import Automaton, Indices

FURTHER_LENGTHS = 40  # summed past the longest form; each is half as likely as the one before
LEAST = -350.0  # the log of the smallest factor in a sum, so that no product of two rounds to 0


class StringSums:
    """Its sums leave out the penalty on the first boundary alone, which every string has."""

    def __init__(self, automaton: Automaton, weights: Floats) -> None:
        self._targets = automaton.targets
        self._penalties = _of_sets(automaton.parents, automaton.added, weights)[automaton.violated]
        states, segments = self._targets.shape
        factors = np.exp(np.maximum(-self._penalties[:, :-1], LEAST))
        rows = np.arange(states + 1) * segments
        self._edges = csr_array((factors.ravel(), self._targets.ravel(), rows), (states, states))
        self._endings = -self._penalties[:, -1]
        # The log weight of each state's continuations, of the greatest length summed so far.
        self._continuations = self._endings
        self._log_partitions = [float(self._endings[0])]

    def log_partition(self, length: int) -> float:
        """Return log Z, the log of the sum of F over all the strings of a length."""
        while len(self._log_partitions) <= length:
            self._continuations = self._one_segment_earlier(self._continuations)
            self._log_partitions.append(float(self._continuations[0]))
        return self._log_partitions[length]

    def symbol_surprisals(self, forms: Coded, length_counts: Floats) -> list[Floats]:
        """Return the surprisal in bits of each symbol and end, given the symbols before it.

        A prefix is as probable as all the strings that begin with it. That is its own F, times
        the weight of every way to go on from its state: each continuation's F · P(length) / Z.
        """
        ended = forms.padded([], [self._targets.shape[1]])
        firsts = ended.lengths.cumsum() - ended.lengths
        longest = int(forms.lengths.max(initial=0))
        at = [firsts[forms.lengths >= position] + position for position in range(longest + 1)]
        states = np.zeros(len(ended.codes), np.int64)  # before each symbol
        for places in at[1:]:
            states[places] = self._targets[states[places - 1], ended.codes[places - 1]]

        lengths = np.arange(max(longest, len(length_counts)) + FURTHER_LENGTHS)
        of_lengths = length_log_probabilities(length_counts, lengths)
        of_lengths -= [self.log_partition(length) for length in lengths.tolist()]
        before, onward = np.zeros(len(states)), of_lengths[-1] + self._endings
        for position in reversed(lengths[:-1]):
            ending_here = of_lengths[position] + self._endings
            onward = np.logaddexp(ending_here, self._one_segment_earlier(onward))
            if position <= longest:
                before[at[position]] = onward[states[at[position]]]
        after = np.roll(before, -1)
        after[firsts + forms.lengths] = of_lengths[forms.lengths]
        nats = self._penalties[states, ended.codes] + before - after
        return ended.by_form(np.maximum(nats, 0) / np.log(2))

    def _one_segment_earlier(self, log_weights: Floats) -> Floats:
        """Sum, for each state, the weights of the states that its edges lead to."""
        scale = log_weights.max()
        return np.log(self._edges @ np.exp(np.maximum(log_weights - scale, LEAST))) + scale


@njit(cache=True)
def _of_sets(parents: Indices, added: Indices, weights: Floats) -> Floats:
    """Return the penalty for each of the automaton's sets of constraints."""
    penalties = np.zeros(len(parents))
    for node in range(1, len(parents)):
        penalties[node] = penalties[parents[node]] + weights[added[node]]
    return penalties
