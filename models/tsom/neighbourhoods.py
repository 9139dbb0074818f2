"""S7, S8 and S14 on tiles: which tiles learn round a winner, and how much each node does."""

from typing import NamedTuple, Self

import numpy as np

from wuglab.models.coding import Codes
from wuglab.models.tsom.equations import Neighbourhood
from wuglab.models.tsom.inputs import Floats
from wuglab.models.tsom.lanes import LANES, differ, inlined, load, spread, store, zeros
from wuglab.models.tsom.tiles import HEIGHT, WIDTH, NodeGrid


class Stencil(NamedTuple):
    """A neighbourhood's gains for every place round the winner, and room for `cover` to write."""

    reach: int  # in rows or columns
    windows: Floats  # by the place of a block's last node, from `reach` above and left of a winner
    tiles: Codes
    gains: Floats  # for each of `tiles`

    @classmethod
    def of(cls, neighbourhood: Neighbourhood, grid: NodeGrid) -> Self:
        reach = min(int(neighbourhood.radius), grid.side - 1)
        rows = np.arange(1 - HEIGHT - reach, reach + HEIGHT)
        columns = np.arange(1 - WIDTH - reach, reach + WIDTH)
        field = neighbourhood.gains(rows[:, None], columns)
        blocks = np.lib.stride_tricks.sliding_window_view(field, (HEIGHT, WIDTH))
        windows = zeros(*blocks.shape[:2])
        windows[:] = blocks.reshape(windows.shape)
        return cls(reach, windows, np.zeros(len(grid.nodes), np.int64), zeros(len(grid.nodes)))


@inlined
def cover(stencil: Stencil, grid: NodeGrid, winner: int) -> int:
    """List the tiles that learn round this winner in the stencil, and return how many they are."""
    if not stencil.reach:  # the winner learns alone, in any layout
        stencil.tiles[0], lane = divmod(grid.slots[winner], LANES)
        store(stencil.gains, 0, load(stencil.windows, divmod(LANES - 1 - lane, WIDTH)))
        return 1
    row, column = divmod(winner, grid.side)
    count, reach = 0, stencil.reach
    for down in _within(row, reach, HEIGHT, grid.side):
        for along in _within(column, reach, WIDTH, grid.side):
            tile = down * grid.across + along
            last_row, last_column = (down + 1) * HEIGHT - 1, (along + 1) * WIDTH - 1
            window = load(stencil.windows, (last_row - row + reach, last_column - column + reach))
            gain = window * load(grid.inside, tile)
            if differ(gain, spread(0)):
                stencil.tiles[count] = tile
                store(stencil.gains, count, gain)
                count += 1
    return count


@inlined
def _within(centre: int, reach: int, size: int, side: int) -> range:
    """Return the blocks of this size, along one axis, that come within reach of the centre."""
    return range(max(centre - reach, 0) // size, min(centre + reach, side - 1) // size + 1)
