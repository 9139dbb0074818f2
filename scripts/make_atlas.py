"""Makes the bundled samples atlas-CODE: python scripts/make_atlas.py FOLDER

FOLDER has the file CODE.xz of each language in atlas_sources.tsv, from the GitHub repository
unimorph/CODE at the commit that is given there.
"""

import sys
from pathlib import Path

import pandas as pd

from wuglab.corpora.lexicon.parts_of_speech import parts_of_speech
from wuglab.corpora.named.catalogue import BUNDLE
from wuglab.corpora.notes import Notes
from wuglab.corpora.paradigms.annotation import annotations_of
from wuglab.corpora.reading import read_whole_file
from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec

SAMPLE = {
    "pos": ["V", "N"],
    "cells": 15,
    "cell_choice": "cover",
    "forms": 3000,  # five times what the study draws for each seed
    "if_fewer": "keep",
}


def sample(folder: Path, code: str) -> dict[str, object]:
    """Write one language's sample, and return its row of the index."""
    spec = DataSpec.parse({"path": f"{code}.xz", **SAMPLE})
    dataset = open_source(spec, folder, annotated=True).draw(0)
    table = annotations_of(dataset).drop(columns=["segments", "frequency"])
    table.round(4).to_csv(BUNDLE / f"atlas/{code}.tsv.xz", sep="\t", index=False)
    return {
        "pos": parts_of_speech(table).mode()[0],
        "segmentation": dataset.segmenter.rule,
        "paradigm_size": dataset.language.paradigm_size,
        "lexemes": read_whole_file(spec, folder, Notes()).rows["lemma"].nunique(),
        "sampled": table["lemma"].nunique(),
        "cells": table["cell"].nunique(),
    }


if __name__ == "__main__":
    sources = pd.read_csv(Path(__file__).with_name("atlas_sources.tsv"), sep="\t")
    made = pd.DataFrame([sample(Path(sys.argv[1]), code) for code in sources["code"]])
    sources.join(made).to_csv(BUNDLE / "atlas/index.tsv", sep="\t", index=False)
