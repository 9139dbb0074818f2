"""Derived regularity on whole UniMorph files. With -s, this prints the figures of the docs."""

from pathlib import Path

import pandas as pd
import pytest

from wuglab.corpora.paradigms.annotation import paradigms_of
from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec

pytestmark = pytest.mark.slow
WEAK_PAST = {"nld": "[td]e$", "isl": "[ðdt]i$"}


@pytest.fixture
def unimorph(external):
    if not (folder := external.parent / "unimorph").is_dir():
        pytest.skip("the UniMorph files are not beside WUGLAB_TEST_DATA")
    return folder


def annotated(path, **settings):
    return open_source(DataSpec.parse({"path": str(path), **settings}), Path(), True).draw(1)


def verbs_and_classes(path):
    """Return the verbs' rows, and by lemma whether the first person of the past is weak."""
    rows = pd.read_csv(path, sep="\t", names=["lemma", "form", "cell"], keep_default_na=False)
    rows = rows[rows["cell"].str.startswith("V")]
    tags = rows["cell"].str.split(";").map(set)
    past = rows[tags.map(lambda own: {"IND", "PST", "SG"} <= own and not own & {"2", "3"})]
    past = past[~past["form"].str.contains(" ") & ~past["lemma"].str.endswith("st")]
    weak = past["form"].str.contains(WEAK_PAST[path.stem]).groupby(past["lemma"]).mean()
    return rows, weak[weak.isin([0, 1])] == 1


def agreement(path, weak):
    regular = paradigms_of(annotated(path, pos="V"))["regular"].reindex(weak.index)
    right = (regular == weak).fillna(False)
    return pd.Series(
        {
            "weak": right[weak].mean(),
            "strong": right[~weak].mean(),
            "unknown": regular.isna().mean(),
        }
    )


@pytest.mark.parametrize("code", WEAK_PAST)
def test_weak_and_strong_verbs_are_told_apart(unimorph, code, tmp_path):
    path = unimorph / f"{code}.xz"
    rows, weak = verbs_and_classes(path)
    small = []
    for seed in range(100):
        some = pd.concat(
            [weak[weak == w].sample(n, random_state=seed) for w, n in [(1, 20), (0, 10)]]
        )
        rows[rows["lemma"].isin(some.index)].to_csv(
            tmp_path / "few", sep="\t", header=False, index=False
        )
        small.append(agreement(tmp_path / "few", some))
    found = pd.DataFrame({"whole": agreement(path, weak), "30 verbs": sum(small) / len(small)})
    print(f"\n{code}: {weak.sum()} weak, {(~weak).sum()} strong\n{found.round(3)}")
    assert (found[:2] >= [0.9, 0.85]).all(axis=None)
    assert (found.loc["unknown"] <= 0.15).all()


@pytest.mark.parametrize("code", ["mlt", "amh", "arz", "nld", "isl", "gsw"])
def test_roots_and_patterns_need_positive_evidence(unimorph, code):
    said = " ".join(annotated(unimorph / f"{code}.xz", pos="V", lemmas=20).choices)
    assert ("roots and patterns" in said) == (code in ("mlt", "amh", "arz"))


def test_every_language_loads(unimorph):
    for path in sorted(unimorph.glob("*.xz")):
        assert open_source(DataSpec(path=str(path)), Path()).draw(1).forms, path.name
