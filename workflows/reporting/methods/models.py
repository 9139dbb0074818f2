"""Describes each model of a study: what it is, where it departs from its paper, and its settings.

A description is written from a trial's stored settings, so it is true of trials from any release.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from wuglab.models.kinds import kind_named, kind_names
from wuglab.storage.records import Trial
from wuglab.workflows.reporting.document import Method
from wuglab.workflows.reporting.methods.bibliography import named_in
from wuglab.workflows.reporting.names import dataset_name, model_name
from wuglab.workflows.reporting.wording import capitalised, listed
from wuglab.workflows.results.record import StudyRecord

Values = dict[str, Any]

MOST_VALUES_LISTED = 6
_WEIGHTINGS = {
    "type": "each training form counted once.",
    "log": "training forms were weighted by the logarithm of their frequency.",
    "count": "training forms were weighted by their frequency.",
}
_REGIMES = {
    "uniform": "all training forms were presented equally often.",
    "frequency": "training forms were presented by their frequency, each at least once an epoch.",
    "shuffled": "as a control, the forms' frequencies were dealt out among them at random.",
}


def model_methods(record: StudyRecord) -> Iterator[Method]:
    """Give a paragraph for each model. One that is like an earlier model refers to that."""
    by_model = defaultdict(list)
    for trial in {(t.dataset, t.dataset_key, t.variant): t for t in record.finished}.values():
        by_model[trial.model].append(trial)
    first_described: dict[str, str] = {}
    for label, trials in by_model.items():
        holds_of = defaultdict(list)
        for trial in trials:
            for sentence in _description(trial):
                holds_of[sentence].append(trial)
        what, *details = holds_of
        sentences = [capitalised(_where(record, holds_of[s], trials) + s) for s in details]
        name, description = model_name(record, label), " ".join([what, *sentences])
        if (earlier := first_described.setdefault(description, name)) != name:
            description = f"like {earlier}, but for its settings."
        text = f"{capitalised(name)} was {description} {_settings(trials)}".strip()
        yield Method(text, named_in(description))


def _where(record: StudyRecord, some: list[Trial], trials: list[Trial]) -> str:
    """Say which of a model's trials are meant, by their swept settings and their datasets."""
    parts = []
    if (variants := dict.fromkeys(t.variant for t in some)).keys() != {t.variant for t in trials}:
        swept = (variant.removeprefix(f"{some[0].model} ") for variant in variants)
        parts.append(f"with {listed(swept, conjunction='or')}")
    if (labels := dict.fromkeys(t.dataset for t in some)).keys() != {t.dataset for t in trials}:
        parts.append(f"for {listed(dataset_name(record, label) for label in labels)}")
    return f"{' '.join(parts)}, " if parts else ""


def _settings(trials: list[Trial]) -> str:
    seen: dict[str, list[Any]] = defaultdict(list)
    for trial in trials:
        for name, value in trial.shown_settings.items():
            if value not in seen[name]:
                seen[name].append(value)
    written = [f"{name} = {_values(values)}" for name, values in seen.items() if values != [None]]
    if not written:
        return ""
    varies = " Where a setting has several values, the table of trials gives each trial's."
    return f"Its settings were {'; '.join(written)}." + varies * (max(map(len, seen.values())) > 1)


def _values(values: list[Any]) -> str:
    if all(type(value) in (int, float) for value in values):
        values = sorted(values)
        if len(values) > MOST_VALUES_LISTED:
            return f"{_value(values[0])} to {_value(values[-1])}"
    return listed(map(_value, values), MOST_VALUES_LISTED, conjunction="or")


def _value(value: Any) -> str:
    if value is None:
        return "unset"
    if isinstance(value, float):
        return f"{value:g}"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _description(trial: Trial) -> Iterator[str]:
    """Give words that go on from "The model was", and then sentences without their capitals."""
    if trial.kind in _DESCRIPTIONS:
        yield from _DESCRIPTIONS[trial.kind](trial.settings)
        if "weighting" in trial.settings and trial.settings.get("refit", True):
            yield _WEIGHTINGS[trial.settings["weighting"]]
        return
    yield f"the plug-in “{trial.kind}”, which is no part of wuglab."
    if trial.kind in kind_names() and (package := kind_named(trial.kind).about()["package"]):
        yield f"at the time of the analysis, it was installed from the package {package}."


