"""Forms respelled for comparison, so that accents and vowel patterns do not hide a stem."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from unicodedata import normalize

import regex

from wuglab.forms import Form

ACCENTS = dict.fromkeys(map(ord, "\u0300\u0301\u0302\u0342ˈˌ"))  # grave, acute, circumflex, stress
PATTERN_SHARE = 0.2


@cache
def letters(symbol: str) -> tuple[str, ...]:
    """A symbol's base and each of its marks but accents."""
    return tuple(regex.findall(r"\P{M}+|\p{M}", normalize("NFD", symbol).translate(ACCENTS)))


def unaccented(form: Form) -> Form:
    return tuple(letter for symbol in form for letter in letters(symbol))


@dataclass(frozen=True)
class Spelled:
    text: str  # a character a letter, so that string methods can search it
    owners: tuple[int, ...]  # the symbol that each character came from

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Offsets in the text as offsets in the form."""
        return self.owners[start], self.owners[end - 1] + 1


class Speller:
    def __init__(self, ignored: Collection[str] = ()) -> None:
        self._ignored = ignored
        self._codes: dict[str, str] = {}

    def spell(self, form: Form) -> Spelled:
        kept = [
            (self._codes.setdefault(letter, chr(len(self._codes))), position)
            for position, symbol in enumerate(form)
            for letter in letters(symbol)
            if letter not in self._ignored
        ]
        return Spelled("".join(code for code, _ in kept), tuple(owner for _, owner in kept))

    def read(self, text: str) -> str:
        known = list(self._codes)
        return normalize("NFC", "".join(known[ord(code)] for code in text))

    def plain(self, form: Form) -> str:
        """The form's letters, without accents or ignored letters."""
        return self.read(self.spell(form).text)


def tightest(parts: Sequence[str], whole: Sequence[str]) -> tuple[int, int] | None:
    """The shortest stretch of `whole` that holds `parts` in order, gaps allowed."""
    spans = []
    for start in (i for i, part in enumerate(whole) if parts and part == parts[0]):
        end = start
        try:
            for part in parts:
                end = whole.index(part, end) + 1
        except ValueError:
            break
        spans.append((start, end))
    return min(spans, key=lambda span: span[1] - span[0], default=None)


def pattern_letters(paradigms: Collection[Iterable[Form]]) -> frozenset[str]:
    """Letters that come and go inside the stems of many paradigms, as Arabic vowels do."""
    counts = Counter(letter for forms in paradigms for letter in _infixed(forms))
    return frozenset(key for key, n in counts.items() if n >= PATTERN_SHARE * len(paradigms))


def common_letters(words: Collection[Form]) -> Form:
    """Letters that every word has, in order and with gaps allowed: g, b in geben and gab."""
    ordered = sorted(words, key=lambda word: (len(word), word))
    shared = ordered[0]
    for word in ordered:
        if not tightest(shared, word):
            blocks = SequenceMatcher(None, shared, word, autojunk=False).get_matching_blocks()
            shared = tuple(letter for i, _, size in blocks for letter in shared[i : i + size])
    return shared


def _infixed(forms: Iterable[Form]) -> set[str]:
    words = {unaccented(form) for form in forms}
    root = common_letters(words)
    spans = ((word, tightest(root, word)) for word in words)
    return {a for word, span in spans if span for a in Counter(word[slice(*span)]) - Counter(root)}
