"""S7–S14 on tiles: how the map learns from a series of symbols."""

from typing import Any

import numpy as np

from wuglab.models.coding import Codes
from wuglab.models.tsom.activation import Mixture, Spatial, activate, propagate, refresh, silence
from wuglab.models.tsom.connections import Links, widen
from wuglab.models.tsom.equations import NEGLIGIBLE
from wuglab.models.tsom.inputs import START, Floats
from wuglab.models.tsom.lanes import (
    differ,
    inlined,
    kernel,
    load,
    smaller,
    spread,
    store,
    where_less,
    zeros,
)
from wuglab.models.tsom.schedule import Parameters
from wuglab.models.tsom.tiles import HEIGHT, WIDTH, NodeGrid, Stencil

_NONE = -1  # the winner before a word's start


def train(
    grid: NodeGrid, spatial: Spatial, links: Links, series: Codes, alpha: float, now: Parameters
) -> Links:
    """Learn from whole words, laid end to end. `spatial` changes in place; the links are new."""
    stencils = Stencil.of(now.spatial, grid.side), Stencil.of(now.temporal, grid.side)
    parameters = Mixture.of(alpha), *stencils, np.float32(now.delta)
    y, y_t = zeros(2, len(grid.nodes))
    done, winner = 0, 0
    while done < len(series):
        links = links.packed()
        steps, winner = _learn(grid, spatial, links, *parameters, series[done:], winner, y, y_t)
        done += steps
    return links


@kernel
def _learn(
    grid: NodeGrid,
    spatial: Spatial,
    links: Links,
    mixture: Mixture,
    spatial_stencil: Stencil,
    temporal_stencil: Stencil,
    delta: float,
    series: Codes,
    winner: int,
    y: Floats,
    y_t: Floats,
) -> tuple[int, int]:
    """Go on until a tile has no room for another link. Returns the steps and the last winner."""
    for step, c in enumerate(series):
        previous = _NONE if c == START else winner
        refresh(spatial, grid, c)
        if c == START:
            silence(y_t)
        else:
            propagate(links, y, y_t)
        winner = activate(spatial.proximities[c], y_t, mixture, grid, y)
        _learn_symbol(spatial, grid, spatial_stencil, winner, c)
        if _learn_order(links, grid, temporal_stencil, delta, winner, previous):
            return step + 1, winner
    return len(series), winner


@inlined
def _learn_symbol(spatial: Spatial, grid: NodeGrid, stencil: Stencil, winner: int, c: int) -> None:
    """S9 and S10."""
    row, column = divmod(winner, grid.side)
    for down in _within(row, stencil.reach, HEIGHT, grid.side):
        for along in _within(column, stencil.reach, WIDTH, grid.side):
            tile = down * grid.across + along
            gain = _gain(stencil, down, along, row, column) * load(grid.inside, tile)
            if not differ(gain, spread(0)):
                continue
            moved = False
            for j in range(spatial.inputs.shape[1]):
                old = load(spatial.weights, (tile, j))
                new = _clipped(old + gain * (spread(spatial.inputs[c, j]) - old))
                store(spatial.weights, (tile, j), new)
                moved |= differ(new, old)
            if moved:
                spatial.clock[0] += 1
                spatial.changed[tile] = spatial.clock[0]


@inlined
def _learn_order(
    links: Links, grid: NodeGrid, stencil: Stencil, delta: float, winner: int, previous: int
) -> bool:
    """S11–S13. Returns whether a tile is left with no room."""
    row, column = divmod(winner, grid.side)
    source, full = _NONE if previous == _NONE else grid.slots[previous], False
    for down in _within(row, stencil.reach, HEIGHT, grid.side):
        for along in _within(column, stencil.reach, WIDTH, grid.side):
            tile = down * grid.across + along
            gain = _gain(stencil, down, along, row, column) * load(grid.inside, tile)
            if not differ(gain, spread(0)):
                continue
            if previous != _NONE:
                _admit(links, grid, tile, previous)
            kept = np.int64(links.starts[tile])
            for link in range(kept, links.ends[tile]):
                origin, old = links.sources[link], load(links.weights, link)
                if origin == source:
                    new = _clipped(old + gain * (spread(1) - old + spread(delta)))
                else:
                    new = _clipped(old + gain * (spread(0) - old - spread(delta)))
                links.sources[kept] = origin
                store(links.weights, kept, new)
                kept += differ(new, spread(0))
            for link in range(kept, links.ends[tile]):
                store(links.weights, link, spread(0))
            links.ends[tile] = kept
            full |= kept == links.starts[tile + 1] and not widen(links, tile)
    return full


@inlined
def _admit(links: Links, grid: NodeGrid, tile: int, node: int) -> None:
    """Give the tile an empty link from this node, unless it has one."""
    start, end = np.int64(links.starts[tile]), np.int64(links.ends[tile])
    source, found = grid.slots[node], False
    for link in range(start, end):
        found |= links.sources[link] == source
    if found:
        return
    links.ends[tile] += 1
    while end > start and grid.nodes.flat[links.sources[end - 1]] > node:
        links.sources[end] = links.sources[end - 1]
        store(links.weights, end, load(links.weights, end - 1))
        end -= 1
    links.sources[end] = source
    store(links.weights, end, spread(0))


@inlined
def _within(centre: int, reach: int, size: int, side: int) -> range:
    """Along one axis, the tiles of this size that come within reach of the centre."""
    return range(max(centre - reach, 0) // size, min(centre + reach, side - 1) // size + 1)


@inlined
def _gain(stencil: Stencil, down: int, along: int, row: int, column: int) -> Any:
    last_row, last_column = (down + 1) * HEIGHT - 1, (along + 1) * WIDTH - 1
    place = last_row - row + stencil.reach, last_column - column + stencil.reach
    return load(stencil.gains, place)


@inlined
def _clipped(weights: Any) -> Any:
    return where_less(weights, spread(NEGLIGIBLE), spread(0), smaller(weights, spread(1)))
