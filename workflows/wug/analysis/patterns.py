"""Decides which ways of inflecting count as regular in each cell of a dataset.

The study file may name them. Otherwise they are those of the lemmas that are labelled regular or,
with no labels, the affixes that nearly all words take. Where none of these applies, as in German
plurals, the regular patterns are unknown.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import combining

from wuglab.caching import cached_with
from wuglab.corpora.dataset import Dataset
from wuglab.corpora.paradigms.annotation import paradigms_of
from wuglab.corpora.paradigms.pairs import pairs_of
from wuglab.errors import InputError
from wuglab.forms import Form, Pair
from wuglab.models.inflecting.alphabet import UnitCodes
from wuglab.models.inflecting.changes import END, START, Change, Word, changes_of
from wuglab.tags import cell_named
from wuglab.workflows.wug.items import listed_questions, rated_pairs

NAMED, LABELLED, DOMINANT = "the study file", "the lemmas' labels", "how many words take it"

DOMINANT_SHARE = 0.8
"""With no labels, a cell's affix and its allomorphs are regular if so many of its words have it."""

_LEAST_COVERAGE = 0.9  # of all forms must lie in such cells, or the language has no clear default
_LEAST_ALLOMORPH = 0.05  # of a cell's words
_LEAST_RESPELLING = 0.02  # of a cell's words must replace an ending alike, as in try → tries
_LEAST_LABELLED = 0.01  # a rarer change of regular lemmas is more likely a slip in the data
_FEWEST_WORDS = 3
_MOST_CANDIDATES = 30
_MOST_PAIRS = 30_000  # of more, an even sample of each cell is taken


class AffixPair(NamedTuple):
    prefix: str
    suffix: str


Pattern = AffixPair | Change
"""Affixes round the stem or, for a pattern that changes the inside of a word, all its edits."""


class Inflected(NamedTuple):
    """A known form, in the alphabet's codes."""

    pair: Pair
    base: Word
    form: str
    change: Change


class CellPatterns:
    """The known forms of one cell, and the patterns that are taken as regular in it."""

    def __init__(self, words: list[Inflected]) -> None:
        self.words = words
        self.regular: list[Pattern] = []
        self.source = ""
        endings = Counter(w.change[-1] for w in words if w.change and w.change[-1].place == END)
        least = max(_FEWEST_WORDS, _LEAST_RESPELLING * len(words))
        self._respellings = [(e.old, e.new) for e, n in endings.items() if e.old and n >= least]

    def makes(self, pattern: Pattern, base: Word, form: str) -> bool:
        """Tell whether a form is the base with this pattern, however the joint is spelled.

        So -ed makes planned, planed, baked and tried, but neither fed nor heard.
        """
        if not isinstance(pattern, AffixPair):
            return base.changed(pattern) == form
        if not (form.startswith(pattern.prefix) and form.endswith(pattern.suffix)):
            return False
        word, suffix, rest = base.text, pattern.suffix, form.removeprefix(pattern.prefix)
        if not suffix:
            return rest == word
        # A suffix of one letter is too short to be recognised once the stem's end is gone too.
        stems = (word, word[:-1]) if len(suffix) > 1 else (word,)
        joined = rest.removesuffix(suffix)
        return (joined in stems or joined[:-1] in stems) or any(
            word.endswith(old) and rest == word.removesuffix(old) + new
            for old, new in self._respellings
        )

    def taking(self, patterns: Sequence[Pattern], words: Iterable[Inflected]) -> list[Inflected]:
        return [w for w in words if any(self.makes(p, w.base, w.form) for p in patterns)]

    def covering(self, words: list[Inflected]) -> list[Pattern]:
        """Return a few patterns that together make nearly all of these regular words."""
        patterns, left = list[Pattern](), words
        while left:
            best, taken = self._commonest(left)
            if len(taken) < _LEAST_LABELLED * len(words):
                break
            patterns.append(best)
            done = {word.pair for word in taken}
            left = [word for word in left if word.pair not in done]
        return patterns

    def dominant(self, words: list[Inflected]) -> list[Pattern]:
        """Return the commonest affixes and their allomorphs, if nearly all words take them."""
        if len(words) < _FEWEST_WORDS or not isinstance(
            first := self._commonest(words)[0], AffixPair
        ):
            return []
        counts = Counter(map(self._pattern_of, words))
        least = max(_FEWEST_WORDS, _LEAST_ALLOMORPH * len(words))
        common = [pattern for pattern, count in counts.items() if count >= least]
        patterns = [first, *(other for other in common if _are_allomorphs(first, other))]
        needed = max(_FEWEST_WORDS, DOMINANT_SHARE * len(words))
        return patterns if len(self.taking(patterns, words)) >= needed else []

    def has_regular_affixes(self, form: str) -> bool:
        """Tell whether a form has a regular pattern's affixes, whatever its stem is.

        An affix of one letter is passed over, since many irregular forms have it by chance.
        """
        found = (p if isinstance(p, AffixPair) else affixes_of(p) for p in self.regular)
        return any(form.startswith(a) and form.endswith(b) for a, b in found if len(a + b) > 1)

    def _commonest(self, words: list[Inflected]) -> tuple[Pattern, list[Inflected]]:
        counts = Counter(map(self._pattern_of, words))
        taken = {p: self.taking([p], words) for p, _ in counts.most_common(_MOST_CANDIDATES)}
        best = max(taken, key=lambda pattern: len(taken[pattern]))
        return best, taken[best]

    def _pattern_of(self, word: Inflected) -> Pattern:
        """Return a form's affixes if they account for it, and otherwise its whole change."""
        affixes = affixes_of(word.change)
        return affixes if self.makes(affixes, word.base, word.form) else word.change


