"""The start of a word during training. Every word opens alike, so most of its work is reused."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from wuglab.models.coding import Codes
from wuglab.models.tsom.activation import Mixture, activate, silence, temporal_input
from wuglab.models.tsom.connections import Links
from wuglab.models.tsom.inputs import START, Floats
from wuglab.models.tsom.lanes import called, store, zeros
from wuglab.models.tsom.spatial import Spatial
from wuglab.models.tsom.tiles import NodeGrid


class Opening(NamedTuple):
    """The map's response to the start marker, as it was last worked out."""

    winner: Codes  # one number
    clock: Codes  # one number: that of the spatial layer at the time
    y: Floats
    y_t: Floats  # S3 from y, for the word's first symbol
    stale: NDArray[np.bool_]  # by tile: its links have changed since y_t was summed

    @classmethod
    def blank(cls, tiles: int) -> Self:
        return cls(np.array([0]), np.array([-1]), zeros(tiles), zeros(tiles), np.ones(tiles, bool))


@called
def start_winner(opening: Opening, spatial: Spatial, mixture: Mixture, grid: NodeGrid) -> int:
    """Return the start marker's winner. Its activation changes only when W does."""
    if opening.clock[0] != spatial.clock[0]:
        opening.clock[0] = spatial.clock[0]
        silence(opening.y_t)
        y_s = spatial.proximities[START]
        opening.winner[0] = activate(y_s, opening.y_t, mixture, grid, opening.y)
        opening.stale[:] = True
    return opening.winner[0]


@called
def propagate_start(opening: Opening, links: Links) -> None:
    """Bring `opening.y_t` up to date with the links."""
    for tile in range(len(opening.stale)):
        if opening.stale[tile]:
            store(opening.y_t, tile, temporal_input(links, opening.y, tile))
            opening.stale[tile] = False
