"""The search's inner loop: the most general accurate pair of classes in a table of bigrams.

It finds what trying every pair would. For each first class, a bound rules out most of the symbols
that could follow, and with them every second class that has one.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from wuglab.models.coding import Codes, Floats
from wuglab.models.maxent.classes import Mask

Z = 1.96
TIE = 1e-9  # limits that differ by less are equal, so that rounding does not choose
WORD = 64


class ClassArrays(NamedTuple):
    """A tier's classes, largest first."""

    listed: NDArray[np.uint16]  # classes × symbols: the members, and then the others
    sizes: Codes
    complement: Mask
    lacking: NDArray[np.uint64]  # by symbol, a bit for each class that lacks it
    at_least: Codes  # by size: how many classes have so many members or more


def class_arrays(members: Mask, complement: Mask) -> ClassArrays:
    sizes = members.sum(axis=1)
    lacking = np.pad(~members, [(0, -len(members) % WORD), (0, 0)]).T
    return ClassArrays(
        listed=np.argsort(~members, axis=1, kind="stable").astype(np.uint16, order="C"),
        sizes=sizes,
        complement=complement,
        lacking=np.ascontiguousarray(np.packbits(lacking, axis=1, bitorder="little")).view("<u8"),
        at_least=(sizes >= np.arange(members.shape[1] + 2)[:, None]).sum(axis=1),
    )


@njit(cache=True)
def best_pair(
    observed: Floats,
    expected: Floats,
    classes: ClassArrays,
    taken: Codes,
    threshold: float,
    scale: int,
    generality: int,
    limit: float,
) -> tuple[int, int, int, float]:
    """Return the best pair that beats this generality and limit, and its own generality and limit.

    The pair is −1 twice if there is none.
    A pair's generality is `scale` times its classes' sizes, and `taken` lists pairs to pass over.
    """
    listed, sizes, complement, lacking, at_least = classes
    symbols, first, second = len(observed), -1, -1
    table = np.hstack((observed, expected))
    totals, row = table.sum(axis=0), np.empty(2 * symbols)
    o, e = row[:symbols], row[symbols:]
    possible, left = np.empty(symbols, np.bool_), np.empty(lacking.shape[1], np.uint64)
    for i in range(len(sizes)):
        smallest = max(-(-generality // (scale * sizes[i])), 1)
        if smallest > sizes[0]:
            break
        _sum_rows(table, totals, listed[i], sizes[i], row)
        largest = _narrow(o, e, threshold, possible)
        if largest < smallest:
            continue
        start, stop = at_least[largest + 1] // WORD, -(-at_least[smallest] // WORD)
        window = left[start:stop]
        window[:] = ~np.uint64(0)
        for b in range(symbols):
            if not possible[b]:
                without = lacking[b, start:stop]
                for word in range(len(window)):
                    window[word] &= without[word]
        for word in range(start, stop):
            if left[word] == 0:
                continue
            for j in range(word * WORD, min((word + 1) * WORD, len(sizes))):
                size = scale * sizes[i] * sizes[j]
                if (left[word] >> np.uint64(j % WORD)) & np.uint64(1) == 0 or size < generality:
                    continue
                if complement[i] and complement[j]:
                    continue
                pair_o, pair_e = 0.0, 0.0
                for k in range(sizes[j]):
                    pair_o += o[listed[j, k]]
                    pair_e += e[listed[j, k]]
                upper = _upper_limit(pair_o, pair_e)
                better = upper < threshold and (size > generality or upper < limit - TIE)
                if better and not (taken == i * len(sizes) + j).any():
                    first, second, generality, limit = i, j, size, upper
    return first, second, generality, limit


@njit(cache=True)
def _upper_limit(observed: float, expected: float) -> float:
    """Return the upper confidence limit of O/E."""
    if expected <= 0 or observed + 0.5 >= expected + 1:
        return np.inf
    q = (observed + 0.5) / (expected + 1)
    return q + Z * np.sqrt(q * (1 - q) / expected)


@njit(cache=True)
def _sum_rows(table: Floats, totals: Floats, listed: NDArray, size: int, out: Floats) -> None:
    """Sum the rows of a class's members. For a large class, take the others from the totals."""
    large = 2 * size > len(listed)
    sign = -1.0 if large else 1.0
    for b in range(len(out)):
        out[b] = totals[b] if large else 0.0
    for k in range(size if large else 0, len(listed) if large else size):
        a = listed[k]
        for b in range(len(out)):
            out[b] += sign * table[a, b]


@njit(cache=True)
def _narrow(o: Floats, e: Floats, threshold: float, possible: Mask) -> int:
    """Mark the symbols that an accurate class could hold, and count them.

    An accurate class has O + ½ < q(E + 1), where q, at which the limit meets the threshold, rises
    with E. So take the q of all the symbols left, and drop each whose excess of O over qE is more
    than all the others could make up for. That lowers q, and so on.
    """
    possible[:] = True
    count, total = len(o), e.sum()
    while total > 0:
        k = Z * Z / total
        root = np.sqrt(k * threshold * (1 - threshold) + k * k / 4)
        q = threshold**2 / (threshold + k / 2 + root) * (1 + TIE)
        spare = q - 0.5
        for b in range(len(o)):
            spare += max(q * e[b] - o[b], 0.0)
        if spare <= 0:
            break
        before, count, total = count, 0, 0.0
        for b in range(len(o)):
            possible[b] &= o[b] - q * e[b] < spare
            count += possible[b]
            total += e[b] * possible[b]
        if count == before:
            return count
    return 0
