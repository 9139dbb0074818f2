"""S1–S6 and S17 on tiles: how the map responds to a symbol."""

from typing import NamedTuple, Self

import numpy as np

from wuglab.models.coding import Codes
from wuglab.models.tsom.connections import STRIDE, Links
from wuglab.models.tsom.inputs import Floats
from wuglab.models.tsom.lanes import (
    inlined,
    kernel,
    larger,
    largest,
    load,
    root,
    smaller,
    smallest,
    spread,
    store,
    where_less,
    zeros,
)
from wuglab.models.tsom.tiles import NO_NODE, NodeGrid


class Spatial(NamedTuple):
    """The weights W, and S2 for every input. S2 is worked out again only where W has changed."""

    inputs: Floats  # X
    weights: Floats  # tiles × components × lanes
    dimension: int  # D
    proximities: Floats  # inputs × tiles × lanes
    clock: Codes  # one number, which counts the changes
    changed: Codes  # by tile: the clock when its weights last changed
    refreshed: Codes  # by input: the clock when its proximities were last right

    @classmethod
    def of(cls, inputs: Floats, weights: Floats, grid: NodeGrid) -> Self:
        """Components of the inputs beyond D have no weights: they match no node."""
        tiles, dimension = len(grid.nodes), weights.shape[1]
        tiled = grid.tiled(np.pad(weights, ((0, 0), (0, inputs.shape[1] - dimension))))
        clock, changed = np.zeros(1, np.int64), np.zeros(tiles, np.int64)
        refreshed = np.full(len(inputs), -1)
        return cls(inputs, tiled, dimension, zeros(len(inputs), tiles), clock, changed, refreshed)

    def labels(self, grid: NodeGrid) -> Codes:
        """S17."""
        refresh_all(self, grid)
        return self.proximities.argmax(axis=0).ravel()[grid.slots]


class Mixture(NamedTuple):
    """α and 1 − α, each rounded once."""

    symbol: np.float32
    context: np.float32

    @classmethod
    def of(cls, alpha: float) -> Self:
        return cls(np.float32(alpha), np.float32(1 - alpha))


@inlined
def refresh(spatial: Spatial, grid: NodeGrid, c: int) -> None:
    """S2."""
    since = spatial.refreshed[c]
    if since == spatial.clock[0]:
        return
    spatial.refreshed[c] = spatial.clock[0]
    for tile in range(len(spatial.changed)):
        if spatial.changed[tile] > since:
            squares = spread(0)
            for j in range(spatial.inputs.shape[1]):
                error = spread(spatial.inputs[c, j]) - load(spatial.weights, (tile, j))
                squares = squares + error * error
            proximity = spread(1) - root(squares / spread(spatial.dimension))
            store(spatial.proximities, (c, tile), proximity * load(grid.inside, tile))


@kernel
def refresh_all(spatial: Spatial, grid: NodeGrid) -> None:
    for c in range(len(spatial.inputs)):
        refresh(spatial, grid, c)


@inlined
def propagate(links: Links, y: Floats, y_t: Floats) -> None:
    """S3, into y_t."""
    for tile in range(len(links.ends)):
        total = spread(0)
        first, end = np.int64(links.starts[tile]), np.int64(links.ends[tile])
        while first < end:
            for step in range(STRIDE):
                link = np.uint64(first + step)  # unsigned, so that Numba does not wrap it round
                total = total + load(links.weights, link) * spread(y.flat[links.sources[link]])
            first += STRIDE
        store(y_t, tile, total)


@inlined
def activate(y_s: Floats, y_t: Floats, mixture: Mixture, grid: NodeGrid, y: Floats) -> int:
    """S1 and S6, into y. Returns the winner, S5."""
    peaks = spread(0)
    for tile in range(len(y)):
        y_u = spread(mixture.symbol) * load(y_s, tile) + spread(mixture.context) * load(y_t, tile)
        store(y, tile, y_u)
        peaks = larger(peaks, y_u)
    peak, first = spread(largest(peaks)), spread(NO_NODE)
    for tile in range(len(y)):
        y_u = load(y, tile)
        first = smaller(first, where_less(y_u, peak, spread(NO_NODE), load(grid.nodes, tile)))
        store(y, tile, y_u / peak)
    return int(smallest(first))


@inlined
def strongest(y: Floats, scale: float, grid: NodeGrid) -> int:
    """The first node at which scale × y is greatest."""
    peaks = spread(0)
    for tile in range(len(y)):
        peaks = larger(peaks, load(y, tile))
    peak, first = spread(scale) * spread(largest(peaks)), spread(NO_NODE)
    for tile in range(len(y)):
        value = spread(scale) * load(y, tile)
        first = smaller(first, where_less(value, peak, spread(NO_NODE), load(grid.nodes, tile)))
    return int(smallest(first))


@inlined
def silence(y: Floats) -> None:
    for tile in range(len(y)):
        store(y, tile, spread(0))
