"""Models from outside wuglab."""

import os
from dataclasses import replace

import numpy as np
import pytest

import wuglab
from lab import BARE
from plugin_source import defined, installed
from wuglab.models import kinds
from wuglab.models.saved import Saved
from wuglab.models.tsom.model import Tsom
from wuglab.workflows.mirroring.process import MIRROR_FAILED

STUDY = {
    "name": "initials",
    "workflow": "phonotactics",
    "seeds": [1, 2],
    "datasets": ["verbs.csv"],
    "data": {"verbs": {"holdout": 0.25}},
    "models": {"initial": {"smoothing": [0.5, 1]}, "ngram": {}},
}
QUICK = {"serial": True, "report": False, "mirror": False}


def ids(results):
    return results.table("trials").query("kind == 'initial'")["trial"].tolist()


def test_a_registered_model_is_swept_reported_saved_and_loaded(lab, plugin):
    initial = plugin()
    results = wuglab.run(STUDY, **QUICK)
    assert "the model “initial” (smoothing = 0.5)" in results.report().read_text("utf-8")
    model = wuglab.load(ids(results)[0])
    model.save("initial.safetensors")
    again = wuglab.load("initial.safetensors")
    assert isinstance(again, initial)
    assert again.score(["walk", "sing"]).tolist() == model.score(["walk", "sing"]).tolist()
    assert again.trace(["walk"])["score"][0] == model.log_p[model.symbols.index("w")]


def test_the_revision_is_in_the_id_and_an_edit_without_it_is_noticed(lab, plugin, caplog):
    plugin()
    first = ids(wuglab.run(STUDY, **QUICK))
    quiet = list(caplog.messages)
    caplog.clear()
    plugin(("# a point of", "# one point of"))
    assert ids(wuglab.run(STUDY, **QUICK)) == first
    assert caplog.messages == quiet
    plugin(("] += 1", "] += 2"))
    assert ids(wuglab.run(STUDY, **QUICK)) == first
    assert "set revision = 2" in caplog.text
    plugin(('kind = "initial"', 'kind = "initial"\n    revision = 2'))
    assert not set(ids(wuglab.run(STUDY, **QUICK))) & set(first)


def test_trials_outlive_their_plugin(lab, plugin, caplog):
    plugin()
    (lab.folder / "ratings.csv").write_text("form,rating\nwalk,5\nsalk,4\nlkaw,1\ngnis,2\n")
    before = wuglab.run(STUDY, overrides={"data.verbs.ratings": "ratings.csv"}, **QUICK)
    tables = {name: before.table(name) for name in ("trials", "epochs", "words")}
    kinds.REGISTERED.clear()
    for name, table in tables.items():
        assert wuglab.results("initials").table(name).equals(table)
    assert set(wuglab.results("initials").table("ratings")["model"]) == {"ngram"}
    assert "the rows of initial are left out" in caplog.text
    assert "initial is not installed" in wuglab.results("initials").report().read_text("utf-8")
    with pytest.raises(wuglab.InputError, match=r"'initial' is not installed.*wuglab\.register"):
        wuglab.load(ids(before)[0])


