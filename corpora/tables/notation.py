"""Removes what a column's forms are wrapped in: slashes, brackets, and dots between symbols."""

import re

import pandas as pd

from wuglab.corpora.tables.contents import ENCLOSED, FULL_LETTER, look_spaced, sample_of

_SEPARATORS = "._-|·"
_CONSONANTS = "(?i)[b-df-hj-np-tv-z]+"
_WRAPPED = re.compile(f"(?:{ENCLOSED})(?:[ ,;~]+(?:{ENCLOSED}))*")


def plain(texts: pd.Series) -> pd.Series:
    """Return forms without their brackets, and with spaces for any dots between their symbols."""
    return with_spaces(without_brackets(texts)[0])[0]


def without_brackets(texts: pd.Series) -> tuple[pd.Series, str]:
    """Strip slashes or brackets if most forms are between them. Also return those characters."""
    if not texts.str.match(r"[/\[⟨]").any():
        return texts, ""
    sample = sample_of(texts)
    wrapped = sample[sample.str.fullmatch(_WRAPPED.pattern)]
    if 2 * len(wrapped) <= len(sample):
        return texts, ""
    brackets = "".join(sorted({text[end] for text in wrapped for end in (0, -1)}))
    return texts.map(_unwrapped).astype("str"), brackets


def _unwrapped(text: str) -> str:
    if not _WRAPPED.fullmatch(text):
        return text
    return re.sub(ENCLOSED, lambda match: match[0][1:-1].strip(), text)


def with_spaces(texts: pd.Series) -> tuple[pd.Series, str]:
    """Turn k.i.ts.u into k i ts u if a column is written so. Also return the separator."""
    if not texts.str.contains("[._|·-]").mean() > 0.1:
        return texts, ""
    sample = sample_of(texts)
    longer = sample[sample.str.len() > 2]
    if longer.empty or sample.str.contains("[^,;] ").mean() >= 0.2:
        return texts, ""
    for separator in _SEPARATORS:
        between = f"[^ ]{re.escape(separator)}[^ ]"
        if longer.str.contains(between).mean() <= 0.8:
            continue
        pieces = _spaced(longer, separator)
        # Syllables and morphemes, as in pa.ta and walk-ed, are seldom one letter long,
        # and a syllable has a vowel.
        symbols = pd.Series(" ".join(pieces).split())
        single = symbols.map(lambda piece: len(FULL_LETTER.findall(piece)) <= 1).mean() > 0.7
        consonants = separator != "-" and symbols.str.fullmatch(_CONSONANTS).mean() > 0.3
        arpabet = symbols.str.fullmatch("[A-Z]{1,2}[0-2]?").all()
        if look_spaced(pieces) and (single or consonants or arpabet):
            return _spaced(texts, separator), separator
    return texts, ""


def by_letter(texts: pd.Series) -> pd.Series:
    """Space out a notation in which each character, with its accents, is one symbol."""
    return texts.str.replace(" ", "").str.replace(r"(\PM\pM*)", r"\1 ", regex=True).str.strip()


def _spaced(texts: pd.Series, separator: str) -> pd.Series:
    return texts.str.replace(f"[ {re.escape(separator)}]+", " ", regex=True).str.strip()
