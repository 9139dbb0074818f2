"""From a study file to its trials and their ids."""

import random
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab import MAPS, ROOT, VERBS
from wuglab import InputError
from wuglab.workflows.planning import several_cores
from wuglab.workflows.planning.holdout import HashSampler
from wuglab.workflows.planning.plan import plan_study
from wuglab.workflows.planning.study_file import built_in_studies, read_study


def members(study="maps.toml", **overrides):
    dotted = {key.replace("__", "."): value for key, value in overrides.items()}
    return plan_study(read_study(study, dotted)).members


def ids(study="maps.toml", **overrides):
    return [member.trial for member in members(study, **overrides)]


def test_lists_sweep_and_variants_keep_to_their_datasets(lab):
    small = {"kind": "tsom", "side": 5, "datasets": ["eng"]}
    found = members(
        datasets=["verbs.csv", "eng"],
        seeds=[7],
        models__tsom__alpha=[0.4, 0.5],
        models__small=small,
    )
    assert [(m.dataset_label, m.variant.label) for m in found] == [
        ("verbs", "tsom alpha=0.4"),
        ("verbs", "tsom alpha=0.5"),
        ("eng", "tsom alpha=0.4"),
        ("eng", "tsom alpha=0.5"),
        ("eng", "small"),
    ]
    assert len({member.trial for member in found}) == 5


def test_overrides_take_pythons_own_types(lab):
    given = ids(datasets=(Path("verbs.csv"),), seeds=range(1, 3), models__tsom__side=np.int64(8))
    assert given == ids()


def test_paths_are_relative_to_the_study_file(lab, monkeypatch):
    expected = ids()
    monkeypatch.chdir("/")
    assert ids(lab.folder / "maps.toml") == expected


def test_an_id_is_the_same_on_every_machine_and_with_every_library(lab):
    assert ids(seeds=[1], models__tsom__preset="predictive") == ["663d31755e254f46d4bb"]


def test_an_id_ignores_what_training_does_not_read(lab):
    expected = ids(models__tsom__alpha=1.0)
    header, *rows = VERBS.replace(",12\n", ",99\n").replace("walk,", "amble,", 1).splitlines()
    random.Random(1).shuffle(rows)
    Path("other.csv").write_text("\n".join([header, *rows]))
    renamed = {"mine": {"kind": "tsom", "side": 8, "epochs": 4, "alpha": 1, "presentations": 34}}
    assert ids(name="other", datasets=["other.csv"], models=renamed) == expected


def test_an_id_follows_what_training_does_read(lab):
    Path("counts.csv").write_text(VERBS.replace(",12\n", ",99\n"))
    Path("forms.csv").write_text(VERBS.replace("sang", "sung"))
    variants = [
        ids(),
        ids(seeds=[3]),
        ids(models__tsom__epochs=5),
        ids(datasets=["forms.csv"]),
        ids(data__verbs__holdout=0.25),
        ids(models__tsom__regime="frequency"),
        ids(models__tsom__regime="frequency", datasets=["counts.csv"]),
    ]
    found = [trial for variant in variants for trial in variant]
    assert len(set(found)) == len(found)


def test_an_id_ignores_the_case_of_the_features_headers(lab):
    def trained_with(header):
        Path("features.txt").write_text(header + "\n" + rows)
        data = {"path": folder / "LearningData.txt", "features": "features.txt"}
        data["projections"] = folder / "Projections.txt"
        return ids("grams.toml", datasets=["toy"], data__toy=data, models={"maxent": {}})

    folder = ROOT / "examples/ucla"
    header, _, rows = (folder / "Features.txt").read_text().partition("\n")
    assert trained_with(header.upper()) == trained_with(header)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
    ],
)
def test_a_study_file_may_be_saved_in_any_way(lab, save):
    Path("saved.toml").write_bytes(save(MAPS))
    assert ids("saved.toml") == ids()


def test_a_redrawn_sample_differs_by_seed(lab):
    found = members(datasets=["eng"], data__eng={"lemmas": 5, "redraw": True})
    assert found[0].vocabulary.digest != found[1].vocabulary.digest


@pytest.mark.parametrize("study", built_in_studies())
def test_a_built_in_study_keeps_working_on_one_of_its_datasets(lab, study):
    first = read_study(study, {}).definition.datasets[0].removeprefix("wuglab:")
    assert {member.dataset_label for member in members(study, datasets=[first])} == {first}


def test_a_huge_grid_is_refused_before_it_is_expanded(lab):
    axis = list(range(2, 1002))
    with pytest.raises(InputError, match=r"2,000,000,000 trials.*limit is 500,000"):
        ids(models__tsom={"side": axis, "epochs": axis, "presentations": axis})


@given(
    st.lists(st.text(), unique=True, max_size=40),
    st.floats(0, 1),
    st.integers(0, 2**63),
    st.randoms(),
)
def test_a_split_depends_on_the_names_and_the_seed_alone(names, share, seed, shuffler):
    def drawn(order):
        return {
            n for n, out in zip(order, HashSampler(order).draw(share, seed), strict=True) if out
        }

    assert drawn(names) == drawn(shuffler.sample(names, len(names)))
    assert len(drawn(names)) == round(share * len(names))


def test_features_whose_names_differ_only_in_case_are_told_apart(lab):
    def with_header(header):
        Path("features.csv").write_text(f"segment,{header}\np,+,-\nt,-,-\na,-,+\n")
        Path("forms.txt").write_text("p a\nt a\n")
        data = {"forms": {"path": "forms.txt", "features": "features.csv"}}
        return ids("grams.toml", datasets=["forms"], data=data, models={"maxent": {}})

    assert with_header("LAB,lab") != with_header("lab,LAB")


def test_datasets_that_are_read_on_several_cores_give_the_same_plan(lab, monkeypatch):
    Path("copy.csv").write_text(VERBS)
    Path("empty.csv").write_text("")
    datasets = ["verbs.csv", "empty.csv", "copy.csv", "sized"]
    changes = {
        "datasets": datasets,
        "data.sized": {"path": "eng", "lemmas": [6, 9], "holdout": 0.2},
    }
    stages = []

    def planned(**more):
        plan = plan_study(read_study("maps.toml", changes | more), Mock(stage=stages.append))
        held_out = [t.data.task(frozenset(), t.member.seed).held_out for t in plan.trials.values()]
        return plan.digest, plan.notices, plan.inputs, plan.skipped, list(map(list, held_out))

    expected = planned(skip_unusable=True)
    monkeypatch.setattr(several_cores, "SLOW_SECONDS", 0)
    monkeypatch.setattr(several_cores, "SECONDS_BETWEEN_COUNTS", 0)
    monkeypatch.setattr(several_cores, "_room_for_helpers", lambda: 2)
    assert planned(skip_unusable=True) == expected
    assert Path("copy.csv").absolute() in expected[2] and list(expected[3]) == ["empty"]
    assert stages[-1] == "Reading the datasets: 3 of 4"
