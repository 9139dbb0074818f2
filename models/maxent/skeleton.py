"""The short list of classes, one of which a trigram must have, for a dataset that gives none."""

import numpy as np

from wuglab.forms import Bundle, Features
from wuglab.models.coding import Coded, Floats
from wuglab.models.maxent.classes import EDGE, SEGMENT

ALTERNATING = 0.6  # between independent segments, a feature changes at most half of the time


def skeleton_classes(coded: Coded, counts: Floats, features: Features) -> tuple[Bundle, ...]:
    """Return the boundary, any segment, and both values of a feature that alternates, if any.

    In whole words that feature tells vowels from consonants, whatever it is called.
    """
    size = len(features.segments)
    rows, ends = coded.windows(2, size)
    bigrams = np.zeros((size + 1, size + 1))
    np.add.at(bigrams, tuple(rows.T), counts[ends.owners])
    inner = bigrams[:-1, :-1]
    changes = ((features.values > 0) * ((inner + inner.T) @ (features.values < 0))).sum(axis=0)
    if changes.max(initial=0) <= ALTERNATING * inner.sum():
        return EDGE.bundle, SEGMENT.bundle
    name = features.names[changes.argmax()]
    return EDGE.bundle, SEGMENT.bundle, ((name, 1),), ((name, -1),)
