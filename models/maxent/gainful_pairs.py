"""The inner loop of selection by gain: the best pair of classes in a table of bigrams.

A constraint of weight w turns its E expected violations into E·exp(−w). Taking their number as
Poisson, its gain is the maximum over w ≥ 0 of E(1 − exp(−w)) − wO − w²/2σ². No gain exceeds
(E − O)²/(E + O), and that bound rules out most classes before any pair is tried.
"""

import numpy as np
from numba import njit

from wuglab.models.coding import Codes, Floats
from wuglab.models.maxent.classes import Mask

TIE = 1e-9  # gains within this share of each other are equal, so that rounding does not choose


@njit(cache=True)
def gain_of(observed: float, expected: float, variance: float) -> tuple[float, float]:
    """Return a constraint's gain, and the weight that brings it."""
    if expected <= observed:
        return 0.0, 0.0
    weight = 0.0
    for _ in range(100):  # Newton's method on E·exp(−w) = O + w/σ², which never overshoots
        left = expected * np.exp(-weight)
        step = (left - observed - weight / variance) / (left + 1 / variance)
        weight += step
        if step < 1e-9 * weight:
            break
    return -expected * np.expm1(-weight) - weight * observed - weight**2 / (2 * variance), weight


def most_gainful_pair(
    observed: Floats,
    expected: Floats,
    members: Floats,
    complement: Mask,
    taken: Codes,
    least: float,
    variance: float,
) -> tuple[int, int]:
    """Return the pair of classes that gains most, or −1 twice if none gains at least `least`.

    Classes come largest first, and of equals the earliest pair wins. At most one of the two is a
    complement, and `taken` lists pairs to pass over.
    """
    excess, total = expected - observed, expected + observed
    rows = members @ np.hstack([excess, total])
    row_bounds = _bounds(rows, least)
    if row_bounds.max() < least:
        return -1, -1
    column_bounds = _bounds(members @ np.hstack([excess.T, total.T]), least)
    seconds = np.argsort(-column_bounds)[: np.count_nonzero(column_bounds >= least)]
    firsts = np.argsort(-row_bounds)[: np.count_nonzero(row_bounds >= least)]
    columns = seconds, column_bounds[seconds], np.ascontiguousarray(members[seconds].T)
    pair = _try_pairs(rows, firsts, row_bounds, *columns, complement, taken, least, variance)
    return (-1, -1) if pair < 0 else divmod(pair, len(members))


@njit(cache=True)
def _bounds(rows: Floats, least: float) -> Floats:
    """Bound the gain of each row with any set of columns. A row holds E − O, and then E + O.

    The set with the highest (E − O)²/(E + O) holds the columns with the lowest O/E.
    """
    size = rows.shape[1] // 2
    bounds, ratios, totals = np.zeros(len(rows)), np.empty(size), np.empty(size)
    for i in range(len(rows)):
        for b in range(size):
            bounds[i] += max(rows[i, b], 0.0) ** 2 / (rows[i, size + b] + 1e-300)
        if bounds[i] < least:
            continue
        count = 0
        for b in range(size):
            if rows[i, b] > 0:
                ratio, place = rows[i, b] / rows[i, size + b], count
                while place > 0 and ratios[place - 1] < ratio:
                    ratios[place], totals[place] = ratios[place - 1], totals[place - 1]
                    place -= 1
                ratios[place], totals[place] = ratio, rows[i, size + b]
                count += 1
        excess = total = bounds[i] = 0.0
        for b in range(count):
            excess, total = excess + ratios[b] * totals[b], total + totals[b]
            bounds[i] = max(bounds[i], excess**2 / total)
    return bounds


@njit(cache=True)
def _try_pairs(
    rows: Floats,
    firsts: Codes,
    row_bounds: Floats,
    seconds: Codes,
    column_bounds: Floats,
    holders: Floats,
    complement: Mask,
    taken: Codes,
    least: float,
    variance: float,
) -> int:
    """Try the classes in the order of their bounds, and return the best pair as one number."""
    size, count, best, best_gain = len(holders), len(seconds), -1, 0.0
    for i in firsts:
        if row_bounds[i] < least:
            break
        while count and column_bounds[count - 1] < least:
            count -= 1
        excess, total = np.zeros(count), np.zeros(count)
        for b in range(size):
            d, t = rows[i, b], rows[i, size + b]
            for k in range(count):
                excess[k] += d * holders[b, k]
                total[k] += t * holders[b, k]
        for k in range(count):
            d, t, pair = excess[k], total[k], i * len(rows) + seconds[k]
            if d <= 0 or d * d < least * t or (complement[i] and complement[seconds[k]]):
                continue
            gain = gain_of(max(t - d, 0.0) / 2, (t + d) / 2, variance)[0]
            is_better = gain >= least and (gain > best_gain * (1 + TIE) or pair < best)
            if is_better and not (taken == pair).any():
                best, best_gain, least = pair, gain, max(least, gain * (1 - TIE))
    return best
