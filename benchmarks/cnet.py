"""Training the default c-net, its kernels against its NumPy form, and scoring 100,000 forms."""

from collections.abc import Iterator
from time import process_time
from timeit import repeat

import numpy as np
from scipy.special import log_softmax

import wuglab
from wuglab.models.cnet.tied.group import BATCH
from wuglab.models.cnet.tied.kernels import FastNetwork
from wuglab.models.coding import Coded

FORMS = 100_000


def _random_words(symbols: list[str], count: int, length: int) -> list[str]:
    return list(map(" ".join, np.random.default_rng(1).choice(symbols, (count, length)).tolist()))


def _against_numpy(data: str) -> tuple[str, str]:
    """Time a step of one group of units. NumPy gives only its loss, and no gradient."""
    net = wuglab.train("cnet", data, hidden=64)
    network, boundary = net.network, net.network.boundary
    lengths = net.examples.lengths[net.examples.lengths.cumsum() <= BATCH]
    forms = Coded(net.examples.codes[: lengths.sum()], lengths)
    text = forms.padded([boundary], [boundary]).codes
    places, weights = np.flatnonzero(text != boundary), np.ones(len(forms.codes))
    rows = [row.tolist() for row in forms.by_form(forms.codes)]
    others = [
        [*row[:i], segment, *row[i + 1 :]]
        for row in rows
        for i in range(len(row))
        for segment in range(boundary)
    ]
    changed = Coded(np.concatenate(others), np.array(list(map(len, others))))

    def plain() -> float:
        chances = log_softmax(-network.penalties(changed).sum(axis=1).reshape(-1, boundary), axis=1)
        return -chances[np.arange(len(places)), forms.codes].sum()

    def fast() -> float:
        return FastNetwork(network).loss_and_gradient(text, places, weights)[0]

    assert np.isclose(plain(), fast(), rtol=1e-3)
    slow, quick = (min(repeat(step, timer=process_time, number=3)) / 3 for step in (plain, fast))
    figure = f"{quick * 1000:.1f} ms, {slow / quick:.0f}× faster than NumPy's loss"
    return f"c-net, a step of {len(places)} segments of {data}", figure


def measure() -> Iterator[tuple[str, str]]:
    wuglab.train("cnet", ["ab", "ba"], epochs=1)  # which compiles the kernels
    yield from map(_against_numpy, ("arabic-roots", "ita"))
    for what, data, length in (
        ("Arabic roots", "arabic-roots", 3),
        ("Italian verb forms", "ita", 12),
        ("10,000 forms of 100 symbols", _random_words(list(map(str, range(100))), 10_000, 8), 0),
        ("200 forms of 500 segments", _random_words(list("ptkmnsaiu"), 200, 500), 0),
    ):
        start = process_time()
        net = wuglab.train("cnet", data)
        yield f"c-net, training on {what}", f"{process_time() - start:.1f} s"
        if length:
            words, start = _random_words(list(net.symbols), FORMS, length), process_time()
            net.score(words)
            task = f"c-net, scoring {FORMS:,} forms of {length} segments"
            yield task, f"{process_time() - start:.1f} s"
