"""What a reader must know first: maps that failed, and why parts of the report are missing."""

from collections import defaultdict

from wuglab.corpora.dataset import Dataset
from wuglab.workflows.inflection.analysis.sample import paradigm_keys
from wuglab.workflows.inflection.lexicon import described
from wuglab.workflows.inflection.report.findings import LEARNED, Findings
from wuglab.workflows.reporting.document import Caution
from wuglab.workflows.reporting.wording import listed
from wuglab.workflows.statistics.regression import LEAST_PARADIGMS


def cautions(findings: Findings) -> list[Caution]:
    return list(map(Caution, [*_unlearned(findings), *_gaps(findings)]))


def _unlearned(findings: Findings) -> list[str]:
    poor = findings.trials[findings.unlearned]
    worst = poor.groupby(["dataset", "variant"], sort=False)["recall_accuracy"].min()
    names = [
        dataset
        + f" with {findings.setting(variant)}" * findings.swept
        + f" ({recall:.1%} at worst)"
        for (dataset, variant), recall in worst.items()
    ]
    caution = (
        f"{len(poor)} of {len(findings.trials)} maps did not learn their words, recalling under "
        f"{LEARNED:.0%} of them: {listed(names)}. Effects and verdicts there describe a map that "
        "failed. Try a larger side or more epochs."
    )
    return [caution] if names else []


def _gaps(findings: Findings) -> list[str]:
    found = []
    seeds = max(len(condition.trials) for condition in findings.conditions)
    if short := [c.dataset for c in findings.conditions if len(c.trials) < min(seeds, 3)]:
        found.append(f"{listed(dict.fromkeys(short))}: too few seeds finished for sound intervals.")
    if seeds == 1:
        found.append(
            "With one seed nothing shows how far maps differ by chance, so such estimates have no "
            "interval, and their verdicts are inconclusive. Add seeds: five is usual."
        )
    elif seeds == 2:
        found.append(
            "Two seeds say little about how far maps differ by chance, so intervals are erratic: "
            "some are very wide, and some too narrow. Use five to publish."
        )
    by_reason = defaultdict(list)
    for label, dataset in findings.datasets.items():
        if reason := _without_regularity(dataset):
            by_reason[reason].append(label)
    return found + [f"{listed(labels)}: {reason}" for reason, labels in by_reason.items()]


def _without_regularity(dataset: Dataset) -> str | None:
    forms = described(dataset)
    judged = forms.dropna(subset="regular")
    if forms["lemma"].isna().all():
        lost = "no stems, no regularity and " * judged.empty + "no measures of paradigms"
        return (
            f"there is no lemma column, so there are {lost}. Intervals take each form as a unit, "
            "and are too narrow if the forms are related."
        )
    if len(judged) < len(forms) / 2 and judged["regular"].nunique() < 2:
        return (
            "the forms do not show which paradigms are regular, so regular and irregular forms "
            "are not compared. Add paradigms, or give their labels with lemma_labels."
        )
    for regular, name in ((False, "irregular"), (True, "regular")):
        count = len(set(paradigm_keys(judged[judged["regular"] == regular])))
        if count < LEAST_PARADIGMS:
            return (
                f"fewer than the {LEAST_PARADIGMS} {name} paradigms that a contrast needs, so "
                "regular and irregular forms are not compared. If the labels are wrong, correct "
                'them with lemma_labels. In a sample, stratify = "regularity" draws equal numbers.'
            )
    return None
