"""A smoothed n-gram model. A form's score is its natural log probability."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from wuglab.forms import Features, Form
from wuglab.models.base import Model
from wuglab.models.capabilities import Columns
from wuglab.models.coding import UNKNOWN, Coded, Codes, Floats
from wuglab.models.ngram.settings import MOST_SUMMED
from wuglab.models.saved import Saved

DISCOUNT = 0.75


@dataclass(eq=False, repr=False)
class Ngram(Model):
    """The outcomes are the `counted` first symbols, the word's end, and any other symbol."""

    kind = "ngram"
    view_module = "wuglab.models.ngram.view"
    symbols: tuple[str, ...]
    counted: int
    order: int
    positional: bool
    smoothing: float | Literal["kneser-ney"]
    keys: Codes  # of the n-grams seen, sorted
    counts: Floats

    @property
    def outcomes(self) -> int:
        return self.counted + 2

    def keys_of(self, coded: Coded) -> tuple[Codes, Codes]:
        """Encode each n-gram's position and symbols as one number, and give its form too."""
        boundary, other = self.counted, self.counted + 1
        known = (coded.codes != UNKNOWN) & (coded.codes < self.counted)
        coded = Coded(np.where(known, coded.codes, other), coded.lengths)
        rows, ends = coded.windows(self.order, boundary)
        keys = ends.positions if self.positional else 0
        for column in rows.T:
            keys = keys * self.outcomes + column
        return np.asarray(keys), ends.owners

    def spell(self, key: int) -> tuple[int, Form]:
        """Return a key's position, from 1, and its symbols, with # for a boundary."""
        names, symbols = (*self.symbols[: self.counted], "#", "(other)"), []
        for _ in range(self.order):
            key, code = divmod(key, self.outcomes)
            symbols.append(names[code])
        return key + 1, tuple(reversed(symbols))

    def probabilities(self, keys: Codes) -> Floats:
        """Return the probability of each n-gram's last symbol, given the rest."""
        if isinstance(self.smoothing, str):
            return self._interpolated(self.order, self.keys, self.counts, keys)
        totals = self._context_totals(self.keys, self.counts, keys)
        seen = _look_up(self.keys, self.counts, keys)
        return (seen + self.smoothing) / (totals + self.smoothing * self.outcomes)

    def _interpolated(self, order: int, seen: Codes, counts: Floats, keys: Codes) -> Floats:
        """Interpolate as Kneser & Ney (1995) do. The next order down counts distinct contexts."""
        if not order:
            return np.full(keys.shape, 1 / self.outcomes)
        shorter = self.outcomes ** (order - 1)
        endings, contexts = np.unique(seen[counts > 0] % shorter, return_counts=True)
        lower = self._interpolated(order - 1, endings, contexts.astype(float), keys % shorter)
        discounts = np.minimum(counts, DISCOUNT)
        kept = _look_up(seen, counts - discounts, keys)
        freed, totals = (self._context_totals(seen, c, keys) for c in (discounts, counts))
        return np.divide(kept + freed * lower, totals, out=lower, where=totals > 0)

    def _context_totals(self, seen: Codes, counts: Floats, keys: Codes) -> Floats:
        contexts, first = np.unique(seen // self.outcomes, return_index=True)
        return _look_up(contexts, np.add.reduceat(counts, first), keys // self.outcomes)

    def measure(self, forms: Sequence[Form]) -> Columns:
        coded = Coded.of(forms, self.symbols)
        keys, owners = self.keys_of(coded)
        places, distinct = pd.factorize(keys)
        score = np.bincount(owners, np.log(self.probabilities(distinct))[places], len(forms))
        added = coded.count(coded.codes >= self.counted)
        return {
            "score": score,
            "unknown_symbols": coded.count(coded.codes == UNKNOWN),
            "surprisal": added * self._bits_to_name_an_added_symbol - score / np.log(2),
        }

    def symbol_surprisals(self, forms: Sequence[Form]) -> list[Floats]:
        coded = Coded.of(forms, self.symbols)
        ended = coded.padded([], [UNKNOWN])
        naming = (ended.codes >= self.counted) * self._bits_to_name_an_added_symbol
        return ended.by_form(naming - np.log2(self.probabilities(self.keys_of(coded)[0])))

    @property
    def _bits_to_name_an_added_symbol(self) -> float:
        """The symbols that `with_segments` added share the probability of "any other symbol"."""
        return float(np.log2(max(len(self.symbols) - self.counted, 1)))

    def log_likelihoods(self, forms: Sequence[Form]) -> Floats:
        lengths = np.array([len(form) for form in forms], np.int64)
        if self.outcomes**self.order > MOST_SUMMED:
            return super().log_likelihoods(forms)
        return self.scores(forms) - self._log_chances_of_lengths(lengths.max(initial=0))[lengths]

    def _log_chances_of_lengths(self, longest: int) -> Floats:
        """Sum the probabilities of all strings of counted symbols, for each length from 0."""
        size, boundary = self.outcomes**self.order, self.counted
        contexts = np.zeros((self.outcomes,) * (self.order - 1))
        contexts[(boundary,) * contexts.ndim] = 1
        found, scale = np.zeros(longest + 1), 0.0
        for position in range(longest + 1):
            if self.positional or not position:
                keys = position * size + np.arange(size)
                table = self.probabilities(keys).reshape(*contexts.shape, -1)
            grams = contexts[..., None] * table
            found[position] = scale + np.log(grams[..., boundary].sum())
            grams[..., boundary:] = 0
            scale += np.log(total := grams.sum())
            contexts = np.asarray(grams.sum(axis=0) / total)
        return found

    def obstacle(self, form: Form) -> None:
        return None

    def with_segments(self, features: Features) -> Self:
        new = (segment for segment in features.segments if segment not in self.symbols)
        return replace(self, symbols=(*self.symbols, *new))

    def save(self) -> Saved:
        names = ("symbols", "counted", "order", "positional", "smoothing")
        details = {name: getattr(self, name) for name in names}
        return Saved(self.kind, details, {"keys": self.keys, "counts": self.counts})

    @classmethod
    def load(cls, saved: Saved) -> Self:
        symbols = tuple(saved.details["symbols"])
        fields: dict[str, Any] = {**saved.details, **saved.arrays, "symbols": symbols}
        return cls(**fields)


def _look_up(keys: Codes, values: Floats, wanted: Codes) -> Floats:
    if not len(keys):
        return np.zeros(len(wanted))
    places = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[places] == wanted, values[places], 0.0)
