"""The table `languages`: a row for each dataset, at each setting if the study has several."""

from typing import Any

import numpy as np
import pandas as pd

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.language import Language
from wuglab.corpora.lexicon.parts_of_speech import parts_of_speech
from wuglab.storage.records import Trial
from wuglab.workflows.analyses.wug_accuracy.accuracy import wug_accuracies
from wuglab.workflows.inflection.analysis.claims import CLAIMS
from wuglab.workflows.inflection.analysis.conditions import conditions_of
from wuglab.workflows.inflection.lexicon import entropies_of, sizes_of
from wuglab.workflows.reporting.wording import listed
from wuglab.workflows.results.record import StudyRecord

_METRICS = [
    "side",
    "recall_accuracy",
    "recall_accuracy_s21",
    "trie_accuracy",
    "sharing_within",
    "nodes_used",
]
_EFFECTS = {
    "first_epoch": ("first_epoch", "mean", "map"),
    "first_epoch_s21": ("first_epoch_s21", "mean", "map"),
    "prediction_accuracy": ("prediction_accuracy", "mean", "map"),
    "boundary_drop": ("boundary_drop", "mean", "map"),
    "trie_boundary_drop": ("boundary_drop", "mean", "trie"),
}
_MOST_CLASSES_A_LEMMA = 0.9  # beyond this, a sample is too small to show what predicts what
_LABELS = ["dataset", "variant"]


def why_no_wug_accuracy(record: StudyRecord) -> str | None:
    """Say for which datasets the column `wug_accuracy` is empty, and why, if there are any."""
    labels, found = dict.fromkeys(trial.dataset for trial in record.trials), wug_accuracies(record)
    if not (lacking := [label for label in labels if label not in found]):
        return None
    if len(labels) == 1:
        return "wug_accuracy is empty, since it compares datasets. For one, run a wug study."
    return (
        f"wug_accuracy is empty for {listed(lacking)}: the study has no finished analogy trials "
        "for it. Running the study again adds them, for each dataset with six paradigms or more."
    )


def language_table(record: StudyRecord, effects: pd.DataFrame) -> pd.DataFrame:
    drawn: dict[str, dict[int, Trial]] = {}
    for trial in record.finished:
        drawn.setdefault(trial.dataset, {})[trial.dataset_key] = trial
    accuracies = wug_accuracies(record)
    about = {
        label: _of_data(list(map(record.dataset, trials.values())))
        | {"wug_accuracy": accuracies.get(label, np.nan)}
        for label, trials in drawn.items()
    }
    rows = [
        {"dataset": c.dataset, "variant": c.variant, **about[c.dataset], "seeds": len(c.trials)}
        for c in conditions_of(record)
    ]
    text = dict.fromkeys(["name", "family", "area", "pos"], "str")
    numbers = dict.fromkeys(["latitude", "longitude", "paradigm_size"], float)
    table = pd.DataFrame(rows).astype(text | numbers)
    trials = record.finished_table
    means = trials.reindex(columns=[*_LABELS, *_METRICS]).groupby(_LABELS).mean()
    table = table.join(means, on=_LABELS)
    within = effects[effects["versus"].isna()]
    keys = within[["outcome", "term", "predictor"]]
    chosen = {name: (keys == list(key)).all(axis=1) for name, key in _EFFECTS.items()}
    tested = [claim.name for claim in CLAIMS if (within["claim"] == claim.name).any()]
    for name, rows in (chosen | {f"claim_{c}": within["claim"] == c for c in tested}).items():
        found = within[rows].set_index(_LABELS)[["estimate", "low", "high"]]
        table = table.join(
            found.set_axis([name, f"{name}_low", f"{name}_high"], axis=1), on=_LABELS
        )
    return table


def _of_data(samples: list[Dataset]) -> dict[str, Any]:
    """Describe a dataset. Sizes and entropies are means over the samples that the seeds drew."""
    first = samples[0]
    has_paradigms = len(first.entries.dropna(subset=["lemma", "cell"])) > 0
    figures = [sizes_of(each) | (entropies_of(each) if has_paradigms else {}) for each in samples]
    parts = sorted(set(parts_of_speech(first.entries.fillna({"cell": ""}))) - {""})
    means = pd.DataFrame(figures).mean().to_dict()
    if means.get("classes", np.inf) > _MOST_CLASSES_A_LEMMA * means["lemmas"]:
        means |= dict.fromkeys(["conditional_entropy", "conditional_entropy_by_lemma"], np.nan)
    return {
        **{name: getattr(first.language, name) for name in Language.model_fields},
        "pos": ", ".join(parts) or None,
        "samples": len(samples),
        **means,
    }
