"""How maps take forms that they never saw."""

from wuglab.workflows.inflection.analysis.contrasts import Key
from wuglab.workflows.inflection.report.findings import Findings
from wuglab.workflows.inflection.report.forest import forest
from wuglab.workflows.reporting.document import Block, Figure, Section, Subheading, Text

_DESIGNS = {
    "unseen_forms": "Forms of known paradigms",
    "unseen_lemmas": "Whole paradigms",
}
_MEASURES = {
    "Recalled": ("recalled", "map"),
    "Predicted by the map": ("prediction_accuracy", "map"),
    "Predicted by the trie": ("prediction_accuracy", "trie"),
    "Predicted by trigrams": ("prediction_accuracy", "trigram"),
}


def unseen(findings: Findings) -> Section | None:
    if "held_out_recall_accuracy" not in findings.trials:
        return None
    blocks: list[Block] = [
        Text(
            "Forms were kept out of training evenly by regularity, and anew for each seed. Each "
            "has a nonword of its length, with its affixes round an invented stem. Recall is given "
            "the word's own activation pattern, so on an unseen form it is repetition, not "
            "inflection."
        )
    ]
    for term, title in _DESIGNS.items():
        if len(findings.rows(Key("recalled", f"mean_{term}"))):
            blocks += [Subheading(title), _figure(findings, term), *_tables(findings, term)]
    if len(blocks) == 1:
        blocks.append(Text("Too few paradigms were held out to estimate anything."))
    return Section("Unseen forms", blocks)


def _figure(findings: Findings, term: str) -> Figure:
    held_out = findings.rows(Key("recalled", f"mean_{term}"))
    variant = held_out["variant"].iloc[0]
    datasets = set(held_out["dataset"]) & set(findings.datasets)
    sets = {
        "trained": "mean",
        "unseen, regular": f"mean_{term}_regular",
        "unseen, irregular": f"mean_{term}_irregular",
        "nonwords": f"mean_{term}_nonwords",
    }
    if not any(len(findings.rows(Key("recalled", sets[n]))) for n in sets if "regular" in n):
        sets = {"trained": "mean", "unseen": f"mean_{term}", "nonwords": sets["nonwords"]}
    panels = {}
    for title, (outcome, predictor) in _MEASURES.items():
        series = {}
        for name, level in sets.items():
            rows = findings.rows(Key(outcome, level, predictor))
            series[name] = rows[(rows["variant"] == variant) & rows["dataset"].isin(datasets)]
        panels[title] = series
    caption = findings.of_variant("Trained forms, unseen forms and nonwords.", variant)
    return Figure(term.replace("_", "-"), caption, forest(panels, columns=4))


def _tables(findings: Findings, term: str) -> list[Block]:
    contrasts = {
        term: "The cost of being unseen: held-out minus trained forms of equal length.",
        f"{term}:regular": "That cost in regular minus irregular forms. Above zero, regular forms "
        "lose less.",
        f"{term}_over_nonwords": "Held-out forms minus their nonwords.",
    }
    return [
        table
        for contrast, caption in contrasts.items()
        for table in findings.table(
            contrast.replace("_", "-").replace(":", "-by-"),
            caption,
            {heading: Key(outcome, contrast, by) for heading, (outcome, by) in _MEASURES.items()},
        )
    ]
