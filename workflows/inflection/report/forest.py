"""Draws effects with their intervals, a row a dataset."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from wuglab.workflows.inflection.analysis.effects import ALL
from wuglab.workflows.reporting.panels import Style, grid, legend, spread

MOST_ROWS_DRAWN = 60
_MARKERS = "osD^v"


def forest(panels: Mapping[str, Mapping[str, pd.DataFrame]], columns: int = 3) -> Figure:
    """Draw a panel for each title, with a row for each dataset and a colour for each series."""
    tables = [rows for series in panels.values() for rows in series.values()]
    datasets = sorted(pd.concat(tables)["dataset"].unique(), key=lambda name: name == ALL)
    names = list(dict.fromkeys(n for series in panels.values() for n in series if len(series[n])))
    height = 0.9 + len(datasets) * (0.15 + 0.05 * len(names))
    figure, axes = grid(len(panels), min(height, 30), columns, shared=True)
    styles: dict[str, Style] = {
        name: {"color": f"C{i}", "marker": _MARKERS[i % len(_MARKERS)], "markersize": 4}
        for i, name in enumerate(names)
    }
    for panel, (title, series) in zip(axes, panels.items(), strict=True):
        drawn = {name: rows for name, rows in series.items() if len(rows)}
        for name, offset in zip(drawn, spread(len(drawn)), strict=True):
            rows = drawn[name]
            places = np.array([datasets.index(dataset) for dataset in rows["dataset"]]) + offset
            panel.hlines(places, rows["low"], rows["high"], styles[name]["color"], linewidth=1.2)
            panel.plot(rows["estimate"], places, linestyle="", **styles[name])
        _label(panel, title, pd.concat(drawn.values()))
    axes[0].set_yticks(range(len(datasets)), datasets)
    axes[0].set_ylim(len(datasets) - 0.5, -0.5)
    if len(names) > 1:
        legend(figure, {n: Line2D([], [], **style) for n, style in styles.items()}, columns=5)
    return figure


def visible_range(rows: pd.DataFrame) -> tuple[float, float]:
    """Return limits that hold all intervals, except one that would flatten the rest."""
    widest = 3 * np.nan_to_num((rows["high"] - rows["low"]).median())
    low = np.fmax(rows["low"].fillna(rows["estimate"]), rows["estimate"] - widest).min()
    high = np.fmin(rows["high"].fillna(rows["estimate"]), rows["estimate"] + widest).max()
    if not rows["term"].iloc[0].startswith("mean"):
        low, high = min(low, 0), max(high, 0)
    margin = 0.06 * (high - low) or 0.5
    return low - margin, high + margin


def _label(panel: Axes, title: str, rows: pd.DataFrame) -> None:
    panel.set(title=title, xlabel=rows["unit"].iloc[0], xlim=visible_range(rows))
    panel.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    panel.tick_params(axis="y", length=0)
    if not rows["term"].iloc[0].startswith("mean"):
        panel.axvline(0, color="0.6", linewidth=0.8, zorder=0)
