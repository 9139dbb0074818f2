"""How MLflow opens a wuglab model. Stored models name this module, so it must stay here."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.models.kinds import load_model
from wuglab.trained_model import TrainedModel
from wuglab.workflows.results.stored_models import StoredModel


class Scorer:
    def __init__(self, stored: StoredModel) -> None:
        self._stored = stored

    def predict(self, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        """Score the column `form`, or inflect the column `lemma` into the column `cell`."""
        if "form" in model_input:
            return self._stored.score_table(model_input["form"].tolist())
        return self.get_raw_model().inflect(model_input["lemma"], model_input["cell"].tolist())

    def get_raw_model(self) -> TrainedModel:
        return TrainedModel(self._stored)


def _load_pyfunc(path: str) -> Scorer:
    model, segmenter = Path(path) / "model.safetensors", Path(path) / "segmenter.json"
    if not segmenter.exists():
        return Scorer(StoredModel.from_file(model))
    # Release 0.1.0 kept the segmenter beside the model.
    details = json.loads(segmenter.read_text(encoding="utf-8"))
    return Scorer(StoredModel(load_model(model.read_bytes()), Segmenter.restore(details)))
