"""The report's answer: how well the models inflect words that they were not taught."""

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter

from wuglab.figure_style import series_style
from wuglab.workflows.reporting.document import Block, Caution, Figure, Finding, Section, Table
from wuglab.workflows.reporting.names import dataset_name, variant_label, variant_name
from wuglab.workflows.reporting.panels import Style, grid, legend, spread
from wuglab.workflows.reporting.wording import capitalised, counted, listed
from wuglab.workflows.statistics.crossed_estimates import CrossedEstimate, average
from wuglab.workflows.wug.analysis.answers import HELD_OUT, TESTS
from wuglab.workflows.wug.analysis.ratings import rated_scores
from wuglab.workflows.wug.analysis.shares import share_over_seeds
from wuglab.workflows.wug.report.errors import irregular_questions
from wuglab.workflows.wug.report.ranking import against_the_others, best_of
from wuglab.workflows.wug.report.study_answers import MOST_MODELS, StudyAnswers, percent
from wuglab.workflows.wug.task import taught_note

_MOST_ROWS = 30  # of the figure


def findings(study: StudyAnswers) -> Section:
    blocks: list[Block] = [*_left_out(study)]
    if study.marked.empty:
        if not any({"ratings", "productions"} & set(d.items) for d in study.datasets.values()):
            text = "There is no accuracy, since no new question has a known answer. Set a holdout."
            blocks.append(Finding(text))
        return Section("Accuracy", blocks)
    for number, (_, rows) in enumerate(study.marked.groupby("source")):
        blocks += _findings(study, rows, with_regularity=number == 0)
    shares = study.shares(study.marked)
    caption = "The share of right answers, with 95% intervals."
    table = study.table("accuracy", caption, shares, "variant")
    return Section("Accuracy", [*blocks, _figure(study, shares), table, *_choices(study)])


def _findings(study: StudyAnswers, rows: pd.DataFrame, with_regularity: bool) -> list[Finding]:
    """Sum up the held-out questions, or the tests, of all datasets."""
    datasets = rows.groupby("variant")["dataset"].unique().map(frozenset)
    if datasets.nunique() > 1:  # models that were run on different datasets cannot be compared
        parts = rows.groupby(rows["variant"].map(datasets).factorize()[0])
        return [finding for _, part in parts for finding in _findings(study, part, False)]
    models = dict(iter(rows.groupby("variant", sort=False)))
    accuracy = {str(variant): _mean_share(own) for variant, own in models.items()}
    best = best_of(accuracy)
    own, name = models[best], capitalised(variant_name(study.record, best))
    if own["source"].iloc[0] == TESTS:
        asked = "the test forms"
    else:
        asked = "held-out forms" if own["lemma_taught"].any() else "the forms of unseen words"
    verb = "picks" if own["chance"].notna().any() else "gives"
    text = f"{name} {verb} the right answer for {percent(accuracy[best], 0)} of {asked}"
    text += _where(study, own) + against_the_others(study.record, accuracy, "{:.0%}".format)
    if verb == "picks":
        text += f" Guessing among the same candidates gives {_mean_share(own, 'chance').mean:.0%}."
    return [Finding(text), *(_regularity(study, own, name) if with_regularity else [])]


def _mean_share(rows: pd.DataFrame, column: str = "correct") -> CrossedEstimate:
    """Estimate one model's share, with the same weight for each dataset."""
    return average([share_over_seeds(own, column) for _, own in rows.groupby("dataset")])


def _where(study: StudyAnswers, rows: pd.DataFrame) -> str:
    """End a sentence with the name of the dataset, or with the range over the datasets."""
    means = {label: _mean_share(own).mean for label, own in rows.groupby("dataset")}
    names = [
        dataset_name(study.record, str(label)) for label in sorted(means, key=means.__getitem__)
    ]
    if len(names) == 1:
        return f" in {names[0]}."
    return (
        f", on average over {len(names)} datasets: from {min(means.values()):.0%} in {names[0]} "
        f"to {max(means.values()):.0%} in {names[-1]}."
    )


