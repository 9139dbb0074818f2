"""Cells that cover a paradigm, stratified and matched samples, and the user's own labels."""

from pathlib import Path

import pandas as pd
import pytest

from wuglab.corpora.paradigms.annotation import paradigms_of
from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError

DUTCH = str(Path(__file__).parents[2] / "examples" / "dutch.xlsx")


def sample(path, **settings):
    spec = DataSpec.parse({"path": str(path), **settings})
    return open_source(spec, Path(), annotated=True).draw(1)


def test_covering_cells_keep_the_participle_and_name_those_left_out():
    common, cover = (sample("eng", cells=4, cell_choice=how) for how in ("common", "cover"))
    assert len(cover.forms) > len(common.forms)
    assert cover.entries["form"].isin(["take", "takes", "taking", "took", "taken"]).sum() == 4
    left_out = set(sample("eng").entries["cell"]) - set(common.entries["cell"])
    said = " ".join(common.choices).partition("left out")[2]
    assert all(cell in said for cell in left_out)


def test_a_sample_has_the_labels_of_the_whole_file():
    whole, few = (paradigms_of(sample(DUTCH, **size)) for size in ({}, {"lemmas": 4, "cells": 2}))
    assert few.equals(whole.loc[few.index])


def test_a_stratified_sample_has_equal_numbers_and_matching_brings_them_closer():
    def lengths(**settings):
        entries = sample("deu", lemmas=16, stratify="regularity", **settings).entries
        assert entries.groupby("regular")["lemma"].nunique().tolist() == [8, 8]
        return entries["form"].str.len().groupby(entries["regular"]).mean().diff().abs().iloc[1]

    assert lengths(match="length") < min(0.3, lengths())


def test_a_sample_by_class_takes_the_largest_classes():
    classes = paradigms_of(sample(DUTCH, lemmas=6, stratify="class"))["inflection_class"]
    assert classes.value_counts().to_dict() == {"hopen": 3, "horen": 3}


def test_a_sample_can_have_a_number_of_forms():
    assert len(sample("ita", forms=200).forms) == pytest.approx(200, abs=8)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"lemmas": 6, "match": "frequency"}, "needs frequencies"),
        ({"stratify": "class"}, "need `lemmas`"),
        ({"forms": 5000}, "there are only"),
    ],
)
def test_a_sample_that_cannot_be_drawn_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        sample(DUTCH, **settings)


def test_a_small_file_can_be_kept_whole():
    assert sample(DUTCH, cells=15, lemmas=50, if_fewer="keep").forms == sample(DUTCH).forms


def test_a_file_of_one_kind_can_be_sampled_without_strata():
    settings = {"lemmas": 10, "stratify": "regularity"}
    with pytest.raises(InputError, match="two kinds of lexeme"):
        sample("atlas-aka", **settings)
    assert (
        sample("atlas-aka", if_fewer="keep", **settings).forms
        == sample("atlas-aka", lemmas=10).forms
    )


def test_a_file_of_lemmas_wins_over_the_derived_labels(tmp_path):
    labels = tmp_path / "labels.csv"
    labels.write_text("Lemma;Regular;Class\ndenken;yes;\nzingen;;III\nnooit;no;\n")
    found = paradigms_of(sample(DUTCH, lemma_labels=str(labels)))
    assert found.loc["denken", ["regular", "regular_source"]].tolist() == [True, "given"]
    assert found.loc["zingen"].tolist()[:4] == [False, "derived", False, "III"]
    labels.write_text("lemma,regular\nwalk,yes\n")
    with pytest.raises(InputError, match="none of its lemmas"):
        sample(DUTCH, lemma_labels=str(labels))


def test_declared_alternations_and_morphology_are_obeyed():
    declared = paradigms_of(sample("spa", columns={"regular": False}, alternations=[["e", "ie"]]))
    assert declared.loc["pensar", "regular"]
    rooted = sample(DUTCH, morphology="templatic").entries.set_index("form")
    assert rooted.loc["dronk", "stem"] == "drnk"


def test_a_handful_of_paradigms_makes_no_weak_verb_irregular(tmp_path):
    table = pd.read_excel(DUTCH).set_index("lexeme")
    weak, strong = ["fietsen", "hopen", "pakken", "spelen", "stoppen"], ["helpen", "kijken"]
    table.loc[weak + strong].to_csv(tmp_path / "few.csv")
    regular = paradigms_of(sample(tmp_path / "few.csv"))["regular"]
    assert regular[weak].fillna(True).all()
    assert regular[strong].tolist() == [False, False]


def test_a_table_of_languages_describes_a_dataset(tmp_path):
    table = tmp_path / "languages.csv"
    table.write_text("code,Name,Family,Latitude,Longitude\ndutch,Dutch,Indo-European,52.0,5\n")
    about = sample(DUTCH, metadata=str(table), name="Nederlands").language
    assert (about.name, about.family, about.longitude) == ("Nederlands", "Indo-European", 5)


def test_a_periphrasis_is_matched_by_its_symbols_and_not_its_words(read):
    rows = [
        f"{stem},prf,has {stem}ed,{stem < 'd'}\n" for stem in ("ak", "bo", "ci", "du", "el", "fa")
    ]
    settings = {"lemmas": 6, "stratify": "regularity", "match": "length", "periphrases": "keep"}
    dataset = read("lemma,cell,form,regular\n" + "".join(rows), **settings)
    assert any("length, their means run from 8 to 8" in choice for choice in dataset.choices)
