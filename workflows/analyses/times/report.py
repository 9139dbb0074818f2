"""The report's section on reaction times."""

from collections.abc import Iterator

import matplotlib.figure
import numpy as np
import pandas as pd

from wuglab.figure_style import COLUMN_WIDTH, PAGE_WIDTH, series_style
from wuglab.workflows.analyses.times.analysis import ReactionTimes
from wuglab.workflows.analyses.times.baselines import BASELINES, TRIE, TRIGRAM
from wuglab.workflows.analyses.times.effects import FEWEST_IN_A_GROUP, GROUPS, TimeEffects
from wuglab.workflows.analyses.times.method import base_in_words, exclusions, method
from wuglab.workflows.reporting.document import (
    AFTER_FINDINGS,
    Block,
    Caution,
    Figure,
    Finding,
    Section,
    Table,
    Text,
)
from wuglab.workflows.reporting.names import dataset_name, variant_label, variant_name
from wuglab.workflows.reporting.wording import (
    capitalised,
    counted,
    listed,
    number,
    span,
    with_interval,
)
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.crossed_estimates import FEWEST_SEEDS
from wuglab.workflows.statistics.multiple_comparisons import SIGNIFICANCE

NEGLIGIBLE_GAIN = 0.02
"""A model is said to explain nothing only if every one of its intervals ends below this."""

DECIMALS = 4  # since a gain of 0.001 can be clear
MOST_DRAWN = 18
_BASELINE_LABELS = {TRIE: "Trie baseline", TRIGRAM: "Trigram baseline"}
_MEASURE_NAMES = {"recoded": "recoding", "recalled": "recall", "recalled_s21": "recall as in S21"}
_GROUP_HEADINGS = dict(zip(GROUPS, ("Taught words", "Untaught words"), strict=True))


def sections(record: StudyRecord) -> Iterator[Section]:
    for label, trials in record.trials_with(ReactionTimes()).items():
        name, effects = dataset_name(record, label), TimeEffects(record, trials)
        table = effects.table()
        where = f" for {name}" if len({trial.dataset for trial in record.trials}) > 1 else ""
        blocks: list[Block] = [
            Finding(_finding(record, effects, table, f"the reaction times{where}")),
            Text(f"{exclusions(effects)} {_taught(effects)}"),
            *_cautions(record, effects, table),
        ]
        if len(table):
            blocks += [_figure(record, effects, table), _table(record, effects, table)]
            blocks.append(method(effects, table, f"Reaction times{where}"))
        yield Section(f"{name}: reaction times", blocks, AFTER_FINDINGS)


def _finding(record: StudyRecord, effects: TimeEffects, table: pd.DataFrame, times: str) -> str:
    own, base = table[~table["variant"].isin(BASELINES)], base_in_words(effects.words)
    if table.empty:
        words = counted(int(effects.usable.sum()), "usable word")
        return f"Nothing can be said of {times}: {words} are too few to allow for {base}."
    if not effects.judged:
        return f"Nothing can be said of {times}, since no model takes enough of the words."
    gains = table.groupby("variant")["gain"].max()
    beside = listed(
        f"a {b.strip('()')} adds {number(gains[b], DECIMALS)}" for b in BASELINES if b in gains
    )
    beside = f" Counted from the same forms, {beside}." if beside else ""
    models = [variant_name(record, variant) for variant in effects.judged]
    subject = models[0] if len(models) == 1 else "any model"
    nothing = (
        f"{capitalised(subject)} explains nothing"
        if len(models) == 1
        else "No model explains anything"
    )
    if own.empty:
        return f"{nothing} of {times} beyond {base}: no measure tells the words apart further."

    clear = own[own["clear"]]
    best = (clear if len(clear) else own).sort_values("gain", kind="stable").iloc[-1]
    model, measure = variant_name(record, best["variant"]), _measure_name(best["predictor"])
    added = f"adds {number(best['gain'], DECIMALS)}"
    if not np.isnan(best["low"]):
        low, high = (number(best[end], DECIMALS) for end in ("low", "high"))
        added += f" (95% interval {low} to {high})"
    added += f" to an R² of {number(best['base_r2'])}"
    if len(clear):
        others = [
            variant_name(record, v) for v in clear["variant"].unique() if v != best["variant"]
        ]
        too = f", as {'do' if len(others) > 1 else 'does'} {listed(others, 4)}" * bool(others)
        too = too or ", and no other model clearly does" * (len(models) > 1)
        lead = f"{capitalised(model)} explains part of {times} beyond {base}{too}"
        return f"{lead}. Its {measure} {added}.{beside}"
    whose = "its" if len(models) == 1 else f"{model}'s"
    figure = f"the best measure, {whose} {measure}, {added}"
    groups = [
        name.lower() for group, name in _GROUP_HEADINGS.items() if own["low" + group].max() > 0
    ]
    if groups and not best["low"] > 0:
        figure += f", though some measure gains among the {listed(groups)} alone"
    elif (own["high"] < NEGLIGIBLE_GAIN).all() and not (own["p_holm"] < SIGNIFICANCE).any():
        return f"{nothing} of {times} beyond {base}: {figure}.{beside}"
    elif own["low"].isna().any():
        figure += f", and a model that learns with randomness needs {FEWEST_SEEDS} seeds for a test"
    elif best["low"] > 0:
        figure += f", which may be chance among {len(own)} measures"
    lead = f"It is unclear whether {subject} explains anything of {times} beyond {base}"
    return f"{lead}: {figure}.{beside}"


