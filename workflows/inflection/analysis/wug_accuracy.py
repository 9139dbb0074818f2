"""How well `analogy` inflects a dataset's paradigms when it has not seen them."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np
from joblib import Parallel, delayed

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.pairs import pairs_of, paradigm_rows
from wuglab.errors import InputError
from wuglab.forms import Form, Pair
from wuglab.helper_process import serve
from wuglab.models.analogy.settings import AnalogySettings

FOLDS = 3
MOST_PAIRS = 1000  # in whole paradigms
_SETTINGS = AnalogySettings(neighbours=10, epochs=1, pairs_per_epoch=200)  # quick, and near enough
_MOST_IN_THIS_PROCESS = 12


def start_wug_accuracies(samples: Iterable[Sequence[Dataset]]) -> Callable[[], list[float]]:
    """Begin on each dataset's samples, and return the function that waits for the figures.

    Many datasets go to other processes, so that the caller can work meanwhile.
    """
    tasks = [delayed(wug_accuracy)(some[:FOLDS]) for some in samples]
    helpers = {"n_jobs": 2, "initializer": serve, "initargs": (os.getpid(),)}
    options = helpers if len(tasks) > _MOST_IN_THIS_PROCESS else {}
    figures = Parallel(return_as="generator", pre_dispatch="all", **options)(tasks)
    return lambda: list(figures)


def wug_accuracy(samples: Sequence[Dataset]) -> float:
    """Return the share of held-out lemmas' cells that it fills rightly.

    The folds take the samples in turn. It inflects from the lemma, or from the fullest cell where
    lemmas are mere labels.
    """
    from wuglab.models.analogy.model import Analogy  # slow to load, and few reports need it

    marks: list[bool] = []
    for fold in range(FOLDS):
        pairs = _pairs(samples[fold % len(samples)])
        lemmas = sorted({p.lemma for p in pairs}, key=lambda name: sha256(name.encode()).digest())
        lemmas = lemmas[: max(2 * FOLDS, len(lemmas) * MOST_PAIRS // max(len(pairs), 1))]
        if len(lemmas) < 2 * FOLDS:
            return np.nan
        unseen = set(lemmas[fold::FOLDS])
        seen = set(lemmas) - unseen
        model = Analogy.trained([p for p in pairs if p.lemma in seen], None, _SETTINGS, fold)
        expected: dict[tuple[str, Form, str], set[Form]] = {}
        for base, cell, form, lemma in (pair for pair in pairs if pair.lemma in unseen):
            expected.setdefault((lemma, base, cell), set()).add(form)
        answers = model.answers([question[1:] for question in expected])
        for found, right in zip(answers, expected.values(), strict=True):
            marks.append(bool(found) and found[0].form in right)
    return float(np.mean(marks))


def _pairs(dataset: Dataset) -> Sequence[Pair]:
    try:
        fullest = paradigm_rows(dataset)["cell"].value_counts().sort_index().idxmax()
    except InputError:
        return ()
    for candidate in (dataset, replace(dataset, base=fullest)):
        try:
            return pairs_of(candidate)
        except InputError:
            continue
    return ()
