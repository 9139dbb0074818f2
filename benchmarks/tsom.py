"""The TSOM's speed, in CPU time on one thread, against baselines from the same run."""

import tracemalloc
from collections.abc import Callable
from itertools import product
from pathlib import Path
from time import process_time
from typing import NamedTuple

import numpy as np
from minisom import MiniSom
from threadpoolctl import threadpool_limits

from wuglab.corpora.source import open_source
from wuglab.corpora.spec import DataSpec
from wuglab.models.base import Lexicon
from wuglab.models.tsom.learner import TsomLearner
from wuglab.models.tsom.presets import PRESETS
from wuglab.models.tsom.settings import TsomSettings

SEED = 1
LARGE_FORMS = 7_500


class Run(NamedTuple):
    step: float  # seconds of training for each symbol shown
    evaluation: float  # as a share of training
    recall: float
    whole: float  # seconds of training and evaluation


def measure() -> list[tuple[str, str]]:
    TsomLearner.warm_up()
    dataset = open_source(DataSpec.parse({"path": "ita"}), Path()).draw(SEED)
    italian = Lexicon(dataset.forms, dataset.symbols)
    many = _enlarged(italian)
    usual, wide = TsomSettings().resolved(italian), TsomSettings().resolved(many)
    with threadpool_limits(1):
        dense = _dense_product(usual.side**2)
        minisom = _minisom_step(usual.side, usual.input_dimension)
        small = _run(usual, italian)
        presets = {name: _run(TsomSettings(**preset), italian) for name, preset in PRESETS.items()}
        large = _run(wide, many)
        memory = _peak_memory(wide, many)
    size = f"{usual.side}×{usual.side}"
    big = f"TSOM, {LARGE_FORMS:,} forms on {wide.side}×{wide.side}"
    return [
        (f"Dense float32 M @ y, {size}", f"{dense * 1e6:.0f} µs"),
        (f"MiniSom's step, {size}", f"{minisom * 1e6:.0f} µs"),
        ("TSOM training with tests of recall, Italian", f"{small.step * 1e6:.2f} µs a symbol"),
        ("TSOM training against the dense product", f"{dense / small.step:.0f}× faster"),
        ("TSOM training against MiniSom's step", f"{minisom / small.step:.0f}× faster"),
        *(
            (f"TSOM preset `{name}`: a whole run", f"{run.whole / small.whole:.2f}× the default's")
            for name, run in presets.items()
        ),
        ("TSOM evaluation at every epoch", f"{small.evaluation:.1%} of training"),
        (f"{big}: a whole run", f"{large.whole:.0f} s"),
        (f"{big}: peak memory of its arrays", f"{memory / 1e6:.0f} MB"),
        (f"{big}: recall", f"{large.recall:.3f}"),
    ]


def _run(settings: TsomSettings, lexicon: Lexicon) -> Run:
    learner = TsomLearner(settings, lexicon, SEED)
    training = evaluation = 0.0
    while not learner.done:
        training += _seconds(learner.train_epoch)
        evaluation += _seconds(learner.evaluate)
    shown = sum(len(form) + 2 for form in lexicon.forms) * settings.presentations * settings.epochs
    recall = learner.evaluate()["recall_accuracy"]
    return Run(training / shown, evaluation / training, recall, training + evaluation)


def _peak_memory(settings: TsomSettings, lexicon: Lexicon) -> int:
    """Of the first epoch, whose neighbourhoods are the widest. Tracing would slow a timed run."""
    tracemalloc.start()
    learner = TsomLearner(settings, lexicon, SEED)
    learner.train_epoch()
    learner.evaluate()
    learner.snapshot().to_bytes()
    learner.model().measure_forms(lexicon.forms)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def _enlarged(lexicon: Lexicon) -> Lexicon:
    """More verbs with the same endings: the forms again, after each of some Italian prefixes."""
    prefixes = ["", "ri", "s", "con", "di", "pre", "in", "tra", "sub", "ab", "per"]
    forms = dict.fromkeys((*prefix, *form) for prefix, form in product(prefixes, lexicon.forms))
    return Lexicon(tuple(sorted(list(forms)[:LARGE_FORMS])), lexicon.symbols)


def _dense_product(nodes: int) -> float:
    m = np.random.default_rng(SEED).random((nodes, nodes), np.float32)
    y = m[0].copy()
    return _best(lambda: m @ y)


def _minisom_step(side: int, dimension: int) -> float:
    som, x = MiniSom(side, side, dimension, sigma=3, random_seed=SEED), np.eye(dimension)[2]
    return _best(lambda: som.update(x, som.winner(x), 0, 100))


def _best(call: Callable[[], object], calls: int = 200) -> float:
    """The quickest of several rounds, so that noise favours the baseline."""
    return min(_seconds(call, calls) for _ in range(5)) / calls


def _seconds(call: Callable[[], object], calls: int = 1) -> float:
    start = process_time()
    for _ in range(calls):
        call()
    return process_time() - start
