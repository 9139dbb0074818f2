"""Draws a search: its history, each setting's effect, and the trade-off between objectives."""

import math
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from wuglab.storage.records import CandidateResult
from wuglab.workflows.planning.ranges import SettingRange
from wuglab.workflows.planning.search_spec import SearchSpec
from wuglab.workflows.reporting.panels import grid, wrapped
from wuglab.workflows.results.search_table import headline_of

PANELS_A_ROW = 4


def history(results: list[CandidateResult], spec: SearchSpec, label: str) -> Figure:
    figure, [axes] = grid(1)
    numbers = [result.number for result in results]
    reached = [headline_of(result, spec) for result in results]
    running = (np.fmax if spec.directions[0] == "maximize" else np.fmin).accumulate(reached)
    axes.step(numbers, running, where="post", color="C1", linewidth=1)
    _scatter(axes, numbers, reached, results)
    if not all(result.objectives for result in results):
        figure.legend(loc="outside upper right", ncols=2)
    axes.set(xlabel="Candidate", ylabel=wrapped(label))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def effects(
    results: list[CandidateResult],
    spec: SearchSpec,
    ranges: dict[str, SettingRange],
    importances: dict[str, float],
    label: str,
) -> Figure:
    """Draw a panel for each setting, with the most important first."""
    figure, panels = grid(len(ranges), 1.6, PANELS_A_ROW, shared=True)
    reached = [headline_of(result, spec) for result in results]
    names = sorted(ranges, key=lambda name: -importances.get(name, 0))
    for axes, name in zip(panels, names, strict=True):
        span, values = ranges[name], [result.settings[name] for result in results]
        if span.choices:
            values = list(map(span.choices.index, values))
            axes.set_xticks(range(len(span.choices)), map(str, span.choices))
            axes.set_xlim(-0.5, len(span.choices) - 0.5)
        elif span.log:
            axes.set_xscale("log")
            axes.tick_params(which="minor", labelbottom=False)
            axes.set_xticks(span.ends, [f"{end:g}" for end in span.ends])
            axes.set_xlim(span.ends[0] / 1.1, span.ends[1] * 1.1)
        _scatter(axes, values, reached, results)
        axes.set_xlabel(name)
        if importances:
            axes.set_title(f"importance {importances.get(name, 0):.0%}")
    figure.supylabel(wrapped(label))
    return figure


def trade_off(
    scored: list[CandidateResult], front: list[CandidateResult], names: list[str]
) -> Figure:
    """Draw the first objective against each of the others."""
    figure, panels = grid(len(names) - 1, 2.2)
    for i, axes in enumerate(panels, 1):
        _scatter(axes, _objective(scored, i), _objective(scored), scored)
        for result, x, y in zip(front, _objective(front, i), _objective(front), strict=True):
            axes.annotate(str(result.number), (x, y), (4, 4), textcoords="offset points")
        axes.set(xlabel=wrapped(names[i]), ylabel=wrapped(names[0]))
        axes.margins(0.1)
    return figure


def _objective(results: list[CandidateResult], which: int = 0) -> list[float]:
    return [result.objectives[which] if result.objectives else math.nan for result in results]


def _scatter(
    axes: Axes, x: Sequence[Any], y: Sequence[float], results: list[CandidateResult]
) -> None:
    axes.plot(x, y, "o", color="C0", markersize=3.5, alpha=0.7)
    for i in (i for i, result in enumerate(results) if result.best):
        axes.plot(x[i], y[i], "*", color="C1", markersize=12)
    axes.set_ymargin(0.12)  # leaves room at the foot for the candidates that have no figure
    for label, marker, chosen in (
        ("stopped early", "|", [result.stopped for result in results]),
        ("failed", "x", [result.error is not None for result in results]),
    ):
        if places := list(compress(x, chosen)):
            foot = axes.get_xaxis_transform()
            axes.plot(
                places, [0.03] * len(places), marker, color="0.4", transform=foot, label=label
            )
