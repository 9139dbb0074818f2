"""Trains one model outside any study, with no workspace and no Ray."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from numbers import Integral
from pathlib import Path
from typing import Any, Self, TypeAlias

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from wuglab.corpora.features import guessed, recognised
from wuglab.corpora.notes import Notes
from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError
from wuglab.forms import Features
from wuglab.models.base import Lexicon, Model, Settings
from wuglab.models.kinds import Kind, kind_named
from wuglab.models.plugins import Plugin
from wuglab.models.provenance import Provenance, Word, form_of
from wuglab.orchestrator.events import Listener
from wuglab.segmenting.segmenter import Segmenter
from wuglab.workflows.planning.frames import plain_value
from wuglab.workflows.planning.sweep import parse_settings, preset_applied
from wuglab.workflows.workflow import workflow_named

Data: TypeAlias = str | Path | Mapping[str, Any] | pd.DataFrame | Iterable[Word]


@dataclass(frozen=True)
class TrainingInput:
    """What one model is to learn from, with its resolved settings."""

    settings: Settings
    lexicon: Lexicon
    segmenter: Segmenter
    test_features: Features | None

    @classmethod
    def of(
        cls,
        kind: Kind | Plugin,
        data: Data,
        seed: int,
        given: Settings,
        listener: Listener,
        start: Model | None = None,
    ) -> Self:
        known = start.symbols if start else ()
        if not isinstance(data, str | Path | Mapping | pd.DataFrame):
            lexicon, segmenter = _of_words(list(data), start)
            if not start:
                lexicon = _with_recognised_features(lexicon, listener)
            lexicon = _with_symbols(lexicon, known)
            training = cls(given.resolved(lexicon), lexicon, segmenter, None)
        else:
            workflow = workflow_named(kind.workflows[0])
            with tempfile.TemporaryDirectory(prefix="wuglab") as folder:
                table = data if isinstance(data, Mapping) else {"path": data}
                spec = DataSpec.parse(
                    {**workflow.data_defaults, **plain_value(table, Path(folder))}
                )
                if spec.holdout:
                    raise InputError(
                        "wuglab.train learns from all forms. For a holdout, run a study."
                    )
                if spec.sweeps_size:
                    raise InputError(
                        f"{spec.size_unit} = {spec.sizes}: wuglab.train makes one model, so give "
                        "one size. For a learning curve, run a study."
                    )
                source = open_source(spec, Path.cwd())
                dataset = source.draw(seed)
            for note in source.notes:
                listener.notice(note)
            settings = given.resolved(_with_symbols(workflow.lexicon(dataset), known))
            lexicon = _with_symbols(workflow.lexicon(dataset, settings.reads()), known)
            training = cls(settings, lexicon, dataset.segmenter, dataset.test_features)
        for warning in training.settings.warnings(training.lexicon):
            listener.notice(warning)
        return training


def train_standalone(
    name: str,
    data: Data,
    seed: int,
    values: dict[str, Any],
    start: Model | None,
    listener: Listener,
) -> Model:
    """Train a new model, or go on training a copy of `start`."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed = {seed!r}: give a whole number, 0 or more.")
    kind, values = kind_named(name), plain_value(values, None)
    if start:
        given = _inherited(name, start, values)
    else:
        given = parse_settings(kind.settings, values, Path.cwd())
    training = TrainingInput.of(kind, data, seed, given, listener, start)
    kind.learner.warm_up(*training.settings.kernels())
    listener.queued({0: name}, 0)
    with threadpool_limits(1):  # as in a study, so that the weights are the same
        arguments = training.settings, training.lexicon, seed
        learner = kind.learner.continuing(start, *arguments) if start else kind.learner(*arguments)
        while not learner.done:
            listener.advanced(0, learner.epoch, learner.epochs)
            learner.train_epoch()
        model = learner.model()
    listener.ended(0, None)
    segmenter = _for_both(start, training) if start else training.segmenter
    tested = () if training.test_features is None else (training.test_features,)
    settings, plugin = training.settings.model_dump(mode="json"), kind.about()
    return model.with_provenance(Provenance(segmenter, settings, tested, plugin))


def _inherited(name: str, start: Model, values: dict[str, Any]) -> Settings:
    """Lay the given settings over those that the earlier model was trained with."""
    if start.kind != name:
        raise InputError(f"start is a {start.kind} model, and cannot go on as a {name}.")
    if start.provenance.settings is None:
        raise InputError("this file lacks the model's settings. Load the model by its trial's id.")
    schema = kind_named(name).settings
    earlier = schema.model_validate(start.provenance.settings, strict=False).model_dump()
    given = preset_applied(schema, values)
    kept = {
        key: value for key, value in schema.overridden(earlier, given).items() if key not in given
    }
    return parse_settings(schema, given, Path.cwd(), kept)


def _of_words(words: list[Word], start: Model | None) -> tuple[Lexicon, Segmenter]:
    """Split text at its spaces if any word has some, and else by letter or as `start` does."""
    spaced = any(isinstance(word, str) and len(word.split()) > 1 for word in words)
    segmenter = start.provenance.segmenter if start else Segmenter("letters")
    found = set()
    for word in words:
        given = word.split() if spaced and isinstance(word, str) and not start else word
        try:
            found.add(form_of(given, segmenter))
        except InputError as error:
            raise error.at(f"the word {word!r}") from None
    if not found:
        raise InputError("give at least one word.")
    symbols = tuple(sorted({symbol for form in found for symbol in form}))
    if not start and (spaced or not all(isinstance(word, str) for word in words)):
        segmenter = Segmenter("spaces")
    return Lexicon(tuple(sorted(found)), symbols), replace(segmenter, inventory=symbols)


def _with_recognised_features(lexicon: Lexicon, listener: Listener) -> Lexicon:
    """Give a list of words in IPA or ARPABET the features that a file of them would get."""
    notes, symbols = Notes(), lexicon.symbols
    name = recognised(pd.Series([" ".join(form) for form in lexicon.forms]), symbols, notes)
    features = guessed(name, symbols, symbols, notes) if name else None
    for note in notes.lines:
        listener.notice(note)
    return replace(lexicon, features=features)


def _with_symbols(lexicon: Lexicon, known: Iterable[str]) -> Lexicon:
    """Add an earlier model's symbols. The new data gives them no feature values."""
    symbols, features = tuple(sorted({*lexicon.symbols, *known})), lexicon.features
    if features is not None and symbols != lexicon.symbols:
        values = np.zeros((len(symbols), len(features.names)), np.int8)
        values[[symbols.index(segment) for segment in features.segments]] = features.values
        features = Features(symbols, features.names, values)
    return replace(lexicon, symbols=symbols, features=features)


def _for_both(start: Model, training: TrainingInput) -> Segmenter:
    """Make a segmenter for the words of both datasets. Where they disagree, the later counts."""
    old, new = start.provenance.segmenter, training.segmenter
    used = {symbol for form in training.lexicon.forms for symbol in form}
    kept = {symbol: spelled for symbol, spelled in old.replacements.items() if symbol not in used}
    both = replace(
        new,
        inventory=training.lexicon.symbols,
        known=old.known | new.known,
        replacements=kept | new.replacements,
        periphrases=old.periphrases or new.periphrases,
    )
    # With two rules, a word is parsed into the known symbols, and refused if that is ambiguous.
    agree = (old.rule, old.profile) == (new.rule, new.profile)
    return both if agree else replace(both, rule="spaces", profile={})
