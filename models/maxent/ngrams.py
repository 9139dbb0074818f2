"""Kernels for a tier's expected n-grams, in the terms of `expectations`.

An n-gram is counted at the state that has just read its last symbol but one. The symbols before
that come from splitting `ahead`, and the last from splitting `behind`. To have the states
remember them all would multiply their number by the tier's count of n-grams.
"""

import numpy as np
from numba import njit

from wuglab.models.coding import UNKNOWN, Codes, Floats
from wuglab.models.maxent.automaton import Indices


@njit(cache=True)
def split_behind(
    targets: Indices,
    factors: Floats,
    ahead: Floats,
    scales: Floats,
    endings: Floats,
    on_tier: Indices,
    off_tier: Indices,
    coming: Floats,
) -> None:
    """Fill `coming[t, s, c]`: `behind`, for the continuations whose first tier symbol is c."""
    (states, segments), size = targets.shape, coming.shape[2]
    behind, later = np.zeros(states), np.zeros(states)
    for t in range(len(ahead) - 1, -1, -1):
        scale = scales[t]
        for state in range(states):
            if ahead[t, state] == 0:
                continue
            row = coming[t, state]
            total = row[size - 1] = factors[state, segments] * endings[t]
            if t + 1 < len(ahead):
                for c in range(size - 1):
                    x = on_tier[c]
                    row[c] = onward = factors[state, x] * scale * later[targets[state, x]]
                    total += onward
                for x in off_tier:
                    factor, target = factors[state, x] * scale, targets[state, x]
                    total += factor * later[target]
                    for c in range(size):
                        row[c] += factor * coming[t + 1, target, c]
            behind[state] = total
        behind, later = later, behind


@njit(cache=True)
def join_ngrams(
    targets: Indices, factors: Floats, scales: Floats, last: Codes, coming: Floats, histories: int
) -> Floats:
    """Return the expected n-grams, as a table of histories × last symbols × coming symbols.

    A history is the tier's symbols before `last`, as one number.
    """
    (states, segments), size = targets.shape, coming.shape[2]
    table = np.zeros((histories, size, size))
    now, then = np.zeros((states, histories)), np.zeros((states, histories))  # `ahead`, split
    rests = max(histories // size, 1)  # histories without their oldest symbol
    now[0, -1] = 1.0
    for t in range(len(coming)):
        onward, scale = segments if t + 1 < len(coming) else 0, scales[t]
        for state in range(states):
            b = last[state]
            if b == UNKNOWN:
                for x in range(onward):
                    factor, target = factors[state, x] * scale, targets[state, x]
                    for history in range(histories):
                        then[target, history] += factor * now[state, history]
                continue
            for rest in range(rests):
                total = 0.0
                for history in range(rest, histories, rests):
                    weight = now[state, history]
                    if weight > 0:
                        total += weight * scale
                        for c in range(size):
                            table[history, b, c] += weight * coming[t, state, c]
                if total > 0:
                    history = (rest * size + b) % histories
                    for x in range(onward):
                        then[targets[state, x], history] += total * factors[state, x]
        now, then = then, now
        then[:] = 0.0
    return table
