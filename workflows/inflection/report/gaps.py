"""Why parts of a report are missing."""

from collections import defaultdict

from wuglab.corpora.dataset import Dataset
from wuglab.workflows.inflection.analysis.sample import paradigm_keys
from wuglab.workflows.inflection.lexicon import described
from wuglab.workflows.inflection.report.findings import Findings
from wuglab.workflows.reporting.wording import listed
from wuglab.workflows.statistics.regression import LEAST_PARADIGMS


def gaps(findings: Findings) -> list[str]:
    found = []
    seeds = min(len(condition.trials) for condition in findings.conditions)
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
    if judged.empty:
        return (
            "too few paradigms have two or more forms to tell which are regular, so effects of "
            "regularity are left out. Add paradigms, or a column named regular."
        )
    for regular, name in ((False, "irregular"), (True, "regular")):
        count = len(set(paradigm_keys(judged[judged["regular"] == regular])))
        if count < LEAST_PARADIGMS:
            return (
                f"{f'only {count}' if count else 'no'} {name} paradigm{'s' * (count > 1)}, and a "
                f"contrast needs {LEAST_PARADIGMS} of each kind, so effects of regularity are left "
                "out. If the labels are wrong, give the dataset a column named regular."
            )
    return None
