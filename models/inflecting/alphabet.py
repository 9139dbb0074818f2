"""Encodes forms as strings with one character for each unit, and tells vowels from consonants."""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache
from itertools import pairwise
from unicodedata import category, name, normalize

import numpy as np
import regex
from numpy.typing import NDArray

from wuglab.forms import Features, Form

FIRST_CODE = 16
"""Lower codes are free for the edges of words and for references to the base."""

WORD_BREAK = chr(FIRST_CODE)
"""The code of "_", which stands for the space in a periphrasis."""

_VOWELS = set("aeiouyæøœıɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻαεηιουωаеиоуыэюяієәөүұაეიოუաեէըիոօاويى")
_ACCENTED = regex.compile("(.+?)([\u0300-\u036f]+)")
_SYLLABIC = ("syllabic", "syl", "syll", "vowel", "vocalic")


class UnitSort(IntEnum):
    CONSONANT = 0
    VOWEL = 1
    ACCENT = 2
    BREAK = 3


class UnitCodes:
    """Gives each unit of a model's words a one-character code. A new unit gets the next one.

    With features, a unit is a symbol. Without them an accent is a unit of its own, so that
    a → ä and o → ö are one change.
    """

    def __init__(self, forms: Iterable[Form], features: Features | None) -> None:
        self.features = features
        self.units: dict[str, str] = {}  # by code
        self.sorts: dict[str, UnitSort] = {}  # by code
        self._codes: dict[str, str] = {}  # by symbol or unit
        self._rows = {} if features is None else {s: i for i, s in enumerate(features.segments)}
        distinct = set(forms)
        self.encode(("_", *sorted({symbol for form in distinct for symbol in form})))
        self.trained = dict(self.units)  # which later questions do not add to
        self._letters = {letter for form in distinct for letter in _letters_of(form)}

    def encode(self, form: Form) -> str:
        return "".join([self._codes.get(symbol) or self._add(symbol) for symbol in form])

    def decode(self, word: str) -> Form:
        symbols: list[str] = []
        for code in word:
            if symbols and self.sorts[code] == UnitSort.ACCENT:
                symbols[-1] = normalize("NFC", symbols[-1] + self.units[code])
            else:
                symbols.append(self.units[code])
        return tuple(symbols)

    def invents_letter(self, word: str, base: str) -> bool:
        """Tell whether a word has a letter that neither its base nor any training word has.

        The umlaut of Dach → Dächer would otherwise turn Blech into Blëcher.
        """
        new = _letters_of(self.decode(word)) - self._letters
        return bool(new) and not new <= _letters_of(self.decode(base))

    def values(self, code: str) -> NDArray[np.int8] | None:
        """Return a unit's feature values, if the table has them."""
        row = self._rows.get(self.units[code])
        return None if self.features is None or row is None else self.features.values[row]

    def _add(self, symbol: str) -> str:
        accented = _ACCENTED.fullmatch(normalize("NFD", symbol))
        if self.features is None and accented:
            self._codes[symbol] = self.encode((normalize("NFC", accented[1]), *accented[2]))
        else:
            code = self._codes[symbol] = chr(FIRST_CODE + len(self.units))
            self.units[code] = symbol
            self.sorts[code] = self._sort(code)
        return self._codes[symbol]

    def _sort(self, code: str) -> UnitSort:
        """Classify a unit by its feature for being syllabic or, without one, by its spelling."""
        if self.features is not None and (values := self.values(code)) is not None:
            for column, feature in enumerate(self.features.names):
                if feature.casefold() in _SYLLABIC:
                    return UnitSort.VOWEL if values[column] > 0 else UnitSort.CONSONANT
        return sort_by_spelling(self.units[code])


def _letters_of(form: Form) -> set[str]:
    """Return a form's symbols in lower case, and each pair of marks that stand on one letter.

    Such marks are symbols of their own in Arabic, Hebrew and the Indic scripts.
    """
    marks = [symbol if category(symbol[0])[0] == "M" else "" for symbol in form]
    return {*map(str.casefold, form), *(a + b for a, b in pairwise(marks) if a and b)}


@cache
def sort_by_spelling(unit: str) -> UnitSort:
    first = normalize("NFD", unit.lstrip("ˈˌ") or unit)[0]
    if unit == "_":
        return UnitSort.BREAK
    if "\u0300" <= first <= "\u036f":
        return UnitSort.ACCENT
    title = name(first, "")
    if "SHADDA" in title or "DAGESH" in title or "VIRAMA" in title:
        return UnitSort.CONSONANT
    is_vowel = first.lower() in _VOWELS or category(first)[0] == "M" or "JUNGSEONG" in title
    return UnitSort.VOWEL if is_vowel else UnitSort.CONSONANT