def _cnet(settings: Values) -> Iterator[str]:
    yield (
        "a network with one layer of hidden units that act as constraints on the segments' "
        "features, in the architecture of Alderete et al. (2012)."
    )
    yield "a form's score was the net's output before its last sigmoid."
    if settings["tied"]:
        yield (
            "the net had the same weights at every place in the word, unlike theirs, and it was "
            "trained by pseudo-likelihood, to predict each segment from the rest of its form."
        )
        return
    aim = "the likelihood of the forms"
    if settings["training"] == "squared-error":
        aim = "squared error against made-up negative forms"
    yield (
        "each slot of the word had weights of its own, as in theirs, but the training was "
        f"wuglab's own, by {aim}."
    )


def _maxent(settings: Values) -> Iterator[str]:
    yield (
        "a maximum entropy grammar of weighted constraints on natural classes, after Hayes & "
        "Wilson (2008)."
    )
    if settings["grammar"]:
        weights = "were fitted to the training forms" if settings["refit"] else "came from it too"
        yield f"the constraints came from a file, and their weights {weights}."
        return
    if settings["selection"] == "gain":
        yield (
            "constraints were selected by their gain in likelihood, after Wilson & Gallagher "
            "(2018), where Hayes & Wilson select by O/E."
        )
    else:
        yield "constraints were selected by O/E and then by generality, as in their learner."
    if settings["tiers"] == "induce":
        yield "tiers were sought from trigram constraints, after Gouskova & Gallagher (2020)."
    yield "expected violations were computed exactly, where Hayes & Wilson sample strings."


def _ngram(settings: Values) -> Iterator[str]:
    yield "a Markov model of sequences of segments, which scored a form by its log probability."
    if settings["positional"]:
        yield "each position from the left was counted apart."
    if settings["smoothing"] == "kneser-ney":
        yield "the counts were smoothed by interpolation, after Kneser & Ney (1995)."
    else:
        yield "the counts were smoothed by adding a constant."


def _neighbours(_: Values) -> Iterator[str]:
    yield "a simpler form of the model of Bailey & Hahn (2001)."
    yield (
        "a form's score was the logarithm of its summed similarity to the training forms, which "
        "fell exponentially with plain edit distance."
    )


def _tsom(settings: Values) -> Iterator[str]:
    yield (
        "a temporal self-organising map, which followed equations S1–S21 in the appendix of Marzi "
        "et al. (2019)."
    )
    yield "the appendix gives no parameter values, so none here is theirs."
    yield (
        "where it is silent, wuglab gave each form a start and an end marker, began with random "
        "spatial weights and no temporal connections, and clipped connections to between 0 and 1."
    )
    yield _REGIMES[settings["regime"]]
    if settings["recall_tests"] > 1:
        yield (
            f"in the first half of training, recall was tested {settings['recall_tests']} times "
            "an epoch, to time each form's first recall."
        )


def _rules(values: Values) -> Iterator[str]:
    yield (
        "a minimal generalisation learner, after Albright & Hayes (2003), without their "
        "impugnment and phonological rules."
    )
    yield "a rule could change any part of a word."
    yield "a form's score was the confidence of its best rule."
    yield from _probabilities_of_forms(values)


def _analogy(values: Values) -> Iterator[str]:
    yield "wuglab's own learner, in which similar training words vote on each part of a word."
    yield "what makes words similar was learned from the training forms."
    yield from _probabilities_of_forms(values)


def _probabilities_of_forms(values: Values) -> Iterator[str]:
    if values["wellformedness"]:
        yield "forms were ranked by their score and by their likeness to the training forms."
    if values["calibration_pairs"]:
        yield "the probabilities of forms were calibrated on held-out folds of the training pairs."


_DESCRIPTIONS: dict[str, Callable[[Values], Iterator[str]]] = {
    "cnet": _cnet,
    "maxent": _maxent,
    "ngram": _ngram,
    "neighbours": _neighbours,
    "tsom": _tsom,
    "rules": _rules,
    "analogy": _analogy,
}
