"""Fast passes of a c-net over rows of symbol codes, for training by likelihood.

A slot holds one of few symbols, so its share of Vx is looked up in `table[slot, symbol]`, which
also has b in its first slot. The kernels use 32-bit floats and a rational tanh, which errs by
under 1e-4. Tests compare them with `Network`, which gives a trained net's scores.
"""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wuglab.models.coding import Codes, Floats

Singles = NDArray[np.float32]

# Sums over units may be reordered, so that they run several units at a time.
kernel = njit(cache=True, error_model="numpy", fastmath={"reassoc", "contract", "nsz", "nnan"})


@kernel
def _tanh(x: float) -> float:
    f = np.float32
    y = min(max(f(x), f(-4.97)), f(4.97))
    square = y * y
    above = f(135135) + square * (f(17325) + square * (f(378) + square))
    return y * above / (f(135135) + square * (f(62370) + square * (f(3150) + square * f(28))))  # type: ignore[return-value]


@kernel
def _sum_inputs(table: Singles, row: Codes, inputs: Singles) -> None:
    inputs[:] = 0
    for slot in range(len(row)):
        share = table[slot, row[slot]]
        for unit in range(len(inputs)):
            inputs[unit] += share[unit]


@kernel
def _harmony(inputs: Singles, w: Singles) -> float:
    total = np.float32(0)
    for unit in range(len(w)):
        total -= w[unit] * _tanh(inputs[unit])
    return float(total)


@kernel
def harmonies(table: Singles, w: Singles, rows: Codes) -> Floats:
    """Return G − δ for each row."""
    found, inputs = np.empty(len(rows)), np.empty_like(w)
    for i in range(len(rows)):
        _sum_inputs(table, rows[i], inputs)
        found[i] = _harmony(inputs, w)
    return found


@kernel
def slopes(table: Singles, w: Singles, rows: Codes, factors: Floats) -> tuple[Singles, Singles]:
    """Return the gradient of Σ factor · G over the rows, with respect to `table` and to w."""
    at_table, at_w, inputs = np.zeros_like(table), np.zeros_like(w), np.empty_like(w)
    for i in range(len(rows)):
        _sum_inputs(table, rows[i], inputs)
        factor = np.float32(factors[i])
        for unit in range(len(w)):
            activation = _tanh(inputs[unit])
            at_w[unit] -= factor * activation
            inputs[unit] = factor * w[unit] * (activation * activation - np.float32(1))
        for slot in range(rows.shape[1]):
            share = at_table[slot, rows[i, slot]]
            for unit in range(len(w)):
                share[unit] += inputs[unit]
    return at_table, at_w


@kernel
def run_chains(
    table: Singles,
    w: Singles,
    rows: Codes,
    proposals: Codes,
    log_chances: Floats,
    betas: Floats,
    rng: np.random.Generator,
) -> Floats:
    """Change each row in place by one Metropolis move for each β, and return its log weight.

    A move draws one segment anew from its slot's `proposals`, or two neighbours, or swaps two.
    It keeps the distribution q(x)^(1 − β) · exp(βG(x)), where q is that of the proposals. The
    weights are those of annealed importance sampling, for rows drawn from q and β rising to 1.
    """
    log_weights, now, then = np.zeros(len(rows)), np.empty_like(w), np.empty_like(w)
    for chain, row in enumerate(rows):
        filled = np.flatnonzero(row != table.shape[1] - 1)
        _sum_inputs(table, row, now)
        harmony, log_q, before = _harmony(now, w), 0.0, 0.0
        for slot in filled:
            log_q += log_chances[slot, row[slot]]
        for beta in betas:
            log_weights[chain] += (beta - before) * (harmony - log_q)
            before, kind = beta, rng.random()
            is_pair = kind < 0.4 and len(filled) > 1
            is_swap = is_pair and kind < 0.15
            i = filled[int(rng.random() * (len(filled) - is_pair))]
            j = i + is_pair
            a = row[j] if is_swap else proposals[i, int(rng.random() * proposals.shape[1])]
            b = row[i] if is_swap else row[j]
            if is_pair and not is_swap:
                b = proposals[j, int(rng.random() * proposals.shape[1])]
            new_i, old_i = table[i, a], table[i, row[i]]
            new_j, old_j = table[j, b], table[j, row[j]]
            for unit in range(len(w)):
                then[unit] = now[unit] + (new_i[unit] - old_i[unit]) + (new_j[unit] - old_j[unit])
            proposed = _harmony(then, w)
            q_rise = log_chances[i, a] - log_chances[i, row[i]]
            q_rise += log_chances[j, b] - log_chances[j, row[j]]
            odds = beta * (proposed - harmony - q_rise) + is_swap * q_rise
            if odds >= 0 or rng.random() < np.exp(odds):
                row[j] = b
                row[i] = a
                now, then, harmony, log_q = then, now, proposed, log_q + q_rise
    return log_weights
