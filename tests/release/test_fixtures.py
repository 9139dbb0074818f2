"""What earlier releases stored must open, whole."""

import json
import tarfile
from pathlib import Path

import pandas as pd
import pytest

import wuglab
from wuglab.models.kinds import load_model

ARCHIVES = sorted(
    (Path(__file__).parent / "fixtures").glob("*.tar.xz"),
    key=lambda archive: [int(number) for number in archive.name.split(".")[:3]],
)


CORRECTED = {
    "0.1.0": [
        *("regular", "regularity", "stem", "stem_start", "stem_end", "stem_family"),
        *("stem_accuracy", "suffix_accuracy", "boundary_drop", "boundary_distance"),
        *("nonword_recall_accuracy", "nonword_prediction_accuracy"),
    ]
}
"""Columns that a release got wrong. 0.1.0 took its Dutch verbs for roots: stp in stoppen."""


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


def test_the_trials_keep_their_ids(scores, lab, command, request):
    """After raising a revision on purpose, add a fixture with the new ids."""
    studies = {path.name.partition(".")[0] + ".toml" for path in Path().glob("expected/*.parquet")}
    if request.node.callspec.params["scores"] == ARCHIVES[0]:
        studies.remove("verbs.toml")  # its holdout follows the labels that were corrected
    command("status")  # which migrates the ledger
    before = lab.query("SELECT count(*) FROM trial")
    for study in sorted(studies):
        if study != "tuned.toml":  # a dry run does not know a search's candidates
            assert ", 0 to train." in command("run", study, "--dry-run").out
        assert command("run", study, "--serial", "--no-report", "--no-mirror").status == 0
    assert lab.query("SELECT count(*) FROM trial") == before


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
