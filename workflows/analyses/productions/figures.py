"""Pictures of the speakers' and the models' shares of each pattern."""

from collections.abc import Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter

from wuglab.figure_style import scatter_with_fit, series_style
from wuglab.workflows.analyses.productions.comparison import OTHER, ProductionsComparison
from wuglab.workflows.reporting.document import Figure
from wuglab.workflows.reporting.panels import Style, grid, legend, spread

MOST_CELLS, MOST_PATTERNS = 6, 8


def pattern_figure(comparison: ProductionsComparison, variants: Sequence[str]) -> Figure:
    table = comparison.by_pattern
    cells = table["cell"].unique()
    rows = table.groupby(["variant", "cell"]).size().max()
    height = 0.4 + 0.25 * min(rows, MOST_PATTERNS + 1)
    figure, panels = grid(min(len(cells), MOST_CELLS), height)
    most = 1.08 * table[["speakers_share", "model_share"]].max().max()
    keys = {}
    for panel, cell in zip(panels, cells, strict=False):
        in_cell = table[table["cell"] == cell]
        people = in_cell.groupby("pattern", sort=False)["speakers_share"].mean()
        people = people[[*people.index.drop(OTHER)[:MOST_PATTERNS], OTHER]]
        places = np.arange(len(people))
        keys["Speakers"] = panel.barh(places, people, color="0.82")[0]
        for number, offset in enumerate(spread(len(variants))):
            own = in_cell[in_cell["variant"] == variants[number]].set_index("pattern")
            style: Style = series_style(number) | {"linestyle": "none"}
            [line] = panel.plot(own["model_share"].reindex(people.index), places + offset, **style)
            keys[comparison.row_label(variants[number])] = line
        panel.set_yticks(places, people.index)
        panel.set(title=cell, xlim=(-0.02, most), ylim=(len(people) - 0.5, -0.5))
        panel.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    figure.supxlabel("Share of the responses")
    legend(figure, keys, columns=2 if len(panels) == 1 else 3)
    caption = f"{comparison.title}: how often speakers and models use each pattern, "
    caption += "on average over the words."
    if len(cells) > MOST_CELLS or rows > MOST_PATTERNS + 1:
        caption += f" At most {MOST_CELLS} cells and {MOST_PATTERNS} patterns are drawn."
    return Figure(f"production-patterns-{comparison.label}", caption, figure, headline=True)


def centred_figure(comparison: ProductionsComparison, variants: Sequence[str]) -> Figure:
    figure, panels = grid(len(variants), height=2.0, shared=True)
    for panel, variant in zip(panels, variants, strict=True):
        predictions = comparison.predictions[comparison.trials[variant][0]]
        speakers = predictions.speakers
        model, people = speakers.centred(predictions.shares), speakers.centred(speakers.shares)
        scatter_with_fit(panel, model, people)
        panel.set(title=comparison.row_label(variant), xlabel="Model's share, centred")
    figure.supylabel("Speakers' share, centred")
    caption = (
        f"{comparison.title}: whether a model favours a pattern on the same "
        "words as speakers do. A point is one pattern of one question, for the first seed."
    )
    return Figure(f"production-shares-{comparison.label}", caption, figure)
