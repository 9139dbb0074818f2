"""All of a trial's answers, held-out and listed, with what the annotation says of them."""

from collections.abc import Callable
from functools import lru_cache
from weakref import WeakKeyDictionary

import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.annotation import paradigms_of
from wuglab.corpora.paradigms.pairs import pairs_of
from wuglab.forms import Form, Pair
from wuglab.models.base import Model
from wuglab.storage.records import Trial
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.wug.analysis.patterns import patterns_of
from wuglab.workflows.wug.evaluation import OR, answer_sheet
from wuglab.workflows.wug.items import listed_questions
from wuglab.workflows.wug.spelling import FormSpeller

HELD_OUT, TESTS = "held_out", "tests"

_TEST_SHEETS: WeakKeyDictionary[object, dict[tuple[str, int], pd.DataFrame]] = WeakKeyDictionary()
"""By ledger, so that a run's metrics and its report put the questions only once."""

_MOST_KEPT = 100


def scoring_model(record: StudyRecord, trial: Trial) -> Model:
    """Load a trial's model, with the features of the segments that it was not trained on."""
    model, dataset = record.model(trial), record.dataset(trial)
    for features in (dataset.features, dataset.test_features):
        if features is not None:
            model = model.with_segments(features)
    return model


def training_pairs(record: StudyRecord, trial: Trial) -> list[Pair]:
    hidden = set(map(tuple, record.rows(trial, "answers", "lemma", "cell").to_numpy()))
    pairs = pairs_of(record.dataset(trial))
    return [pair for pair in pairs if (pair.lemma, pair.cell) not in hidden]


def marked_answers(record: StudyRecord, trial: Trial) -> pd.DataFrame:
    """Return the trial's sheets as one, with each row's `source` and its lemma's labels."""
    dataset = record.dataset(trial)
    sheet = record.rows(trial, "answers").astype({"correct": float}).assign(source=HELD_OUT)
    if questions := listed_questions(dataset):
        kept, key = _TEST_SHEETS.setdefault(record.ledger, {}), (trial.trial, trial.dataset_key)
        if (listed := kept.get(key)) is None:
            model, training = scoring_model(record, trial), training_pairs(record, trial)
            listed = answer_sheet(model, training, questions, trial.seed).assign(source=TESTS)
            kept |= {key: listed} if len(kept) < _MOST_KEPT else {}
        sheet = pd.concat([sheet, listed], ignore_index=True)
    labels = paradigms_of(dataset).reindex(sheet["lemma"])
    return sheet.assign(
        regular=labels["regular"].array, inflection_class=labels["inflection_class"].array
    )


def with_errors(sheet: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Add `error`, the kind of each wrong answer."""
    wrong = sheet.loc[sheet["correct"] == 0, ["base", "cell", "answer", "lemma", "expected"]]
    kinds = [
        patterns_of(dataset).error(
            Pair(as_form(base), cell, as_form(answer), lemma),
            list(map(as_form, expected.split(OR))),
        )
        for base, cell, answer, lemma, expected in wrong.fillna("").to_numpy().tolist()
    ]
    return sheet.assign(error=pd.Series(kinds, wrong.index, dtype="str"))


def spelled(sheet: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Spell the sheet's forms as the dataset does, with " / " between the forms of a list."""
    columns = [name for name in ("base", "expected", "answer", "candidates") if name in sheet]
    spell = _spelling(dataset)
    return sheet.assign(
        **{name: sheet[name].map(spell, na_action="ignore").astype("str") for name in columns}
    )


def as_form(spaced: str) -> Form:
    return tuple(spaced.split())


@lru_cache(maxsize=8)
def _spelling(dataset: Dataset) -> Callable[[str], str]:
    speller, entries = FormSpeller(dataset.segmenter), dataset.entries
    own = dict(zip(entries["segments"], entries["form"], strict=True))
    if dataset.segmenter.rule == "spaces":
        own = {}
    return lambda forms: " / ".join(
        own.get(form) or speller.spell(as_form(form)) for form in forms.split(OR)
    )
