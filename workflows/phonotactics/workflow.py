"""The phonotactic comparison: which model best tells possible forms from impossible ones."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError
from wuglab.models.base import Learner, Model
from wuglab.storage.declared import DeclaredTable
from wuglab.storage.records import Trial
from wuglab.workflows.phonotactics import tables
from wuglab.workflows.phonotactics.analysis.comparison import PLACES
from wuglab.workflows.phonotactics.analysis.judgements import for_items, judged_forms_of
from wuglab.workflows.phonotactics.analysis.likelihood import LIKELIHOOD, held_out_likelihood
from wuglab.workflows.phonotactics.analysis.places import places_of
from wuglab.workflows.phonotactics.comparison_forms import comparison_forms_of, scores_of
from wuglab.workflows.planning.holdout import form_splitter
from wuglab.workflows.reporting.document import Section
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.workflow import Basis, Evaluation, Splitter, TableSource, Task, Workflow

HOLDOUT = 0.2
SHORT_LIST = 100
"""A shorter list is likely an inventory, such as onsets, where a missing form reads as a ban."""


class Phonotactics(Workflow):
    name = "phonotactics"
    revision = 1
    default_models: ClassVar[dict[str, dict[str, Any]]] = {"cnet": {}, "maxent": {}, "ngram": {}}
    trial_tables: ClassVar[Mapping[str, DeclaredTable]] = {
        "words": DeclaredTable(
            "word_result", {"word": "whole"}, {"held_out": "small", "score": "real"}
        )
    }
    headline = (
        "auc_matched",
        LIKELIHOOD,
        "ocp_adjacent_auc",
        "ocp_nonadjacent_auc",
        "ratings_spearman",
        "ratings_spearman_unattested",
        "legal_auc",
    )

    def splitter(self, dataset: Dataset, spec: DataSpec) -> Splitter:
        if dataset.holdout_by == "lemma" and dataset.entries["lemma"].isna().any():
            raise InputError(
                'holdout_by = "lemma" needs a lemma for every form. Add them, or remove holdout_by.'
            )
        usual = HOLDOUT if len(dataset.forms) >= SHORT_LIST else 0.0
        return form_splitter(dataset, usual if spec.holdout is None else spec.holdout)

    def objectives(self, dataset: Dataset) -> Mapping[str, Basis]:
        found: dict[str, Basis] = dict.fromkeys(["auc_matched", "auc", LIKELIHOOD], "held_out")
        if dataset.places:
            found |= dict.fromkeys(PLACES, "places")
        items = judged_forms_of(dataset)
        for name in items.metrics(np.zeros(len(items.forms))):
            if name not in ("unscored", "ratings_temperature") and not name.endswith("ceiling"):
                found[name] = "ratings" if name.startswith("ratings") else "tests"
        return found

    def evaluate(self, learner: Learner, model: Model, task: Task) -> Evaluation:
        forms = task.whole.forms
        metrics = {}
        if task.held_out.any():
            pool = comparison_forms_of(forms)
            estimates = pool.held_out_estimates(scores_of(model, pool.forms), task.held_out)
            metrics = {name: estimate.value for name, estimate in estimates.items()}
        words = {"word": np.arange(len(forms)), "held_out": task.held_out}
        return Evaluation(metrics, {"words": words | {"score": model.scores(forms)}})

    def study_metrics(self, record: StudyRecord, trial: Trial) -> dict[str, float]:
        dataset, held_out = record.dataset(trial), record.words(trial)["held_out"].to_numpy(bool)
        items = judged_forms_of(dataset)
        if not (dataset.places or items.forms or held_out.any()):
            return {}
        model = record.model(trial)
        estimates = held_out_likelihood(model, dataset, held_out)
        if dataset.places:
            places = places_of(dataset)
            estimates |= places.estimates(scores_of(model, places.forms))
        metrics = {name: estimate.value for name, estimate in estimates.items()}
        if items.forms:
            metrics |= items.metrics(scores_of(for_items(model, dataset), items.forms))
        return metrics

    def tables(self) -> Mapping[str, TableSource]:
        return tables.TABLES

    def report(self, record: StudyRecord) -> list[Section]:
        from wuglab.workflows.phonotactics.report.outline import sections

        return sections(record)
