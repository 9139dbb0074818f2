"""Shows what a c-net learned: each hidden unit's weights, and the constraint closest to it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from wuglab.forms import Form
from wuglab.models.capabilities import Tables
from wuglab.models.cnet.model import Cnet
from wuglab.models.cnet.units import UnitReader, UnitReading
from wuglab.models.explanation import Explanation, scored_words, shown_of, with_the_rest
from wuglab.models.feature_tables import BOUNDARY
from wuglab.models.matrix_picture import draw_cells

BANDS = 10
UNITS_SHOWN = 24  # in the picture, and in a table unless more are asked for
UNITS_FOR_A_WORD = 10
LEAST_PENALTY = 0.05  # that a word's explanation names
NO_INFLUENCE = 1e-4  # most units of a large net stay below this, and are not worth reading
FORMS_AT_ONCE = 6000  # which bounds the memory that an explanation takes
FEATURES_DRAWN = 60
COLUMNS = 56  # of cells, across the picture
CELL = 0.15  # inches


def picture(model: Cnet, forms: Sequence[Form] = ()) -> Figure:
    """Draw a block for each unit, the most influential first, in bands across the page."""
    names, units = np.array([*model.features.names, BOUNDARY]), _strongest_units(model).index
    blocks = [model.feature_weights(unit) for unit in units]
    sizes = abs(np.vstack(blocks)).max(axis=0) if blocks else np.zeros(len(names))
    features, limit = np.sort(np.argsort(-sizes)[:FEATURES_DRAWN]), sizes.max() or 1
    pitch = max([len(block) + 1 for block in blocks] + [5])
    across = max(1, min(len(units), COLUMNS // pitch))
    starts = range(0, max(len(units), 1), across)[:BANDS]
    width, height = min(across * pitch, COLUMNS) * CELL, len(features) * CELL + 0.25
    figure = Figure(
        figsize=(max(width, 2.5) + 1.3, len(starts) * height + 0.6), layout="constrained"
    )
    for axes, start in zip(figure.subplots(len(starts), squeeze=False).flat, starts, strict=True):
        cells, labels = np.full((across, pitch, len(features)), np.nan), {}
        for i, block in enumerate(blocks[start : start + across]):
            cells[i, : len(block)] = block[:, features]
            labels[i * pitch + len(block) / 2] = f"unit {units[start + i] + 1}"
        matrix = cells.reshape(-1, len(features)).T
        draw_cells(axes, matrix, names[features], labels, "RdBu_r", (-limit, limit), rotation=0)
    key = f"A column for each place that a unit reads.\nBlue −{limit:.2g}, red +{limit:.2g}."
    for drawn, total, what in (
        (min(len(units), across * BANDS), len(model.unit_weights), "units"),
        (len(features), len(names), "features"),
    ):
        if drawn < total:
            key += f" The strongest {drawn} of {total:,} {what}."
    figure.supxlabel(key, size=8)
    return figure


def tables(model: Cnet, forms: Sequence[Form] = (), most: int = UNITS_SHOWN) -> Tables:
    title = shown_of(most, len(model.unit_weights), "hidden units", "most influential")
    return {title: unit_table(model, most)}


def explain(model: Cnet, forms: Sequence[Form]) -> Explanation:
    scores, reader = model.scores(forms), UnitReader(model)
    starts = range(0, len(forms) or 1, FORMS_AT_ONCE)
    reasons = pd.concat(_greatest_penalties(model, forms, start) for start in starts)
    readings = np.empty((len(reasons), 3), object)
    for unit, rows in reasons.groupby("unit").indices.items():
        readings[rows] = reader.read_in(unit - 1, [forms[word] for word in reasons.index[rows]])
    reasons[["segments", "constraint", "scope"]] = readings
    listed = np.bincount(reasons.index, reasons["penalty"], len(forms))
    rest = pd.DataFrame({"penalty": -scores - listed, "constraint": "(all other units)"})
    return Explanation(
        scored_words(forms, scores),
        with_the_rest(reasons.astype({"unit": "Int64"}), rest),
        f"These are the hidden units, {UNITS_FOR_A_WORD} at most, that take most off the word, "
        "beyond what they take off a usual one. The penalties add up to minus the score. A unit is "
        "described by the segments at fault, and by the closest constraint that they violate.",
        part=("unit",),
    )


def _greatest_penalties(model: Cnet, forms: Sequence[Form], start: int) -> pd.DataFrame:
    """List the units that penalise each form most, for some forms from `start` on."""
    penalties = model.excess_penalties(forms[start : start + FORMS_AT_ONCE])
    words, units = np.nonzero(penalties >= LEAST_PENALTY)
    table = pd.DataFrame({"unit": units + 1, "penalty": penalties[words, units]}, words + start)
    table = table.iloc[np.lexsort((-table["penalty"], words))]
    return table.groupby(level=0).head(UNITS_FOR_A_WORD)


def unit_table(model: Cnet, most: int = UNITS_SHOWN) -> pd.DataFrame:
    """Describe the most influential units, each by the constraint that it follows best."""
    units, reader = _strongest_units(model, most), UnitReader(model)
    is_read = units["influence"] > NO_INFLUENCE
    readings = [reader.read(unit) if is_read[unit] else UnitReading("none") for unit in units.index]
    described = pd.DataFrame(readings, units.index, UnitReading._fields)
    return units.join(described).reset_index(drop=True)


def _strongest_units(model: Cnet, most: int = UNITS_SHOWN) -> pd.DataFrame:
    """Rank the units by influence. Up to half of the places go to those that act at a distance."""
    weights, influence = model.unit_weights, model.example_penalties().std(axis=0)
    table = pd.DataFrame(
        {"unit": np.arange(len(weights)) + 1, "weight": weights, "influence": influence}
    ).sort_values("influence", ascending=False, kind="stable")
    is_distant = table.index.isin(model.long_distance_units)
    distant = table[is_distant][: max(most // 2, most - (~is_distant).sum())]
    local = table[~is_distant][: most - len(distant)]
    return table[table.index.isin([*local.index, *distant.index])]
