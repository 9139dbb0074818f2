"""The models side by side on some metrics: values, and paired differences."""

from collections.abc import Sequence

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wuglab.models.kinds import KINDS
from wuglab.workflows.phonotactics.analysis.comparison import BASELINE, RATINGS, DatasetComparison
from wuglab.workflows.phonotactics.analysis.likelihood import LIKELIHOOD
from wuglab.workflows.reporting.document import Block, Figure, Table, Text
from wuglab.workflows.reporting.wording import listed, number, with_interval
from wuglab.workflows.statistics.intervals import Interval

MODELS_DRAWN = 30
COLOURS = {kind: f"C{i}" for i, kind in enumerate(KINDS)}


def side_by_side(analysis: DatasetComparison, wanted: Sequence[str], topic: str) -> list[Block]:
    metrics = [metric for metric in wanted if metric in analysis.estimates]
    blocks: list[Block] = []
    if lacking := [metric for metric in wanted if metric not in metrics]:
        blocks.append(Text(f"Too few forms, or too few different values, for {listed(lacking)}."))
    if not metrics:
        return blocks
    variants = list(analysis.runs)
    if any(BASELINE in analysis.estimates[metric] for metric in metrics):
        variants.append(BASELINE)
    name = f"{topic}-{analysis.label}"
    blocks.append(_values(analysis, metrics, variants, name))
    if len(variants) > 1:
        drawn = analysis.leading(variants, MODELS_DRAWN)
        caption = (
            "Above, means over seeds; below, each model minus the one named, paired by item and by "
            "seed. Bars are 95% intervals."
        )
        if len(drawn) < len(variants):
            caption += f" Only the best {len(drawn)} models are drawn."
        blocks.append(Figure(name, caption, _figure(analysis, metrics, drawn)))
        blocks.append(_differences(analysis, metrics, variants, topic))
    return blocks


def _values(
    analysis: DatasetComparison, metrics: list[str], variants: list[str], name: str
) -> Table:
    intervals = {(v, m): analysis.interval(m, v) for v in variants for m in metrics}
    data = pd.DataFrame(
        [
            (v, m, len(analysis.estimates[m].get(v, ())), *each)
            for (v, m), each in intervals.items()
        ],
        columns=["model", "metric", "seeds", *Interval._fields],
    )
    cells = {m: [with_interval(intervals[v, m]) for v in variants] for m in metrics}
    caption = "Means over seeds, with 95% intervals over items and seeds."
    shown, ceilings = pd.DataFrame({"model": variants} | cells), analysis.items.ceilings
    if ceilings.keys() & metrics:
        data["ceiling"] = data["metric"].map(ceilings)
        shown.loc[len(shown)] = ["(ceiling)", *(number(ceilings.get(m, np.nan)) for m in metrics)]
        caption += " The ceiling comes from how well random halves of the raters agree."
    return Table(name, caption, data, shown)


def _differences(
    analysis: DatasetComparison, metrics: list[str], variants: list[str], topic: str
) -> Table:
    rows = [
        (metric, variant, rival, analysis.difference(metric, variant, rival))
        for metric in metrics
        for rival in analysis.leaders(metric).values()
        for variant in variants
        if variant != rival
    ]
    labels = ["metric", "model", "minus"]
    data = pd.DataFrame([(*r[:3], *r[3]) for r in rows], columns=[*labels, *Interval._fields])
    shown = data[labels].assign(difference=[with_interval(row[3]) for row in rows])
    caption = "Paired differences from the best model of each kind."
    return Table(f"paired-{topic}-{analysis.label}", caption, data, shown, folded=True)


def _figure(
    analysis: DatasetComparison, metrics: list[str], variants: list[str]
) -> matplotlib.figure.Figure:
    size = (1.6 + max(2.2 * len(metrics), 4), 1.5 + 0.4 * len(variants))
    figure = matplotlib.figure.Figure(figsize=size, layout="constrained")
    panels = figure.subplots(2, len(metrics), sharey=True, squeeze=False)
    colours = [COLOURS.get(analysis.kinds.get(variant, ""), "grey") for variant in variants]
    for metric, above, below in zip(metrics, *panels, strict=True):
        leaders = analysis.leaders(metric)
        rival = leaders.get("maxent", next(iter(leaders.values())))
        _dots(above, [analysis.interval(metric, variant) for variant in variants], colours)
        _dots(below, [analysis.difference(metric, variant, rival) for variant in variants], colours)
        above.set_title(metric, fontsize=9)
        if metric not in (*RATINGS, LIKELIHOOD):
            above.axvline(0.5, color="grey", linewidth=0.8, linestyle=":")
        below.axvline(0, color="grey", linewidth=0.8)
        below.set_xlabel(f"minus {rival}")
    for axes in panels[:, 0]:
        axes.set_yticks(range(len(variants)), variants)
    panels[0, 0].set_ylim(len(variants) - 0.5, -0.5)
    return figure


def _dots(axes: Axes, intervals: list[Interval], colours: list[str]) -> None:
    means, lows, highs = np.array(intervals).T
    axes.hlines(range(len(means)), lows, highs, colors=colours)
    axes.scatter(means, range(len(means)), s=18, c=colours, zorder=3)
    axes.locator_params(axis="x", nbins=4)
