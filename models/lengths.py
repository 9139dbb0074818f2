"""Turns probabilities among the strings of one length into probabilities among all strings."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from wuglab.forms import Form
from wuglab.models.base import Lexicon, Model
from wuglab.models.coding import Codes, Floats
from wuglab.models.weighting import Weighting, form_weights


def count_lengths(lexicon: Lexicon, weighting: Weighting | None) -> Floats:
    """Count the forms of each length from 0, with their weights scaled to a mean of 1."""
    weights = form_weights(lexicon, weighting)
    return np.bincount(_lengths(lexicon.forms), weights / weights.mean()).astype(float)


def length_log_probabilities(counts: Floats, lengths: Codes) -> Floats:
    """Return log P(length), by the counts and one more form that leaves no length impossible.

    That form is spread evenly over the lengths up to the longest that was counted. Beyond it,
    each length gets half as much as the one before.
    """
    beyond = np.maximum(lengths - len(counts) + 1, 0)
    counted = np.append(counts, 0).take(lengths, mode="clip")
    return np.log((counted + 1 / (len(counts) + 1)) / (counts.sum() + 1)) - beyond * np.log(2)


@dataclass(eq=False, repr=False, kw_only=True)
class NormalisedByLength(Model):
    """A model in which P(x | length) is proportional to exp(score), as in MaxEnt and the c-net."""

    length_counts: Floats = field(default_factory=lambda: np.zeros(0))
    """`count_lengths` of its training forms. Without them, a form has no surprisal."""

    unextended: Self | None = None
    """The model before `with_segments`. Surprisals stay over its segments, so that a form's does
    not depend on which other forms are scored. A form with an added segment has none."""

    @abstractmethod
    def log_partition(self, length: int) -> float:
        """Return log Σ exp(score) over the strings of a length, or NaN if that cannot be had."""

    def log_likelihoods(self, forms: Sequence[Form]) -> Floats:
        return self._within_length(self.scores(forms), _lengths(forms))

    def surprisals(self, forms: Sequence[Form]) -> Floats:
        return self.surprisals_from(self.scores(forms), forms)

    def surprisals_from(self, scores: Floats, forms: Sequence[Form]) -> Floats:
        """Return the surprisals of forms whose scores are at hand."""
        if not len(self.length_counts):
            return np.full(len(forms), np.nan)
        trained, lengths = self.unextended or self, _lengths(forms)
        if added := set(self.symbols).difference(trained.symbols):
            scores = np.where([added.isdisjoint(form) for form in forms], scores, np.nan)
        of_lengths = length_log_probabilities(self.length_counts, lengths)
        return -(of_lengths + trained._within_length(scores, lengths)) / np.log(2)

    def _within_length(self, scores: Floats, lengths: Codes) -> Floats:
        known = vars(self).setdefault("_log_partitions", {})
        sums = np.full(lengths.max(initial=0) + 1, np.nan)
        for length in np.unique(lengths[~np.isnan(scores)]).tolist():
            if length not in known:
                known[length] = self.log_partition(length)
            sums[length] = known[length]
        return scores - sums[lengths]


def _lengths(forms: Sequence[Form]) -> Codes:
    return np.fromiter(map(len, forms), np.int64, len(forms))
