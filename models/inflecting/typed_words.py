"""Inflects words as people type them, for `model.inflect` and `model.probability`."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from numbers import Integral
from typing import Self
from warnings import warn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from wuglab.errors import InputError
from wuglab.forms import Form, Pair, tidy
from wuglab.models.capabilities import Answer, Inflects, Question
from wuglab.models.inflecting.spelling import FormSpeller, with_marks_as_in
from wuglab.segmenting.segmenter import Segmenter
from wuglab.tags import cell_named

LONGEST_WORD = 200  # in characters
COLUMNS = {
    "word": "str",
    "cell": "str",
    "form": "str",
    "score": "float64",
    "probability": "float64",
    "rank": "Int64",
    "problem": "str",
}


class TypedForm(tuple[str, ...]):
    """A word's symbols, together with the text that the user typed for it."""

    text: str

    def __new__(cls, symbols: Form, text: str = "") -> Self:
        form = super().__new__(cls, symbols)
        form.text = text
        return form


class BaseFinder:
    """Finds the base to inflect: the typed word itself, or the taught base of a known lemma."""

    def __init__(self, pairs: Sequence[Pair], segmenter: Segmenter) -> None:
        self._segmenter = segmenter
        self._by_lemma = {pair.lemma: pair.base for pair in pairs}
        self._bases = set(self._by_lemma.values())

    def base(self, word: str, split: Form = ()) -> Form:
        """Return the base, or raise InputError. `split` is the word's symbols, if known."""
        word = _checked(word, "word")
        if word not in self._by_lemma:
            return self._segmenter.in_known_symbols(split or self._segmenter.segment(word))
        with suppress(InputError):
            if (base := split or self._segmenter.segment(word)) in self._bases:
                return base
        return self._by_lemma[word]


class TypedInflector:
    """Puts typed words to a model, and writes its answers as those words are written."""

    def __init__(self, model: Inflects, segmenter: Segmenter) -> None:
        self._model, self._segmenter = model, segmenter
        self._finder, self._speller = BaseFinder(model.pairs, segmenter), FormSpeller(segmenter)
        self._taught = {pair[:3] for pair in model.pairs}

    def ranked_forms(
        self, words: Iterable[str], cell: str | Sequence[str], top: int
    ) -> pd.DataFrame:
        """Rank each word's forms in its cell. A row that cannot be answered gets a `problem`.

        Raises InputError if no row can be answered.
        """
        if not isinstance(top, Integral) or top < 1:
            raise InputError(f"top = {top!r}: give a whole number, 1 or more.")
        words = _listed(words)
        cells = _one_for_each(cell, len(words), "cell", "words")
        with_marks = with_marks_as_in(" ".join(word for word in words if isinstance(word, str)))
        rows: list[tuple[object, ...]] = []
        problems = []
        for word, own_cell in zip(words, cells, strict=True):
            try:
                question = self._question(word, own_cell)
                found = list(islice(self._spelled_answers(word, question), top))
                if not found:
                    raise InputError(
                        "no change that the model has learned for this cell fits the word."
                    )
            except InputError as error:
                problems.append((word, " ".join(error.problems)))
                rows.append((word, own_cell, None, None, None, None, problems[-1][1]))
                continue
            for rank, (text, answer) in enumerate(found, 1):
                rows.append(
                    (word, own_cell, with_marks(text), answer.score, answer.probability, rank, "")
                )
        if problems and len(problems) == len(words):
            raise InputError(*_first_of_each(problems))
        return pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)

    def probabilities(
        self, bases: Iterable[str], cell: str | Sequence[str], forms: Iterable[str]
    ) -> NDArray[np.float64]:
        """Give each form its probability. A row that cannot be read gets NaN, with a warning.

        Raises InputError if no row can be read.
        """
        forms = _listed(forms)
        bases = _one_for_each(bases, len(forms), "base", "forms")
        cells = _one_for_each(cell, len(forms), "cell", "forms")
        pairs, problems, pair_of = {}, [], cache(self._pair)
        for row, typed in enumerate(zip(bases, cells, forms, strict=True)):
            try:
                if not all(isinstance(text, str) for text in typed):
                    raise InputError("the base, the cell and the form must all be text.")
                pairs[row] = pair_of(*typed)
            except InputError as error:
                problems.append((typed[0], " ".join(error.problems)))
        if problems and not pairs:
            raise InputError(*_first_of_each(problems))
        if problems:
            counted = f"{len(problems):,} of {len(forms):,} rows have no probability."
            warn("\n".join([counted, *_first_of_each(problems)]), stacklevel=3)
        chances = np.full(len(forms), np.nan)
        chances[list(pairs)] = self._model.pair_probabilities(list(pairs.values()))
        return chances

    def _question(self, word: str, cell: str) -> Question:
        cells = self._model.cells
        if not (isinstance(word, str) and isinstance(cell, str)):
            raise InputError("the word and the cell must both be text.")
        if not cell.strip() and len(cells) > 1:
            raise InputError(f"no cell is given. Name one, such as {cells[0]!r}.")
        return self._finder.base(word), cell_named(tidy(cell) or cells[0], cells)

    def _pair(self, word: str, cell: str, form: str) -> Pair:
        """Read a form as the answer that is spelled so, since text may split in several ways."""
        question, form = self._question(word, cell), _checked(form, "form")
        for text, answer in self._spelled_answers(word, question):
            if tidy(text) == form:
                return Pair(*question, answer.form)
        return Pair(*question, self._segmenter.in_known_symbols(self._segmenter.segment(form)))

    def _spelled_answers(self, word: str, question: Question) -> Iterator[tuple[str, Answer]]:
        """Yield the answers in order. Of several that are spelled alike, only the first counts."""
        seen = set()
        for answer in self._model.answers([question], sys.maxsize)[0]:
            is_taught = (*question, answer.form) in self._taught
            text = self._speller.spell_as_typed(word, question[0], answer.form, is_taught)
            if text not in seen:
                seen.add(text)
                yield text, answer


def _checked(text: str, noun: str) -> str:
    if not (text := tidy(text)):
        raise InputError(f"the {noun} is empty.")
    if len(text) > LONGEST_WORD:
        raise InputError(f"a {noun} may have up to {LONGEST_WORD} characters.")
    return text


def _first_of_each(problems: list[tuple[str, str]]) -> list[str]:
    """Word up to ten different problems, each with the first word that has it."""
    words: dict[str, str] = {}
    for word, problem in problems:
        words.setdefault(problem, word)
    return [f"{str(word)[:40]}: {problem}" for problem, word in words.items()][:10]


def _listed(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _one_for_each(texts: Iterable[str], count: int, noun: str, owners: str) -> list[str]:
    """Repeat a single text, or check that there is one for each row."""
    listed = [texts] * count if isinstance(texts, str) else list(texts)
    if len(listed) != count:
        raise InputError(f"give one {noun}, or one for each of the {count:,} {owners}.")
    return listed
