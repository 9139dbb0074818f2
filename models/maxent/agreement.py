"""Checks a compiled net against its grammar."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from wuglab.forms import Form
from wuglab.models.base import Model

MOST_LISTED = 100_000
SAMPLED = 20_000


def forms_up_to(symbols: Sequence[str], max_length: int) -> tuple[list[Form], bool]:
    """Return every form, or a fixed sample if they are too many, and whether it is all of them."""
    lengths = range(1, max_length + 1)
    if sum(len(symbols) ** length for length in lengths) <= MOST_LISTED:
        return [form for length in lengths for form in product(symbols, repeat=length)], True
    rng, names = np.random.default_rng(0), np.array(symbols, object)
    drawn = (rng.choice(names, (SAMPLED // max_length, length)).tolist() for length in lengths)
    return list(dict.fromkeys(tuple(form) for forms in drawn for form in forms)), False


def largest_disagreement(first: Model, second: Model, forms: Sequence[Form]) -> float:
    return float(np.abs(first.scores(forms) - second.scores(forms)).max())
