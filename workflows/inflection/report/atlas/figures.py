"""Each claim by language and family, and the languages on a map of the world."""

from importlib.resources import files
from typing import Any

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.collections import PolyCollection

from wuglab.workflows.inflection.analysis.claims import CLAIMS
from wuglab.workflows.inflection.analysis.effects import LANGUAGES, NEW_LANGUAGE
from wuglab.workflows.inflection.report.findings import Findings
from wuglab.workflows.inflection.report.forest import visible_range
from wuglab.workflows.inflection.report.sentences import key_of
from wuglab.workflows.reporting.document import Figure
from wuglab.workflows.reporting.panels import WIDTH, grid

MOST_NAMED = 60  # languages on the world map
_SUMMARIES = {LANGUAGES: "Mean over languages", NEW_LANGUAGE: "A new language"}


def claims_by_family(findings: Findings, table: pd.DataFrame) -> list[Figure]:
    variant, names = table["variant"].iloc[0], table.set_index("dataset")["name"]
    claims = [claim for claim in CLAIMS if variant in set(findings.judged(claim)["variant"])]
    if not claims:
        return []
    ordered = table.fillna({"family": ""}).sort_values(["family", "name"], ignore_index=True)
    places = {name: row for row, name in enumerate([*ordered["dataset"], *_SUMMARIES])}
    figure, panels = grid(len(claims), 0.8 + 0.15 * len(places), len(claims), shared=True)
    spans = ordered.reset_index().groupby("family")["index"].agg(["min", "max"])
    for panel, claim in zip(panels, claims, strict=True):
        key = key_of(claim)
        rows = pd.concat(
            [findings.rows(key), *(findings.over_languages(key, s) for s in _SUMMARIES)]
        )
        rows = rows[(rows["variant"] == variant) & rows["dataset"].isin(places)]
        heights = rows["dataset"].map(places)
        colours = np.where(rows["dataset"].isin(_SUMMARIES), "C1", "C0").tolist()
        clear = (rows["low"] > 0) | (rows["high"] < 0)
        for first, last in spans.to_numpy()[::2]:
            panel.axhspan(first - 0.5, last + 0.5, color="0.93", linewidth=0)
        panel.axvline(0, color="0.5", linewidth=0.8)
        panel.hlines(heights, rows["low"], rows["high"], colours, linewidth=1)
        fills = np.where(clear, colours, "white")
        panel.scatter(rows["estimate"], heights, 14, fills, edgecolors=colours, zorder=3)
        title = f"{CLAIMS.index(claim) + 1}. {claim.name.replace('_', ' ').capitalize()}"
        panel.set_title(f"{title}\nclaimed {'>' if claim.sign > 0 else '<'} 0", fontsize=8)
        panel.set(xlabel=rows["unit"].iloc[0], xlim=visible_range(rows))
        panel.locator_params(axis="x", nbins=3)
        panel.tick_params(axis="y", left=False)
        panel.set_yticks([])
    # One text for each row is much quicker to lay out than a tick on every panel.
    beside: dict[str, Any] = {"va": "center", "fontsize": 7, "textcoords": "offset points"}
    for row, name in enumerate([*names[ordered["dataset"]], *_SUMMARIES.values()]):
        where = panels[0].get_yaxis_transform()
        panels[0].annotate(name, (0, row), (-3, 0), where, ha="right", **beside)
    for family, (first, last) in spans.iterrows():
        where = panels[-1].get_yaxis_transform()
        panels[-1].annotate(str(family), (1, (first + last) / 2), (3, 0), where, **beside)
    panels[0].set_ylim(len(places) - 0.5, -0.5)
    caption = (
        "Each claim's contrast, by language and family. A filled dot has an interval that excludes "
        "zero. A language with too few regular or irregular paradigms has no dot."
    )
    return [Figure("claims-by-family", caption, figure)]


def world_map(table: pd.DataFrame) -> list[Figure]:
    placed = table.dropna(subset=["latitude", "longitude", "prediction_accuracy"])
    if placed.empty:
        return []
    figure = matplotlib.figure.Figure(figsize=(WIDTH, 4.4), layout="constrained")
    axes = figure.subplots()
    outline = (files("wuglab.workflows.reporting") / "land.txt").read_text(encoding="ascii")
    land = [np.array(line.split(), int).reshape(-1, 2) for line in outline.splitlines()]
    axes.add_collection(PolyCollection(land, color="0.88", linewidths=0.4))
    x, y, shares = (placed[name] for name in ("longitude", "latitude", "prediction_accuracy"))
    dots = axes.scatter(
        x, y, 12 + 90 * shares.rank(pct=True), shares, edgecolors="white", linewidths=0.6
    )
    figure.colorbar(
        dots,
        label="share of symbols that the map predicts",
        shrink=0.45,
        location="bottom",
        pad=0,
        aspect=40,
    )
    taken = placed[["longitude", "latitude"]].to_numpy().tolist()
    for row in placed.itertuples() if len(placed) <= MOST_NAMED else ():
        code = row.dataset.removeprefix("atlas-").removeprefix("unimorph-")
        around = [(row.longitude + dx, row.latitude + dy) for dx, dy in _BESIDE]
        taken.append(max(around, key=lambda place: _room(place, taken)))
        axes.annotate(code, taken[-1], fontsize=6.5, ha="center", va="center")
    axes.set(xlim=(min(-130, x.min() - 9), max(155, x.max() + 9)), ylim=(-57, 80), aspect="equal")
    axes.set_axis_off()
    caption = (
        "Where the languages are spoken. Larger and lighter dots have more of their symbols "
        "predicted, which depends on word length too. The outline is Natural Earth's."
    )
    if lacking := len(table) - len(placed):
        caption += f" {lacking} without coordinates are left out."
    return [Figure("world", caption, figure)]


_BESIDE = [(6, 0), (-6, 0), (0, 3.6), (0, -3.6), (5, 3), (-5, 3), (5, -3), (-5, -3)]  # degrees


def _room(place: tuple[float, float], taken: list[list[float]]) -> float:
    """Measure how free a place is for a label, which is twice as wide as it is high."""
    return min(float(np.hypot(*((np.array(taken) - place) * (0.5, 1)).T).min()), 3.0)