def _regularity(study: StudyAnswers, rows: pd.DataFrame, name: str) -> list[Finding]:
    """Compare regular and irregular forms, in the datasets that are known to have both."""
    irregular = irregular_questions(rows)
    regular = rows[
        rows["expected_regular"].fillna(False) & rows["dataset"].isin(irregular["dataset"])
    ]
    if regular.empty:
        return []
    irregular = irregular[irregular["dataset"].isin(regular["dataset"])]
    text = (
        f"{name} is right on {_mean_share(regular).mean:.0%} of regular forms and "
        f"{_mean_share(irregular).mean:.0%} of irregular ones. It over-regularises "
        f"{percent(_mean_share(irregular, 'over_regularised'), 0)} of the irregular ones."
    )
    if (known := regular["dataset"].nunique()) < rows["dataset"].nunique():
        text += f" That is in the {counted(known, 'dataset')} with both kinds of form."
    return [Finding(text)]


def _left_out(study: StudyAnswers) -> list[Caution]:
    """Say how many questions of each dataset's first trial were taught, and so do not count."""
    cautions = []
    for label, trial in study.first_trials.items():
        asked = study.sheets[trial].dropna(subset="expected")
        parts = {
            "held-out questions": asked[asked["source"] == HELD_OUT],
            "tests": asked[asked["source"] == TESTS],
            "ratings": rated_scores(study.record.trained(trial)),
        }
        place = dataset_name(study.record, label)
        place += f", with seed {trial.seed}" if len(parts["held-out questions"]) else ""
        notes = (taught_note(rows["taught"].to_numpy(bool), what) for what, rows in parts.items())
        cautions += [Caution(f"In {place}, {note}") for note in notes if note]
    return cautions


def _figure(study: StudyAnswers, shares: pd.DataFrame) -> Figure:
    shares = shares.assign(title=study.titles(shares))
    titles, variants = list(shares["title"].unique()), shares["variant"].unique()
    caption = "The share of right answers, with 95% intervals over lemmas and seeds."
    if len(titles) > _MOST_ROWS or len(variants) > MOST_MODELS:
        caption += f" Only the first {_MOST_ROWS} datasets and {MOST_MODELS} models are drawn."
    titles, variants = titles[:_MOST_ROWS], variants[:MOST_MODELS]
    height = 0.3 + 0.08 * len(variants) + len(titles) * (0.06 + 0.06 * len(variants))
    figure, [panel] = grid(1, height)
    keys = {}
    for number, (variant, offset) in enumerate(zip(variants, spread(len(variants)), strict=True)):
        own = shares[(shares["variant"] == variant) & shares["title"].isin(titles)]
        places = np.array([titles.index(title) for title in own["title"]]) + offset
        style: Style = series_style(number) | {"linestyle": "none"}
        panel.hlines(places, own["low"], own["high"], style["color"], linewidth=1)
        [keys[variant_label(study.record, variant)]] = panel.plot(own["share"], places, **style)
    panel.hlines(np.arange(1, len(titles)) - 0.5, 0, 1, "0.9", linewidth=0.5)
    panel.set_yticks(range(len(titles)), titles)
    panel.set(xlabel="Right answers", xlim=(-0.02, 1.02), ylim=(len(titles) - 0.5, -0.5))
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    legend(figure, keys, columns=2)
    return Figure("accuracy", caption, figure, headline=True)


def _choices(study: StudyAnswers) -> list[Table]:
    rows = study.marked.dropna(subset="chance")
    if rows.empty:
        return []
    rows = rows.assign(in_list=(rows["chance"] > 0).astype(float))
    headings = {"correct": "Right", "chance": "Chance", "in_list": "Right form in the list"}
    data = pd.concat(
        study.shares(rows, column=column).assign(measure=heading)
        for column, heading in headings.items()
    )
    names = listed(variant_name(study.record, variant) for variant in rows["variant"].unique())
    caption = (
        f"Forced choice. {capitalised(names)} cannot produce forms, and chose from a list. Such a "
        "model should beat chance, and can only be right if the list holds a right form."
    )
    return [study.table("choices", caption, data, "measure", "variant")]
