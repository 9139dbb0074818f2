"""A finished study is not planned again, unless anything that its plan depends on has changed."""

from pathlib import Path

import pytest

from lab import BARE, GRAMS, VERBS
from wuglab.workflows.planning import plan
from wuglab.workflows.running import rerun

STUDY = GRAMS.replace("[1, 2]", "[1]")
MORE = VERBS + "ring,past,rang,3\n"


@pytest.fixture
def run(lab, command, monkeypatch):
    """Runs the study, and tells whether it was planned."""
    plans, plan_study = [], plan.plan_study
    monkeypatch.setattr(plan, "plan_study", lambda *given: plans.append(1) or plan_study(*given))
    Path("grams.toml").write_text(STUDY)

    def run(*options):
        plans.clear()
        output = command("run", "grams.toml", *BARE, *options)
        assert output.status == 0, output
        return bool(plans), output

    return run


def test_only_an_unchanged_study_is_spared_its_planning(run, command, monkeypatch):
    Path("verbs.csv").write_text(VERBS + "sing,past,sang,12\n")
    run()
    planned, spared = run("--replace"), run()
    assert (planned[0], spared[0]) == (True, False)
    assert planned[1] == spared[1] and "repeated rows" in spared[1].err

    def relink():
        Path("other.csv").write_text(MORE + "ring,inf,ring,3\n")
        Path("verbs.csv").unlink()
        Path("verbs.csv").symlink_to("other.csv")

    for change in (
        lambda: Path("verbs.csv").write_text(MORE),
        relink,
        lambda: run("--set", "seeds=[2]"),
        lambda: command("delete", "grams", "--yes"),
        lambda: monkeypatch.setattr(rerun, "code_version", lambda: "another"),
    ):
        change()
        assert [run()[0], run()[0]] == [True, False]


def test_a_new_file_takes_the_place_of_the_bundled_dataset_of_its_name(run):
    bundled = "--set", 'datasets=["english-onsets"]'
    run(*bundled)
    Path("english-onsets").write_text(VERBS)
    assert "1 to train" in run(*bundled)[1].err
