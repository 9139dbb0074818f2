"""The opening: the datasets side by side, and what the reader must know before going on."""

import numpy as np
import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.workflows.inflection.analysis.contrasts import Key
from wuglab.workflows.inflection.analysis.effects import ALL
from wuglab.workflows.inflection.lexicon import described
from wuglab.workflows.inflection.report.findings import Findings
from wuglab.workflows.inflection.report.gaps import gaps
from wuglab.workflows.inflection.report.panels import forest
from wuglab.workflows.reporting.document import Block, Caution, Figure, Section, Table, Text
from wuglab.workflows.reporting.wording import listed

LEARNED = 0.9  # the least recall at which a map counts as having learned its words

_COMPARED = {
    "First recalled, epoch": Key("first_epoch", "mean"),
    "Stable from epoch": Key("stable_epoch", "mean"),
    "Symbols predicted": Key("prediction_accuracy", "mean"),
}
_TRIE = Key("prediction_accuracy", "mean", "trie")


def overview(findings: Findings) -> Section:
    blocks: list[Block] = [
        Text(
            "Temporal self-organising maps learned the forms of each dataset as strings of "
            "symbols. They saw no lemma, cell or boundary. Learning is measured by the epoch at "
            "which a form is recalled, and processing by how many of its symbols the map predicts. "
            "Brackets and bars are 95% intervals over seeds and paradigms."
        ),
        *_unlearned(findings),
        *map(Caution, gaps(findings)),
        *_figure(findings),
        _table(findings),
    ]
    if findings.swept:
        drawn = findings.drawn_variants
        some = f" Figures of detail show {listed([findings.setting(v) for v in drawn])}." * (
            drawn != findings.variants
        )
        blocks.append(
            Text(f"The study has {len(findings.variants)} settings, which are never pooled.{some}")
        )
    return Section("Learning and processing", blocks)


def _unlearned(findings: Findings) -> list[Caution]:
    poor = findings.trials[findings.trials["recall_accuracy"] < LEARNED]
    worst = poor.groupby(["dataset", "variant"], sort=False)["recall_accuracy"].min()
    names = [
        dataset
        + f" with {findings.setting(variant)}" * findings.swept
        + f" ({recall:.1%} at worst)"
        for (dataset, variant), recall in worst.items()
    ]
    caution = Caution(
        f"{len(poor)} of {len(findings.trials)} maps did not learn their words, recalling under "
        f"{LEARNED:.0%} of them: {listed(names)}. Effects and verdicts there describe a map that "
        "failed. Try a larger side or more epochs."
    )
    return [caution] if names else []


def _figure(findings: Findings) -> list[Figure]:
    def part(key: Key, variant: str) -> pd.DataFrame:
        rows = findings.rows(key)
        return rows[(rows["variant"] == variant) & (rows["dataset"] != ALL)]

    panels = {}
    for title, key in _COMPARED.items():
        series = {
            findings.setting(v) if findings.swept else "map": part(key, v)
            for v in findings.drawn_variants
        }
        if key.outcome == _TRIE.outcome:
            series["prefix trie"] = part(_TRIE, findings.variants[0])
        if any(map(len, series.values())):
            panels[title] = series
    caption = (
        "Learning and processing by dataset. Epochs are geometric means, in which a form that was "
        "never learned counts as later than the last epoch. The prefix trie needs no map."
    )
    return [Figure("languages", caption, forest(panels))] if panels else []


def _table(findings: Findings) -> Table:
    sizes = pd.DataFrame([{"dataset": n, **_sizes(d)} for n, d in findings.datasets.items()])
    labels = ["variant", "dataset"]
    recall = findings.trials.groupby(labels, sort=False)[["recall_accuracy"]].mean().reset_index()
    data = recall[labels].merge(sizes).join(recall["recall_accuracy"])
    shown = data.rename(columns=_HEADINGS).assign(Length=data["length"].map("{:.1f}".format))
    keys = {heading: key for heading, key in _COMPARED.items() if key.outcome != "stable_epoch"}
    shown = shown.merge(findings.side_by_side(keys, pooled=False), on=labels, how="left")
    for key in _COMPARED.values():
        names = {
            "estimate": key.outcome,
            **{end: f"{key.outcome}_{end}" for end in ("low", "high")},
        }
        rows = findings.rows(key)[[*labels, *names]].rename(columns=names)
        data = data.merge(rows, on=labels, how="left")
    caption = (
        "The datasets, beside what their maps achieved. Length is in symbols, and prefixes are the "
        "distinct beginnings of forms. A map of one size is tighter for a dataset with more forms, "
        "prefixes or symbols, so a ranking of these rows is no ranking of the languages."
    )
    if len({(t.dataset, t.dataset_key) for t in findings.record.finished}) > len(sizes):
        caption += " Where the sample is redrawn, the sizes are those of the first seed's."
    return Table("languages", caption, data, findings.headed(shown))


_HEADINGS = {
    "forms": "Forms",
    "lemmas": "Lemmas",
    "regular": "Regular",
    "length": "Length",
    "alphabet": "Alphabet",
    "prefixes": "Prefixes",
    "recall_accuracy": "Recall",
}


def _sizes(dataset: Dataset) -> dict[str, float]:
    forms = described(dataset)
    return {
        "forms": len(forms),
        "lemmas": dataset.entries["lemma"].nunique(),
        "regular": forms.loc[forms["regular"].fillna(False), "lemma"].nunique(),
        "length": float(np.mean(forms["length"])),
        "alphabet": len({symbol for form in dataset.forms for symbol in form}),
        "prefixes": len({form[: i + 1] for form in dataset.forms for i in range(len(form))}),
    }
