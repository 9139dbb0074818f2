"""Adaptive search against random search, for a small TSOM that must recall unseen forms."""

from collections.abc import Iterator
from functools import partial
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import wuglab
from wuglab.workflows.planning.proposals import Proposer

OBJECTIVE, CANDIDATES, REPEATS = "held_out_recall_accuracy", 60, 5
STUDY = {
    "name": "search",
    "workflow": "inflection",
    "seeds": [1],
    "datasets": ["deu"],
    "data": {"deu": {"path": "deu", "lemmas": 20}},
    "models": {
        "tsom": {
            "preset": "generalising",
            "side": 24,
            "epochs": 10,
            "alpha": {"low": 0.02, "high": 0.9, "log": True},
            "spatial_rate": {"low": 0.05, "high": 0.9, "log": True},
            "spatial_sigma": {"low": 0.3, "high": 5.0, "log": True},
            "temporal_rate": {"low": 0.05, "high": 0.9, "log": True},
            "temporal_radius": {"low": 1.0, "high": 9.0},
            "temporal_sigma": {"low": 0.3, "high": 5.0, "log": True},
            "temporal_delta": {"low": 0.00001, "high": 0.01, "log": True},
        }
    },
}


def _best(seed: int, adaptive: bool) -> float:
    search = {"objective": OBJECTIVE, "candidates": CANDIDATES, "seeds": [seed]}
    proposer = partial(Proposer, adaptive=adaptive)
    with (
        TemporaryDirectory() as folder,
        patch("wuglab.workflows.running.searching.Proposer", proposer),
    ):
        options = {"workspace": folder, "serial": True, "report": False, "mirror": False}
        return wuglab.run(STUDY | {"search": search}, **options).table("search")["objective"].max()


def measure() -> Iterator[tuple[str, str]]:
    for name, adaptive in (("adaptive", True), ("random", False)):
        found = [_best(100 + repeat, adaptive) for repeat in range(REPEATS)]
        figure = f"{median(found):.3f}, from {min(found):.3f} to {max(found):.3f}"
        yield f"{name} search: the best of {CANDIDATES}, median of {REPEATS}", figure
