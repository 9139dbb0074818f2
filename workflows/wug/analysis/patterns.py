"""A dataset's regular patterns, and the kinds of error that they tell apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.annotation import paradigms_of
from wuglab.corpora.paradigms.pairs import pairs_of
from wuglab.forms import Form, Pair
from wuglab.models.inflecting.alphabet import Alphabet
from wuglab.models.inflecting.changes import Change, Word, changes_of

COMMON = 0.1
"""Where no lemma is known to be regular, a change that this share of a cell takes is regular."""

ERRORS = {
    "over-regularisation": "a regular form, where the right one is irregular",
    "wrong regular pattern": "a regular form of another class, or with the wrong allomorph",
    "unchanged base": "the base itself",
    "other cell": "the word's form in another cell",
    "irregularisation": "an irregular form, where the right one is regular",
    "wrong irregular pattern": "an irregular form other than the right one",
    "no answer": "nothing, as the cell is unknown or no change fits the word",
}

_MOST_PAIRS = 30_000  # of more, an even sample of each cell is taken


class RegularPatterns:
    def __init__(self, dataset: Dataset) -> None:
        pairs, self._alphabet = pairs_of(dataset), Alphabet((), dataset.features)
        self.labels: dict[str, bool] = paradigms_of(dataset)["regular"].dropna().to_dict()
        self._paradigms: defaultdict[str, set[Form]] = defaultdict(set)
        cells: defaultdict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            self._paradigms[pair.lemma].add(pair.form)
            cells[pair.cell].append(pair)
        stride = 1 + len(pairs) // _MOST_PAIRS
        self._changes: dict[str, list[Change]] = {}
        sample = [pair for some in cells.values() for pair in some[::stride]]
        words = [(self._word(pair.base), self._alphabet.encode(pair.form)) for pair in sample]
        changes = dict(zip(sample, changes_of(words, self._alphabet.sorts), strict=True))
        for cell, some in cells.items():
            regular = [pair for pair in some[::stride] if self.labels.get(pair.lemma)]
            counts = Counter(changes[pair] for pair in regular or some[::stride])
            # A rare change of a regular lemma is more likely a slip in the data than a pattern.
            least = counts.total() * (0.01 if regular else COMMON)
            self._changes[cell] = [change for change, count in counts.items() if count >= least]

    def is_regular(self, base: Form, cell: str, form: Form) -> bool:
        """Say whether one of the cell's regular changes makes this form of the base."""
        word, wanted = self._word(base), self._alphabet.encode(form)
        return any(word.changed(change) == wanted for change in self._changes.get(cell, ()))

    def error(self, given: Pair, expected: Sequence[Form]) -> str:
        """Name the kind of a wrong answer: the first of `ERRORS` that describes it."""
        base, cell, form, lemma = given
        if not form:
            return "no answer"
        should_be = self.labels.get(lemma) or any(self.is_regular(base, cell, f) for f in expected)
        if self.is_regular(base, cell, form):
            return "wrong regular pattern" if should_be else "over-regularisation"
        if form == base:
            return "unchanged base"
        if form in self._paradigms.get(lemma, ()):
            return "other cell"
        return "irregularisation" if should_be else "wrong irregular pattern"

    def _word(self, base: Form) -> Word:
        return Word(self._alphabet.encode(base), self._alphabet.sorts)


@lru_cache(maxsize=8)
def patterns_of(dataset: Dataset) -> RegularPatterns:
    return RegularPatterns(dataset)
