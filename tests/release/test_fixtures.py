"""What earlier releases stored must open, whole."""

import json
import sqlite3
import tarfile
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.numpy

import wuglab
from wuglab.models.cnet.tied.model import TiedCnet
from wuglab.models.kinds import KINDS, load_model
from wuglab.models.saved import Saved
from wuglab.storage.workspace import Workspace
from wuglab.workflows.planning.plan import plan_study
from wuglab.workflows.planning.study_file import read_study
from wuglab.workflows.reporting.document import Caution
from wuglab.workflows.reporting.search_section import search_section
from wuglab.workflows.results.tables import record_named

ARCHIVES = sorted(
    (Path(__file__).parent / "fixtures").glob("*.tar.xz"),
    key=lambda archive: [int(number) for number in archive.name.split(".")[:3]],
)


CORRECTED = {
    "0.1.0": [
        *("regular", "regularity", "stem", "stem_start", "stem_end", "stem_family"),
        *("stem_accuracy", "suffix_accuracy", "boundary_drop", "boundary_distance"),
        *("nonword_recall_accuracy", "nonword_prediction_accuracy"),
    ],
    "0.2.0": ["low", "high", "p_value"],
}
"""Columns that a release got wrong.

0.1.0 took its Dutch verbs for roots: stp in stoppen. 0.2.0 gave intervals from two seeds.
"""


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.name)
def scores(request, lab):
    """Unpacks a release's workspace, and gives its models' scores of some words, by trial."""
    with tarfile.open(request.param) as archive:
        archive.extractall(lab.folder, filter="data")
    return json.loads(Path("expected/scores.json").read_text())


def test_the_tables_have_what_they_had(scores, request):
    release = request.node.callspec.params["scores"].name.removesuffix(".tar.xz")
    files = sorted(Path("expected").glob("*.parquet"))
    assert len(files) >= 8
    for file in files:
        study, table, _ = file.name.split(".")
        before = pd.read_parquet(file).drop(columns=CORRECTED.get(release, []), errors="ignore")
        if "first_epoch" in before:  # it can now have fractions
            before = before.astype({"first_epoch": float})
        pd.testing.assert_frame_equal(
            wuglab.results(study).table(table)[before.columns], before, atol=1e-5
        )


def test_a_model_of_each_kind_scores_as_it_did(scores):
    kinds = set()
    for trial, expected in scores.items():
        for model in (
            wuglab.load(trial),
            load_model(Path(f"models/{trial}.safetensors").read_bytes()),
        ):
            assert model.score(expected).tolist() == pytest.approx(
                list(expected.values()), abs=1e-5
            )
            kinds.add(model.kind)
    assert kinds >= {"cnet", "maxent", "ngram", "tsom"}


@pytest.mark.parametrize("archive", ARCHIVES[1:], ids=lambda archive: archive.name)
def test_a_model_inflects_as_it_did(archive, lab):
    with tarfile.open(archive) as packed:
        packed.extractall(lab.folder, filter="data")
    forms = json.loads(Path("expected/forms.json").read_text())
    assert len(forms) >= 2
    for trial, expected in forms.items():
        for source in (trial, f"models/{trial}.safetensors"):
            words = list(dict.fromkeys(expected["word"]))
            found = wuglab.load(source).inflect(words, "ptcp", top=2)
            assert found["form"].tolist() == expected["form"]
            assert found["score"].tolist() == pytest.approx(expected["score"], abs=1e-5)


@pytest.mark.parametrize("archive", ARCHIVES[2:], ids=lambda archive: archive.name)
def test_times_productions_and_a_tied_net_are_still_there(archive, lab):
    with tarfile.open(archive) as packed:
        packed.extractall(lab.folder, filter="data")
    times, given = pd.read_csv("times.csv"), pd.read_csv("productions.csv")
    stored = wuglab.results("verbs").table("times").query("seed == 1")
    assert sorted(stored["time"]) == sorted(times["rt"])
    produced = wuglab.results("nonce").table("productions").query("model == 'rules'")
    assert sorted(produced["form"]) == sorted(given["form"])
    [net] = wuglab.results("harmony").table("trials").query("model == 'cnet'")["trial"]
    assert isinstance(wuglab.load(net), TiedCnet)


def test_stored_settings_are_whole_and_mean_what_they_meant(scores, lab):
    """No default of today may stand in for a setting that an earlier release did not store."""
    wuglab.results("harmony")  # which migrates the ledger
    rows = lab.query("SELECT kind, settings FROM configuration")
    stored = [(kind, json.loads(settings)) for kind, settings in rows]
    files = [Saved.from_bytes(path.read_bytes()) for path in Path("models").iterdir()]
    stored += [(saved.kind, saved.about["settings"]) for saved in files if saved.about]
    for kind, settings in stored:
        assert settings.keys() == KINDS[kind].settings.model_fields.keys()
        KINDS[kind].settings.parse(settings)
    nets = {(s["training"], s["negatives"]) for kind, s in stored if kind == "cnet"}
    assert nets - {("likelihood", None)} == {("squared-error", "corrupt")}
    assert "accuracy" in {s["selection"] for kind, s in stored if kind == "maxent"}


