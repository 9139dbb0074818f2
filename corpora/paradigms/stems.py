"""Derives stems from paradigms, with no knowledge of the language.

docs/inflection.md gives the method in words.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import product

from wuglab.corpora.paradigms.affixes import Affixes
from wuglab.corpora.paradigms.regularity import Regularity
from wuglab.corpora.paradigms.spelling import Speller, pattern_letters
from wuglab.forms import Form

Paradigms = Mapping[str, Collection[tuple[str, Form]]]
"""Each lemma's cells and forms."""


@dataclass(frozen=True)
class Stem:
    text: str
    start: int
    end: int


class Analysis:
    """The paradigms as stems and affixes, once the letters of a vowel pattern are set aside."""

    def __init__(self, paradigms: Paradigms, pattern: frozenset[str] = frozenset()) -> None:
        self.speller = Speller(pattern)
        self._paradigms = paradigms
        forms = dict.fromkeys(form for rows in paradigms.values() for _, form in rows)
        self._spelled = {form: self.speller.spell(form) for form in forms}
        self._words = {
            lemma: [(cell, self._spelled[form].text) for cell, form in rows]
            for lemma, rows in paradigms.items()
        }
        self._regularity = found = Regularity(self._words)
        self.regular = {lemma: lemma in found.links for lemma in found.judged}

    def stems(self, lemma: str, regular: bool) -> dict[Form, Stem]:
        """One stem for all forms, if the paradigm is said to be regular and was found to be."""
        found, rows = self._regularity, self._words[lemma]
        if regular and lemma in found.links:
            cuts = _cut_regular(rows, found.cores[lemma], found.links[lemma])
        else:
            core = found.cores[lemma] if lemma in found.judged else ""
            cuts = _cut_irregular(rows, core, found.affixes)
        stems = {}
        for _, form in self._paradigms[lemma]:
            spelled = self._spelled[form]
            cut = cuts[spelled.text]
            span = spelled.span(cut.start, cut.end) if cut.text else (0, len(form))
            stems[form] = Stem(self.speller.read(cut.text) or "".join(form), *span)
        return stems


def analyse(paradigms: Paradigms) -> Analysis:
    """By stems and affixes, or by roots and patterns if that explains far more paradigms."""
    plain = Analysis(paradigms)
    enough = max(3 * sum(plain.regular.values()), len(paradigms) / 3)
    if enough < len(paradigms):
        pattern = pattern_letters([{form for _, form in rows} for rows in paradigms.values()])
        if pattern and sum((rooted := Analysis(paradigms, pattern)).regular.values()) > enough:
            return rooted
    return plain


def _cut_regular(rows: list[tuple[str, str]], core: str, link: str) -> dict[str, Stem]:
    cuts = {}
    for _, word in rows:
        start = word.index(core)
        linked = word[start:-1].startswith(core + link)
        cuts[word] = Stem(core, start, start + len(core + link * linked))
    return cuts


def _cut_irregular(rows: list[tuple[str, str]], core: str, affixes: Affixes) -> dict[str, Stem]:
    """Strips affixes so as to leave each word the stem that most others can have too."""
    options: defaultdict[str, dict[str, int]] = defaultdict(dict)  # each stem, and its start
    for cell, word in rows:
        options[word][word] = 0
        starts = affixes.prefixes[cell].lengths(word[::-1])
        for start, size in product(starts, affixes.suffixes[cell].lengths(word)):
            stem = word[start : len(word) - size]
            if stem and core in stem:
                options[word][stem] = start
    takers = Counter(stem for stems in options.values() for stem in stems)

    def merit(stem: str) -> tuple[int, int]:
        # Letters that the same words share are stem. A word that shares none loses all it can.
        return takers[stem], len(stem) if takers[stem] > 1 else -len(stem)

    chosen = {word: max(stems, key=merit) for word, stems in options.items()}
    shared = sorted({stem for stem in chosen.values() if takers[stem] > 1})
    if len(core) >= max(3, min(map(len, options)) - 1):  # all but the whole of a word
        shared.append(core)
    cuts = {}
    for word, stem in chosen.items():
        start = options[word][stem]
        if stem == word and takers[stem] == 1:  # a rare suffix on a known stem: know + n
            stem = max(filter(word.startswith, shared), key=len, default=word)
        cuts[word] = Stem(stem, start, start + len(stem))
    return _recut(cuts)


def _recut(cuts: dict[str, Stem]) -> dict[str, Stem]:
    """Moves a stem's last letter to the suffix if another word has it there: find-est, find-en."""
    joints = {(cut.text, word[cut.end : cut.end + 1]) for word, cut in cuts.items()}
    return {
        word: Stem(cut.text[:-1], cut.start, cut.end - 1)
        if cut.text[1:] and (cut.text[:-1], cut.text[-1]) in joints
        else cut
        for word, cut in cuts.items()
    }
