"""Tells what a column holds from its values: spaced symbols, tags, flags or words."""

from collections.abc import Sequence
from difflib import SequenceMatcher

import pandas as pd
import regex

from wuglab.corpora.tables.roles import is_gloss
from wuglab.tags import is_tags

DEFECTIVE = ("", "#DEF#", "#MISSING#", "#N/A", "N/A", "n/a", "-", "--", "---", "–", "—", "−")
"""What a cell holds in place of a form that does not exist."""

ENCLOSED = r"/[^/]+/|\[[^\[\]]+\]|⟨[^⟨⟩]+⟩"
"""A transcription between slashes or brackets."""

FULL_LETTER = regex.compile(r"[\p{Lu}\p{Ll}\p{Lo}]")

_SAMPLE, _SORTED = 2000, 200_000
_VOWEL_SIGN = r"(?=\p{M})[\u0900-\u109f\u1780-\u17ff]"  # of the scripts of South and Southeast Asia
_SYLLABLE = r"(?=\p{Lo})[\p{Hangul}\p{Ethiopic}\p{Han}\p{Canadian_Aboriginal}]"
_SOUNDS = regex.compile(f"{FULL_LETTER.pattern}|{_VOWEL_SIGN}")
_SYLLABLES = regex.compile(_SYLLABLE)


def sample_of(column: Sequence[str] | pd.Series) -> pd.Series:
    """Return distinct values from all over a column. Only in a huge one does their order matter."""
    texts = pd.Series(column, dtype="str")
    texts = texts.iloc[:: len(texts) // _SORTED + 1].drop_duplicates().sort_values()
    texts = without_gaps(texts)
    return texts.iloc[:: len(texts) // _SAMPLE + 1]


def look_spaced(forms: Sequence[str] | pd.Series) -> bool:
    """Tell whether the spaces in these forms separate symbols, as in "S T R", and not words."""
    texts = pd.Series(forms, dtype="str")
    if not texts.str.contains(" ", regex=False).mean() >= 0.2:
        return False
    sample = sample_of(texts)
    pieces = " ".join(sample).split()
    if len(FULL_LETTER.findall(" ".join(pieces))) >= 2.4 * len(pieces):
        return False
    # Short auxiliaries pull the mean down, so forms of two or three pieces get a closer look.
    return len(pieces) >= 4 * len(sample) or 5 * sum(map(_is_word, pieces)) < len(pieces)


def _is_word(piece: str) -> bool:
    return len(_SOUNDS.findall(piece)) + len(_SYLLABLES.findall(piece)) >= 4


def holds_tags(column: pd.Series) -> bool:
    """Tell whether most of a column's first values are cells as UniMorph writes them."""
    return bool(column[:200].map(is_tags).astype(bool).mean() > 0.8)


def holds_tags_alone(column: pd.Series) -> bool:
    """Tell whether a column can hold nothing but tags. A lone N or V may be a symbol."""
    return bool(column[:200].str.contains("[;=|]").any()) and holds_tags(column)


def holds_cells(column: pd.Series) -> bool:
    """Tell whether a column repeats a few names of cells, such as "past" or V;PST."""
    top = column[:200]
    named = top.map(lambda text: is_gloss(text) or (";" in text and is_tags(text))).astype(bool)
    return bool(named.mean() > 0.8) and not column.is_unique


def holds_feature_values(cells: pd.DataFrame) -> bool:
    """Tell whether some columns are mostly +, - and 0, with a + among them."""
    top = cells[:200]
    signs = top.isin(["+", "-", "−", "0"]).to_numpy()
    return bool(2 * signs.sum() >= signs.size and (top == "+").any(axis=None))


def without_gaps(column: pd.Series) -> pd.Series:
    return column[~column.isin(DEFECTIVE)]


def is_varied(column: pd.Series) -> bool:
    """Tell whether most of a column's values differ, as words do and labels do not."""
    filled = without_gaps(column)
    return bool(2 * filled.nunique() > len(filled))


def resembles(column: pd.Series, others: pd.DataFrame) -> bool:
    """Tell whether most of a column's values share half their letters with another in their row."""
    worded = column.str.len().between(2, 200) & ~column.isin(DEFECTIVE)
    alike = sum(
        any(SequenceMatcher(None, form, other[:200]).ratio() >= 0.5 for other in row)
        for form, row in zip(column[worded], others[worded].to_numpy(), strict=True)
    )
    return bool(2 * alike > worded.sum())