@pytest.mark.parametrize("archive", ARCHIVES[1:2], ids=lambda archive: archive.name)
def test_an_earlier_search_is_described_as_it_ran_and_its_winner_can_be_copied(archive, lab):
    with tarfile.open(archive) as packed:
        packed.extractall(lab.folder, filter="data")
    record = wuglab.results("tuned")._record
    _, _, course, _, table, *rest = search_section(record).blocks
    assert "11 drawn at random and 2 proposed by Optuna's" in course.text
    assert not any(isinstance(block, Caution) for block in rest)
    study = tomllib.loads(Path("tuned.toml").read_text()) | tomllib.loads(table.text)
    [copied] = plan_study(read_study(study | {"name": "copied"}, {})).trials.values()
    assert copied.settings.model_dump(mode="json") == record.trials[0].settings


def test_a_file_with_the_settings_of_the_first_release_gets_the_later_ones(lab):
    """Release 0.2.0 saved a trial of 0.1.0 with the settings that the ledger had."""
    header = {"format": 1, "kind": "cnet", "about": {"settings": {"hidden": 2}}}
    header["details"] = {"symbols": ["a"], "features": ["low"]}
    data = safetensors.numpy.save({"features": np.int8([[1]])}, {"wuglab": json.dumps(header)})
    saved = Saved.from_bytes(data)
    assert saved.about["settings"]["training"] == "squared-error"
    assert saved.details["probabilistic"] is False


def test_studies_of_the_first_release_that_shared_a_dataset_keep_their_holdout_by(lab):
    with tarfile.open(ARCHIVES[0]) as archive:
        archive.extractall(lab.folder, filter="data")
    with sqlite3.connect(lab.workspace / "ledger.db") as ledger:
        query = "SELECT id, name, definition FROM study WHERE workflow = 'inflection' ORDER BY -id"
        key, name, definition = ledger.execute(query).fetchone()
        [label] = ledger.execute(
            f"SELECT dataset FROM study_trial WHERE study_id = {key}"
        ).fetchone()
        definition = json.loads(definition)
        given = definition["data"].setdefault(label, {}).get("holdout_by")
        other = definition["data"][label]["holdout_by"] = "form" if given == "lemma" else "lemma"
        twins = {
            "study": f"id = {key}",
            "study_trial": f"study_id = {key}",
        }
        for table, condition in twins.items():
            rows = pd.read_sql(f"SELECT * FROM {table} WHERE {condition}", ledger)
            changes = {
                "id": 99,
                "study_id": 99,
                "name": "twin",
                "definition": json.dumps(definition),
            }
            rows = rows.assign(**{column: changes[column] for column in rows if column in changes})
            rows.to_sql(table, ledger, if_exists="append", index=False)
    records = (record_named(Workspace(lab.workspace), each) for each in (name, "twin"))
    first, twin = (r.dataset(next(t for t in r.trials if t.dataset == label)) for r in records)
    assert (first.holdout_by, twin.holdout_by) == (given, other)
    pd.testing.assert_frame_equal(first.entries, twin.entries)


@pytest.mark.slow
def test_the_study_files_still_run_in_their_workspace(scores, command):
    for study in sorted(
        {path.name.partition(".")[0] for path in Path("expected").glob("*.parquet")}
    ):
        output = command("run", f"{study}.toml", "--serial", "--no-report", "--no-mirror")
        assert output.status == 0, output
        assert (wuglab.results(study).table("trials")["status"] == "finished").all()


@pytest.mark.slow
def test_the_reports_are_written_and_mlflow_opens_the_models(scores, lab):
    from mlflow import MlflowClient, pyfunc

    for study in ("verbs", "harmony"):
        assert "<img" in wuglab.results(study).report().read_text()
    lab.run("sync")
    client = MlflowClient(f"sqlite:///{lab.workspace}/mlflow.db")
    experiments = [each.experiment_id for each in client.search_experiments()]
    runs = {
        run.data.tags["wuglab.trial"]: run
        for run in client.search_runs(experiments)
        if "wuglab.trial" in run.data.tags
    }
    for trial, expected in scores.items():
        model = pyfunc.load_model(f"{runs[trial].info.artifact_uri}/model")
        found = model.predict(pd.DataFrame({"form": list(expected)}))["score"]
        assert found.tolist() == pytest.approx(list(expected.values()), abs=1e-5)
