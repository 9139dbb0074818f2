"""The checks that every kind of model must pass, for its results to be cached and resumed."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from wuglab.errors import InputError, Problems
from wuglab.models.base import Learner, Model
from wuglab.models.capabilities import Measures
from wuglab.models.kinds import Kind
from wuglab.models.plugins import Plugin
from wuglab.models.saved import Saved
from wuglab.orchestrator.events import Listener
from wuglab.workflows.planning.sweep import parse_settings
from wuglab.workflows.running.standalone import Data, TrainingInput

SEED = 1
UNKNOWN_SYMBOL = "\U0010fffd"  # for private use, so no dataset has it


def check_kind(kind: Kind | Plugin, data: Data | None, values: dict[str, Any]) -> None:
    """Train the kind a few times, and raise InputError with each promise that it breaks."""
    if data is None:
        is_phonotactic = kind.workflows[0] == "phonotactics"
        data = "english-onsets" if is_phonotactic else {"path": "eng", "lemmas": 5}
    given = parse_settings(kind.settings, values, Path.cwd())
    training, problems = TrainingInput.of(kind, data, SEED, given, Listener()), Problems()

    def new() -> Learner:
        return kind.learner(training.settings, training.lexicon, SEED)

    def restored(learner: Learner) -> Learner:
        fresh = new()
        fresh.restore(Saved.from_bytes(learner.snapshot().to_bytes()))
        return fresh

    def evaluated(learner: Learner) -> Learner:
        for value in learner.evaluate().values():
            float(value)
        return learner

    kind.learner.warm_up()
    with threadpool_limits(1):
        model = _trained(new(), evaluated)
        stored = model.save().to_bytes()

        def differs(after_epoch: Callable[[Learner], Learner]) -> bool:
            return _trained(new(), after_epoch).save().to_bytes() != stored

        if differs(evaluated):
            problems.add("one seed gives two different models. Take all randomness from the seed.")
        else:
            if differs(lambda learner: learner):
                problems.add(
                    "`evaluate` changes the model. It may change no weight or random state."
                )
            if differs(lambda learner: restored(evaluated(learner))):
                problems.add(
                    "training ends differently after `snapshot` and `restore`. Save all state."
                )
        loaded = kind.model.load(Saved.from_bytes(stored))
        if loaded.save().to_bytes() != stored or tuple(loaded.symbols) != tuple(model.symbols):
            problems.add("the model changes on its way through `save` and `load`.")
        if isinstance(model, Measures):
            problems.add(*_faults_in_scores(model, loaded, training))
    problems.check()


def _trained(learner: Learner, after_epoch: Callable[[Learner], Learner]) -> Model:
    for _ in range(learner.epochs + 1):
        if learner.done:
            return learner.model()
        learner.train_epoch()
        learner = after_epoch(learner)
    raise InputError(
        "training does not end. `train_epoch` must raise `epoch`; a snapshot holds it."
    )


def _faults_in_scores(model: Model, loaded: Model, training: TrainingInput) -> list[str]:
    forms = training.lexicon.forms[:200]
    scores, stranger = np.asarray(model.measure_forms(forms)["score"]), (UNKNOWN_SYMBOL,)
    if scores.shape != (len(forms),) or np.isnan(scores).any():
        return ["`measure` must give one `score` for each training form."]
    holds = {
        "a loaded model gives other scores.": np.array_equal(
            loaded.scores(forms), model.scores(forms)
        ),
        "`scores` and `measure` disagree.": np.allclose(model.scores(forms), scores),
        "a form's score depends on the others in its list.": np.allclose(
            model.scores(forms[::-2]), scores[::-2]
        ),
        "a form with an unknown symbol needs a score, or NaN and an `obstacle`.": (
            not np.isnan(model.scores([stranger])[0]) or model.obstacle(stranger)
        ),
    }
    return [fault for fault, fine in holds.items() if not fine]
