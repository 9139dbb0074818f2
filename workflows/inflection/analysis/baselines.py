"""What can be known about a lexicon without a map."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from wuglab.corpora.dataset import Dataset
from wuglab.forms import Form
from wuglab.workflows.workflow import Mask

EDGE = ""  # marks both ends, since no symbol is empty
CONTEXTS = {"trie": None, "trigram": 2, "bigram": 1}
"""How many symbols each predictor remembers."""


class Predictor:
    """Guesses the symbol that follows the context most often, counting each form once.

    An n-gram backs off to a shorter context. The trie has no guess after an unknown prefix.
    """

    def __init__(self, forms: Iterable[Form], memory: int | None) -> None:
        self._memory = memory
        steps = Counter(step for form in forms for step in _steps(form))
        counts: defaultdict[tuple[Form, str], int] = defaultdict(int)
        for (prefix, symbol), count in steps.items():
            for context in self._contexts(prefix):
                counts[context, symbol] += count
        # The last entry of a context stays: its commonest symbol, and of equals the first in order.
        self._guess = dict(sorted(sorted(counts, reverse=True), key=counts.__getitem__))

    def hits(self, forms: Iterable[Form]) -> NDArray[np.bool_]:
        """Tell for each symbol and end of word whether the baseline guessed it."""
        steps, predict = (step for form in forms for step in _steps(form)), cache(self._predict)
        return np.fromiter((predict(prefix) == symbol for prefix, symbol in steps), bool)

    def _predict(self, prefix: Form) -> str | None:
        return next((self._guess[c] for c in self._contexts(prefix) if c in self._guess), None)

    def _contexts(self, prefix: Form) -> list[Form]:
        if self._memory is None:
            return [prefix]
        sizes = range(min(self._memory, len(prefix)), -1, -1)
        return [prefix[len(prefix) - size :] for size in sizes]


def _steps(form: Form) -> Iterator[tuple[Form, str]]:
    word = (EDGE, *form, EDGE)
    return ((word[:i], word[i]) for i in range(1, len(word)))


def uniqueness_points(forms: Sequence[Form], lexicon: Iterable[Form]) -> list[int]:
    """Return how many symbols tell each form from every other in the lexicon.

    A form that begins another needs its end marker too: its length plus one.
    """
    known = set(lexicon)
    sharing = Counter(form[:size] for form in known for size in range(1, len(form) + 1))
    return [
        1 + sum(sharing[form[:size]] > (form in known) for size in range(1, len(form) + 1))
        for form in forms
    ]


def prefix_numbers(forms: Iterable[Form]) -> NDArray[np.int64]:
    """Return the trie's node that each symbol and end of word leads to."""
    numbers: dict[tuple[Form, str], int] = {}
    steps = (step for form in forms for step in _steps(form))
    return np.fromiter((numbers.setdefault(step, len(numbers)) for step in steps), np.int64)


@dataclass(frozen=True, eq=False)
class Baselines:
    """Learned from a trial's training forms, and applied to all the dataset's."""

    predictors: dict[str, Predictor]
    hits: dict[str, NDArray[np.bool_]]
    uniqueness_points: list[int]
    trie_nodes: NDArray[np.int64]


def baselines(dataset: Dataset, held_out: Mask) -> Baselines:
    return _baselines(dataset, held_out.tobytes())


@lru_cache(maxsize=16)
def _baselines(dataset: Dataset, held_out: bytes) -> Baselines:
    training = [form for form, out in zip(dataset.forms, held_out, strict=True) if not out]
    predictors = {name: Predictor(training, memory) for name, memory in CONTEXTS.items()}
    return Baselines(
        predictors,
        {name: predictor.hits(dataset.forms) for name, predictor in predictors.items()},
        uniqueness_points(dataset.forms, training),
        prefix_numbers(dataset.forms),
    )
