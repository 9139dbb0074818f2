"""Turns symbols back into text, as the dataset spells them.

Splitting can lose something: an Arabic sukun, the graphemes of a profile, or a replaced letter.
The way back is then learned from the dataset's own words.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from unicodedata import normalize

from wuglab.corpora.symbols.scripts import letters
from wuglab.corpora.symbols.segmenter import WORD_BREAK, Segmenter, tidy
from wuglab.errors import InputError
from wuglab.forms import Form

_SAME = "\0"  # in a spelling, the symbol itself
_WINDOWS = ((0,), (1,), (-1, 0), (0, 1), (-1, 0, 1), (0, 1, 2), (-2, -1, 0), (-2, -1, 0, 1))
_LONGEST_GRAPHEME = 4  # in letters

Surroundings = tuple[tuple[int, ...], tuple[str, ...]]


class FormSpeller:
    def __init__(self, segmenter: Segmenter) -> None:
        self._segmenter = segmenter

    def like(self, typed: str, base: Form, form: Form) -> str:
        """Spell a form as its base was typed: with spaces between its symbols, or as a word."""
        typed, segmenter = tidy(typed), self._segmenter
        if segmenter.rule == "spaces":
            joined = " " not in typed and typed not in segmenter.known and len(base) > 1
            return "".join(form) if joined else " ".join(form)
        if " " in typed and WORD_BREAK not in base:
            return " ".join(form)
        return self.spell(form)

    def spell(self, form: Form) -> str:
        """Spell a form as the dataset's file would."""
        segmenter = self._segmenter
        if segmenter.rule == "spaces":
            return " ".join(form)
        if segmenter.examples:
            text = self._text([self._spelling(form, i) for i in range(len(form))])
            with suppress(InputError):
                if segmenter.segment(text) == form:
                    return text
        return self._text(list(form))

    def _text(self, pieces: list[str]) -> str:
        if self._segmenter.periphrases or WORD_BREAK not in self._segmenter.inventory:
            pieces = [" " if piece == WORD_BREAK else piece for piece in pieces]
        return normalize("NFC", "".join(pieces))

    def _spelling(self, form: Form, i: int) -> str:
        """Take the spelling from the surroundings that predict one most surely."""
        found = [self._surest[key] for key in _surroundings(form, i) if key in self._surest]
        known = ((0,), (form[i],)) in self._surest
        return max(found)[1].replace(_SAME, form[i]) if known else form[i]

    @cached_property
    def _surest(self) -> dict[Surroundings, tuple[float, str]]:
        counts: defaultdict[Surroundings, Counter[str]] = defaultdict(Counter)
        for word in self._segmenter.examples:
            spelled = list(self._aligned(word))
            form = tuple(symbol for symbol, _ in spelled)
            for i, (_, spelling) in enumerate(spelled):
                for key in _surroundings(form, i):
                    counts[key][spelling] += 1
        surest = {}
        for (window, symbols), spellings in counts.items():
            ((spelling, count),) = spellings.most_common(1)
            # What follows a symbol can say which mark it takes, but not which letter it is.
            if 0 in window or (_SAME in spelling and spelling != _SAME):
                sureness = (count + 0.1) / (spellings.total() + 0.2)
                surest[window, symbols] = sureness * (1 if 0 in window else 0.9), spelling
        return surest

    def _aligned(self, word: str) -> Iterator[tuple[str, str]]:
        """Yield each symbol of a word with its spelling. A grapheme goes with its first symbol."""
        segmenter, rest = self._segmenter, letters(word)
        symbols = segmenter.replace(segmenter.split(word))
        while rest and symbols:
            for size in range(1, min(len(rest), _LONGEST_GRAPHEME) + 1):
                piece, after = "".join(rest[:size]), "".join(rest[size:])
                own = (WORD_BREAK,) if piece == " " else segmenter.replace(segmenter.split(piece))
                later = segmenter.replace(segmenter.split(after.strip())) if after.strip() else ()
                if (*own, *[WORD_BREAK] * after.startswith(" "), *later) == symbols:
                    break
            else:
                return
            if piece == " " or normalize("NFC", "".join(own)) == piece:
                yield from ((symbol, _SAME) for symbol in own)
            elif own:
                yield own[0], piece.replace(own[0], _SAME, 1) if len(own) == 1 else piece
                yield from ((symbol, "") for symbol in own[1:])
            rest, symbols = rest[size:], symbols[len(own) :]


def _surroundings(form: Form, i: int) -> Iterator[Surroundings]:
    padded = ("", "", *form, "", "")
    for window in _WINDOWS:
        yield window, padded[i + 2 + window[0] : i + 3 + window[-1]]
