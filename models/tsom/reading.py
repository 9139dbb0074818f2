"""S18–S21 on tiles: what a map makes of words, without learning from them."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wuglab.models.coding import Codes
from wuglab.models.tsom.activation import (
    Mixture,
    activate,
    propagate,
    propagate_four,
    silence,
    strongest,
)
from wuglab.models.tsom.connections import Links, Outgoing
from wuglab.models.tsom.inputs import END, START, Floats, Words
from wuglab.models.tsom.lanes import called, inlined, kernel, larger, load, store, zeros
from wuglab.models.tsom.spatial import Spatial, refresh_all
from wuglab.models.tsom.tiles import NodeGrid

Part = Literal["recalled", "recalled_s21", "patterns", "expectations"]
RECALL: tuple[Part, ...] = ("recalled", "recalled_s21")

_SEATS = 4  # words that S21 recalls side by side, as `propagate_four` takes them
_FREE = -1


class Reading(NamedTuple):
    """What a map made of each symbol of `Words.inputs`. A part that was not asked for is empty."""

    winners: Codes
    expected: Codes  # S18
    recalled: Codes  # with the last winner as the context
    recalled_s21: NDArray[np.bool_]  # by word
    patterns: Floats  # S19: words × nodes
    expectations: Floats  # symbols × inputs: the greatest S3 among the nodes with each label


class _ByLabel(NamedTuple):
    """The nodes with label c have the `slots` at places starts[c] to starts[c + 1]."""

    starts: NDArray[np.uint64]
    slots: NDArray[np.uint64]


class _Seats(NamedTuple):
    """The words that are being recalled by S21. Each leaves at its end or its first mistake."""

    words: Codes  # or _FREE
    places: Codes  # in `Words.inputs`, of the symbol that each must recall next
    patterns: Floats
    y: Floats
    y_t: Floats


@dataclass(frozen=True, eq=False)
class Reader:
    """Shows words to a map whose weights stay as they are."""

    grid: NodeGrid
    spatial: Spatial
    links: Links
    labels: Codes
    alpha: float
    recall_alpha: float

    def read(self, words: Words, order: Codes, parts: Collection[Part] = ()) -> Reading:
        """Read the words. Any `order` gives the same result, and a sorted one is quickest."""
        grid, symbols, tiles = self.grid, len(words.inputs), len(self.grid.nodes)
        reading = Reading(
            winners=np.zeros(symbols, np.int64),
            expected=np.zeros(symbols, np.int64),
            recalled=np.zeros(symbols * ("recalled" in parts), np.int64),
            recalled_s21=np.zeros(len(order) * ("recalled_s21" in parts), np.bool_),
            patterns=np.zeros((len(order) * ("patterns" in parts), len(grid.slots)), np.float32),
            expectations=np.zeros(
                (symbols * ("expectations" in parts), len(self.spatial.inputs)), np.float32
            ),
        )
        longest = int(np.diff(words.bounds).max(initial=0))
        seats = _Seats(np.full(_SEATS, _FREE), np.zeros(_SEATS, np.int64), *zeros(3, _SEATS, tiles))
        scratch = zeros(2, longest + 1, tiles), zeros(2, tiles), seats
        mixtures = Mixture.of(self.alpha), Mixture.of(self.recall_alpha)
        refresh_all(self.spatial, grid)
        weights = self.spatial.proximities, self.links, self.links.outgoing()
        by_label = np.argsort(self.labels, kind="stable")
        starts = np.searchsorted(self.labels[by_label], np.arange(len(self.spatial.inputs) + 1))
        groups = _ByLabel(starts.astype(np.uint64), grid.slots[by_label].astype(np.uint64))
        _read(grid, *weights, self.labels, groups, *mixtures, words, order, *scratch, reading)
        return reading


@kernel
def _read(
    grid: NodeGrid,
    y_s: Floats,
    links: Links,
    outgoing: Outgoing,
    labels: Codes,
    groups: _ByLabel,
    mixture: Mixture,
    recall_mixture: Mixture,
    words: Words,
    order: Codes,
    by_depth: Floats,
    scratch: Floats,
    seats: _Seats,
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
                shared += 1
        for t in range(shared, length):
            c = words.inputs[start + t]
            out.winners[start + t] = activate(y_s[c], y_t[t], mixture, grid, y)
            for tile in range(len(y)):
                store(patterns, (t + 1, tile), larger(load(patterns, (t, tile)), load(y, tile)))
            if t + 1 < length:
                propagate(links, y, y_t[t + 1])
                _expect(grid, groups, y_t[t + 1], start + t + 1, out)
        for t in range(1, min(shared + 1, length)):
            out.expected[start + t] = out.expected[before + t]
            for c in range(out.expectations.shape[1] if len(out.expectations) else 0):
                out.expectations[start + t, c] = out.expectations[before + t, c]
        pattern, first = patterns[length], out.winners[start]
        if len(out.recalled):
            winners = out.recalled[start : start + length]
            _recall(grid, links, outgoing, recall_mixture, pattern, first, scratch, winners)
        if len(out.recalled_s21) and labels[first] == START:
            while not _seat(seats, word, start + 1, pattern, patterns[1]):
                _recall_s21(grid, links, labels, mixture, words, seats, out.recalled_s21)
        if len(out.patterns):
            for node, slot in enumerate(grid.slots):
                out.patterns[word, node] = pattern.flat[slot]
        before = start
    for seat in range(_SEATS):
        while seats.words[seat] != _FREE:
            _recall_s21(grid, links, labels, mixture, words, seats, out.recalled_s21)


@inlined
def _expect(grid: NodeGrid, groups: _ByLabel, y_t: Floats, place: int, out: Reading) -> None:
    """Note the node (S18) and the labels that this temporal input leads the map to expect."""
    out.expected[place] = strongest(y_t, grid)
    if len(out.expectations):
        for label in range(len(groups.starts) - 1):
            greatest = np.float32(0)
            for k in range(groups.starts[label], groups.starts[label + 1]):
                greatest = max(greatest, y_t.flat[groups.slots[k]])
            out.expectations[place, label] = greatest


@inlined
def _recall(
    grid: NodeGrid,
    links: Links,
    outgoing: Outgoing,
    mixture: Mixture,
    pattern: Floats,
    first: int,
    scratch: Floats,
    winners: Codes,
) -> None:
    """Recall a word into `winners`, with the last winner alone as the context."""
    y, y_t = scratch[0], scratch[1]
    winners[0] = first
    for t in range(1, len(winners)):
        silence(y_t)
        source = grid.slots[winners[t - 1]]
        for k in range(outgoing.starts[source], outgoing.starts[source + 1]):
            store(y_t, outgoing.tiles[k], load(links.weights, outgoing.links[k]))
        winners[t] = activate(pattern, y_t, mixture, grid, y)


@inlined
def _seat(seats: _Seats, word: int, place: int, pattern: Floats, y_at_start: Floats) -> bool:
    """Begin to recall a word by S21, if a seat is free."""
    for seat in range(_SEATS):
        if seats.words[seat] == _FREE:
            seats.words[seat], seats.places[seat] = word, place
            for tile in range(len(pattern)):
                store(seats.patterns, (seat, tile), load(pattern, tile))
                store(seats.y, (seat, tile), load(y_at_start, tile))
            return True
    return False


@called
def _recall_s21(
    grid: NodeGrid,
    links: Links,
    labels: Codes,
    mixture: Mixture,
    words: Words,
    seats: _Seats,
    recalled: NDArray[np.bool_],
) -> None:
    """Recall one more symbol of each seated word, with the whole activation as the context."""
    propagate_four(links, seats.y, seats.y_t)
    for seat in range(_SEATS):
        if seats.words[seat] != _FREE:
            winner = activate(seats.patterns[seat], seats.y_t[seat], mixture, grid, seats.y[seat])
            wanted = words.inputs[seats.places[seat]]
            seats.places[seat] += 1
            if labels[winner] != wanted or wanted == END:
                recalled[seats.words[seat]] = labels[winner] == wanted
                seats.words[seat] = _FREE
