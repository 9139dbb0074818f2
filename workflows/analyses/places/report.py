"""The O/E table by place beside each model's ratings, the OCP, and doubled consonants."""

from collections.abc import Iterator

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from wuglab.figure_style import PAGE_WIDTH, SMALLEST_TEXT
from wuglab.models.matrix_picture import centred, draw_cells
from wuglab.workflows.analyses.places.analysis import PLACES, PlaceAvoidance
from wuglab.workflows.analyses.places.pairs import DISTANCES, places_of
from wuglab.workflows.comparison.findings import MOST_DATASETS_NAMED
from wuglab.workflows.comparison.models import ModelComparison
from wuglab.workflows.comparison.side_by_side import side_by_side
from wuglab.workflows.comparison.unattested_forms import scores_of
from wuglab.workflows.reporting.document import (
    AFTER_FINDINGS,
    Block,
    Figure,
    Finding,
    Method,
    Section,
    Table,
    Text,
)
from wuglab.workflows.reporting.panels import wrapped
from wuglab.workflows.reporting.wording import capitalised, listed, number
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.item_estimates import Floats

MODELS_DRAWN = 7
ACROSS = 4
PLACES_NUMBERED = 6  # more leave no room for a number in each cell
METHOD = Method(
    "For each pair of places of articulation, O/E is how often the two occur together in the "
    "dataset, over how often they would if slots were filled independently. Forms that repeat a "
    "segment were left out. A model's rating of a pair is the mean percentile that it gives the "
    "unattested forms with that pair. Its avoidance is the AUC of unattested forms with no two "
    "segments of one place against those with an adjacent pair, or with only a distant one, with "
    "each form weighted by its segments' frequencies in their slots. Its preference for final "
    "doubling is the share of unattested pairs of forms in which 1-2-2 scores above 1-1-2."
)


def sections(record: StudyRecord) -> Iterator[Section]:
    by_dataset = record.trials_with(PlaceAvoidance()).values()
    if comparisons := [ModelComparison(record, trials, PLACES) for trials in by_dataset]:
        text = (
            "Do the models avoid consonants of one place (the OCP)? A higher figure is better only "
            "where O/E shows that the language has the pattern. Only the language's gaps are "
            "scored, so a model with no preference in doubling can fall somewhat below 0.5."
        )
        blocks: list[Block] = [METHOD, Text(text), *side_by_side(comparisons, "ocp")]
        for compared in comparisons:
            blocks += _finding(compared) * (len(comparisons) <= MOST_DATASETS_NAMED)
            blocks += _by_place(compared)
        yield Section("Co-occurrence by place", blocks, AFTER_FINDINGS + 2)


def _finding(compared: ModelComparison) -> list[Finding]:
    parts = []
    for metric, pairs in zip(PLACES, ("adjacent", "distant"), strict=False):
        if means := sorted(e.mean for e in compared.estimates.get(metric, {}).values()):
            ends = dict.fromkeys(number(mean, 2) for mean in (means[0], means[-1]))
            parts.append(f"{' to '.join(ends)} for {pairs} pairs")
    who = f"{compared.name(*compared.trials)}'s" if len(compared.trials) == 1 else "the models'"
    text = (
        f"{compared.title}: {who} avoidance of two consonants of one place has an AUC of "
        f"{listed(parts)}, where 0.5 is none."
    )
    return [Finding(text)] if parts else []