def _taught(effects: TimeEffects) -> str:
    counts = set(effects.taught_counts())
    how_many = span(counts) + ", by seed," * (len(counts) > 1)
    return (
        f"Of these words, {how_many} were among the training forms. A measure gets no credit "
        "merely for telling those from the rest."
    )


def _cautions(record: StudyRecord, effects: TimeEffects, table: pd.DataFrame) -> Iterator[Caution]:
    words = effects.words
    if (lost := words.timed & ~words.in_alphabet).any():
        yield Caution(
            f"Words that have a symbol that the dataset lacks are left out for all the models: "
            f"{lost.sum():,} of {words.timed.sum():,}, namely {listed(words.table['form'][lost])}."
        )
    own = table[~table["variant"].isin(BASELINES)].groupby("variant")["words"].min()
    fewer = {variant: f"{n:,}" for variant, n in own[own < table["words"].max()].items()}
    fewer |= {variant: "too few" for variant in effects.variants if variant not in effects.judged}
    if fewer and len(table):
        counts = (f"{variant_name(record, str(name))} on {n}" for name, n in fewer.items())
        yield Caution(
            f"Some models could not be judged on all {table['words'].max():,} words, so their "
            f"gains are not strictly comparable with the others': {listed(counts)}."
        )
    if lacking := words.without_frequency(effects.usable):
        yield Caution(
            f"The dataset has no frequency for {lacking:,} of the {effects.usable.sum():,} "
            "words. If they are real words, a model may get credit that belongs to frequency. "
            "Name a column of frequencies among the `controls` of `times_columns`."
        )
    if words.participants is not None and effects.why_not_mixed:
        yield Caution(
            f"No mixed model was fitted, since {effects.why_not_mixed}. The coefficients are "
            "those of the words' means."
        )


def _measure_name(predictor: str) -> str:
    return _MEASURE_NAMES.get(predictor, predictor.replace("_", " "))


def _labels(record: StudyRecord, table: pd.DataFrame) -> list[str]:
    return [_BASELINE_LABELS.get(name) or variant_label(record, name) for name in table["variant"]]


def _figure(record: StudyRecord, effects: TimeEffects, table: pd.DataFrame) -> Figure:
    priority = table["gain"].mask(table["variant"].isin(BASELINES), np.inf)
    drawn = table.loc[priority.nlargest(MOST_DRAWN).index].sort_index()
    labels = [
        f"{label}: {_measure_name(predictor)}"
        for label, predictor in zip(_labels(record, drawn), drawn["predictor"], strict=True)
    ]
    width = COLUMN_WIDTH if max(map(len, labels)) <= 32 else PAGE_WIDTH
    figure = matplotlib.figure.Figure((width, 0.7 + 0.18 * len(drawn)), layout="constrained")
    axes, variants = figure.add_subplot(), list(drawn["variant"].unique())
    axes.axvline(0, color="black", linewidth=0.6)
    for place, row in enumerate(drawn.itertuples()):
        colour = series_style(variants.index(row.variant))["color"]
        colour = "grey" if row.variant in BASELINES else colour
        axes.plot([row.low, row.high], [place, place], color=colour)
        axes.plot(row.gain, place, "o", color=colour, mfc=colour if row.clear else "white")
    axes.set_yticks(range(len(drawn)), labels)
    axes.set(xlabel="Gain in R²", ylim=(len(drawn) - 0.5, -0.5))
    axes.locator_params(axis="x", nbins=4)
    caption = (
        f"What each measure adds to the cross-validated R² of log reaction time, beyond "
        f"{base_in_words(effects.words)}, with its 95% interval. A filled point is a gain that is "
        "still clear when the number of measures is allowed for."
    )
    if len(drawn) < len(table):
        caption += f" Only the best {len(drawn)} of {len(table)} measures are drawn."
    return Figure(f"times-{effects.label}", caption, figure, headline=True)


def _table(record: StudyRecord, effects: TimeEffects, table: pd.DataFrame) -> Table:
    shown = pd.DataFrame({"Model": _labels(record, table)})
    shown["Measure"] = table["predictor"].map(_measure_name)
    if table["words"].nunique() > 1:
        shown["Words"] = table["words"].map("{:,}".format)
    base_r2 = table["base_r2"][table["words"].idxmax()]
    both_groups = all(table["gain" + group].notna().any() for group in GROUPS)
    for group, heading in ({"": "Gain in R²"} | (_GROUP_HEADINGS if both_groups else {})).items():
        intervals = table[[name + group for name in ("gain", "low", "high")]].to_numpy()
        shown[heading] = [with_interval(interval, DECIMALS) for interval in intervals]
    shown["Coefficient (SE)"] = [
        f"{number(row.coefficient, 4)} ({number(row.standard_error, 4)})"
        for row in table.itertuples()
    ]
    shown["Holm's p"] = ["< 0.001" if p < 0.001 else number(p) for p in table["p_holm"]]
    caption = (
        f"Gains over a base with R² = {number(base_r2)}, with 95% intervals. A "
        "coefficient is the change in natural log time for one unit of the measure, so 0.01 is 1% "
        "slower. A measure that is the same for all words is not listed."
    )
    if not both_groups:
        caption += (
            f" Taught and untaught words are shown apart only if each has {FEWEST_IN_A_GROUP}."
        )
    return Table(f"time-effects-{effects.label}", caption, table, shown)
