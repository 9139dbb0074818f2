"""Chooses the forms that a seed keeps out of training."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wuglab.corpora.dataset import Dataset
from wuglab.errors import InputError
from wuglab.workflows.workflow import Mask, Splitter


def form_splitter(dataset: Dataset, share: float, strata: pd.Series | None = None) -> Splitter:
    """Hold out a share of the forms, or of the lemmas if `dataset.holdout_by` says so.

    `strata` gives a whole number for each lemma, or for each form's segments. That share is then
    taken from each stratum.
    """
    if not share:
        return lambda seed: np.zeros(len(dataset.forms), dtype=bool)
    unit = dataset.holdout_by or "form"
    column = "lemma" if unit == "lemma" else "segments"
    entries = dataset.entries.dropna(subset=column)
    if entries.empty:
        raise InputError(
            'holdout_by = "lemma" needs a lemma column. Add one, or set holdout_by = "form".'
        )
    units, names = pd.factorize(entries[column])
    forms = pd.Index([" ".join(form) for form in dataset.forms]).get_indexer(entries["segments"])
    sampler = HashSampler(names.tolist())
    groups = None if strata is None else strata.loc[names].to_numpy(np.int64)

    def split(seed: int) -> Mask:
        # A form that two paradigms share goes with either, so that none of a drawn one is seen.
        held_out = np.zeros(len(dataset.forms), dtype=bool)
        held_out[forms[sampler.draw(share, seed, groups)[units]]] = True
        if held_out.all() or not held_out.any():
            raise InputError(
                f"holdout = {share} of {len(names):,} {unit}s keeps "
                f"{'all' if held_out.any() else 'none'} out of training. Choose a share nearer 0.5."
            )
        return held_out

    return split


class HashSampler:
    """Draws a share of some names by hashing, so that no library's random stream matters."""

    def __init__(self, names: Sequence[str]) -> None:
        self._hashes = _hashes(names)

    def draw(self, share: float, seed: int, strata: NDArray[np.integer] | None = None) -> Mask:
        """Mark that share of the names, rounded, or that share of each stratum."""
        drawn = np.zeros(len(self._hashes), dtype=bool)
        if not share:
            return drawn
        keys = _scramble(self._hashes ^ _hashes([str(seed)]))
        if strata is None:
            strata = np.zeros(len(keys), dtype=int)
        for stratum in np.unique(strata):
            members = np.flatnonzero(strata == stratum)
            if count := round(share * len(members)):
                drawn[members[np.argpartition(keys[members], count - 1)[:count]]] = True
        return drawn


def _hashes(names: Sequence[str]) -> NDArray[np.uint64]:
    digests = b"".join(blake2b(name.encode(), digest_size=8).digest() for name in names)
    return np.frombuffer(digests, dtype="<u8")


def _scramble(x: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """Mix bits by the finaliser of SplitMix64, which is one-to-one."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))
