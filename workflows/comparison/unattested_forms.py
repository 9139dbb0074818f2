"""The forms that models are measured on: a dataset's own, and unattested ones of their lengths."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import compress

import numpy as np
from numpy.random import Generator

from wuglab.caching import cached_with
from wuglab.forms import Form
from wuglab.models.base import Model
from wuglab.models.coding import Coded, Codes
from wuglab.workflows.analysis import TrainedTrial
from wuglab.workflows.statistics.item_estimates import (
    Floats,
    Ints,
    ItemEstimate,
    Keys,
    auc,
    item_keys,
)
from wuglab.workflows.workflow import Mask

ENUMERATED = 25_000  # the most strings of one length that are all listed
SAMPLED = 10_000  # otherwise, draws of each sort, shared out among the lengths
FEWEST_DRAWS = 100
DECIMALS = 10


def scores_of(model: Model, forms: Sequence[Form]) -> Floats:
    """Rounded, so that the order of a sum cannot break a tie."""
    return model.scores(forms).round(DECIMALS) if len(forms) else np.zeros(0)


@dataclass(frozen=True, eq=False)
class ComparisonForms:
    """The attested forms come first, with no weight."""

    forms: tuple[Form, ...]
    attested: int
    uniform: Floats  # every unattested form alike
    matched: Floats  # by the product of its segments' frequencies in their slots

    @cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.forms), np.int64)

    @cached_property
    def keys(self) -> Keys:
        return item_keys(map(" ".join, self.forms))

    def auc(self, scores: Floats, better: Floats, worse: Floats) -> ItemEstimate:
        """Within each length, since the models differ in what length alone costs."""
        return auc(scores, better, worse, self.lengths, self.keys)

    def held_out_estimates(self, scores: Floats, held_out: Mask) -> dict[str, ItemEstimate]:
        better = np.pad(held_out.astype(float), (0, len(self.forms) - self.attested))
        return {
            "auc_matched": self.auc(scores, better, self.matched),
            "auc": self.auc(scores, better, self.uniform),
        }


@lru_cache(maxsize=4)
def comparison_forms_of(attested: tuple[Form, ...]) -> ComparisonForms:
    """It depends on the forms alone, so every model and seed meets the same one."""
    symbols = sorted({symbol for form in attested for symbol in form})
    names, known = np.array(symbols, dtype=object), set(attested)
    forms, weights = list(attested), [np.zeros((2, len(attested)))]
    for rows in rows_by_length(attested, symbols).values():
        count, length = rows.shape
        if len(symbols) ** length <= ENUMERATED:
            strings, weight = _all_strings(rows, len(symbols))
        else:
            draws = max(FEWEST_DRAWS, SAMPLED * count // len(attested))
            strings, weight = _drawn(rows, len(symbols), draws, np.random.default_rng(length))
        candidates = list(map(tuple, names[strings].tolist()))
        new = np.array([form not in known for form in candidates])
        forms += compress(candidates, new)
        totals = weight[:, new].sum(axis=1, keepdims=True)
        weights.append(weight[:, new] * count / np.where(totals > 0, totals, 1))
    uniform, matched = np.hstack(weights)
    return ComparisonForms(tuple(forms), len(attested), uniform, matched)


@cached_with
def comparison_scores(trial: TrainedTrial) -> Floats:
    """Score the comparison forms of a trial's dataset, once for all the analyses."""
    return scores_of(trial.model, comparison_forms_of(trial.dataset.forms).forms)


def rows_by_length(forms: Sequence[Form], symbols: Sequence[str]) -> dict[int, Codes]:
    """Return the forms of each length, as a matrix of codes."""
    coded = Coded.of(forms, symbols)
    lengths = coded.lengths[coded.owners]
    return {n: coded.codes[lengths == n].reshape(-1, n) for n in np.unique(lengths).tolist()}


def _all_strings(rows: Codes, alphabet: int) -> tuple[Codes, Floats]:
    places = alphabet ** np.arange(rows.shape[1])
    strings = np.arange(alphabet ** rows.shape[1])[:, None] // places % alphabet
    shares = np.array([np.bincount(slot, minlength=alphabet) for slot in rows.T]) / len(rows)
    matched = shares[np.arange(rows.shape[1]), strings].prod(axis=1)
    return strings, np.stack([np.ones(len(strings)), matched])


def _drawn(rows: Codes, alphabet: int, draws: int, rng: Generator) -> tuple[Codes, Floats]:
    shape = (draws, rows.shape[1])
    matched = np.take_along_axis(rows, rng.integers(len(rows), size=shape), axis=0)
    return np.vstack([rng.integers(alphabet, size=shape), matched]), np.eye(2).repeat(draws, axis=1)
