"""The names that readers know datasets, models and metrics by.

Files and exported tables keep the labels of the study file. Headings, sentences, figures and shown
tables use these names. A label that the user made up stays as it is.
"""

from collections import Counter, defaultdict

from wuglab.caching import cached_with
from wuglab.storage.records import Trial
from wuglab.workflows.reporting.metric_names import METRIC_NAMES, METRIC_SUFFIXES
from wuglab.workflows.reporting.wording import capitalised
from wuglab.workflows.results.record import StudyRecord

_NAMED_SETS = {
    "arabic-roots": "Arabic roots",
    "english-onsets": "English onsets",
    "hayes-wilson": "English onsets (Hayes & Wilson)",
    "daland": "English onsets (Daland et al.)",
    "albright-hayes": "English past tenses",
    "wug-2021-german": "German past participles",
}
"""The bundled and fetched datasets that are not simply called after their language."""

_KINDS = {
    "cnet": "the c-net",
    "maxent": "MaxEnt",
    "ngram": "the n-gram model",
    "tsom": "the TSOM",
    "neighbours": "the neighbourhood model",
    "rules": "the rule model",
    "analogy": "the analogical model",
}
_NGRAMS = {1: "unigram", 2: "bigram", 3: "trigram"}


def dataset_name(record: StudyRecord, label: str) -> str:
    """Return a name such as "Dutch" for atlas-nld. No two datasets of a study share a name."""
    return _dataset_names(record).get(label, label)


def variant_name(record: StudyRecord, variant: str) -> str:
    """Return a model's name for use inside a sentence, such as "the trigram model"."""
    return _variant_names(record).get(variant, (variant, variant))[0]


def variant_label(record: StudyRecord, variant: str) -> str:
    """Return a model's name for an axis, a legend or a table, such as "Trigram model"."""
    return _variant_names(record).get(variant, (variant, variant))[1]


def model_name(record: StudyRecord, model: str) -> str:
    """Name a `[models.NAME]` table inside a sentence, with all the points of its sweep as one."""
    trial = next((trial for trial in record.trials if trial.model == model), None)
    if trial is None:  # its search has no winner yet
        return _KINDS.get(model, f"the model “{model}”")
    return _model_name(trial) if _swept(trial) else variant_name(record, trial.variant)


def metric_name(metric: str) -> str:
    """Return a metric's name for a heading or an axis, such as "Accuracy, irregular forms"."""
    if metric in METRIC_NAMES:
        return METRIC_NAMES[metric]
    for suffix, words in METRIC_SUFFIXES.items():
        if metric.endswith(suffix):
            return f"{metric_name(metric.removesuffix(suffix))}, {words}"
    return capitalised(metric.replace("_", " "))


@cached_with
def _dataset_names(record: StudyRecord) -> dict[str, str]:
    trials = {trial.dataset: trial for trial in reversed(record.trials)}
    names = {label: _dataset_name(record, trial) for label, trial in trials.items()}
    uses = Counter(names.values())
    return {
        label: name if uses[name] == 1 or name == label else f"{name} ({label})"
        for label, name in names.items()
    }


def _dataset_name(record: StudyRecord, trial: Trial) -> str:
    label, dataset = trial.dataset, record.dataset(trial)
    table = record.study.definition.get("data", {}).get(label, {})
    is_made_up = table.get("path", label).removeprefix("wuglab:") != label
    if "name" in table or is_made_up:
        return table.get("name", label)
    if dataset.language.name or not dataset.credit:  # only wuglab's own datasets have a credit
        return dataset.language.name or label
    if label.startswith("conll2018-"):
        return label.removeprefix("conll2018-").title()
    return _NAMED_SETS.get(label, label)


@cached_with
def _variant_names(record: StudyRecord) -> dict[str, tuple[str, str]]:
    """Return each variant's name in a sentence, and as a label."""
    by_variant = defaultdict(list)
    for trial in record.trials:
        by_variant[trial.variant].append(trial)
    by_order = {variant: _named_by_order(trials) for variant, trials in by_variant.items()}
    uses, names = Counter(by_order.values()), {}
    for variant, [trial, *_] in by_variant.items():
        name = by_order[variant]
        if name and (uses[name] == 1 or trial.model != trial.kind):
            names[variant] = name, _as_label(name)
        else:
            name = _model_name(trial)
            label = _as_label(name) if name == _KINDS.get(trial.kind) else trial.model
            names[variant] = name + _swept(trial), label + _swept(trial)
    return names


def _model_name(trial: Trial) -> str:
    is_own = trial.model == trial.kind and trial.kind in _KINDS
    return _KINDS[trial.kind] if is_own else f"the model “{trial.model}”"


def _as_label(name: str) -> str:
    """Drop a name's article, and begin with a capital unless it has one letter before a hyphen."""
    label = name.removeprefix("the ")
    return label if label[1] == "-" else capitalised(label)


def _named_by_order(trials: list[Trial]) -> str | None:
    """Name an n-gram model by its order, unless that varies or the user has named it otherwise."""
    trial = trials[0]
    if trial.kind != "ngram" or len({each.settings["order"] for each in trials}) > 1:
        return None
    shape = "positional " * trial.settings["positional"] + _NGRAMS[trial.settings["order"]]
    if trial.model not in ("ngram", shape.replace(" ", "-")):
        return None
    return f"the {shape} model{_swept(trial, but=('order', 'positional'))}"


def _swept(trial: Trial, but: tuple[str, ...] = ()) -> str:
    """Write the values of a variant's swept settings, as in " (hidden = 5)"."""
    values = [
        f"{name} = {str(value).lower() if isinstance(value, bool) else value}"
        for name, value in trial.swept.items()
        if name not in but
    ]
    if trial.size and trial.variant != trial.unsized_variant:
        values.append(f"{trial.size.number:,} {trial.size.unit}")
    return f" ({', '.join(values)})" if values else ""
