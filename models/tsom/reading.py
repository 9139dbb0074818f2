"""S18–S21 on tiles: what a map makes of words, without learning from them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from wuglab.models.coding import Codes
from wuglab.models.tsom.activation import (
    Mixture,
    activate,
    propagate,
    silence,
    strongest,
)
from wuglab.models.tsom.connections import Connections, Links
from wuglab.models.tsom.inputs import START, Floats, Words
from wuglab.models.tsom.lanes import inlined, kernel, larger, load, store, zeros
from wuglab.models.tsom.spatial import Spatial, refresh_all
from wuglab.models.tsom.tiles import NodeGrid

Part = Literal["recalled", "recalled_s21", "patterns", "expectations"]


class Reading(NamedTuple):
    """What a map made of each symbol of `Words.inputs`. A part that was not asked for is empty."""

    winners: Codes
    expected: Codes  # S18
    recalled: Codes  # with the last winner as the context
    recalled_s21: Codes
    patterns: Floats  # S19: words × nodes
    expectations: Floats  # symbols × inputs: the greatest S3 among the nodes with each label


class _Fans(NamedTuple):
    """The connections out of each node, in the order of their targets."""

    starts: Codes
    slots: Codes
    weights: Floats


@dataclass(frozen=True, eq=False)
class Reader:
    """Shows words to a map whose weights stay as they are."""

    grid: NodeGrid
    spatial: Spatial
    links: Links
    connections: Connections  # the same weights as `links`
    labels: Codes
    alpha: float
    recall_alpha: float

    def read(self, words: Words, order: Codes, parts: Collection[Part] = ()) -> Reading:
        """Read the words. Any `order` gives the same result, and a sorted one is quickest."""
        grid, symbols = self.grid, len(words.inputs)
        reading = Reading(
            winners=np.zeros(symbols, np.int64),
            expected=np.zeros(symbols, np.int64),
            recalled=np.zeros(symbols * ("recalled" in parts), np.int64),
            recalled_s21=np.zeros(symbols * ("recalled_s21" in parts), np.int64),
            patterns=np.zeros((len(order) * ("patterns" in parts), len(grid.slots)), np.float32),
            expectations=np.zeros(
                (symbols * ("expectations" in parts), len(self.spatial.inputs)), np.float32
            ),
        )
        sources, targets, weights = self.connections
        starts = np.searchsorted(sources, np.arange(len(grid.slots) + 1))
        fans = _Fans(starts, grid.slots[targets], weights)
        longest = int(np.diff(words.bounds).max(initial=0))
        scratch = zeros(2, longest + 1, len(grid.nodes)), zeros(2, len(grid.nodes))
        mixtures = Mixture.of(self.alpha), Mixture.of(self.recall_alpha)
        refresh_all(self.spatial, grid)
        y_s = self.spatial.proximities
        _read(grid, y_s, self.links, fans, self.labels, *mixtures, words, order, *scratch, reading)
        return reading


@kernel
def _read(
    grid: NodeGrid,
    y_s: Floats,
    links: Links,
    fans: _Fans,
    labels: Codes,
    mixture: Mixture,
    recall_mixture: Mixture,
    words: Words,
    order: Codes,
    by_depth: Floats,
    scratch: Floats,
    out: Reading,
) -> None:
    """Fill in `out`. Each word reuses the work on the prefix that it shares with the one before."""
    y_t, patterns = by_depth[0], by_depth[1]  # after so many symbols
    y, before = scratch[0], -1  # `before` is where the word before starts
    for word in order:
        start, length = words.bounds[word], words.bounds[word + 1] - words.bounds[word]
        shared = 0
        if before >= 0:
            while shared < length and words.inputs[start + shared] == words.inputs[before + shared]:
                out.winners[start + shared] = out.winners[before + shared]
                out.expected[start + shared] = out.expected[before + shared]
                shared += 1
            if shared < length:
                out.expected[start + shared] = out.expected[before + shared]
        for t in range(shared, length):
            c = words.inputs[start + t]
            winner = activate(y_s[c], y_t[t], mixture, grid, y)
            out.winners[start + t] = winner
            for tile in range(len(y)):
                store(patterns, (t + 1, tile), larger(load(patterns, (t, tile)), load(y, tile)))
            if t + 1 < length:
                propagate(links, y, y_t[t + 1])
                out.expected[start + t + 1] = strongest(y_t[t + 1], 1, grid)
        pattern, span = patterns[length], slice(start, start + length)
        if len(out.recalled):
            _recall(grid, fans, recall_mixture, pattern, out.winners[start], out.recalled[span])
        if len(out.recalled_s21):
            _recall_s21(grid, y_s, links, mixture, pattern, y, scratch[1], out.recalled_s21[span])
        if len(out.patterns):
            for node, slot in enumerate(grid.slots):
                out.patterns[word, node] = pattern.flat[slot]
        if len(out.expectations):
            for t in range(1, length):
                by_label, expected = out.expectations[start + t], y_t[t]
                for node, slot in enumerate(grid.slots):
                    by_label[labels[node]] = max(by_label[labels[node]], expected.flat[slot])
        before = start


@inlined
def _recall(
    grid: NodeGrid, fans: _Fans, mixture: Mixture, pattern: Floats, first: int, winners: Codes
) -> None:
    """Recall a word into `winners`, with the last winner alone as the context.

    Only the pattern's own peak, or a node that the last winner connects to, can win.
    """
    peak = grid.slots[strongest(pattern, mixture.symbol, grid)]
    winners[0] = first
    for t in range(1, len(winners)):
        best, most = peak, mixture.symbol * pattern.flat[peak]
        for k in range(fans.starts[winners[t - 1]], fans.starts[winners[t - 1] + 1]):
            slot = fans.slots[k]
            y_u = mixture.symbol * pattern.flat[slot] + mixture.context * fans.weights[k]
            if y_u > most or (y_u == most and grid.nodes.flat[slot] < grid.nodes.flat[best]):
                best, most = slot, y_u
        winners[t] = int(grid.nodes.flat[best])


@inlined
def _recall_s21(
    grid: NodeGrid,
    y_s: Floats,
    links: Links,
    mixture: Mixture,
    pattern: Floats,
    y: Floats,
    y_t: Floats,
    winners: Codes,
) -> None:
    """Recall a word into `winners`, with the whole activation as the context."""
    silence(y_t)
    winners[0] = activate(y_s[START], y_t, mixture, grid, y)
    for t in range(1, len(winners)):
        propagate(links, y, y_t)
        winners[t] = activate(pattern, y_t, mixture, grid, y)
