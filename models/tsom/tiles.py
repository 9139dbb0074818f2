"""How the kernels lay out a map: in tiles of neighbouring nodes, each node a lane.

Neighbours learn together, so they have connections from much the same nodes. A tile can then be
computed and updated as one vector. A node's place in this layout is its slot.
"""

from typing import NamedTuple, Self

import numpy as np

from wuglab.models.coding import Codes
from wuglab.models.tsom.equations import Neighbourhood
from wuglab.models.tsom.inputs import Floats
from wuglab.models.tsom.lanes import LANES, zeros

HEIGHT = 2
WIDTH = LANES // HEIGHT
NO_NODE = 2**24


class NodeGrid(NamedTuple):
    side: int
    across: int  # tiles in a row of tiles
    slots: Codes  # by node
    nodes: Floats  # tiles × lanes: the node's number, or NO_NODE past the edge of the map
    inside: Floats  # tiles × lanes: 1 for a node, and 0 past the edge

    @classmethod
    def of(cls, side: int) -> Self:
        down, across = -(-side // HEIGHT), -(-side // WIDTH)
        rows, columns = np.divmod(np.arange(side**2), side)
        tiles = rows // HEIGHT * across + columns // WIDTH
        slots = tiles * LANES + rows % HEIGHT * WIDTH + columns % WIDTH
        nodes, inside = zeros(down * across), zeros(down * across)
        nodes[:] = NO_NODE
        nodes.flat[slots], inside.flat[slots] = np.arange(side**2), 1
        return cls(side, across, slots, nodes, inside)

    def tiled(self, by_node: Floats) -> Floats:
        """Nodes × columns as tiles × columns × lanes."""
        tiled = zeros(len(self.nodes), by_node.shape[1])
        tiled[self.slots // LANES, :, self.slots % LANES] = by_node
        return tiled

    def by_node(self, tiled: Floats) -> Floats:
        return tiled[self.slots // LANES, :, self.slots % LANES]


class Stencil(NamedTuple):
    """A neighbourhood's gains, for every place that a tile can have relative to the winner."""

    reach: int  # in rows or columns
    gains: Floats  # [0, 0] is for the tile whose last lane is `reach` above and left of the winner

    @classmethod
    def of(cls, neighbourhood: Neighbourhood, side: int) -> Self:
        reach = min(int(neighbourhood.radius), side - 1)
        rows = np.arange(1 - HEIGHT - reach, reach + HEIGHT)
        columns = np.arange(1 - WIDTH - reach, reach + WIDTH)
        field = neighbourhood.gains(rows[:, None], columns)
        windows = np.lib.stride_tricks.sliding_window_view(field, (HEIGHT, WIDTH))
        gains = zeros(*windows.shape[:2])
        gains[:] = windows.reshape(gains.shape)
        return cls(reach, gains)
