"""Stores what this release writes, for every later release to open. Run it once for each format."""

import json
import os
import shutil
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import wuglab

HERE = Path(__file__).resolve().parent
STUDIES = {
    "verbs": """
        workflow = "inflection"
        seeds = [1, 2]
        datasets = ["dutch"]
        models.tsom = { side = 10, epochs = 8 }
        [data.dutch]
        path = "examples/dutch.xlsx"
        times = "times.csv"
        lemmas = 8
        holdout = 0.2
    """,
    "harmony": """
        workflow = "phonotactics"
        seeds = [1]
        datasets = ["toy"]
        [data.toy]
        path = "examples/ucla/LearningData.txt"
        features = "examples/ucla/Features.txt"
        projections = "examples/ucla/Projections.txt"
        tests = "examples/ucla/TestingData.txt"
        [models]
        cnet = { hidden = 8, epochs = 2 }
        squared = { kind = "cnet", preset = "squared-error", hidden = 2, epochs = 2 }
        maxent = { preset = "hayes-wilson", max_constraints = 8 }
        ngram = {}
        tsom = { side = 8, epochs = 2, input = "features" }
        likely = { kind = "cnet", hidden = 2, epochs = 2, tied = false }
        induced = { kind = "maxent" }
        neighbours = {}
    """,
    "tuned": """
        workflow = "inflection"
        seeds = [1]
        datasets = ["dutch"]
        data.dutch = { path = "examples/dutch.xlsx", lemmas = 8 }
        search = { objective = "recall_accuracy", candidates = 13 }
        [models.tsom]
        preset = "generalising"
        side = 12
        alpha = { low = 0.1, high = 0.5 }
    """,
    "nonce": """
        workflow = "wug"
        seeds = [1]
        datasets = ["dutch"]
        models = { rules = {}, analogy = {}, ngram = {} }
        [data.dutch]
        path = "examples/dutch.xlsx"
        tests = "examples/nonce.csv"
        productions = "productions.csv"
        holdout = 0.2
    """,
}

TABLES = {
    "verbs": ("trials", "epochs", "words", "symbols", "effects", "times"),
    "harmony": ("trials", "epochs", "words", "symbols", "tests"),
    "tuned": ("trials", "search"),
    "nonce": ("trials", "answers", "productions"),
}
NONCE = ["zwinken", "plaken"]
PARTICIPLES = {
    "zwinken": ["gezwinkt", "gezwonken"],
    "plaken": ["geplaakt", "geplaken"],
    "krijpen": ["gekrijpt", "gekrepen"],
    "sporken": ["gesporkt", "gesporken"],
}


def write_responses():
    """Make up six participants' reaction times and productions. They are random, not data."""
    random, participants = np.random.default_rng(1), [f"p{n}" for n in range(6)]
    words = pd.read_excel("examples/dutch.xlsx").iloc[:, 1:5].stack().drop_duplicates()[:60]
    times = pd.DataFrame(product(participants, words), columns=["participant", "word"])
    times["rt"] = random.lognormal(6.3, 0.15, len(times)).round()
    times.to_csv("times.csv", index=False)
    rows = [
        (who, lemma, "ptcp", random.choice(forms))
        for who, (lemma, forms) in product(participants, PARTICIPLES.items())
    ]
    productions = pd.DataFrame(rows, columns=["participant", "lemma", "cell", "form"])
    productions.to_csv("productions.csv", index=False)


def write(folder):
    os.chdir(folder)
    shutil.copytree(HERE.parents[1] / "examples", "examples")
    write_responses()
    for name in ("expected", "models"):
        Path(name).mkdir()
    scores, forms = {}, {}
    for name, text in STUDIES.items():
        Path(f"{name}.toml").write_text(text)
        results = wuglab.run(f"{name}.toml", serial=True, report=False)
        for table in TABLES[name]:
            results.table(table).to_parquet(f"expected/{name}.{table}.parquet")
        for trial in results.table("trials")["trial"]:
            model = wuglab.load(trial)
            model.save(f"models/{trial}.safetensors")
            if model.kind in ("rules", "analogy"):
                forms[trial] = model.inflect(NONCE, "ptcp", top=2).to_dict("list")
            else:
                words = [" ".join(model.symbols[start : start + 3]) for start in range(5)]
                scores[trial] = dict(zip(words, model.score(words).tolist(), strict=True))
    Path("expected/scores.json").write_text(json.dumps(scores))
    Path("expected/forms.json").write_text(json.dumps(forms))


if __name__ == "__main__":
    archive = HERE / "fixtures" / wuglab.__version__
    if Path(f"{archive}.tar.xz").exists():
        sys.exit("This version has its fixture, which must stay as it is.")
    with TemporaryDirectory() as folder:
        write(folder)
        shutil.make_archive(str(archive), "xztar", folder)
