"""The tied network in plain NumPy. It gives a trained net's scores, and the kernels must match it.

A unit is a perceptron that is applied at every place in a form. Each time, it takes
w · σ(b + v · x) off the form's score, where σ is the logistic function and x joins the inputs of
the symbols that the unit reads. There are three kinds of unit:

- A window unit reads each segment together with the symbol on either side of it.
- A distant unit reads each ordered pair of segments, whatever stands between them.
- A tier unit reads each pair of symbols that are neighbours on its tier, such as that of vowels.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from wuglab.models.coding import Coded, Codes, Floats

Mask = NDArray[np.bool_]

REACH = 24  # segments: the furthest apart that a distant unit reads, so that time stays linear
DISTANT = -1  # stands for the tier of a distant unit, which has none


class Units(NamedTuple):
    """Units that all read the same number of places."""

    V: Floats  # places × inputs × units
    b: Floats
    w: Floats  # never negative

    def only(self, chosen: Mask | Codes | list[int]) -> "Units":
        return Units(self.V[:, :, chosen], self.b[chosen], self.w[chosen])

    def penalties(self, vectors: Floats, rows: Codes) -> Floats:
        """Return what each unit takes off for each row of symbols, as rows × units."""
        shares = vectors @ self.V
        return self.w * expit(self.b + sum(shares[i, codes] for i, codes in enumerate(rows.T)))


class TiedNetwork(NamedTuple):
    """Its units are numbered with the windows first. The word boundary has the last code."""

    vectors: Floats  # symbols × inputs
    windows: Units
    pairs: Units  # the distant units and the tier units
    pair_tiers: Codes  # for each of those, its row of `on_tier`, or DISTANT
    on_tier: Mask  # tiers × symbols; the boundary is on every tier

    @property
    def boundary(self) -> int:
        return len(self.vectors) - 1

    def penalties(self, forms: Coded) -> Floats:
        """Return what each unit takes off each form, as forms × units."""
        count, first_pair = len(forms.lengths), len(self.windows.w)
        found = np.zeros((count, first_pair + len(self.pairs.w)))
        found[:, :first_pair] = self._summed(self.windows, *self.rows_read(forms, None), count)
        for tier in np.unique(self.pair_tiers):
            chosen = self.pair_tiers == tier
            read = self.rows_read(forms, tier)
            found[:, first_pair:][:, chosen] = self._summed(self.pairs.only(chosen), *read, count)
        return found

    def rows_read(self, forms: Coded, tier: int | None) -> tuple[Codes, Codes]:
        """Return the rows of symbols that a unit reads, and the form that each row is in.

        `tier` is None for a window unit.
        """
        if tier is None:
            return self._windows(forms)
        return _distant_pairs(forms) if tier == DISTANT else self._tier_pairs(forms, tier)

    def _windows(self, forms: Coded) -> tuple[Codes, Codes]:
        padded = forms.padded([self.boundary], [self.boundary])
        middles = np.flatnonzero(padded.codes != self.boundary)
        return padded.codes[middles[:, None] + np.arange(-1, 2)], forms.owners

    def _tier_pairs(self, forms: Coded, tier: int) -> tuple[Codes, Codes]:
        projected = forms.recoded(np.where(self.on_tier[tier], np.arange(len(self.vectors)), -1))
        rows, seconds = projected.windows(2, self.boundary)
        return rows, seconds.owners

    def _summed(self, units: Units, rows: Codes, owners: Codes, count: int) -> Floats:
        """Add up each form's rows. A row that occurs many times is evaluated once."""
        shape = (len(self.vectors),) * rows.shape[1]
        keys, which = np.unique(np.ravel_multi_index(tuple(rows.T), shape), return_inverse=True)
        occurrences = csr_array((np.ones(len(rows)), (owners, which)), (count, len(keys)))
        distinct = np.column_stack(np.unravel_index(keys, shape))
        return occurrences @ units.penalties(self.vectors, distinct)


def distant_pair_count(lengths: Codes) -> Codes:
    """Count the pairs that a distant unit reads in forms of these lengths."""
    gaps = np.minimum(lengths, REACH)
    return gaps * lengths - gaps * (gaps + 1) // 2


def _distant_pairs(forms: Coded) -> tuple[Codes, Codes]:
    seconds, gaps = np.nonzero(forms.positions[:, None] > np.arange(REACH))
    rows = np.column_stack([forms.codes[seconds - gaps - 1], forms.codes[seconds]])
    return rows, forms.owners[seconds]