@pytest.mark.parametrize("name", ["model", "regime", "status", "score"])
def test_a_setting_may_share_its_name_with_a_column(lab, plugin, name):
    plugin(("    smoothing: float", f"    {name}: int = 0\n    smoothing: float"))
    models = {"initial": {name: [1, 2]}, "ngram": {}}
    results = wuglab.run(STUDY | {"models": models}, **QUICK)
    trials, words = results.table("trials"), results.table("words")
    assert trials["model"].tolist() == ["initial"] * 4 + ["ngram"] * 2
    assert set(trials["status"]) == {"finished"}
    assert trials[f"{name}_setting" if name in ("model", "status") else name].tolist()[:4] == [
        1,
        1,
        2,
        2,
    ]
    assert set(words[name if name == "regime" else f"{name}_setting"].dropna()) == {1, 2}
    if name in ("model", "regime"):
        assert f"initial ({name} = 2)" in results.report().read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (("] += 1", "] += np.random.rand()"), "two different models"),
        (
            (
                'self.epoch, self.counts = snapshot.details["epoch"], snapshot.arrays["counts"]',
                "self.epoch = 1",
            ),
            "after `snapshot`",
        ),
        (('saved.arrays["log_p"])', 'saved.arrays["log_p"] + 1)'), "through `save` and `load`"),
        (
            ("  # a point of the learning curves", "\n        self.counts += 1"),
            "`evaluate` changes",
        ),
        (("        self.epoch += 1", ""), "does not end"),
        (("np.nan) for form", "np.nan) * len(forms) for form"), "depends on the others"),
        (("def restore(", "def restored("), "lacks these methods: restore"),
        (("class InitialLearner", "class Trainer"), "define InitialLearner"),
    ],
)
def test_the_check_names_each_broken_promise(monkeypatch, change, fault):
    with pytest.raises(wuglab.InputError, match=fault):
        wuglab.check_model(defined(monkeypatch, change))


@pytest.mark.parametrize("kind", kinds.KINDS)
def test_our_own_models_pass_the_check(kind):
    small = {
        "tsom": {"side": 8, "epochs": 3},
        "cnet": {"hidden": 8, "epochs": 3},
        "maxent": {"max_constraints": 3},
    }
    assert wuglab.check_model(kind, **small.get(kind, {})) is None


def test_a_plugin_cannot_take_the_name_of_one_of_ours(plugin):
    with pytest.raises(wuglab.InputError, match="one of wuglab's own"):
        plugin(('kind = "initial"', 'kind = "ngram"'))


@pytest.mark.slow
def test_an_installed_plugin_is_mirrored_and_named_when_it_is_gone(lab):
    path = os.pathsep.join([str(installed(lab.folder / "site")), os.environ.get("PYTHONPATH", "")])
    output = lab.run(
        "run", "grams.toml", "--set=models={initial={}}", "--serial", "--no-report", PYTHONPATH=path
    )
    assert MIRROR_FAILED not in output.err
    trial = lab.run("export", "grams", "trials").out.splitlines()[1].partition(",")[0]
    assert "Install the package wuglab-initial 1.0" in lab.run("score", trial, "walk", status=2).err
    broken = installed(lab.folder / "broken", ("import numpy", "import absent, numpy"))
    path = os.pathsep.join([str(broken), os.environ.get("PYTHONPATH", "")])
    lab.run("run", "grams.toml", *BARE, PYTHONPATH=path)
    refused = lab.run("run", "grams.toml", "--set=models={initial={}}", status=2, PYTHONPATH=path)
    assert "No module named 'absent'" in refused.err


def test_a_plug_in_may_extend_the_methods_of_the_model_that_it_inherits_from(lab):
    class Lengthy(Tsom):
        def measure(self, forms):
            return super().measure(forms) | {"length": np.array(list(map(len, forms)))}

        def save(self):
            return replace(super().save(), kind="tsom")

    tsom = wuglab.train("tsom", ["walk", "talk"], side=6, epochs=2)
    model = Lengthy.load(tsom.save())
    table = model.measure(["walk", ["t", "a"], "wax"])
    assert table["form"].tolist() == ["walk", "t a", "wax"]
    assert table["length"].tolist() == [4, 2, 3]
    assert table["score"][0] == tsom.score(["walk"])[0]
    assert table["problem"].tolist() == ["", "", "the model does not know 'x'"]
    model.save("lengthy.safetensors")
    assert wuglab.load("lengthy.safetensors").score(["walk"]) == table["score"][0]


def test_saved_arrays_keep_their_shapes():
    arrays = {"scalar": np.array(3.0), "transposed": np.arange(6.0).reshape(2, 3).T}
    restored = Saved.from_bytes(Saved("mine", {}, arrays).to_bytes()).arrays
    assert restored["scalar"].shape == ()
    assert restored["transposed"].tolist() == [[0, 3], [1, 4], [2, 5]]