class DatasetPatterns:
    """The regular patterns of every cell.

    They describe the language and no model sees them, so the tests' answers are evidence too.
    That keeps them the same when a study trains on fewer words.
    """

    def __init__(self, dataset: Dataset) -> None:
        self._alphabet, self._segmenter = UnitCodes((), dataset.features), dataset.segmenter
        labels = paradigms_of(dataset)["regular"]
        self._labels: dict[str, bool] = labels.dropna().to_dict()
        self._unlabelled = set(labels.index[labels.isna()])
        tested = (
            Pair(base, cell, form, lemma)
            for lemma, base, cell, expected in listed_questions(dataset)
            for form in expected
        )
        pairs = list(dict.fromkeys([*pairs_of(dataset), *tested]))
        self.cells = self._by_cell(pairs)
        self._name(dataset.regular_patterns or {})
        if not isinstance(dataset.regular_patterns, list):
            self._infer([cell for cell in self.cells.values() if not cell.source])

    def are_known(self, cell: str) -> bool:
        return cell in self.cells and bool(self.cells[cell].regular)

    def is_regular(self, base: Form, cell: str, form: Form) -> bool:
        """Tell whether one of the cell's regular patterns makes this form of the base."""
        own, word, wanted = self.cells[cell], self._word(base), self._alphabet.encode(form)
        return any(own.makes(pattern, word, wanted) for pattern in own.regular)

    def has_regular_affixes(self, cell: str, form: Form) -> bool:
        return self.cells[cell].has_regular_affixes(self._alphabet.encode(form))

    def takes_regular(self, lemma: str, base: Form, cell: str, right: list[Form]) -> bool | None:
        """Tell whether a word with these right forms is regular in a cell, or None if in doubt."""
        if not self.are_known(cell):
            return None
        source, label = self.cells[cell].source, self._labels.get(lemma)
        if (label and source != NAMED) or any(self.is_regular(base, cell, f) for f in right):
            return True
        # The labelled lemmas may be too few to show every way in which a regular stem is spelled.
        looks_regular = any(self.has_regular_affixes(cell, form) for form in right)
        return None if source == LABELLED and label is None and looks_regular else False

    def written(self, pattern: Pattern) -> str:
        """Write a pattern as the study file would, such as -ed or ge-t."""
        if not isinstance(pattern, AffixPair):
            return "as in the example"
        joint = " " if self._segmenter.rule == "spaces" else ""
        prefix, suffix = (joint.join(self._alphabet.decode(affix)) for affix in pattern)
        return f"{prefix}-{'◌' if suffix and combining(suffix[0]) else ''}{suffix}"

    def _by_cell(self, pairs: list[Pair]) -> dict[str, CellPatterns]:
        by_cell: defaultdict[str, list[Pair]] = defaultdict(list)
        for pair in pairs:
            by_cell[pair.cell].append(pair)
        sample = [p for some in by_cell.values() for p in some[:: 1 + len(pairs) // _MOST_PAIRS]]
        coded = [(self._word(pair.base), self._alphabet.encode(pair.form)) for pair in sample]
        words: defaultdict[str, list[Inflected]] = defaultdict(list)
        changes = changes_of(coded, self._alphabet.sorts)
        for pair, (base, form), change in zip(sample, coded, changes, strict=True):
            words[pair.cell].append(Inflected(pair, base, form, change))
        return {cell: CellPatterns(some) for cell, some in words.items()}

    def _name(self, named: list[str] | dict[str, list[str]]) -> None:
        """Take the study file's patterns. A plain list holds wherever some word takes one."""
        if isinstance(named, dict):
            by_cell = {cell_named(name, self.cells): texts for name, texts in named.items()}
        else:
            patterns = list(map(self._parsed, named))
            by_cell = {n: named for n, own in self.cells.items() if own.taking(patterns, own.words)}
            if not by_cell:
                raise InputError(f"no word of the dataset takes {' or '.join(named)}.")
        for name, texts in by_cell.items():
            self.cells[name].regular = list(map(self._parsed, texts))
            self.cells[name].source = NAMED

    def _infer(self, cells: list[CellPatterns]) -> None:
        dominant: dict[CellPatterns, list[Pattern]] = {}
        for cell in cells:
            labels = [(word, self._labels.get(word.pair.lemma)) for word in cell.words]
            unlabelled = sum(word.pair.lemma in self._unlabelled for word in cell.words)
            regular = [word for word, label in labels if label]
            if len(regular) >= max(_FEWEST_WORDS, unlabelled):
                cell.regular, cell.source = cell.covering(regular), LABELLED
            else:
                dominant[cell] = cell.dominant([w for w, label in labels if label is not False])
        unclear = sum(len(cell.words) for cell, patterns in dominant.items() if not patterns)
        if unclear <= (1 - _LEAST_COVERAGE) * sum(len(cell.words) for cell in self.cells.values()):
            for cell, patterns in dominant.items():
                cell.regular, cell.source = patterns, DOMINANT

    def _parsed(self, text: str) -> AffixPair:
        affixes = (self._segmenter.loosely(affix.strip()) for affix in text.split("-"))
        return AffixPair(*map(self._alphabet.encode, affixes))

    def _word(self, base: Form) -> Word:
        return Word(self._alphabet.encode(base), self._alphabet.sorts)


def affixes_of(change: Change) -> AffixPair:
    added = {edit.place: edit.new for edit in change}
    return AffixPair(added.get(START, ""), added.get(END, ""))


def _are_allomorphs(first: AffixPair, other: Pattern) -> bool:
    """Tell whether two patterns differ in one symbol, as -d and -t do, or Turkish -lar and -ler."""
    if not isinstance(other, AffixPair) or list(map(len, first)) != list(map(len, other)):
        return False
    return sum(a != b for a, b in zip("".join(first), "".join(other), strict=True)) == 1


@cached_with
def patterns_of(dataset: Dataset) -> DatasetPatterns:
    try:
        return DatasetPatterns(dataset)
    except InputError as error:
        raise error.at("regular_patterns") from None


def rated_regularity(dataset: Dataset) -> list[bool | None]:
    """Tell whether each rated form is regular, as the file says or else by the patterns."""
    if "regular" in dataset.items.get("ratings", ()):
        return dataset.items["ratings"]["regular"].to_numpy(object, na_value=None).tolist()
    patterns = patterns_of(dataset)
    return [
        patterns.is_regular(base, cell, form) if patterns.are_known(cell) else None
        for base, cell, form, _ in rated_pairs(dataset)
    ]
