"""How well `analogy` inflects a dataset's paradigms when it has not seen them."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.pairs import pairs_of, paradigm_rows
from wuglab.errors import InputError
from wuglab.forms import Form, Pair
from wuglab.models.analogy.model import Analogy
from wuglab.models.analogy.settings import AnalogySettings

FOLDS = 3
MOST_PAIRS = 1000  # in whole paradigms
_SETTINGS = AnalogySettings(epochs=3)


def wug_accuracy(samples: Sequence[Dataset]) -> float:
    """Return the share of held-out lemmas' cells that it fills rightly.

    The folds take the samples in turn. It inflects from the lemma, or from the fullest cell where
    lemmas are mere labels.
    """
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
