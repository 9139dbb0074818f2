"""How long the inflecting models take to learn and to answer, on one core."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import pandas as pd
from published import DATA
from timing import training

import wuglab
from wuglab.corpora.named.wug_origins import WUG_SETS

KINDS = ("rules", "analogy")
ROWS, ANSWERS = 50_000, 1000
UNIMORPH = DATA.parent / "unimorph/isl.xz"


def _answering(kind: str, data: dict, words: list[str]) -> str:
    model = wuglab.train(kind, data)
    started = process_time()
    model.inflect(words, model.cells[0])
    return f"{process_time() - started:.1f} s"


def measure() -> Iterator[tuple[str, str]]:
    settings = WUG_SETS["albright-hayes"].listing.settings
    english = {key: settings[key] for key in ("columns", "replace", "features")}
    english["path"] = str(DATA / settings["path"])
    verbs = pd.read_csv(english["path"], sep="\t")["lemma_ipa"]
    nonce = [f"s p l {verb}" for verb in verbs.head(ANSWERS)]
    with TemporaryDirectory() as folder:
        rows = Path(folder) / "rows"
        table = pd.read_csv(UNIMORPH, sep="\t", header=None, nrows=ROWS)
        table.to_csv(rows, sep="\t", header=False, index=False)
        for kind in KINDS:
            yield f"{kind}, on the 4,253 English verbs", training(kind, english)
            yield f"{kind}, {ANSWERS:,} answers", _answering(kind, english, nonce)
            yield f"{kind}, on {ROWS:,} Icelandic rows", training(kind, {"path": str(rows)})
