import json
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wuglab.corpora.dataset import Dataset, typed
from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec


def test_responses_and_extra_columns_survive_storage():
    ratings = pd.DataFrame(
        {
            "form": ["splung", "splinged"],
            "segments": ["s p l u n g", "s p l i n g e d"],
            "rating": [5.5, 4.0],
            "lemma": ["spling", None],
            "cell": ["V;PST", "V;PST"],
            "production": [0.4, None],
            "regular": [False, None],
        }
    )
    responses = pd.DataFrame({"item": [0, 1], "participant": ["007", "NA"], "rating": [6, 4]})
    dataset = replace(
        open_source(DataSpec.parse({"path": "english-onsets"}), Path()).draw(1),
        ratings=typed(ratings),
        tests=typed(ratings.drop(columns="rating")),
        responses=typed(responses),
    )
    details = json.loads(json.dumps(dataset.details(), allow_nan=False))
    restored = Dataset.restore(dataset.entries, details)
    for name in ("ratings", "tests", "responses"):
        pd.testing.assert_frame_equal(getattr(restored, name), getattr(dataset, name))
    assert restored.responses.dtypes.astype(str).tolist() == ["Int64", "str", "float64"]
    del details["responses"]  # as release 0.1.0 stored it
    assert Dataset.restore(dataset.entries, details).responses is None
