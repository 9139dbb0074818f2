"""Looks for the signs of root-and-pattern morphology."""

import itertools
from collections.abc import Collection
from unicodedata import normalize

import regex

from wuglab.corpora.paradigms.alphabet import Alphabet, letters
from wuglab.corpora.paradigms.strings import common_letters, places, undoubled
from wuglab.forms import Form

# The vowel letters of the Latin, phonetic, Greek and Cyrillic alphabets, the marks of length, the
# Hebrew and Syriac points, and the Arabic points with alif.
_VOWEL = regex.compile(
    "[aeiouæøɑɐɒɔəɘɛɜɤɨɪɯɵʉʊʌαεηιουωаеиоуыэ:ːʷ\u05b0-\u05bc\u05c7\u064b-\u0652\u0670\u0730-\u073fا]",
    regex.IGNORECASE,
)


def vowels(symbols: Collection[str]) -> frozenset[str]:
    """Return the letters that can make up a pattern. Hamza on an alif is a consonant."""
    found = {x for symbol in symbols for accents in (True, False) for x in letters(symbol, accents)}
    return frozenset(x for x in found if _VOWEL.match(normalize("NFD", x)) and x not in "أإآ")


def moving_share(paradigms: Collection[Collection[Form]], pattern: frozenset[str]) -> float:
    """Return the share of paradigms in which a vowel comes and goes between root consonants.

    It does in kiteb and kitbu. In sing and sang one vowel only replaces another.
    """
    alphabet, moving = Alphabet(), 0
    dropped = dict.fromkeys(map(ord, alphabet.write(tuple(sorted(pattern)))))
    for forms in paradigms:
        words = {undoubled(alphabet.write(form)) for form in forms}
        root = common_letters({word.translate(dropped) for word in words})
        slots = set()
        for word in words:
            found = places(root, word)
            for slot, (left, right) in enumerate(itertools.pairwise(found)):
                if not word[left + 1 : right].translate(dropped):
                    slots.add((slot, right > left + 1))
        moving += len(slots) > len({slot for slot, _ in slots})
    return moving / max(1, len(paradigms))
