"""A trained model that takes words as people write them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd

from wuglab.corpora.symbols.segmenter import Segmenter
from wuglab.errors import Problems
from wuglab.forms import Form
from wuglab.models.base import Model
from wuglab.models.kinds import load_model
from wuglab.storage import outcomes, studies
from wuglab.storage.workspace import Workspace
from wuglab.workflows.planning.stored_data import stored_dataset

FLAGS = ("recoded", "recalled", "recalled_s21")


@dataclass(frozen=True)
class Trained:
    model: Model
    segmenter: Segmenter

    @classmethod
    def find(cls, workspace: Workspace, trial: str) -> Self:
        """By a trial's id, or by the start of one. It also knows the segments of its test forms."""
        ledger = workspace.open()
        found = studies.find_trial(ledger, trial)
        model = load_model(outcomes.model_of(ledger, found.key))
        dataset = stored_dataset(ledger, found.dataset_key)
        if dataset.test_features is not None:
            model = model.with_segments(dataset.test_features)
        return cls(model, dataset.segmenter)

    def with_features(self, name: str, words: Sequence[str]) -> Self:
        """Able to take these words' new segments, by a table's name or path."""
        from wuglab.corpora.features import features_for

        new = {symbol for form in self.forms(words) for symbol in form} - set(self.model.symbols)
        if not new:
            return self
        features = features_for(name, Path.cwd(), sorted(new))
        return replace(self, model=self.model.with_segments(features))

    def forms(self, words: Sequence[str]) -> list[Form]:
        """Split as the training data was."""
        problems, forms = Problems(), {}
        for word in dict.fromkeys(words):
            with problems.gathered(f"the word {word!r}"):
                forms[word] = self.segmenter.segment(word)
        problems.check()
        return [forms[word] for word in words]

    def measure(self, words: Sequence[str]) -> pd.DataFrame:
        """A row a word. One that the model cannot take has no score, and a `problem`."""
        forms = self.forms(words)
        columns = self.model.measure(forms)
        problems = [""] * len(forms)
        for row in np.flatnonzero(np.isnan(columns["score"])):
            problems[row] = self.model.obstacle(forms[row]) or "its score is undefined"
        spelt = {"form": list(words), "segments": [" ".join(form) for form in forms]}
        table = pd.DataFrame(spelt | columns | {"problem": problems})
        return table.astype({name: "Int64" for name in FLAGS if name in table})
