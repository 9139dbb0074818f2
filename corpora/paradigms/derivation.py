"""Derives labels, classes and stems for the paradigms of one part of speech.

It knows nothing of the language. docs/annotation.md gives the method in words.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wuglab.corpora.paradigms.classes import SharedLetters, inflection_classes
from wuglab.corpora.paradigms.inventory import Support
from wuglab.corpora.paradigms.morphology import Paradigm, choose_comparison, encoded
from wuglab.corpora.paradigms.regularity import Judgement, RegularPatterns
from wuglab.corpora.paradigms.stems import IrregularStems, Stem
from wuglab.corpora.paradigms.strings import Words, common_subsequence, common_substring, undoubled
from wuglab.forms import Form

# No paradigm is called irregular unless enough others are regular: 20% of up to 100, rising to 50%
# of 400 or more. A short list may hold only frequent words, of which many are irregular.
_SIZES, _LEAST_REGULAR = (100, 400), (0.2, 0.5)

_FEW_PARADIGMS = 15  # among fewer, an affix that no other paradigm has may still be a usual one
_REASONS = {  # by kind of fault: the reason for an irregular label, and that for an unknown one
    "stem": (
        "{form}{cell} changes the stem, and its affixes do not predict that",
        "{form}{cell} changes the stem, and the file leaves open whether that is automatic",
    ),
    "affix": (
        "{form}{cell} has an affix or a stem that few paradigms have in that cell",
        "{form}{cell} has an affix that is rare, and may belong to a small class",
    ),
    "variant": ("", "{form}{cell} stands beside a more regular form"),
}


class Label(NamedTuple):
    """Whether a paradigm is regular (None if unknown), the likelier answer, and the reason."""

    regular: bool | None
    guess: bool | None
    reason: str


class FormStem(NamedTuple):
    """A form's stem, with its offsets in the form's symbols.

    Stems that differ only by an automatic change have the same `family`. If the boundaries are
    doubtful, only the `family` of the likeliest stem is given.
    """

    text: str | None
    start: int | None
    end: int | None
    family: str


class DerivedMorphology:
    """Learns the regular patterns of some paradigms, and then labels any and finds its stems."""

    def __init__(
        self,
        paradigms: Mapping[str, Paradigm],
        morphology: str | None,
        alternations: Sequence[Sequence[Form]],
    ) -> None:
        self.comparison = choose_comparison(paradigms, morphology, alternations)
        self._alphabet = self.comparison.alphabet
        self._paradigms = dict(paradigms)
        self._words = encoded(paradigms, self._alphabet)
        self._patterns = RegularPatterns(self._words, self._alphabet)
        self._judgements = dict(self._patterns.judgements)
        self.learned_from = len(self._judgements)
        regular = [j.support >= Support.FAIR for j in self._judgements.values()]
        self.regular_share = sum(regular) / max(1, len(regular))
        needed = np.interp(len(regular), _SIZES, _LEAST_REGULAR)
        self.has_too_few_regulars = bool(regular) and self.regular_share < needed

    def add(self, paradigms: Mapping[str, Paradigm]) -> None:
        """Take in more paradigms to describe, without learning from them."""
        new = {lemma: rows for lemma, rows in paradigms.items() if lemma not in self._paradigms}
        for lemma, words in encoded(new, self._alphabet).items():
            self._paradigms[lemma], self._words[lemma] = new[lemma], words
            if judgement := self._patterns.judge(words):
                self._judgements[lemma] = judgement
            vars(self).pop("classes", None)

    def label(self, lemma: str) -> Label:
        if not (judgement := self._judgements.get(lemma)):
            return Label(None, None, "too few of its forms are in cells that other paradigms fill")
        if judgement.support == Support.FIRM:
            return Label(True, True, self._why_regular(lemma))
        guess, is_sure = judgement.support == Support.FAIR, judgement.support == Support.NONE
        if is_sure and self.has_too_few_regulars:
            share = f"{self.regular_share:.0%}"
            return Label(None, False, f"it fits no pattern, but only {share} of the paradigms do")
        if is_sure and self.learned_from < _FEW_PARADIGMS and self._keeps_its_stem(lemma):
            return Label(
                None, True, "it has one stem, but too few paradigms show the usual affixes"
            )
        reason = "its forms share no stem that takes the usual affixes"
        if worst := judgement.worst:
            form = self._paradigms[lemma][list(self._words[lemma]).index(worst[1:3])][1]
            reason = _REASONS[worst.fault][not is_sure].format(
                form="".join(form), cell=f" ({worst.cell})" * bool(worst.cell)
            )
        return Label(False if is_sure else None, guess, reason)

    @cached_property
    def classes(self) -> dict[str, str]:
        """Each lemma's inflection class, which is named after its shortest full member."""
        regular, irregular = {}, {}
        for lemma, judgement in self._judgements.items():
            if judgement.parse and judgement.support >= Support.FAIR:
                # The forms as they would be without their automatic changes.
                stem, cuts = judgement.parse.stem, judgement.parse.cuts
                rows = [(cut.cell, cut.prefix + stem + cut.suffix) for cut in cuts]
                regular[lemma] = SharedLetters(rows, stem)
            else:
                words = self._words[lemma]
                irregular[lemma] = SharedLetters(words, common_subsequence({w for _, w in words}))
        names: dict[str, str] = {}
        for found in (*inflection_classes(regular), *inflection_classes(irregular)):
            ranks = ((-len(row), len(lemma), lemma) for lemma, row in found.members.items())
            names |= dict.fromkeys(found.members, min(ranks)[2])
        return names

    def stems(self, lemma: str) -> dict[Form, FormStem]:
        rows, stems = self._words[lemma], {}
        cuts = self._cuts(rows, self._judgements.get(lemma))
        for (_, form), (_, word) in zip(self._paradigms[lemma], rows, strict=True):
            if form not in stems:
                cut = cuts[word]
                span = self._alphabet.span(form, cut.start, cut.end) if word else (0, len(form))
                text = "".join(form[slice(*span)])
                if self.comparison.is_templatic:
                    text = self._alphabet.read(word[cut.start : cut.end]) or text
                family = undoubled(self._alphabet.unaccented(cut.text))
                doubtful = FormStem(None, None, None, family)
                stems[form] = FormStem(text, *span, family) if cut.is_certain else doubtful
        return stems

    def _cuts(self, rows: Words, judgement: Judgement | None) -> dict[str, Stem]:
        cuts = {}
        if judgement and judgement.parse and judgement.support >= Support.FAIR:
            stem = judgement.parse.stem
            for _, word in rows:
                if (start := word.find(stem)) >= 0:
                    cuts[word] = Stem(stem, start, start + len(stem))
            variants = Counter(cell for cell, _ in rows)
            # If the stem changes in every word, it lacks a letter: beloo- in beloof-t and belov-en.
            is_short = all(cut.changes for cut in judgement.parse.cuts)
            for cut in judgement.parse.cuts:
                is_rival = judgement.support < Support.FIRM and variants[cut.cell] > 1
                if not (cut.changes and is_rival):
                    before_suffix = len(cut.word.removesuffix(cut.suffix))
                    is_longer = (
                        is_short and cut.word.endswith(cut.suffix) and before_suffix > cut.end
                    )
                    cuts[cut.word] = Stem(stem, cut.start, before_suffix if is_longer else cut.end)
        if all(word in cuts for _, word in rows):
            return cuts
        return self._irregular_stems.stems(rows) | cuts

    @cached_property
    def _irregular_stems(self) -> IrregularStems:
        learned = self._patterns.judgements
        irregular = [
            self._words[lemma] for lemma in learned if learned[lemma].support < Support.FAIR
        ]
        return IrregularStems(irregular, self._patterns.inventory)

    def _keeps_its_stem(self, lemma: str) -> bool:
        words = {undoubled(word) for _, word in self._words[lemma]}
        return len(common_substring(words)) >= max(2, min(map(len, words)) - 1)

    def _why_regular(self, lemma: str) -> str:
        texts = Counter(stem.text for stem in self.stems(lemma).values() if stem.text)
        kind = "root" if self.comparison.is_templatic else "stem"
        variants = " ~ ".join(sorted(texts, key=lambda text: (-texts[text], text))[:4])
        alternating = f" whose variants are automatic or declared ({variants})" * (len(texts) > 1)
        return f"one {kind}{alternating}, with usual affixes"
