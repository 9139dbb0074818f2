"""The spatial layer on tiles: the weights W, their S2 and S17, and their learning by S9 and S10."""

from typing import Any, NamedTuple, Self

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import NDArray

from wuglab.models.coding import Codes
from wuglab.models.tsom.equations import NEGLIGIBLE
from wuglab.models.tsom.inputs import Floats
from wuglab.models.tsom.lanes import (
    all_less,
    called,
    clipped,
    differ,
    either,
    inlined,
    kernel,
    load,
    root,
    spread,
    store,
    zeros,
)
from wuglab.models.tsom.tiles import STRIP, NodeGrid

Bits = NDArray[np.uint64]
"""A set of components in each row: bit b of column k stands for the component 64·k + b."""

_ONE = np.uint64(1)


class Spatial(NamedTuple):
    """The weights W, and S2 for every input.

    S2 is worked out again only where W has changed. A component that is 0 in an input and in all
    nodes of a tile adds nothing to S2 or S10, and is skipped: with one-hot input most are.
    """

    inputs: Floats  # X
    input_bits: Bits  # by input: its components that are not 0
    weights: Floats  # strips × components × tiles of a strip × lanes
    weight_bits: Bits  # by tile: the components that are not 0 in some node
    dimension: int  # D
    proximities: Floats  # inputs × tiles × lanes
    clock: Codes  # one number, which counts the changes
    changed: Codes  # by strip of tiles: the clock when its weights last changed
    refreshed: Codes  # by input: the clock when its proximities were last right

    @classmethod
    def of(cls, inputs: Floats, weights: Floats, grid: NodeGrid) -> Self:
        """Lay out W. Components of the inputs beyond D have no weights, and match no node."""
        tiles, dimension = len(grid.nodes), weights.shape[1]
        stripped = grid.in_strips(np.pad(weights, ((0, 0), (0, inputs.shape[1] - dimension))))
        held = np.swapaxes(stripped.any(axis=3), 1, 2).reshape(tiles, -1)
        return cls(
            inputs=inputs,
            input_bits=_bits(inputs != 0),
            weights=stripped,
            weight_bits=_bits(held),
            dimension=dimension,
            proximities=zeros(len(inputs), tiles),
            clock=np.zeros(1, np.int64),
            changed=np.zeros(len(stripped), np.int64),
            refreshed=np.full(len(inputs), -1),
        )

    def labels(self, grid: NodeGrid) -> Codes:
        """Return the input that each node is nearest to (S17)."""
        refresh_all(self, grid)
        return self.proximities.argmax(axis=0).ravel()[grid.slots]


def _bits(marked: NDArray[np.bool_]) -> Bits:
    padded = np.pad(marked, ((0, 0), (0, -marked.shape[1] % 64)))
    return np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little")).view("<u8")


@inlined
def refresh(spatial: Spatial, grid: NodeGrid, c: int) -> None:
    """Bring the proximities (S2) of input c up to date."""
    if spatial.refreshed[c] != spatial.clock[0]:
        _recompute(spatial, grid, c, spatial.refreshed[c])
        spatial.refreshed[c] = spatial.clock[0]


@called
def _recompute(spatial: Spatial, grid: NodeGrid, c: int, since: int) -> None:
    x = spatial.inputs[c]
    for strip in range(len(spatial.changed)):
        if spatial.changed[strip] <= since:
            continue
        # The tiles of a strip are summed side by side, since each sum is a chain of additions.
        w, first = spatial.weights[strip], strip * STRIP
        s0 = s1 = s2 = s3 = spread(0)
        for k in range(spatial.input_bits.shape[1]):
            bits = spatial.input_bits[c, k]
            for place in range(STRIP):
                bits |= spatial.weight_bits[first + place, k]
            while bits:
                j = np.uint64(64 * k) + trailing_zeros(bits)  # type: ignore[call-arg]
                bits &= bits - _ONE
                s0 = s0 + _squared(spread(x[j]) - load(w, (j, 0)))
                s1 = s1 + _squared(spread(x[j]) - load(w, (j, 1)))
                s2 = s2 + _squared(spread(x[j]) - load(w, (j, 2)))
                s3 = s3 + _squared(spread(x[j]) - load(w, (j, 3)))
        for tile, squares in ((first, s0), (first + 1, s1), (first + 2, s2), (first + 3, s3)):
            proximity = spread(1) - root(squares / spread(spatial.dimension))
            store(spatial.proximities, (c, tile), proximity * load(grid.inside, tile))


@inlined
def _squared(error: Any) -> Any:
    return error * error


@kernel
def refresh_all(spatial: Spatial, grid: NodeGrid) -> None:
    for c in range(len(spatial.inputs)):
        refresh(spatial, grid, c)


@inlined
def attract(spatial: Spatial, tile: int, gain: Any, c: int) -> None:
    """Move the nodes of a tile towards input c (S9, S10)."""
    strip, place = divmod(tile, STRIP)
    x, w, moves = spatial.inputs[c], spatial.weights[strip], spread(0)
    for k in range(spatial.input_bits.shape[1]):
        bits = left = spatial.input_bits[c, k] | spatial.weight_bits[tile, k]
        while bits:
            j = np.uint64(64 * k) + trailing_zeros(bits)  # type: ignore[call-arg]
            rest = bits & (bits - _ONE)
            old = load(w, (j, place))
            new = old + gain * (spread(x[j]) - old)
            if all_less(new, spread(NEGLIGIBLE)):
                left ^= bits ^ rest
            store(w, (j, place), clipped(new))
            moves = either(moves, clipped(new) - old)
            bits = rest
        spatial.weight_bits[tile, k] = left
    if differ(moves, spread(0)):
        spatial.clock[0] += 1
        spatial.changed[strip] = spatial.clock[0]
