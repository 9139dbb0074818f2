"""Ackerman & Malouf's paradigm entropies, in bits."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wuglab.corpora.paradigms.spelling import common_letters, tightest, unaccented
from wuglab.forms import Form

MOST_CELLS = 200  # of more, an even sample is taken, since every pair of cells is visited
EMPTY = -1


@dataclass(frozen=True)
class Entropies:
    cell: float
    conditional: float


def exponents(entries: pd.DataFrame) -> NDArray[np.int64]:
    """Lemmas × cells: a number for what the cell adds to the letters that its paradigm shares."""
    known = entries.dropna(subset=["lemma", "cell"])
    paradigms: defaultdict[str, defaultdict[str, set[Form]]] = defaultdict(lambda: defaultdict(set))
    for lemma, cell, text in zip(known["lemma"], known["cell"], known["segments"], strict=True):
        paradigms[lemma][cell].add(unaccented(tuple(text.split(" "))))
    cells = sorted(set(known["cell"]))
    cells = cells[:: 1 + max(len(cells) - 1, 0) // MOST_CELLS]
    numbers: dict[frozenset[Form], int] = {}
    table = np.full((len(paradigms), len(cells)), EMPTY)
    for row, paradigm in zip(table, paradigms.values(), strict=True):
        shared = common_letters(set().union(*paradigm.values()))
        for column, cell in enumerate(cells):
            if cell in paradigm:
                exponent = frozenset(_without(shared, word) for word in paradigm[cell])
                row[column] = numbers.setdefault(exponent, len(numbers))
    return table


def classes(table: NDArray[np.int64]) -> NDArray[np.int64]:
    """The distinct rows of exponents, which makes every inflection class equally likely."""
    return np.unique(table, axis=0)


def entropies(table: NDArray[np.int64]) -> Entropies:
    """Means over cells, and over ordered pairs of distinct cells. Every row counts alike."""
    filled, base = table != EMPTY, table.max(initial=0) + 1
    cell, conditional = [], []
    for i, first in enumerate(table.T):
        cell.append(_entropy(first[filled[:, i]]))
        for j in range(i):
            if (both := filled[:, i] & filled[:, j]).any():
                a, b = first[both], table[both, j]
                conditional.append(_entropy(a * base + b) - (_entropy(a) + _entropy(b)) / 2)
    return Entropies(*(float(np.mean(bits)) if bits else np.nan for bits in (cell, conditional)))


def _without(shared: Form, word: Form) -> Form:
    """The word with one gap for each run of the shared letters: ge_t for gemacht."""
    rest, (position, _) = list(word), tightest(shared, word) or (0, 0)
    for letter in shared:
        position = rest.index(letter, position)
        rest[position] = ""
    return tuple("".join(run) for _, run in groupby(rest, key=bool))


def _entropy(values: NDArray[np.int64]) -> float:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return float((shares * np.log2(1 / shares)).sum())
