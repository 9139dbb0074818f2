"""What every report says of its trials: which it covers, which it leaves out, and why."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from wuglab.workflows.reporting.document import Block, Caution, Table
from wuglab.workflows.reporting.names import dataset_name, metric_name, variant_label, variant_name
from wuglab.workflows.reporting.wording import listed
from wuglab.workflows.results.record import StudyRecord


def qualifications(record: StudyRecord) -> Iterator[Caution]:
    """Give what a reader must know before the findings, which could mislead without it."""
    lacking = Counter(trial.status for trial in record.trials if trial.status != "finished")
    if lacking:
        counts = ", ".join(f"{count} {status}" for status, count in lacking.items())
        yield Caution(
            f"Only {len(record.finished)} of {len(record.trials)} trials have finished ({counts}), "
            "and this report covers those alone. Run the study again to complete it."
        )
    if gone := {trial.kind for trial in record.finished} - {t.kind for t in record.usable}:
        yield Caution(f"The plug-in {listed(sorted(gone))} is not installed, so it is left out.")
    fitted: dict[str, dict[str, None]] = {}
    for trial in record.finished:
        if trial.fitted:
            fitted.setdefault(trial.fitted, {})[variant_name(record, trial.variant)] = None
    for metrics, models in fitted.items():
        names = [f"“{metric_name(metric)}”" for metric in metrics.split()]
        yield Caution(
            f"A search chose the settings of {listed(models)} on the data behind "
            f"{listed(names, len(names))}. Those figures are fitted, and are no evidence of how a "
            "model does on new data."
        )


def left_out(record: StudyRecord) -> list[Block]:
    """Name each dataset that leaves the study or one of its analyses, with the reason."""
    rows = [(label, dataset_name(record, label), why) for label, why in _reasons(record)]
    if not rows:
        return []
    table = pd.DataFrame(rows, columns=["dataset", "name", "reason"])
    names = table["name"].unique()
    shown = table[["name", "reason"]].set_axis(["Dataset", "Reason"], axis=1)
    return [
        Caution(f"Left out of the study, or of one of its analyses: {listed(names)}."),
        Table("skipped", "Why each dataset was left out.", table, shown, folded=len(rows) > 3),
    ]


def trial_list(record: StudyRecord) -> Table:
    table = record.trial_table
    shown = pd.DataFrame(
        {
            "Trial": table["trial"],
            "Dataset": table["dataset"].map(lambda label: dataset_name(record, label)),
            "Model": table["variant"].map(lambda variant: variant_label(record, variant)),
            "Seed": table["seed"],
            "Status": table["status"],
        }
    )
    caption = "The trials. The files have every setting and metric of each."
    return Table("trials", caption, table, shown, folded=True)


def _reasons(record: StudyRecord) -> Iterator[tuple[str, str]]:
    yield from record.study.definition.get("skipped", {}).items()
    usable = {trial.dataset: trial for trial in record.usable}
    finished = {trial.dataset for trial in record.finished}
    errors = {trial.dataset: trial.error for trial in record.trials if trial.status == "failed"}
    for label in dict.fromkeys(t.dataset for t in record.trials if t.dataset not in usable):
        if label in finished:
            yield label, "Its models need a plug-in that is not installed."
        else:
            error = f" One failed with: {errors[label]}" if label in errors else ""
            yield label, f"None of its trials has finished.{error}"
    for analysis in record.workflow.item_analyses:
        able = [
            label for label, trial in usable.items() if analysis.can_read(record.dataset(trial))
        ]
        analysed = record.trials_with(analysis) if able else {}
        reason = f"No model can use its {analysis.items[0]}. That takes {analysis.requirement}."
        yield from ((label, reason) for label in able if label not in analysed)
