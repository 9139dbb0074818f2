"""Scores against human ratings, overall and by category."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from wuglab.figure_style import scatter_with_fit
from wuglab.workflows.analyses.ratings.analysis import Ratings, fitted
from wuglab.workflows.analyses.ratings.comparison import MOST_TIED, RatingsComparison
from wuglab.workflows.comparison.categories import by_category
from wuglab.workflows.comparison.findings import Aim, findings
from wuglab.workflows.comparison.side_by_side import side_by_side
from wuglab.workflows.reporting.document import (
    AFTER_FINDINGS,
    Block,
    Caution,
    Figure,
    Method,
    Section,
    Table,
    Text,
)
from wuglab.workflows.reporting.names import metric_name
from wuglab.workflows.reporting.panels import grid, wrapped
from wuglab.workflows.reporting.wording import counted, listed, number
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.multiple_comparisons import SIGNIFICANCE, holm

MODELS_DRAWN = 8
ACROSS = 4
AIMS = {"ratings_spearman": Aim("predicting people's ratings", "ρ = ")}
METHOD = Method(
    "Models' scores were correlated with each form's mean rating, over all rated forms and over "
    "those that are not in the dataset. A baseline scored a form only by whether it was among the "
    "training forms. The partial correlation is what is left when a form's length and the "
    "frequency of its segments (a unigram model) are taken out of both sides. The measure of "
    "Hayes & Wilson (2008) is the correlation of exp(score / T) with the ratings, at the "
    "temperature T that suits those ratings best.",
    ("hayes2008",),
)


def sections(record: StudyRecord) -> Iterator[Section]:
    by_dataset = record.trials_with(Ratings()).values()
    if not (comparisons := [RatingsComparison(record, trials) for trials in by_dataset]):
        return
    blocks: list[Block] = [
        METHOD,
        Text(
            "Do the models score forms as people rate them? Knowing only which forms are attested "
            "often does well overall, so the unattested forms are the telling test."
        ),
    ]
    for compared in comparisons:
        ties = _ties(compared)
        compared.handicaps.update(ties)
        blocks += [_sample(compared), *compared.unscored()]
        for variant, tie in ties.items():
            text = f"In {compared.title}, {compared.name(variant)} {tie}"
            blocks.append(Caution(f"{text}, so its correlations rest on the few others."))
    blocks += findings(comparisons, AIMS)
    blocks += side_by_side(comparisons, "ratings", optional=["ratings_partial"])
    for compared in comparisons:
        blocks += _beyond_the_trivial(compared)
        if compared.comparable("ratings_pearson") in compared.estimates:
            blocks += [_scatter(compared), _temperatures(compared)]
        blocks += by_category(compared)
    yield Section("Human ratings", blocks, AFTER_FINDINGS)


def _sample(compared: RatingsComparison) -> Method:
    rated = compared.items.table[compared.common]
    text = (
        f"For {compared.title}, the models were compared on {counted(len(rated), 'rated form')}, "
        f"{(~rated['attested']).sum():,} of them not in the dataset."
    )
    if compared.ceilings:
        text += " The raters' ceiling is the square root of their split-half reliability."
    return Method(text)


def _ties(compared: RatingsComparison) -> dict[str, str]:
    """Find the variants that give most rated forms one score, and say so of each."""
    rated = int(compared.common.sum())
    return {
        variant: f"gives {tied:,} of the {rated:,} rated forms one score"
        for variant in compared.trials
        if (tied := compared.tied_forms(variant)) > max(MOST_TIED * rated, 1)
    }


def _beyond_the_trivial(compared: RatingsComparison) -> list[Block]:
    estimates = compared.estimates.get(compared.comparable("ratings_partial"), {})
    models = [v for v in compared.trials if v in estimates and estimates[v].has_enough_seeds]
    p_values = holm([estimates[model].inference().p_value for model in models])
    adding = [
        compared.name(model)
        for model, p_value in zip(models, p_values, strict=True)
        if p_value < SIGNIFICANCE and estimates[model].mean > 0
    ]
    text = (
        f"A form's length and the frequency of its segments sway raters by themselves. In "
        f"{compared.title}, the partial r shows that {listed(adding) or 'no model'} clearly "
        f"predict{'s' * (len(adding) < 2)} more than those do, with Holm's correction for the "
        "number of models."
    )
    return [Text(text)] if models else []


def _scatter(compared: RatingsComparison) -> Figure:
    rated = compared.items.table[compared.common]
    variants = compared.leading(MODELS_DRAWN)
    figure, panels = grid(len(variants), 1.6, ACROSS, shared=True)
    groups = {"Attested": rated["attested"], "Unattested": ~rated["attested"]}
    for axes, variant in zip(panels, variants, strict=True):
        scores = np.mean([compared.scores[t] for t in compared.trials[variant]], axis=0)
        scatter_with_fit(axes, scores[rated.index], rated["rating"], groups)
        axes.set_title(wrapped(compared.row_label(variant), 24))
    figure.supxlabel("Score")
    figure.supylabel("Mean rating")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside upper right", ncols=2)
    caption = (
        f"{compared.title}: each rated form, with the least-squares line. A form's score is its "
        "mean over seeds, so r can differ from the mean of the seeds' own r in the table."
    )
    if len(variants) < len(compared.trials):
        caption += f" Only the best {len(variants)} of {len(compared.trials):,} models are drawn."
    return Figure(f"scatter-{compared.label}", caption, figure)


def _temperatures(compared: RatingsComparison) -> Table:
    rated = compared.items.table[compared.common]
    values = rated["rating"].to_numpy()
    data = pd.DataFrame(
        {"model": trial.variant, "seed": trial.seed} | fitted(scores[rated.index], values)
        for trial, scores in compared.scores.items()
    )
    means = data.drop(columns="seed").groupby("model", sort=False).mean()
    shown = means.map(number).rename(index=compared.row_label, columns=metric_name)
    caption = (
        f"{compared.title}, by Hayes & Wilson's measure. The temperature is fitted to these "
        "ratings, so the correlation is not a prediction. Means over seeds."
    )
    shown = shown.reset_index(names="Model")
    return Table(f"fitted-{compared.label}", caption, data, shown, folded=True, reshaped=True)
