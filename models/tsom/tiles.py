"""How the kernels lay out a map: in tiles of neighbouring nodes, each node a lane.

Neighbours learn together, so they have connections from much the same nodes. A tile can then be
computed and updated as one vector. A node's place in this layout is its slot.
"""

from math import isqrt
from typing import NamedTuple, Self

import numpy as np

from wuglab.models.coding import Codes
from wuglab.models.tsom.inputs import Floats
from wuglab.models.tsom.lanes import LANES, zeros

HEIGHT = 2
WIDTH = LANES // HEIGHT
STRIP = 4  # consecutive tiles, whose spatial weights lie together
NO_NODE = 2**24


class NodeGrid(NamedTuple):
    """Which slot each node of a map has."""

    side: int
    across: int  # tiles in a row of tiles, or 0 if a tile's nodes are not a block of the map
    slots: Codes  # by node
    nodes: Floats  # tiles × lanes: the node's number, or NO_NODE past the edge of the map
    inside: Floats  # tiles × lanes: 1 for a node, and 0 past the edge

    @classmethod
    def of(cls, side: int) -> Self:
        """Return the layout in which each tile is a block of HEIGHT × WIDTH nodes."""
        across = -(-side // WIDTH)
        rows, columns = np.divmod(np.arange(side**2), side)
        tiles = rows // HEIGHT * across + columns // WIDTH
        slots = tiles * LANES + rows % HEIGHT * WIDTH + columns % WIDTH
        return cls._with_slots(side, across, slots)

    @classmethod
    def grouped(cls, groups: Codes) -> Self:
        """Return a layout with the nodes in the order of their groups' numbers."""
        blocks = cls.of(isqrt(len(groups)))
        # Within a group, neighbours stay together, as they have much the same sources.
        return cls._with_slots(blocks.side, 0, np.argsort(np.lexsort((blocks.slots, groups))))

    @classmethod
    def _with_slots(cls, side: int, across: int, slots: Codes) -> Self:
        tiles = (slots.max() // (STRIP * LANES) + 1) * STRIP
        nodes, inside = zeros(tiles), zeros(tiles)
        nodes[:] = NO_NODE
        nodes.flat[slots], inside.flat[slots] = np.arange(side**2), 1
        return cls(side, across, slots, nodes, inside)

    def in_strips(self, by_node: Floats) -> Floats:
        """Rearrange nodes × columns as strips × columns × tiles of a strip × lanes."""
        stripped = zeros(len(self.nodes) // STRIP, by_node.shape[1], STRIP)
        stripped[self._places] = by_node
        return stripped

    def by_node(self, stripped: Floats) -> Floats:
        """Undo `in_strips`."""
        return stripped[self._places]

    @property
    def _places(self) -> tuple[Codes, slice, Codes, Codes]:
        tiles, lanes = np.divmod(self.slots, LANES)
        return tiles // STRIP, slice(None), tiles % STRIP, lanes
