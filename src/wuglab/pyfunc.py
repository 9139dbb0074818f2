"""How MLflow opens a wuglab model. Stored models name this module, so it must stay here."""

import json
from pathlib import Path
from typing import Any

import pandas as pd
from mlflow.models import ModelSignature
from mlflow.types import ColSpec, Schema

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.models.kinds import load_model
from wuglab.workflows.results.stored_models import Trained

SIGNATURE = ModelSignature(inputs=Schema([ColSpec("string", "form")]))


class Scorer:
    def __init__(self, trained: Trained) -> None:
        self._trained = trained

    def predict(self, model_input: pd.DataFrame, params: Any = None) -> pd.DataFrame:
        return self._trained.measure(model_input["form"].tolist())

    def get_raw_model(self) -> Any:
        return self._trained.model


def write_data(folder: Path, model: bytes, dataset: Dataset) -> None:
    folder.mkdir()
    (folder / "model.safetensors").write_bytes(model)
    (folder / "segmenter.json").write_text(json.dumps(dataset.segmenter.details()))


def _load_pyfunc(path: str) -> Scorer:
    model = load_model((Path(path) / "model.safetensors").read_bytes())
    details = json.loads((Path(path) / "segmenter.json").read_text())
    return Scorer(Trained(model, Segmenter.restore(details)))
