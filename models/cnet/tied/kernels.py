"""Fast passes of a tied net, for training and for its sums over all strings.

The kernels use 32-bit floats. They take each place's share z of a unit's input as its `odds`,
exp(−z), since the logistic of a sum is then 1 / (1 + the product of the odds). Pair units come
summed into one table for each tier, and a last one for the distant units. `held` marks the symbols
that each table holds. A `text` is the codes of some forms, with a boundary before and after each.

The kernels add to arrays that they are given, since making arrays is slow to compile. Tests compare
them with `TiedNetwork`.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wuglab.models.cnet.tied.network import REACH, Mask, TiedNetwork, Units
from wuglab.models.coding import Codes, Floats

Singles = NDArray[np.float32]

LARGEST_SHARE = 28  # so that the product of three odds fits a 32-bit float
NEGLIGIBLE = 1e-9  # a segment that is less probable than this adds nothing to the gradient
ZERO, ONE = np.float32(0), np.float32(1)

# Sums over units may be reordered, so that they run several units at a time.
kernel = njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz", "nnan"})


class FastNetwork:
    """A tied network's present weights, in the form that the kernels take."""

    def __init__(self, network: TiedNetwork) -> None:
        self._vectors, symbols = network.vectors, len(network.vectors)
        self._windows = self._odds(network.windows), network.windows.w.astype(np.float32)
        self._held = np.vstack([network.on_tier, np.arange(symbols) != network.boundary])
        self._pairs = (
            self._odds(network.pairs).transpose(0, 2, 1).copy(),
            network.pairs.w.astype(np.float32),
            network.pair_tiers % len(self._held),
            self._held,
        )
        self.tables = np.zeros((len(self._held), symbols, symbols), np.float32)
        _fill_tables(*self._pairs, self.tables)

    def last_place_penalties(self, firsts: Codes, middles: Codes) -> Singles:
        """Return the window units' penalty on each symbol, after each of these pairs of symbols."""
        odds, w = self._windows
        found = np.zeros((len(firsts), odds.shape[1]), np.float32)
        _fill_last_place(odds[0, firsts] * odds[1, middles], odds[2], w, found)
        return found

    def loss_and_gradient(
        self, text: Codes, places: Codes, weights: Floats
    ) -> tuple[float, Units, Units]:
        """Sum weight × −log P(segment | the rest of its form) over these places in the text.

        Also return the gradient of that loss, for the window units and for the pair units. Every
        segment is tried in each place, so it is exact.
        """
        # The second side has each table transposed, so that every inner loop runs along a row.
        sides = np.stack([self.tables, self.tables.transpose(0, 2, 1)]).astype(np.float32, "C")
        values = np.zeros((len(places), len(self._vectors) - 1), np.float32)
        _pass_pairs(sides, self._held, text, places, values, False)

        at_shares, at_w = map(np.zeros_like, self._windows)
        loss = _pass_windows(*self._windows, text, places, weights, values, at_shares, at_w)
        at_windows = self._gradient(at_shares, at_w)

        at_sides = np.zeros_like(sides)
        _pass_pairs(at_sides, self._held, text, places, values, True)
        at_sides[0] += at_sides[1].transpose(0, 2, 1)
        at_shares, at_w = map(np.zeros_like, self._pairs[:2])
        _add_table_slopes(*self._pairs, at_sides[0], at_shares, at_w)
        return loss, at_windows, self._gradient(at_shares.transpose(0, 2, 1), at_w)

    def _odds(self, units: Units) -> Singles:
        shares = self._vectors @ units.V + units.b / len(units.V)
        return np.exp(-shares.clip(-LARGEST_SHARE, LARGEST_SHARE).astype(np.float32, "C"))

    def _gradient(self, at_shares: Singles, at_w: Singles) -> Units:
        return Units(self._vectors.T @ at_shares, at_shares[0].sum(axis=0), at_w)  # type: ignore[arg-type]


@kernel
def _fill_tables(
    odds: Singles, w: Singles, unit_tables: Codes, held: Mask, tables: Singles
) -> None:
    for unit in range(len(w)):
        table, weight = unit_tables[unit], w[unit]
        for a in range(held.shape[1]):
            if held[table, a]:
                own = odds[0, unit, a]
                for b in range(held.shape[1]):
                    tables[table, a, b] += held[table, b] * weight / (ONE + own * odds[1, unit, b])


@kernel
def _add_table_slopes(
    odds: Singles,
    w: Singles,
    unit_tables: Codes,
    held: Mask,
    at_tables: Singles,
    at_shares: Singles,
    at_w: Singles,
) -> None:
    """Turn a gradient at the tables into those at the pair units' shares and at their w."""
    for unit in range(len(w)):
        table, weight = unit_tables[unit], w[unit]
        for a in range(held.shape[1]):
            if held[table, a]:
                own, at_own, at_weight = odds[0, unit, a], ZERO, ZERO
                for b in range(held.shape[1]):
                    activation = held[table, b] / (ONE + own * odds[1, unit, b])
                    slope = at_tables[table, a, b] * weight * activation * (ONE - activation)
                    at_weight += at_tables[table, a, b] * activation
                    at_own += slope
                    at_shares[1, unit, b] += slope
                at_shares[0, unit, a] += at_own
                at_w[unit] += at_weight


