"""The wug test: what a model does with words that it never saw."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, ClassVar

import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.pairs import ONLY_CELL, pairs_of
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError
from wuglab.forms import Pair
from wuglab.models.base import Extra, Learner, Lexicon, Model
from wuglab.models.capabilities import Inflects
from wuglab.storage.declared import DeclaredTable
from wuglab.workflows.analysis import Basis, StudyMetrics, TrainedTrial
from wuglab.workflows.workflow import EVERY_EXTRA, Evaluation, Mask, Splitter, Task, Workflow
from wuglab.workflows.wug.analysis.patterns import patterns_of, rated_regularity
from wuglab.workflows.wug.choice import CANDIDATE_RULES, as_rows, candidate_rules
from wuglab.workflows.wug.evaluation import ANSWERS, answer_sheet, sheet_metrics
from wuglab.workflows.wug.items import listed_questions, produced_pairs, rated_pairs
from wuglab.workflows.wug.task import (
    WugQuestion,
    WugTask,
    pair_splitter,
    paradigm_lexicon,
    questions_of,
    taught_note,
    were_taught,
)

HOLDOUT = 0.2
_FEWEST_RATED = 3  # for a correlation
_ACCURACIES = ("accuracy", "accuracy_novel", "accuracy_regular", "accuracy_irregular")


class Wug(Workflow):
    name = "wug"
    revision = 3
    metrics_revision = 3
    # Here a row of ratings or tests is a question, a lemma with a cell. Times are refused.
    items = ("ratings", "tests", "times")
    tables = "wuglab.workflows.wug.tables:TABLES"
    sections = "wuglab.workflows.wug.report.outline:sections"
    default_models: ClassVar[dict[str, dict[str, Any]]] = {"rules": {}, "analogy": {}}
    headline = ("accuracy", "test_accuracy", "accuracy_novel", "chance", "ratings_pearson")
    trial_tables: ClassVar[Mapping[str, DeclaredTable]] = {
        "answers": ANSWERS,
        "candidate_rules": CANDIDATE_RULES,
    }
    reads_annotations = True
    also_trains = ("phonotactics",)
    # Rules generalise less accurately over PanPhon's classes than over sets of segments.
    data_defaults: ClassVar[Mapping[str, Any]] = {"periphrases": "keep", "guess_features": False}
    task_type = WugTask

    def objectives(self, dataset: Dataset) -> Mapping[str, Basis]:
        found: dict[str, Basis] = {"accuracy": "held_out"}
        if any(pair.form != pair.base for pair in pairs_of(dataset)):
            found["accuracy_novel"] = "held_out"
        if tests := _answered_tests(dataset):
            found["test_accuracy"] = "tests"
            if any(question.base not in question.expected for question in tests):
                found["test_accuracy_novel"] = "tests"
        if "ratings" in dataset.items:
            counts = Counter(rated_regularity(dataset))
            kinds = {"_regular": True, "_irregular": False}
            parts = ["", *(part for part, kind in kinds.items() if counts[kind] >= _FEWEST_RATED)]
            names = ["ratings_spearman", *(f"ratings_pearson{part}" for part in parts)]
            if "production" in dataset.items["ratings"]:
                names += [f"production_pearson{part}" for part in parts]
            found |= dict.fromkeys(names, "ratings")
        return found

    def fitted_metrics(
        self, offered: Mapping[str, Basis], bases: set[Basis], dataset: Dataset, spec: DataSpec
    ) -> list[str]:
        """Also name the metrics of any other file or holdout that asks some of the same questions.

        With no holdout, `accuracy` and its parts are measured on the tests.
        """
        tests = _answered_tests(dataset)
        asked: dict[Basis, Sequence[Pair | WugQuestion]] = {
            "held_out": pairs_of(dataset) if _holdout(dataset, spec) else tests,
            "tests": tests,
            "ratings": rated_pairs(dataset),
            "productions": produced_pairs(dataset),
        }
        questions = {basis: {(q.base, q.cell) for q in some} for basis, some in asked.items()}
        used = set().union(*(questions.get(basis, ()) for basis in bases))
        shared = {basis for basis, own in questions.items() if not own.isdisjoint(used)}
        names = [*_ACCURACIES] if "held_out" in shared else []
        return names + super().fitted_metrics(
            offered, (bases | shared) - {"held_out"}, dataset, spec
        )

    def lexicon(self, dataset: Dataset, extras: frozenset[Extra] = EVERY_EXTRA) -> Lexicon:
        return paradigm_lexicon(dataset, extras)

    def splitter(self, dataset: Dataset, spec: DataSpec) -> Splitter:
        if "times" in dataset.items:
            raise InputError(
                "a wug study cannot use `times`. Give them to an inflection or phonotactics study."
            )
        if dataset.regular_patterns:  # so that a mistake in them is found before training
            patterns_of(dataset)
        share = _holdout(dataset, spec)
        return pair_splitter(pairs_of(dataset), share, dataset.holdout_by != "form")

    def training_part(self, dataset: Dataset, held_out: Mask) -> Dataset:
        hidden = {(pair.lemma, pair.cell) for pair in compress(pairs_of(dataset), held_out)}
        entries = dataset.entries
        places = pd.MultiIndex.from_arrays([entries["lemma"], entries["cell"].fillna(ONLY_CELL)])
        return replace(dataset, entries=entries[~places.isin(hidden)].reset_index(drop=True))

    def evaluate(self, learner: Learner, model: Model, task: Task) -> Evaluation:
        assert isinstance(task, WugTask)
        rules = None if isinstance(model, Inflects) else candidate_rules(task.training.pairs)
        tables = {"candidate_rules": as_rows(rules)} if rules else {}
        if not task.questions:
            return Evaluation({}, tables)
        sheet = answer_sheet(model, task.training.pairs, task.questions, task.seed, rules)
        tables["answers"] = {column: sheet[column].to_numpy() for column in sheet.columns}
        return Evaluation(sheet_metrics(sheet), tables)

    def warnings(self, dataset: Dataset, held_out: Mask) -> list[str]:
        training = list(compress(pairs_of(dataset), ~held_out))
        notes = (
            taught_note(were_taught(_answered_tests(dataset), training), "tests"),
            taught_note(were_taught(rated_pairs(dataset), training), "ratings"),
            taught_note(
                were_taught(questions_of(produced_pairs(dataset)), training),
                "questions of the productions",
            ),
        )
        return [note for note in notes if note]

    def metrics(self, trial: TrainedTrial) -> StudyMetrics:
        from wuglab.workflows.wug.analysis.metrics import study_metrics

        return study_metrics(trial)


def _answered_tests(dataset: Dataset) -> list[WugQuestion]:
    return [question for question in listed_questions(dataset) if question.expected]


def _holdout(dataset: Dataset, spec: DataSpec) -> float:
    """By default nothing is held out if there are ratings, productions or tests with answers."""
    given = [*_answered_tests(dataset), *rated_pairs(dataset), *produced_pairs(dataset)]
    usual = 0.0 if given else HOLDOUT
    return usual if spec.holdout is None else spec.holdout
