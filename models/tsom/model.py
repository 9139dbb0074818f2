"""A trained TSOM."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from math import ceil, isqrt
from typing import Self

import numpy as np
from numpy.typing import NDArray

from wuglab.errors import InputError
from wuglab.forms import Features, Form
from wuglab.models.base import Model
from wuglab.models.capabilities import Columns
from wuglab.models.coding import UNKNOWN, Coded, Codes
from wuglab.models.saved import Saved
from wuglab.models.tsom.calibration import SymbolCalibration
from wuglab.models.tsom.connections import Connections, Links
from wuglab.models.tsom.inputs import Coding, Floats, Words, feature_vectors, forms_of
from wuglab.models.tsom.marking import Marking
from wuglab.models.tsom.reading import RECALL, Part, Reader
from wuglab.models.tsom.settings import MAX_BYTES
from wuglab.models.tsom.spatial import Spatial
from wuglab.models.tsom.tiles import NodeGrid

SMOOTHING = 0.01  # added to a connection before its logarithm
FORMS_AT_ONCE = 2000  # whose expectations are held in memory, for surprisals and their calibration


@dataclass(frozen=True, eq=False, repr=False)
class Tsom(Model):
    """A trained temporal self-organising map.

    Nodes are numbered row by row. Inputs 0 and 1 mark a word's start and end, and `symbols` follow.
    """

    kind = "tsom"
    view_module = "wuglab.models.tsom.view"
    whole_measures = ("recoded", "recalled", "recalled_s21")
    symbols: tuple[str, ...]
    input: Coding
    feature_names: tuple[str, ...] | None  # None unless the input is features
    alpha: float
    recall_alpha: float
    inputs: Floats  # X, a row an input
    spatial_weights: Floats  # W, N × D
    connections: Connections
    labels: Codes  # S17: each node's input
    training_forms: tuple[Form, ...]  # of every language that it has learned

    def __repr__(self) -> str:
        return f"<Tsom of {self.side}×{self.side} nodes and {len(self.symbols)} symbols>"

    @property
    def side(self) -> int:
        return isqrt(len(self.labels))

    @property
    def temporal_weights(self) -> Floats:
        """M, where M[i, h] is the connection from node h to node i. Each use builds it anew."""
        nodes = len(self.labels)
        _check_size(nodes, nodes, "`connections` has the weights that are not zero.")
        weights = np.zeros((nodes, nodes), np.float32)
        weights[self.connections.targets, self.connections.sources] = self.connections.weights
        return weights

    def connection_entropy(self) -> float:
        """Return the mean entropy, in bits, of the outgoing weights of nodes that have any."""
        sources, _, weights = self.connections
        if not len(weights):
            return float("nan")
        totals = np.bincount(sources, weights)
        shares = weights / totals[sources]
        return float((shares * np.log2(1 / shares)).sum() / np.count_nonzero(totals))

    def scores(self, forms: Sequence[Form]) -> NDArray[np.float64]:
        found = np.full(len(forms), np.nan)
        for numbers, marks in self._marks_of_known(forms):
            found[numbers] = self._scores(marks)
        return found

    def measure(self, forms: Sequence[Form]) -> Columns:
        found: Columns = defaultdict(lambda: np.full(len(forms), np.nan))
        for numbers, marks in self._marks_of_known(forms, *RECALL, "expectations"):
            for name, values in {
                "score": self._scores(marks),
                "recoded": marks.all_right(marks.reading.winners),
                "recalled": marks.all_right(marks.reading.recalled),
                "recalled_s21": marks.reading.recalled_s21,
                "prediction_accuracy": marks.means(marks.hits),
                "prediction_score": marks.means(marks.running_scores()),
                "surprisal": marks.sums(self._surprisals(marks)),
            }.items():
                found[name][numbers] = values
        return dict(found)

    def symbol_surprisals(self, forms: Sequence[Form]) -> list[NDArray[np.float64]]:
        found = [np.full(len(form) + 1, np.nan) for form in forms]
        for numbers, marks in self._marks_of_known(forms, "expectations"):
            bits = np.split(self._surprisals(marks), marks.words.bounds[1:])[:-1]
            for number, values in zip(numbers, bits, strict=True):
                found[number] = values[1:]
        return found

    def steps(self, forms: Sequence[Form]) -> Columns:
        """Return a row for each symbol after the start marker, the end marker included."""
        self._require_known(forms)
        marks = self._mark(forms, "recalled")
        coded = Coded(marks.words.inputs, np.diff(marks.words.bounds))
        winners = marks.reading.winners
        columns: Columns = {
            "word": coded.owners,
            "position": coded.positions,
            "bmu": winners,
            "recoded": marks.right(winners).astype(np.int64),
            "predicted": self.labels[marks.reading.expected],
            "recalled_as": self.labels[marks.reading.recalled],
            "hit": marks.hits.astype(np.int64),
            "prediction_score": marks.running_scores(),
            "connection": self._connections_used(marks),
            "log_strength": self._log_strengths(marks),
        }
        return {name: values[marks.guessed] for name, values in columns.items()}

    def expectations(self, forms: Sequence[Form]) -> Floats:
        """Return how strongly each input was expected, with a row for each row of `steps`.

        An input's strength is the greatest temporal input (S3) of a node with its label. So the
        prediction of S18 has the greatest strength in its row.
        """
        self._require_known(forms)
        _check_size(sum(map(len, forms)), len(self.inputs), "Ask for fewer forms at a time.")
        marks = self._mark(forms, "expectations")
        return marks.reading.expectations[marks.guessed]

    def patterns(self, forms: Sequence[Form]) -> Floats:
        """Return the integrated activation patterns of S19, as forms × nodes."""
        self._require_known(forms)
        _check_size(len(forms), len(self.labels), "Ask for fewer forms at a time.")
        return self._mark(forms, "patterns").reading.patterns

    @property
    def start_node(self) -> int:
        """The winner for the start marker, where every word's path begins."""
        return int(self._mark([()]).reading.winners[0])

    def with_segments(self, features: Features) -> Self:
        """Return a map that also scores these segments. It never predicts them: labels stay."""
        new = [i for i, segment in enumerate(features.segments) if segment not in self.symbols]
        values = features.columns(self.feature_names or ())
        if not new or values is None:
            return self
        inputs = self.inputs
        if self.input == "orthogonal":
            # All zeros is as far from every symbol as the symbols are from each other.
            vectors = np.zeros((len(new), inputs.shape[1]), np.float32)
        elif self.feature_names is None:
            inputs = np.pad(inputs, ((0, 0), (0, 1)))
            vectors = np.zeros((len(new), inputs.shape[1]), np.float32)
            vectors[:, -1] = 1
        else:
            vectors = feature_vectors(values[new], inputs.shape[1])
        symbols = (*self.symbols, *(features.segments[i] for i in new))
        return replace(self, symbols=symbols, inputs=np.vstack([inputs, vectors]))

    def save(self) -> Saved:
        names = ("symbols", "input", "feature_names", "alpha", "recall_alpha")
        arrays = {name: getattr(self, name) for name in ("inputs", "spatial_weights", "labels")}
        details = {name: getattr(self, name) for name in names}
        series = Words.of(self.training_forms, self.symbols).inputs
        arrays["training_forms"] = series.astype(np.min_scalar_type(len(self.inputs)))
        sources, targets, arrays["weights"] = self.connections
        node = np.min_scalar_type(len(self.labels))
        arrays |= {"sources": sources.astype(node), "targets": targets.astype(node)}
        return Saved(self.kind, details, arrays)

    @classmethod
    def load(cls, saved: Saved) -> Self:
        details, arrays = saved.details, saved.arrays
        names = details["feature_names"]
        sources, targets = (arrays[end].astype(np.int32) for end in ("sources", "targets"))
        return cls(
            symbols=tuple(details["symbols"]),
            input=details["input"],
            feature_names=None if names is None else tuple(names),
            alpha=details["alpha"],
            recall_alpha=details["recall_alpha"],
            inputs=arrays["inputs"],
            spatial_weights=arrays["spatial_weights"],
            connections=Connections(sources, targets, arrays["weights"]),
            labels=arrays["labels"],
            training_forms=forms_of(arrays["training_forms"], details["symbols"]),
        )

    @cached_property
    def _reader(self) -> Reader:
        grid = NodeGrid.of(self.side)
        spatial = Spatial.of(self.inputs, self.spatial_weights, grid)
        links = Links.of(self.connections, grid)
        alphas = self.alpha, self.recall_alpha
        return Reader(grid, spatial, links, self.labels, *alphas)

    @cached_property
    def _calibration(self) -> SymbolCalibration:
        every = ceil(len(self.training_forms) / FORMS_AT_ONCE)
        sample = self._mark(self.training_forms[::every], "expectations")
        return SymbolCalibration.fitted(Words.of(self.training_forms, self.symbols), sample)

    def _mark(self, forms: Sequence[Form], *parts: Part) -> Marking:
        words = Words.of(forms, self.symbols)
        order = np.array(sorted(range(len(forms)), key=forms.__getitem__), np.int64)
        return Marking(words, self._reader.read(words, order, parts), self.labels)

    def _marks_of_known(
        self, forms: Sequence[Form], *parts: Part
    ) -> Iterator[tuple[list[int], Marking]]:
        """Read the forms whose symbols it knows, some at a time, and give their places too."""
        known = sorted(np.flatnonzero(self._known(forms)).tolist(), key=forms.__getitem__)
        for start in range(0, len(known) or 1, FORMS_AT_ONCE):
            numbers = known[start : start + FORMS_AT_ONCE]
            yield numbers, self._mark([forms[number] for number in numbers], *parts)

    def _surprisals(self, marks: Marking) -> NDArray[np.float64]:
        if not self.training_forms:  # release 0.1.0 did not save them
            return np.full(len(marks.words.inputs), np.nan)
        return self._calibration.surprisals(marks)

    def _connections_used(self, marks: Marking) -> NDArray[np.float64]:
        winners = marks.reading.winners
        return self.connections.between(np.roll(winners, 1), winners).astype(np.float64)

    def _scores(self, marks: Marking) -> NDArray[np.float64]:
        return marks.sums(self._log_strengths(marks))

    def _log_strengths(self, marks: Marking) -> NDArray[np.float64]:
        """Return each symbol's term of its word's score."""
        # Context can make a node win for a symbol that is not its own, which is no prediction.
        likeness = self._likeness[self.labels[marks.reading.winners], marks.words.inputs]
        return np.log(self._connections_used(marks) * likeness + SMOOTHING)

    @cached_property
    def _likeness(self) -> Floats:
        """The likeness of each two inputs: 1 − ‖x − x′‖² / 2, or 0 if that is negative."""
        products = self.inputs @ self.inputs.T
        squares = products.diagonal()
        return np.maximum(1 + products - (squares + squares[:, None]) / 2, 0)

    def _known(self, forms: Sequence[Form]) -> NDArray[np.bool_]:
        coded = Coded.of(forms, self.symbols)
        return coded.count(coded.codes == UNKNOWN) == 0

    def _require_known(self, forms: Sequence[Form]) -> None:
        if refused := list(compress(forms, ~self._known(forms)))[:10]:
            raise InputError(*(f"{' '.join(form)}: {self.obstacle(form)}" for form in refused))


def _check_size(rows: int, columns: int, remedy: str) -> None:
    if (size := 4 * rows * columns) > MAX_BYTES:
        raise InputError(
            f"an array of {rows:,} × {columns:,} would need {size / 1e9:,.1f} GB of memory, and "
            f"the limit is {MAX_BYTES / 1e9:.0f} GB. {remedy}"
        )
