"""The interface of the models that inflect words, and what they have in common."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field

from wuglab.errors import InputError
from wuglab.forms import Features, Form, Pair, as_word
from wuglab.models.base import Extra, Lexicon, Model, Settings
from wuglab.models.capabilities import Answer, Question
from wuglab.models.feature_tables import extended
from wuglab.models.inflecting.alphabet import UnitCodes
from wuglab.models.inflecting.calibration import SCORE_CEILING, Calibration, Candidates
from wuglab.models.inflecting.edit_model import EditModel
from wuglab.models.inflecting.spelling import FormSpeller, with_marks_as_in
from wuglab.models.inflecting.typed_words import TypedForm, TypedInflector
from wuglab.models.inflecting.wellformedness import FormTraits, Wellformedness
from wuglab.models.provenance import Word
from wuglab.models.saved import Saved

_SCORE_FLOOR = 1e-6  # a rule's confidence may be 0
_UNDERIVED = Answer((), 0.0, 0.0)


class InflectorSettings(Settings):
    wellformedness: float = Field(
        1.0, ge=0, le=5, description="how much a form gains by looking like the training forms"
    )
    calibration_pairs: int = Field(
        200, ge=0, description="training pairs that are predicted to calibrate the probabilities"
    )

    def reads(self) -> frozenset[Extra]:
        return frozenset({"features"})

    def resolved(self, lexicon: Lexicon) -> Self:
        if not lexicon.pairs:
            raise InputError(
                "this model learns from paradigms. Give a table with the columns lemma, cell "
                "and form."
            )
        return self


class Inflector(Model):
    """A model that derives candidate forms for a base in a cell, and gives them probabilities.

    A kind gives each candidate a score. The candidate's merit is a weighted sum of log(score),
    −log(1 − score) and its `FormTraits`, and `Calibration` turns merits into probabilities. All
    other strings share the probability that is left, by their `EditModel`.

    It remembers its training pairs: a form that it was taught comes first, with the score 1.
    """

    # These weights make held-out forms likeliest, over the lexicons that docs/accuracy.md names.
    score_weights: ClassVar[tuple[float, float]]
    trait_weights: ClassVar[FormTraits]

    def __init__(
        self, pairs: Sequence[Pair], features: Features | None, wellformedness: float
    ) -> None:
        self.wellformedness, self.calibration = wellformedness, Calibration()
        self.pairs = tuple(pairs)
        used = {symbol for pair in pairs for symbol in (*pair.base, *pair.form)}
        self.symbols = tuple(sorted(used))
        self.cells = tuple(sorted({pair.cell for pair in pairs}))
        self.set_features(features)

    def set_features(self, features: Features | None) -> None:
        """Build the alphabet. A kind extends this to whatever else depends on the features."""
        words = (word for pair in self.pairs for word in (pair.base, pair.form))
        self.alphabet = UnitCodes(words, features)
        vars(self).pop("_training_shapes", None)

    @abstractmethod
    def generate(self, base: Form, cell: str) -> dict[str, float]:
        """Score the forms that the base may take in a known cell. `alphabet` encodes them."""

    @abstractmethod
    def judge(self, pairs: Sequence[Pair]) -> list[float]:
        """Score given forms as if their words had not been taught. Their cells are known ones."""

    def candidates(self, base: Form, cell: str) -> Candidates:
        """Rank the forms that the model derives in a known cell, without its memory."""
        derived = {word: score for word, score in self.generate(base, cell).items() if word}
        scores = np.array(list(derived.values()))
        merits = np.dot(
            self.score_weights, np.log([scores + _SCORE_FLOOR, 1 / (SCORE_CEILING - scores)])
        )
        if self.wellformedness and derived:
            traits = self._training_shapes.traits(self.alphabet.encode(base), cell, list(derived))
            merits += self.wellformedness * np.dot(traits, self.trait_weights)
        forms = list(map(self.alphabet.decode, derived))
        best: dict[Form, int] = {}  # accents in two orders can spell one form
        for row in sorted(range(len(forms)), key=lambda row: (-merits[row], forms[row])):
            best.setdefault(forms[row], row)
        rows = list(best.values())
        return Candidates(list(best), scores[rows], merits[rows])

    def answers(self, questions: Sequence[Question], top: int = 1) -> list[list[Answer]]:
        """Return each question's likeliest forms, in order. One in an unknown cell gets none."""
        known = (question for question in dict.fromkeys(questions) if question[1] in self.cells)
        ranked = {question: self._distribution(*question)[0][:top] for question in known}
        return [ranked.get(question, []) for question in questions]

    def pair_probabilities(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """Give any forms their probabilities, which are above 0, or NaN in an unknown cell."""
        asked: defaultdict[Question, set[Form]] = defaultdict(set)
        for base, cell, form, _ in pairs:
            asked[base, cell].add(form)
        found = {
            (base, cell): self._probabilities(base, cell, forms)
            for (base, cell), forms in asked.items()
            if cell in self.cells
        }
        chances = [found[p[:2]][p.form] if p[:2] in found else np.nan for p in pairs]
        return np.maximum(chances, np.finfo(float).tiny)

    def pair_scores(self, pairs: Sequence[Pair]) -> NDArray[np.float64]:
        """Score given forms: 0 if the model cannot derive one, and NaN in an unknown cell."""
        cells = set(self.cells)
        rows = [row for row, pair in enumerate(pairs) if pair.cell in cells]
        scores = np.full(len(pairs), np.nan)
        scores[rows] = self.judge([pairs[row] for row in rows])
        scores[[pair.form in self._taught_forms.get(pair[:2], ()) for pair in pairs]] = 1.0
        return scores

    def inflect(
        self, words: Iterable[str], cell: str | Sequence[str], top: int = 1
    ) -> pd.DataFrame:
        typed = TypedInflector(self.with_test_segments, self.provenance.segmenter)
        return typed.ranked_forms(words, cell, top)

    def probability(
        self, bases: Iterable[str], cell: str | Sequence[str], forms: Iterable[str]
    ) -> NDArray[np.float64]:
        typed = TypedInflector(self.with_test_segments, self.provenance.segmenter)
        return typed.probabilities(bases, cell, forms)

    def obstacle(self, form: Form) -> None:
        return None

    def with_segments(self, features: Features) -> Self:
        if self.alphabet.features is None:
            return self
        model = self.with_provenance(self.provenance)  # a copy
        model.set_features(extended(self.alphabet.features, features))
        return model

    def usable_forms(self, words: Iterable[Word]) -> list[Form]:
        listed = words if isinstance(words, str) else list(words)
        return [
            TypedForm(form, word) if isinstance(word, str) else form
            for form, word in zip(super().usable_forms(listed), listed, strict=True)
        ]

    def spelled(self, answer: Pair) -> tuple[str, str]:
        """Write a base and its answer as `inflect` does, if the base was typed as text."""
        base, cell, form, _ = answer
        if not isinstance(base, TypedForm):
            return as_word(base), as_word(form)
        is_taught = form in self._taught_forms.get((base, cell), ())
        text = self._speller.spell_as_typed(base.text, base, form, is_taught)
        return base.text, with_marks_as_in(base.text)(text)

    def saved_with(self, details: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Saved:
        """Add the training pairs, the features and the calibration to what a subclass saves."""
        pairs = [[" ".join(p.base), p.cell, " ".join(p.form), p.lemma] for p in self.pairs]
        features = self.alphabet.features and self.alphabet.features.details()
        shared = {"pairs": pairs, "features": features, "calibration": self.calibration._asdict()}
        return Saved(self.kind, details | shared, arrays)

    def _distribution(self, base: Form, cell: str) -> tuple[list[Answer], float]:
        """Return all the forms that the model offers, and the probability left for the others."""
        candidates, taught = self.candidates(base, cell), self._taught_forms.get((base, cell), [])
        # Memory is right for all n training pairs, so the rule of succession trusts it this far.
        remembered = (len(self.pairs) + 1) / (len(self.pairs) + 2) if taught else 0.0
        shares = (1 - remembered) * self.calibration.probabilities(candidates)
        *chances, reserved = shares.tolist()
        derived = map(Answer, candidates.forms, candidates.scores.tolist(), chances)
        answers = {answer.form: answer for answer in derived}
        first = [
            Answer(form, 1.0, remembered / len(taught) + answers.pop(form, _UNDERIVED).probability)
            for form in taught
        ]
        return [*sorted(first, key=lambda answer: -answer.probability), *answers.values()], reserved

    def _probabilities(self, base: Form, cell: str, forms: set[Form]) -> dict[Form, float]:
        """Take a form that is not offered as a slip from the base or from the best form."""
        answers, reserved = self._distribution(base, cell)
        chances = {answer.form: answer.probability for answer in answers}
        if others := forms - chances.keys():
            sources = [base, *(answer.form for answer in answers[:1])]
            slips = {f: self._edit_model.probability(sources, f) for f in (*chances, *others)}
            unoffered = 1 - sum(slips[form] for form in chances)
            chances |= {form: reserved * slips[form] / unoffered for form in others}
        return chances

    @cached_property
    def _edit_model(self) -> EditModel:
        return EditModel(pair.form for pair in self.pairs)

    @cached_property
    def _training_shapes(self) -> Wellformedness:
        return Wellformedness(self.pairs, self.alphabet)

    @cached_property
    def _speller(self) -> FormSpeller:
        return FormSpeller(self.provenance.segmenter)

    @cached_property
    def _taught_forms(self) -> dict[Question, list[Form]]:
        listed: defaultdict[Question, list[Form]] = defaultdict(list)
        for base, cell, form, _ in self.pairs:
            if form not in listed[base, cell]:
                listed[base, cell].append(form)
        return dict(listed)


def saved_examples(saved: Saved) -> tuple[list[Pair], Features | None]:
    """Read the pairs and the features that `Inflector.saved_with` stored."""
    details = saved.details
    pairs = [
        Pair(tuple(base.split(" ")), cell, tuple(form.split(" ")), lemma)
        for base, cell, form, lemma in details["pairs"]
    ]
    return pairs, details["features"] and Features.restore(details["features"])