def _by_place(compared: ModelComparison) -> Iterator[Block]:
    places = places_of(compared.dataset)
    pairs, doublings = places.pair_counts(), places.doubling_counts()
    best = compared.leading(MODELS_DRAWN)
    by_pair, by_doubling = _mean_ratings(compared)
    pair_ratings, doubling_ratings = (
        ratings[best].rename(columns=compared.row_label) for ratings in (by_pair, by_doubling)
    )
    note = "O/E, and each model's rating, where 50 is an average form."
    if compared.redrawn:
        note += " The counts are those of the first seed's sample."
    if len(best) < len(compared.trials):
        note += f" Only the best {len(best)} of {len(compared.trials):,} models are shown."
    for distance in DISTANCES:
        if pairs["oe"][rows := pairs["distance"] == distance].notna().any():
            yield Figure(
                f"places-{distance}-{compared.label}",
                f"{compared.title}, {distance} pairs, with the earlier segment's place in rows and "
                f"the later one's in columns. {note} Darker pairs are avoided more.",
                _figure(places.names, pairs["oe"][rows].to_numpy(), pair_ratings[rows]),
            )
    same = pairs["first"] == pairs["second"]
    within = pairs[same].drop(columns="second").rename(columns={"first": "place"})
    yield Table(
        f"places-{compared.label}",
        f"{compared.title}, pairs of one place. {note}",
        _with_ratings(pairs, by_pair),
        _rounded(within, pair_ratings[same]),
        folded=True,
    )
    yield Table(
        f"doubling-{compared.label}",
        f"{compared.title}, identical segments in forms of three or more. {note}",
        _with_ratings(doublings, by_doubling),
        _rounded(doublings, doubling_ratings),
        reshaped=True,
    )


def _mean_ratings(compared: ModelComparison) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the ratings of the pairs and of the doublings, with a column for each model."""
    by_pair, by_doubling = {}, {}
    for variant, trials in compared.trials.items():
        by_seed = []
        for trial in trials:
            places = places_of(compared.record.dataset(trial))
            by_seed.append(places.ratings(scores_of(compared.record.model(trial), places.forms)))
        by_pair[variant] = np.mean([pairs for pairs, _ in by_seed], axis=0)
        by_doubling[variant] = np.mean([doublings for _, doublings in by_seed], axis=0)
    return pd.DataFrame(by_pair), pd.DataFrame(by_doubling)


def _with_ratings(counts: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    """Return a row for each row of the counts and each model."""
    parts = [counts.assign(model=model, percentile=column) for model, column in ratings.items()]
    return pd.concat(parts, ignore_index=True)


def _rounded(counts: pd.DataFrame, ratings: pd.DataFrame) -> pd.DataFrame:
    counts = (
        counts.assign(
            expected=counts["expected"].apply(number, decimals=0),
            oe=counts["oe"].apply(number, decimals=2),
        )
        .rename(columns={"oe": "O/E"})
        .rename(columns=capitalised)
    )
    return pd.concat([counts, ratings.map(number, decimals=0)], axis=1)


def _figure(names: list[str], oe: Floats, ratings: pd.DataFrame) -> matplotlib.figure.Figure:
    count = 1 + ratings.shape[1]
    down = -(-count // ACROSS)
    across = -(-count // down)
    size = min(PAGE_WIDTH, 1.1 + 1.6 * across), 0.1 + max(1.6, 0.5 + 0.14 * len(names)) * down
    figure = matplotlib.figure.Figure(size, layout="constrained")
    panels = [("O/E", oe, 2, 2), *((str(m), r.to_numpy(), 100, 0) for m, r in ratings.items())]
    for i, (title, values, top, digits) in enumerate(panels):
        axes = figure.add_subplot(down, across, i + 1)
        cells = values.reshape(len(names), -1)
        rows = [f"{name} {n}" for n, name in enumerate(names, 1)] * (i % across == 0)
        columns = centred(str(n) for n in range(1, len(names) + 1))
        draw_cells(axes, cells, rows, columns, "Blues_r", (0, top), rotation=0)
        axes.set_title(wrapped(title, 22))
        if len(names) <= PLACES_NUMBERED:
            _write_numbers(axes, cells, top, digits)
    return figure


def _write_numbers(axes: Axes, cells: Floats, top: float, digits: int) -> None:
    for (row, column), value in np.ndenumerate(cells):
        colour = "white" if value / top < 0.4 else "black"
        place = column + 0.5, row + 0.5
        text = number(value, digits).removeprefix("0" * bool(digits))
        axes.text(
            *place, text, ha="center", va="center", size=SMALLEST_TEXT, c=colour, in_layout=False
        )
