"""A trial's figures that depend on annotations, tests or ratings."""

from wuglab.storage.records import Trial
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.wug.analysis.answers import HELD_OUT, TESTS, marked_answers
from wuglab.workflows.wug.analysis.ratings import agreements, rated_scores
from wuglab.workflows.wug.evaluation import sheet_metrics


def study_metrics(record: StudyRecord, trial: Trial) -> dict[str, float]:
    """Return the figures. Those without a prefix are of held-out questions, or else of tests."""
    sheet = marked_answers(record, trial).dropna(subset="correct")
    tested = sheet_metrics(sheet[sheet["source"] == TESTS])
    metrics = {f"test_{name}": value for name, value in tested.items()}
    if (held_out := sheet["source"] == HELD_OUT).any():
        sheet = sheet[held_out]
    else:
        metrics |= tested
    for regular, part in sheet.groupby("regular"):
        metrics["accuracy_regular" if regular else "accuracy_irregular"] = part["correct"].mean()
    if len(rated := rated_scores(record, trial)):
        metrics |= {name: estimate.value for name, estimate in agreements(rated).items()}
    return metrics
