"""A matrix as coloured cells, with named rows and columns."""

from collections.abc import Iterable, Mapping

from matplotlib.axes import Axes
from numpy.typing import ArrayLike

GAP = 0.25  # between the cells and a name, in cells


def draw_cells(
    axes: Axes,
    cells: ArrayLike,
    rows: Iterable[str],
    columns: Mapping[float, str],
    colours: str,
    limits: tuple[float, float],
    rotation: int = 90,
) -> None:
    """`columns` gives each name by its place, where a cell's middle is at a half.

    The names are plain text, since ticks would take most of the time to draw.
    """
    axes.pcolormesh(cells, cmap=colours, vmin=limits[0], vmax=limits[1])
    axes.invert_yaxis()
    axes.set_axis_off()
    foot = axes.get_ylim()[0] + GAP
    for row, name in enumerate(rows):
        axes.text(-GAP, row + 0.5, name, ha="right", va="center", size=8)
    for place, name in columns.items():
        axes.text(place, foot, name, ha="center", va="top", size=8, rotation=rotation)


def centred(names: Iterable[str]) -> dict[float, str]:
    """Write a name at the centre of each column."""
    return {column + 0.5: name for column, name in enumerate(names)}
