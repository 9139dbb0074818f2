"""The trials behind `wug_accuracy`: a quick analogy model for each third of the lemmas."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import ClassVar

import numpy as np

from wuglab.caching import cached_with
from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.pairs import pairs_of, paradigm_rows
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError
from wuglab.forms import Pair
from wuglab.models.base import Extra, Learner, Lexicon, Model
from wuglab.models.capabilities import Inflects
from wuglab.storage.declared import DeclaredTable
from wuglab.workflows.workflow import EVERY_EXTRA, Auxiliary, Evaluation, Splitter, Task, Workflow
from wuglab.workflows.wug.task import WugTask

FOLDS = 3
MOST_PAIRS = 1000  # in whole paradigms


class WugFolds(Workflow):
    """A trial's seed is the number of the fold that it holds out. No study file can name this."""

    name = "wug_accuracy"
    revision = 1
    trial_tables: ClassVar[Mapping[str, DeclaredTable]] = {}
    task_type = WugTask

    def lexicon(self, dataset: Dataset, extras: frozenset[Extra] = EVERY_EXTRA) -> Lexicon:
        return _sampled_paradigms(dataset)

    def splitter(self, dataset: Dataset, spec: DataSpec) -> Splitter:
        pairs = _sampled_paradigms(dataset).pairs
        fold_of = {lemma: place % FOLDS for place, lemma in enumerate(_shuffled_lemmas(pairs))}
        return lambda fold: np.array([fold_of[pair.lemma] == fold for pair in pairs])

    def evaluate(self, learner: Learner, model: Model, task: Task) -> Evaluation:
        assert isinstance(task, WugTask) and isinstance(model, Inflects)
        answers = model.answers([(question.base, question.cell) for question in task.questions])
        right = sum(
            bool(found) and found[0].form in question.expected
            for question, found in zip(task.questions, answers, strict=True)
        )
        return Evaluation({"right": right, "questions": len(answers)}, {})


QUICK_ANALOGY = Auxiliary(
    WugFolds(),
    "analogy",
    {"neighbours": 10, "epochs": 1, "pairs_per_epoch": 200, "calibration_pairs": 0},
    range(FOLDS),
)


@cached_with
def _sampled_paradigms(dataset: Dataset) -> Lexicon:
    pairs = _pairs(dataset)
    lemmas = _shuffled_lemmas(pairs)
    if len(lemmas) < 2 * FOLDS:
        raise InputError(f"{FOLDS} folds need at least {2 * FOLDS} lemmas.")
    kept = set(lemmas[: max(2 * FOLDS, len(lemmas) * MOST_PAIRS // len(pairs))])
    pairs = tuple(pair for pair in pairs if pair.lemma in kept)
    symbols = {symbol for pair in pairs for symbol in (*pair.base, *pair.form)}
    return Lexicon(tuple(sorted({p.form for p in pairs})), tuple(sorted(symbols)), pairs=pairs)


def _shuffled_lemmas(pairs: Sequence[Pair]) -> list[str]:
    return sorted({pair.lemma for pair in pairs}, key=lambda name: sha256(name.encode()).digest())


def _pairs(dataset: Dataset) -> Sequence[Pair]:
    """Inflect from the lemma, or from the fullest cell where lemmas are mere labels."""
    fullest = paradigm_rows(dataset)["cell"].value_counts().sort_index().idxmax()
    try:
        return pairs_of(dataset)
    except InputError:
        return pairs_of(replace(dataset, base=fullest))
