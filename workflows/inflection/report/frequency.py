"""What frequency does, from the contrast between training regimes."""

from wuglab.workflows.inflection.analysis.contrasts import Key
from wuglab.workflows.inflection.report.findings import Findings
from wuglab.workflows.inflection.report.forest import forest
from wuglab.workflows.reporting.document import Block, Figure, Section, Text

_TERMS = {
    "frequency": "corpus frequencies",
    "shuffled_frequency": "shuffled frequencies",
    "placebo_frequency": "placebo",
}
_OUTCOMES = {
    "first_epoch": "the epoch of first recall",
    "stable_epoch": "the epoch of stable recall",
    "prediction_accuracy": "the share of symbols predicted",
}


def frequency(findings: Findings) -> Section | None:
    if all(condition.settings["regime"] == "uniform" for condition in findings.conditions):
        return None
    if not findings.effects["term"].isin(list(_TERMS)).any():
        reason = (
            "No effect of frequency is given. It is the difference from a uniform map with the "
            "same settings and seed, on which most forms were learned, and it needs forms that "
            'differ in frequency. Set regime = ["uniform", "frequency", "shuffled"].'
        )
        return Section("Frequency", [Text(reason)])
    blocks: list[Block] = [
        Text(
            "Frequent forms tend to be short and irregular, so even a map that never saw "
            "frequencies would seem to respond to them. Each effect here is therefore the slope "
            "for twice as many presentations, less the same slope on the uniform map of that seed. "
            "The interaction is that effect in regular forms against irregular ones: for epochs, "
            "above zero means that frequency helps irregular forms more."
        ),
        Text(
            "Shuffled frequencies are the control. They deal the same counts to forms at random, "
            "so an effect that remains is due to exposure, and not to which forms are frequent. "
            "The placebo is the slope on the corpus frequencies in the shuffled maps, which never "
            "saw them. It should be near zero."
        ),
        *_figure(findings),
    ]
    for outcome, name in _OUTCOMES.items():
        keys = {"Twice the presentations": "", "Its interaction with regularity": ":regular"}
        for term, source in _TERMS.items():
            blocks += findings.table(
                f"{term}-{outcome}".replace("_", "-"),
                f"Effects on {name}: {source}.",
                {heading: Key(outcome, term + suffix) for heading, suffix in keys.items()},
                folded=outcome != "first_epoch" or term == "placebo_frequency",
            )
    return Section("Frequency", blocks)


def _figure(findings: Findings) -> list[Figure]:
    panels = {}
    for title, suffix in (
        ("Twice the presentations", ""),
        ("Regular against irregular", ":regular"),
    ):
        series = {}
        for term, source in _TERMS.items():
            rows = findings.rows(Key("first_epoch", term + suffix))
            if len(rows):
                variant = rows["variant"].iloc[0]
                alone = rows["variant"].nunique() == 1
                series[source if alone else f"{source}: {findings.setting(variant)}"] = rows[
                    rows["variant"] == variant
                ]
        if series:
            panels[title] = series
    caption = "The effect of frequency on the epoch of first recall, and its interaction."
    return [Figure("frequency", caption, forest(panels))] if panels else []
