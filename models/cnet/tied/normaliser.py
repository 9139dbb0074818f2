"""Sums exp(−penalty) over all the strings of each length, which turns scores into probabilities.

Strings are grown from the left, by every segment at once. While the beginnings are few they are
all kept, and the sums are exact. After that a weighted sample of them is kept, in a way that leaves
each sum unbiased: the particle filter of Fearnhead & Clifford (2003).

A beginning's own weight is a poor guide to which are worth keeping, since much of the penalty on
its last symbols is still to come. So the sample is steered towards the last two symbols that are
common in the net's training forms.
"""

import numpy as np
from numpy.random import Generator
from scipy.special import logsumexp, softmax

from wuglab.models.cnet.tied.kernels import FastNetwork
from wuglab.models.cnet.tied.network import REACH, TiedNetwork
from wuglab.models.coding import Coded, Codes, Floats

MOST_KEPT, FEWEST_KEPT = 4096, 256  # beginnings of strings
MOST_GROWN = 6_000_000  # over all lengths; long forms and large alphabets get a smaller sample
UNSTEERED = 0.2  # how much of the sample follows the weights alone, beside the steered part
SMALLEST = 1e-100


def log_sums(network: TiedNetwork, examples: Coded, longest: int, seed: int = 0) -> Floats:
    """Return log Σ exp(−penalty) over the strings of each length from 0 to `longest`."""
    rng, boundary = np.random.default_rng(seed), network.boundary
    kept = int(np.clip(MOST_GROWN // (boundary * max(longest, 1)), FEWEST_KEPT, MOST_KEPT))
    fast = FastNetwork(network)
    tables = fast.tables

    bigrams = examples.windows(2, boundary)[0] @ [boundary + 1, 1]
    usual = np.bincount(bigrams, minlength=(boundary + 1) ** 2) / len(bigrams)

    log_weights, sums = np.zeros(1), np.empty(longest + 1)
    recent = np.full((1, REACH), boundary)  # each beginning's last symbols, the latest first
    last_on_tier = np.full((1, len(network.on_tier)), boundary)
    distant = np.zeros((1, boundary + 1))  # what the distant units would take off each next symbol
    for length in range(longest + 1):
        penalties = distant.astype(np.float32)
        if length:
            penalties += fast.last_place_penalties(recent[:, 1], recent[:, 0])
        for table, last in zip(tables[:-1], last_on_tier.T, strict=True):
            penalties += table[last]
        grown = log_weights[:, None] - penalties
        sums[length] = logsumexp(grown[:, boundary])
        log_weights = grown[:, :boundary].ravel()
        shares = np.maximum(softmax(log_weights), SMALLEST)
        ends = (recent[:, :1] * (boundary + 1) + np.arange(boundary)).ravel()
        steered = shares * usual[ends] / np.bincount(ends, shares)[ends]
        chosen, chances = _sampled(steered + UNSTEERED * shares, kept, rng)
        log_weights = log_weights[chosen] - np.log(chances)
        parents, added = np.divmod(chosen, boundary)
        distant = distant[parents] + tables[-1][added] - tables[-1][recent[parents, -1]]
        recent = np.column_stack([added, recent[parents, :-1]])
        last_on_tier = np.where(network.on_tier.T[added], added[:, None], last_on_tier[parents])
    return sums


def _sampled(weights: Floats, count: int, rng: Generator) -> tuple[Codes, Floats]:
    """Choose about `count` items, each at most once, and return them with their chances.

    An item is sure to be chosen above some weight. Below it, its chance is in proportion.
    """
    if len(weights) <= count:
        return np.arange(len(weights)), np.ones(len(weights))
    threshold = (np.sort(weights).cumsum()[-count:] / np.arange(1, count + 1)).min()
    chances = np.minimum(weights / threshold, 1)
    chosen = np.flatnonzero(np.diff(np.floor(chances.cumsum() + rng.random()), prepend=0))
    return chosen, chances[chosen]
