"""Splits a new word into symbols as a dataset's own words were split."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from functools import cached_property
from typing import Any, Self
from unicodedata import normalize

import regex

from wuglab.errors import InputError
from wuglab.forms import Form, tidy
from wuglab.segmenting.respelling import Respelling
from wuglab.segmenting.scripts import LETTER, RULES

WORD_BREAK = "_"
"""Stands for the space in a periphrasis, since no symbol holds white space."""

_JOINS_NOTHING = regex.compile(r"(?![\u1100-\u11ff])[\p{Ll}\p{Lu}\p{Lo}]")  # Hangul's jamo do


@dataclass(frozen=True)
class Segmenter:
    rule: str = "letters"
    """How text without spaces is split: "letters", "marks", "ipa" or "profile".

    With "spaces", the dataset was spaced, and such text is parsed into the inventory's symbols.
    """

    inventory: tuple[str, ...] = ()
    profile: dict[str, str] = field(default_factory=dict)  # grapheme: its symbols, spaced
    known: dict[str, list[str]] = field(default_factory=dict)  # words that the file split itself
    replacements: dict[str, str] = field(default_factory=dict)  # symbol: none or more, spaced
    periphrases: bool = False
    examples: tuple[str, ...] = ()
    """Words as the file spells them, if joining their symbols would not give them back."""

    respelling: Respelling = field(default_factory=Respelling)

    def segment(self, text: str) -> Form:
        """Split a word into symbols. Raises InputError if it has none, or several readings."""
        if text and text not in self.known:  # most words need none of the steps below
            if self._plain_letters.issuperset(text):
                return tuple(text)
            if " " in text and self._plain_symbols.issuperset(spaced := text.split(" ")):
                return tuple(spaced)
        return self._segment(text)

    def _segment(self, text: str) -> Form:
        text = tidy(text)
        if text not in self.known:
            text = self.respelling.respell(text, spaced=" " in text and not self.periphrases)
        if text in self.known:
            symbols = self._only(text, self.known[text])
        elif " " in text:
            symbols = text.split()
            if not self._symbols.issuperset(symbols) and self._has_words(text):
                symbols = self.split(text)
        elif self.rule == "spaces":
            symbols = self._parse(text)
        else:
            symbols = self.split(text)
        form = self.replace(symbols)
        if not form:
            raise InputError(f"the form {text!r} has no symbols.")
        return form

    def spaced(self, text: str) -> Form:
        """Split tidy text that is known to have spaces between all its symbols."""
        return self.replace(self.respelling.respell(text, spaced=True).split())

    def split(self, text: str) -> list[str]:
        """Split tidy text by the rule alone, with no replacements."""
        if self.rule == "spaces":
            return text.split()
        if " " in text:
            return f" {WORD_BREAK} ".join(" ".join(self.split(w)) for w in text.split()).split()
        if self.rule != "profile":
            return RULES[self.rule](text)
        graphemes = self._longest.findall(f"^{text}$" if self._anchored else text)
        if self._anchored:
            graphemes = [g for g in graphemes if g not in ("^", "$")]
        return " ".join(self.profile.get(g, g) for g in graphemes).split()

    def by_rule(self, text: str) -> Form:
        """Split a tidy form of the dataset's own file, whose spaces may lie between words."""
        return self.replace(self.split(text))

    def loosely(self, text: str) -> Form:
        """Split part of a word, such as a stem, which may be spaced already."""
        return self.replace(text.split() if " " in text else self.split(text))

    def replace(self, symbols: list[str]) -> Form:
        if not self.replacements:
            return tuple(symbols)
        return tuple(" ".join(self.replacements.get(s, s) for s in symbols).split())

    def in_known_symbols(self, form: Iterable[str]) -> Form:
        """Read an unknown symbol that is two known ones in a row, such as eːə, as those two."""
        known, symbols = self.inventory, list[str]()
        for symbol in form:
            cuts = () if symbol in known else range(1, len(symbol))
            parts = [
                (symbol[:n], symbol[n:])
                for n in cuts
                if symbol[:n] in known and symbol[n:] in known
            ]
            symbols += parts[0] if len(parts) == 1 else (symbol,)
        return tuple(symbols)

    def details(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)} | {
            "inventory": list(self.inventory),
            "examples": list(self.examples),
            "respelling": asdict(self.respelling),
        }

    @classmethod
    def restore(cls, details: dict[str, Any]) -> Self:
        parts: dict[str, Any] = {n: tuple(details.get(n, ())) for n in ("inventory", "examples")}
        parts["respelling"] = Respelling(**details.get("respelling", {}))
        return cls(**details | parts)

    @cached_property
    def _symbols(self) -> frozenset[str]:
        return frozenset((*self.inventory, *self.replacements))

    @cached_property
    def _plain_symbols(self) -> frozenset[str]:
        """The symbols that stay as they are when they stand between spaces."""
        return frozenset(
            symbol
            for symbol in self.inventory
            if symbol not in self.replacements
            and tidy(symbol) == symbol == self.respelling.respell(symbol, spaced=True)
        )

    @cached_property
    def _plain_letters(self) -> frozenset[str]:
        """The characters that are a symbol each in unspaced text, whatever stands beside them."""
        if self.rule not in RULES:
            return frozenset()
        respelled = set("".join(self.respelling.spellings))
        return frozenset(
            symbol
            for symbol in self._plain_symbols
            if _JOINS_NOTHING.fullmatch(symbol)
            and self.split(symbol) == [symbol]
            and respelled.isdisjoint(normalize("NFD", symbol))
        )

    @cached_property
    def _anchored(self) -> bool:
        """Whether the profile marks the edges of words, as Lexibank's do."""
        return any(len(g) > 1 and (g[0] == "^" or g[-1] == "$") for g in self.profile)

    @cached_property
    def _longest(self) -> regex.Pattern[str]:
        """A pattern for the longest grapheme that strands no accent, or else a letter."""
        graphemes = set(self.profile or self._symbols)
        stranded = r"(?=\p{M})(?!\L<graphemes>)"
        return regex.compile(rf"\L<graphemes>(?!{stranded})|{LETTER}", graphemes=graphemes)

    def _has_words(self, text: str) -> bool:
        """Tell whether spaces in a text with unknown pieces lie between words, not symbols."""
        if self.periphrases or self.rule == "spaces":
            return self.periphrases
        return any(len(self.split(piece)) > 2 for piece in text.split())

    def _parse(self, text: str) -> list[str]:
        if text in self._symbols:
            return [text]
        parses: list[list[str]] = [[""]]  # of each prefix; two are enough to show an ambiguity
        sizes = sorted({len(symbol) for symbol in self._symbols}, reverse=True)
        for end in range(1, len(text) + 1):
            found = [
                f"{parse} {text[end - size : end]}".lstrip()
                for size in sizes
                if size <= end and text[end - size : end] in self._symbols
                for parse in parses[end - size]
            ]
            parses.append(found[:2])
        # With no parse, the longest match lays bare the symbols that the dataset lacks.
        return self._only(text, parses[-1]) if parses[-1] else self._longest.findall(text)

    @staticmethod
    def _only(text: str, parses: list[str]) -> list[str]:
        if len(parses) > 1:
            raise InputError(
                f"{text!r} can be read as {parses[0]!r} or as {parses[1]!r}. "
                "Put spaces between its symbols."
            )
        return parses[0].split()
