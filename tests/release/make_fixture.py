"""Stores what this release writes, for every later release to open. Run it once for each format."""

import json
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import wuglab

HERE = Path(__file__).resolve().parent
STUDIES = {
    "verbs": """
        workflow = "inflection"
        seeds = [1, 2]
        datasets = ["dutch"]
        data.dutch = { path = "examples/dutch.xlsx", lemmas = 8, holdout = 0.2 }
        models.tsom = { side = 10, epochs = 8 }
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
        cnet = { hidden = 2, epochs = 2 }
        maxent = { max_constraints = 8 }
        ngram = {}
        tsom = { side = 8, epochs = 2, input = "features" }
        likely = { kind = "cnet", hidden = 2, epochs = 2, training = "likelihood" }
        induced = { kind = "maxent", preset = "words" }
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
        data.dutch = { path = "examples/dutch.xlsx", tests = "examples/nonce.csv", holdout = 0.2 }
        models = { rules = {}, analogy = {}, ngram = {} }
    """,
}

TABLES = {
    "verbs": ("trials", "epochs", "words", "symbols", "effects"),
    "harmony": ("trials", "epochs", "words", "symbols", "tests"),
    "tuned": ("trials", "search"),
    "nonce": ("trials", "answers"),
}
NONCE = ["zwinken", "plaken"]


def write(folder):
    os.chdir(folder)
    shutil.copytree(HERE.parents[1] / "examples", "examples")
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
