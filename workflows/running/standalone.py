"""Trains one model outside any study."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec
from wuglab.errors import InputError
from wuglab.models.base import Lexicon, Model, as_form
from wuglab.models.kinds import kind_named
from wuglab.orchestrator.events import Listener
from wuglab.workflows.planning.sweep import parse_settings
from wuglab.workflows.workflow import lexicon_of

Data = str | Path | Mapping[str, Any] | Iterable[str | Sequence[str]]


def train_standalone(kind: str, data: Data, seed: int, values: dict[str, Any]) -> Model:
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed = {seed!r}: give a whole number, 0 or more.")
    given = parse_settings(kind_named(kind).settings, values, Path.cwd())
    if isinstance(data, str | Path | Mapping):
        table = data if isinstance(data, Mapping) else {"path": data}
        plain = {key: str(v) if isinstance(v, Path) else v for key, v in table.items()}
        spec = DataSpec.parse(plain)
        if spec.holdout:
            raise InputError("wuglab.train learns from all the forms. For a holdout, run a study.")
        dataset = open_source(spec, Path.cwd()).draw(seed)
        whole = lexicon_of(dataset)
        settings = given.resolved(whole)
        lexicon = lexicon_of(dataset, settings.reads())
    else:
        lexicon = whole = _lexicon_of_words(data)
        settings = given.resolved(whole)
    for warning in settings.warnings(whole):
        Listener().notice(warning)
    kind_named(kind).learner.warm_up()
    with threadpool_limits(1):  # as in a study, so that the weights are the same
        learner = kind_named(kind).learner(settings, lexicon, seed)
        while not learner.done:
            learner.train_epoch()
        return learner.model()


def _lexicon_of_words(words: Iterable[str | Sequence[str]]) -> Lexicon:
    listed = list(words)
    if strays := [word for word in listed if not isinstance(word, Iterable)]:
        raise InputError(f"{strays[0]!r} is no word. Give text, or lists of symbols.")
    spaced = any(isinstance(word, str) and len(word.split()) > 1 for word in listed)
    forms = sorted({as_form(word, spaced) for word in listed})
    if not forms or not forms[0]:
        raise InputError("give at least one word, and no empty one.")
    return Lexicon(tuple(forms), tuple(sorted({symbol for form in forms for symbol in form})))
