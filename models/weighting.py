"""Whether a form counts once or by its frequency."""

from typing import Literal

import numpy as np
from numpy.typing import NDArray

from wuglab.errors import InputError
from wuglab.models.base import Extra, Lexicon

Weighting = Literal["type", "count"]
DESCRIPTION = '"type" counts each form once, "count" by its frequency'


def extras(weighting: Weighting | None) -> frozenset[Extra]:
    return frozenset(["counts"] if weighting == "count" else [])


def form_weights(lexicon: Lexicon, weighting: Weighting | None) -> NDArray[np.float64]:
    if weighting != "count":
        return np.ones(len(lexicon.forms))
    if lexicon.counts is None or not lexicon.counts.sum() > 0:
        raise InputError(
            'weighting = "count" needs frequencies, and these forms have none. Give the dataset '
            'a frequency column, or set weighting = "type".'
        )
    return lexicon.counts


def weightless_forms(lexicon: Lexicon, weighting: Weighting | None) -> list[str]:
    """Return a warning if some forms would teach nothing."""
    ignored = int((form_weights(lexicon, weighting) == 0).sum())
    warning = (
        f'{ignored} of {len(lexicon.forms)} forms have frequency 0, so weighting = "count" '
        'ignores them. Set weighting = "type" to learn from all.'
    )
    return [warning] if ignored else []
