"""Rules that split unspaced text into symbols, from what Unicode knows about its script."""

from collections.abc import Callable
from functools import cache
from itertools import chain
from unicodedata import normalize

import regex

from wuglab.segmenting.lookalikes import TIES

# Marks that make another letter: the generic accents, the dots of shin and sin, and the nukta.
_ACCENTS = (
    "\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\u3099\u309a\ufe00-\ufe2f"
    "\u05c1\u05c2\u093c\u09bc\u0a3c\u0b3c"
)
_DOUBLING = "\u0651\u05bc"  # shadda and dagesh
_SUKUN = "\u0652"
_MODIFIERS = "ʰ-ʸʼˀˁːˑ˞ˠ-ˤⁿᴬ-ᵪᶛ-ᶿ"
_TONE_DIGITS = "⁰¹²³⁴⁵"
_PRENASAL = r"[ᵐᶬⁿᶯᶮᵑᶰ](?=[pbtdʈɖcɟkgɡqɢfvszʃʒθðxɣr])"

LETTER = r"\P{M}\p{M}*|\p{M}+"
_LETTER = regex.compile(LETTER)
_ACCENT = regex.compile(f"[{_ACCENTS}]")
_MARK = regex.compile(r"\p{M}")
_IPA_SEGMENT = regex.compile(
    rf"[˥-˩]+|[{_TONE_DIGITS}]+|[ˈˌ.]|(?:{_PRENASAL}|^[{_MODIFIERS}](?=\p{{L}}))?."
    rf"(?:[{TIES}]\p{{M}}*\p{{L}}|\p{{M}}|(?!{_PRENASAL})[{_MODIFIERS}])*"
)
_IPA_SIGN = regex.compile(f"[{TIES}ːʰʷʲˠˤⁿᵐᵑ˥-˩{_TONE_DIGITS}]")
_VOWEL_SIGN = regex.compile(rf"[가-힣]|(?![{_ACCENTS}])\p{{M}}")


def letters(text: str) -> list[str]:
    """Split text into letters, each with all its marks."""
    return _LETTER.findall(text) if _MARK.search(text) else list(text)


def marks(text: str) -> list[str]:
    """Split text into letters, with vowel points, vowel signs and jamo as symbols of their own."""
    return list(chain.from_iterable(map(_taken_apart, letters(text))))


@cache
def _taken_apart(letter: str) -> tuple[str, ...]:
    if "가" <= letter[0] <= "힣":
        return tuple(normalize("NFD", letter))
    accents = "".join(_ACCENT.findall(letter, 1))
    points = [mark for mark in letter[1:] if mark not in accents + _SUKUN]
    # Unicode puts a vowel before the doubling of its consonant; speech does not.
    return (letter[0] + accents, *sorted(points, key=lambda mark: mark not in _DOUBLING))


def ipa(text: str) -> list[str]:
    """Split IPA into segments, each with its diacritics, length and what a tie bar joins to it."""
    return _IPA_SEGMENT.findall(text)


RULES: dict[str, Callable[[str], list[str]]] = {"letters": letters, "marks": marks, "ipa": ipa}


def rule_for(characters: str) -> str:
    """Return the rule that suits text made of these characters."""
    if _VOWEL_SIGN.search(characters):
        return "marks"
    return "ipa" if _IPA_SIGN.search(characters) else "letters"
