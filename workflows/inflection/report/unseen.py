"""How maps take forms that they never saw."""

from wuglab.workflows.inflection.analysis.contrasts import Key
from wuglab.workflows.inflection.report.forest import ForestPanel, forests
from wuglab.workflows.inflection.report.study import InflectionStudy
from wuglab.workflows.reporting.document import Block, Section, Text

_DESIGNS = {"unseen_forms": "forms of known paradigms", "unseen_lemmas": "whole paradigms"}
_MEASURES = {
    "Forms repeated": ("recalled", "map"),
    "Symbols predicted by the map": ("prediction_accuracy", "map"),
    "Symbols predicted by trigrams": ("prediction_accuracy", "trigram"),
}


def unseen(study: InflectionStudy) -> Section | None:
    if not study.detailed or "held_out_recall_accuracy" not in study.trials:
        return None
    blocks: list[Block] = [
        Text(
            "Recall is given the word's own pattern of activation, so on an unseen form it is "
            "repetition, not inflection. It is measured in the winner reading here. Each held-out "
            "form is compared with a nonword of its length, which has its affixes round an "
            "invented stem."
        )
    ]
    drawn: set[str] = set()
    for term, design in _DESIGNS.items():
        held_out = study.rows(Key("recalled", f"mean_{term}"), study.first_variant)
        if not (names := {d: study.names[d] for d in held_out["dataset"] if d in study.names}):
            continue
        drawn |= set(names)
        name = term.replace("_", "-")
        caption = study.naming_setting(f"Held-out {design}, beside trained forms and nonwords.")
        blocks += forests(name, caption, _panels(study, term), "dataset", names)
        caption = (
            f"The cost of being unseen: held-out {design} minus trained forms of equal length."
        )
        keys = {heading: Key(outcome, term, by) for heading, (outcome, by) in _MEASURES.items()}
        blocks += study.table(name, caption, keys, study.first_variant)
    if lacking := [c.dataset for c in study.detailed if c.dataset not in drawn]:
        blocks.append(Text(f"Too few paradigms, if any, were held out of {study.named(lacking)}."))
    return Section("How do the maps take forms that they never saw?", blocks)


def _panels(study: InflectionStudy, term: str) -> list[ForestPanel]:
    levels = {"Trained": "mean", "Held out": f"mean_{term}", "Nonwords": f"mean_{term}_nonwords"}
    return [
        ForestPanel(
            title,
            "Share",
            {
                name: study.rows(Key(outcome, level, by), study.first_variant)
                for name, level in levels.items()
            },
        )
        for title, (outcome, by) in _MEASURES.items()
    ]