@kernel
def _fill_last_place(rest: Singles, last: Singles, w: Singles, found: Singles) -> None:
    for row in range(len(rest)):
        for symbol in range(len(last)):
            total = ZERO
            for unit in range(len(w)):
                total += w[unit] / (ONE + rest[row, unit] * last[symbol, unit])
            found[row, symbol] = total


@kernel
def _pass_pairs(
    sides: Singles, held: Mask, text: Codes, places: Codes, values: Singles, backward: bool
) -> None:
    """Add to `values` the pair units' penalty on each segment in each place.

    Going backward, `values` is the gradient at those penalties, and is added to `sides`.
    """
    tiers, segments = len(held) - 1, values.shape[1]
    boundary = segments
    near = np.empty((2 * (tiers + REACH), 3), np.int64)  # side, table and symbol
    for i in range(len(places)):
        place, count = places[i], 2 * tiers
        for side in range(2):
            step = 2 * side - 1
            for tier in range(tiers):
                other, row = place + step, side * tiers + tier
                while not held[tier, text[other]]:
                    other += step
                near[row, 0], near[row, 1], near[row, 2] = side, tier, text[other]
            for gap in range(1, REACH + 1):
                symbol = text[place + step * gap]
                if symbol == boundary:
                    break
                near[count, 0], near[count, 1], near[count, 2] = side, tiers, symbol
                count += 1
        for row in range(count):
            side, table, symbol = near[row, 0], near[row, 1], near[row, 2]
            if backward:
                for s in range(segments):
                    sides[side, table, symbol, s] += values[i, s]
            else:
                for s in range(segments):
                    values[i, s] += sides[side, table, symbol, s]
        # A segment on a tier also parts the two symbols that would be neighbours without it.
        for tier in range(tiers):
            a, b = near[tier, 2], near[tiers + tier, 2]
            if backward:
                total = ZERO
                for s in range(segments):
                    total += values[i, s] * held[tier, s]
                sides[0, tier, a, b] -= total
            else:
                parted = sides[0, tier, a, b]
                for s in range(segments):
                    values[i, s] -= parted * held[tier, s]


@kernel
def _pass_windows(
    odds: Singles,
    w: Singles,
    text: Codes,
    places: Codes,
    weights: Floats,
    values: Singles,
    at_shares: Singles,
    at_w: Singles,
) -> float:
    """Add the window units' penalties to `values`, and return the loss.

    `values` ends as the gradient at the penalties, and the units' own gradient is added up.
    """
    units, segments, loss = len(w), values.shape[1], 0.0
    boundary = segments
    active, rest = np.empty((3, segments, units), np.float32), np.empty(units, np.float32)
    for i in range(len(places)):
        for slot in range(3):
            start, one, other = places[i] - slot, (slot + 1) % 3, (slot + 2) % 3
            if text[start + 1] == boundary:
                continue
            a, b = text[start + one], text[start + other]
            for unit in range(units):
                rest[unit] = odds[one, a, unit] * odds[other, b, unit]
            for s in range(segments):
                total = ZERO
                for unit in range(units):
                    activation = ONE / (ONE + rest[unit] * odds[slot, s, unit])
                    active[slot, s, unit] = activation
                    total += w[unit] * activation
                values[i, s] += total

        loss += _to_errors(values[i], text[places[i]], weights[i])

        for slot in range(3):
            start, one, other = places[i] - slot, (slot + 1) % 3, (slot + 2) % 3
            if text[start + 1] == boundary:
                continue
            for unit in range(units):
                rest[unit] = 0
            for s in range(segments):
                error = values[i, s]
                if abs(error) > NEGLIGIBLE:
                    for unit in range(units):
                        activation = active[slot, s, unit]
                        slope = error * w[unit] * activation * (ONE - activation)
                        at_w[unit] += error * activation
                        at_shares[slot, s, unit] += slope
                        rest[unit] += slope
            a, b = text[start + one], text[start + other]
            for unit in range(units):
                at_shares[one, a, unit] += rest[unit]
                at_shares[other, b, unit] += rest[unit]
    return loss


@kernel
def _to_errors(penalties: Singles, answer: int, weight: float) -> float:
    """Return weight × −log P(answer), and turn the segments' penalties into its gradient."""
    least, own, total = penalties[0], penalties[answer], ZERO
    for s in range(len(penalties)):
        least = min(least, penalties[s])
    for s in range(len(penalties)):
        penalties[s] = np.exp(max(least - penalties[s], np.float32(-30)))
        total += penalties[s]
    for s in range(len(penalties)):
        penalties[s] *= np.float32(-weight / total)
    penalties[answer] += weight
    return float(weight * (own - least + np.log(total)))
