"""The phonotactic comparison: which model best tells possible forms from impossible ones."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError
from wuglab.models.base import Learner, Model
from wuglab.storage.declared import DeclaredTable
from wuglab.workflows.analysis import Basis, StudyMetrics, TrainedTrial
from wuglab.workflows.comparison.unattested_forms import (
    comparison_forms_of,
    comparison_scores,
    scores_of,
)
from wuglab.workflows.phonotactics.likelihood import LIKELIHOOD, held_out_likelihood
from wuglab.workflows.planning.holdout import form_splitter
from wuglab.workflows.workflow import Evaluation, Splitter, Task, Workflow

HOLDOUT = 0.2
SHORT_LIST = 100
"""A shorter list is likely an inventory, such as onsets, where a missing form reads as a ban."""

HELD_OUT = ("auc_matched", "auc")


class Phonotactics(Workflow):
    name = "phonotactics"
    revision = 1
    metrics_revision = 2
    tables = "wuglab.workflows.phonotactics.tables:TABLES"
    sections = "wuglab.workflows.phonotactics.report.outline:sections"
    default_models: ClassVar[dict[str, dict[str, Any]]] = {"cnet": {}, "maxent": {}, "ngram": {}}
    trial_tables: ClassVar[Mapping[str, DeclaredTable]] = {
        "words": DeclaredTable(
            "word_result", {"word": "whole"}, {"held_out": "small", "score": "real"}
        )
    }
    headline = ("auc_matched", LIKELIHOOD)

    def splitter(self, dataset: Dataset, spec: DataSpec) -> Splitter:
        if dataset.holdout_by == "lemma" and dataset.entries["lemma"].isna().any():
            raise InputError(
                'holdout_by = "lemma" needs a lemma for every form. Add them, or remove holdout_by.'
            )
        usual = HOLDOUT if len(dataset.forms) >= SHORT_LIST else 0.0
        return form_splitter(dataset, usual if spec.holdout is None else spec.holdout)

    def objectives(self, dataset: Dataset) -> Mapping[str, Basis]:
        return dict.fromkeys([*HELD_OUT, LIKELIHOOD], "held_out")

    def evaluate(self, learner: Learner, model: Model, task: Task) -> Evaluation:
        forms = task.whole.forms
        metrics = {}
        if task.held_out.any():
            pool = comparison_forms_of(forms)
            estimates = pool.held_out_estimates(scores_of(model, pool.forms), task.held_out)
            metrics = {name: estimate.value for name, estimate in estimates.items()}
        words = {"word": np.arange(len(forms)), "held_out": task.held_out}
        return Evaluation(metrics, {"words": words | {"score": model.scores(forms)}})

    def metrics(self, trial: TrainedTrial) -> StudyMetrics:
        held_out = trial.rows("words", "held_out")["held_out"].to_numpy(bool)
        if not held_out.any():
            return {}
        found = held_out_likelihood(trial.model, trial.dataset, held_out)
        if not trial.is_candidate:  # `evaluate` has given these AUCs, but not their intervals
            pool = comparison_forms_of(trial.dataset.forms)
            found |= pool.held_out_estimates(comparison_scores(trial), held_out)
        return found
