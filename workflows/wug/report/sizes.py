"""Learning from a growing vocabulary: the errors by kind at each size of the data."""

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from wuglab.figure_style import series_style
from wuglab.workflows.reporting.document import Block, Figure, Finding, Section
from wuglab.workflows.reporting.names import dataset_name, variant_label, variant_name
from wuglab.workflows.reporting.panels import grid, legend, size_axis
from wuglab.workflows.reporting.wording import capitalised
from wuglab.workflows.wug.analysis.errors import ERRORS
from wuglab.workflows.wug.report.errors import error_shares, irregular_questions
from wuglab.workflows.wug.report.study_answers import StudyAnswers

_MOST_PANELS = 9


def errors_by_size(largest: StudyAnswers) -> Section | None:
    if len(largest.record.all_sizes.sizes) < 2:
        return None
    study = StudyAnswers(largest.record.all_sizes)
    rows = study.marked.dropna(subset="size").astype({"size": int})
    # The figures follow `accuracy`, which is of the held-out questions if there are any.
    rows = rows[rows["source"] == rows.groupby("dataset")["source"].transform("min")]
    if rows["size"].nunique() < 2 or rows["error"].isna().all():
        return None
    accuracy, errors = study.shares(rows, "size"), error_shares(study, rows, "size")
    table = pd.concat([accuracy.assign(error="Right answer"), errors])
    caption = (
        "Right answers and errors at each size of the training data, as shares of all answers."
    )
    blocks: list[Block] = [
        _figure(largest, rows, errors),
        largest.table("errors-by-size", caption, table, "error", "variant", "size"),
    ]
    if len(irregular := irregular_questions(rows)):
        over = study.shares(irregular, "size", column="over_regularised")
        caption = "Over-regularisation at each size, as a share of the irregular forms asked for."
        blocks.append(
            largest.table("over-regularisation-by-size", caption, over, "variant", "size")
        )
        if over["dataset"].nunique() == 1:
            blocks.append(_finding(largest, over, irregular["unit"].iloc[0]))
    return Section("Errors as the vocabulary grows", blocks)


def _finding(study: StudyAnswers, over: pd.DataFrame, unit: str) -> Finding:
    """Describe the course of over-regularisation in the model that is most accurate in the end."""
    accuracy = study.marked.groupby("variant")["correct"].mean()
    best = str(accuracy.reindex(over["variant"].unique()).idxmax())
    own = over[over["variant"] == best].sort_values("size", ignore_index=True)
    first, peak, last = own.iloc[0], own.iloc[own["share"].argmax()], own.iloc[-1]
    text = (
        f"With {first['size']:,} {unit} of {dataset_name(study.record, first['dataset'])}, "
        f"{variant_name(study.record, best)} over-regularises {first['share']:.0%} of the "
        f"irregular forms, and with {last['size']:,} it over-regularises {last['share']:.0%}."
    )
    if peak["low"] > max(first["high"], last["high"]):
        text += f" In between, this peaks at {peak['share']:.0%}, with {peak['size']:,} {unit}."
    return Finding(text)


def _figure(study: StudyAnswers, rows: pd.DataFrame, errors: pd.DataFrame) -> Figure:
    """Give each model on each dataset a panel, with a line for each kind of error."""
    curves = list(errors.groupby(["dataset", "variant"], sort=False))
    figure, panels = grid(min(len(curves), _MOST_PANELS), 2.0, shared=True)
    keys: dict[str, Artist] = {}
    for panel, (_, wrong) in zip(panels, curves, strict=False):
        label, variant = wrong.iloc[0][["dataset", "variant"]]
        for number, kind in enumerate(map(capitalised, ERRORS)):
            if (own := wrong[wrong["error"] == kind])["share"].any():
                [keys[kind]] = panel.plot(own["size"], own["share"], **series_style(number))
        title = f"{dataset_name(study.record, label)}: {variant_label(study.record, variant)}"
        panel.set(title=title, ylim=(0, 1.1 * errors["share"].max()))
        _label_axes(panel, rows[rows["dataset"] == label])
    figure.supylabel("Share of all answers")
    legend(figure, keys, columns=2 if len(panels) == 1 else 4)
    caption = "Each kind of error at each size of the training data."
    if len(curves) > _MOST_PANELS:
        caption += f" Only the first {_MOST_PANELS} of {len(curves)} panels are drawn."
    return Figure("errors-by-size", caption, figure)


def _label_axes(panel: Axes, rows: pd.DataFrame) -> None:
    size_axis(panel, sorted(set(rows["size"])))
    panel.set_xlabel(capitalised(rows["unit"].iloc[0]))
    panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
