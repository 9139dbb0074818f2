"""The wug report, in order, and its paragraphs of Methods."""

from collections import defaultdict

import pandas as pd

from wuglab.corpora.paradigms.annotation import paradigms_of
from wuglab.corpora.paradigms.given import DERIVED
from wuglab.corpora.paradigms.pairs import pairs_of
from wuglab.workflows.reporting.document import Block, Caution, Method, Section
from wuglab.workflows.reporting.names import dataset_name, variant_name
from wuglab.workflows.reporting.wording import capitalised, listed
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.wug.analysis.answers import TESTS
from wuglab.workflows.wug.choice import CHOICES
from wuglab.workflows.wug.report.breakdown import breakdown, nonce_words
from wuglab.workflows.wug.report.cells import principal_parts
from wuglab.workflows.wug.report.errors import errors
from wuglab.workflows.wug.report.findings import findings
from wuglab.workflows.wug.report.ratings import ratings
from wuglab.workflows.wug.report.sizes import errors_by_size
from wuglab.workflows.wug.report.study_answers import StudyAnswers

_ACCURACY = Method(
    "Any of a cell's variants was a right answer, and an unanswered question counted as wrong. "
    "Questions about a lemma and cell that a model had been taught were left out. Accuracies have "
    "95% intervals on the logit scale, whose variance is that over lemmas plus what the seeds add "
    "beyond it. A mean over datasets gives each the same weight, and holds for these datasets only."
)
_COMPARISON = Method(
    "Models were compared on the same lemmas and seeds. Since the best model was picked before it "
    "was tested, the correction of Holm (1979) counted every pair of models. A lead is called "
    "clear if the corrected p is below .05.",
    ("holm1979",),
)


def sections(record: StudyRecord) -> list[Section]:
    if not record.usable:
        return []
    study = StudyAnswers(record)
    parts = (
        _methods,
        findings,
        errors_by_size,
        nonce_words,
        errors,
        breakdown,
        ratings,
        principal_parts,
    )
    return [section for part in parts if (section := part(study))]


def _methods(study: StudyAnswers) -> Section:
    record = study.record
    blocks: list[Block] = [Method(_task(study))]
    if len(choosers := study.rows.dropna(subset="candidates")["variant"].unique()):
        names = capitalised(listed(variant_name(record, variant) for variant in choosers))
        text = (
            f"{names} cannot produce forms, and so learned the inflected forms as a list of words "
            f"and picked the best-scoring of up to {CHOICES} candidates. These were the best "
            "forms of rules without features (Albright & Hayes 2003) that had been learned from "
            "the training data alone."
        )
        blocks.append(Method(text, ("albright2003",)))
    blocks += [_ACCURACY] if len(study.marked) else []
    blocks += [_COMPARISON] if len(study.variants) > 1 else []
    derived = [
        dataset_name(record, label)
        for label in study.marked["dataset"].unique()
        if (paradigms_of(study.datasets[label])["regular_source"] == DERIVED).any()
    ]
    if derived:
        text = (
            f"In {listed(derived)}, regularity and the kinds of error rest on labels that wuglab "
            "derived. Check them with wuglab data annotate."
        )
        blocks.append(Caution(text))
    return Section("Methods", blocks)


def _task(study: StudyAnswers) -> str:
    """Say what was asked and what was held out, once for all datasets that were treated alike."""
    alike = defaultdict(list)
    for label, dataset in study.datasets.items():
        rows = study.rows[study.rows["dataset"] == label]
        base = f"the form of the cell {dataset.base}" if dataset.base else "the lemma"
        text = f"the models were given {base} and a cell, and asked for that cell's form. "
        first = study.first_trials[label]
        if len(held_out := study.record.rows(first, "answers", "lemma", "cell")):
            units, columns = "paradigms", ["lemma"]
            if dataset.holdout_by == "form":
                units, columns = "filled cells", ["lemma", "cell"]
            whole = pd.DataFrame(pairs_of(dataset))
            share = len(held_out.drop_duplicates(columns)) / len(whole.drop_duplicates(columns))
            text += f"Each seed kept a random {share:.0%} of the {units} out of training."
        else:
            text += "Nothing was held out of training."
        if tests := len(rows[rows["source"] == TESTS].drop_duplicates(["lemma", "cell"])):
            text += f" A separate file of tests asked for {tests:,} forms."
        alike[text].append(dataset_name(study.record, label))
    if len(alike) == 1:
        return capitalised(next(iter(alike)))
    return " ".join(f"In {listed(names)}, {text}" for text, names in alike.items())
