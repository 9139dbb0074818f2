"""Grids of panels, legends and line styles, for the figures of every report."""

import textwrap
from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from wuglab.figure_style import COLUMN_WIDTH, PAGE_WIDTH

Style = dict[str, Any]
"""Matplotlib's keywords for a line."""


def grid(
    count: int, height: float = 1.8, columns: int = 3, shared: bool = False
) -> tuple[Figure, list[Axes]]:
    """Make so many panels, each `height` inches high. One fills a column, and more a page."""
    columns = min(columns, count)
    rows = ceil(count / columns)
    size = (PAGE_WIDTH if columns > 1 else COLUMN_WIDTH, 0.6 + height * rows)
    figure = Figure(figsize=size, layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False, sharey=shared).flat)
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]


def legend(figure: Figure, entries: Mapping[str, Artist], columns: int = 6) -> None:
    """Put a legend above the panels."""
    keys = figure.legend(
        list(entries.values()), [""] * len(entries), loc="outside upper center", ncols=columns
    )
    for text, label in zip(keys.get_texts(), entries, strict=True):
        text.set_text(label)  # given at once, a label that begins with _ would be refused


def size_axis(panel: Axes, sizes: Sequence[int]) -> None:
    """Make the x axis logarithmic, and mark as many of these rising sizes as have room."""
    least_ratio, marked = (sizes[-1] / sizes[0]) ** 0.16, [sizes[-1]]
    for size in reversed(sizes[:-1]):
        if marked[-1] / size >= least_ratio:
            marked.append(size)
    panel.set_xscale("log")
    panel.minorticks_off()
    panel.set_xticks(marked, [f"{size:,}" for size in marked])


def wrapped(label: str, letters: int = 28) -> str:
    """Break a title or an axis's label into lines that fit a panel."""
    return textwrap.fill(label, letters, break_long_words=True, break_on_hyphens=False)


def spread(count: int) -> Sequence[float]:
    """Return offsets for several series in one row of a plot, so that they do not overlap."""
    return ((np.arange(count) - (count - 1) / 2) * min(0.25, 0.7 / count)).tolist()
