"""Names the kind of each wrong answer."""

from collections import defaultdict

import pandas as pd

from wuglab.caching import cached_with
from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.pairs import pairs_of
from wuglab.forms import Form, Pair
from wuglab.workflows.wug.analysis.patterns import patterns_of
from wuglab.workflows.wug.evaluation import as_form, as_forms

OVER_REGULARISATION = "over-regularisation"

ERRORS = {
    OVER_REGULARISATION: "a regular pattern on a word that does not take it, as in goed or wented",
    "wrong regular pattern": "a regular word with the wrong class, allomorph or spelling, as in "
    "planed for planned",
    "unchanged base": "the base itself",
    "other cell": "the word's form in another cell",
    "irregularisation": "an irregular form of a regular word",
    "wrong irregular pattern": "an irregular form other than the right one",
    "other form": "any other wrong form, where it is unknown what would be regular",
    "no answer": "nothing, as the cell is unknown or no change fits the word",
}


def with_errors(sheet: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Add the kind of each `error`, and whether the right form is regular (`expected_regular`).

    The latter is null where the cell's regular patterns are unknown.
    """
    marked = sheet.loc[sheet["correct"].notna()].fillna({"answer": ""})
    patterns, regular, kinds = patterns_of(dataset), [], []
    columns = ["lemma", "base", "cell", "answer", "expected", "correct"]
    for lemma, base, cell, answer, expected, correct in marked[columns].to_numpy().tolist():
        given, right = Pair(as_form(base), cell, as_form(answer), lemma), as_forms(expected)
        regular.append(patterns.takes_regular(lemma, given.base, cell, right))
        kinds.append(None if correct else _kind(given, right, regular[-1], dataset))
    return sheet.assign(
        expected_regular=pd.Series(regular, marked.index, dtype="boolean"),
        error=pd.Series(kinds, marked.index, dtype="str"),
    )


def _kind(given: Pair, right: list[Form], regular_word: bool | None, dataset: Dataset) -> str:
    base, cell, answer, lemma = given
    patterns, own_forms = patterns_of(dataset), _paradigms(dataset).get(lemma, set())
    if not answer:
        return "no answer"
    if regular_word is not None and patterns.is_regular(base, cell, answer):
        return "wrong regular pattern" if regular_word else OVER_REGULARISATION
    if answer == base:
        return "unchanged base"
    if answer in own_forms:
        return "other cell"
    if regular_word is None:
        return "other form"
    if regular_word:
        return "irregularisation"
    # The regular affix may also stand on an irregular stem, as in wented or bronged.
    on_own_stem = any(patterns.is_regular(stem, cell, answer) for stem in (*right, *own_forms))
    affixed, *others = (patterns.has_regular_affixes(cell, f) for f in (answer, base, *right))
    is_over = on_own_stem or (affixed and not any(others))
    return OVER_REGULARISATION if is_over else "wrong irregular pattern"


@cached_with
def _paradigms(dataset: Dataset) -> dict[str, set[Form]]:
    forms = defaultdict(set)
    for pair in pairs_of(dataset):
        forms[pair.lemma].add(pair.form)
    return dict(forms)
