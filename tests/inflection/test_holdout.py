from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError
from wuglab.workflows.inflection.lexicon import described
from wuglab.workflows.inflection.workflow import Inflection


def split(dataset, seed=1, **spec):
    dataset = replace(dataset, holdout_by=spec.get("holdout_by"))
    return Inflection().splitter(dataset, DataSpec(path="any", **spec))(seed)


def test_nothing_is_held_out_unless_asked(bundled):
    assert not split(bundled("eng")).any()


@given(st.integers(0, 10**6))
@pytest.mark.slow
def test_forms_are_held_out_evenly_by_regularity(bundled, seed):
    forms = described(bundled("deu")).assign(out=split(bundled("deu"), seed, holdout=0.2))
    classes = forms.groupby("regular")["out"]
    assert classes.sum().tolist() == [round(0.2 * size) for size in classes.size()]


@given(st.integers(0, 10**6))
@pytest.mark.slow
def test_whole_paradigms_are_held_out_with_the_forms_that_they_share(bundled, seed):
    dataset = bundled("spa")  # ser and ir have one preterite, and crear and creer both have creo
    forms = described(dataset)
    out = forms.loc[split(dataset, seed, holdout=0.2, holdout_by="lemma"), "segments"]
    whole = dataset.entries["segments"].isin(out).groupby(dataset.entries["lemma"]).all()
    regular = forms.groupby("lemma")["regular"].first()
    assert whole.groupby(regular).sum().tolist() == [5, 5]
    drawn = dataset.entries[dataset.entries["lemma"].map(whole)]
    assert set(out) == set(drawn["segments"])


def test_a_split_depends_on_the_seed_and_not_on_the_order_of_rows(verbs, dataset_of):
    first, turned = (split(dataset_of(rows), holdout=0.3) for rows in (verbs, verbs[::-1]))
    assert (first == turned).all()
    assert (first != split(dataset_of(verbs), seed=2, holdout=0.3)).any()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"holdout": 0.2, "holdout_by": "lemma"}, "needs a lemma column"),
        ({"holdout": 0.001}, "keeps none out"),
        ({"holdout": 0.999}, "keeps all out"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(verbs, dataset_of, spec, message):
    with pytest.raises(InputError, match=message):
        split(dataset_of(verbs[["form"]]), **spec)
