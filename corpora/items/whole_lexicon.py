"""What a dataset's whole file says about some words: their lexemes, frequencies and neighbours."""

from collections import defaultdict
from itertools import count
from zlib import crc32

import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from wuglab.segmenting.segmenter import Segmenter

NEAREST = 20
MOST_NEIGHBOURS = 20_000  # a larger lexicon is cut to its commonest forms
_WORDS_AT_ONCE = 1000


class WholeWordList:
    """All the forms of the file, so that no answer changes with the size or seed of a sample.

    Except for `transcriptions`, its methods take words as their `segments`.
    """

    def __init__(self, rows: pd.DataFrame, segmenter: Segmenter) -> None:
        spaced = {text: " ".join(segmenter.by_rule(text)) for text in rows["text"].unique()}
        rows = rows.reindex(columns=["form", "text", "lemma", "frequency"]).astype({"lemma": "str"})
        rows = rows.assign(segments=rows["text"].map(spaced)).fillna({"frequency": 0.0})
        self._frequencies = rows.groupby("segments")["frequency"].max()
        named = rows[rows["lemma"] != ""].sort_values("lemma").drop_duplicates("segments")
        self._lemmas = named.set_index("segments")["lemma"]
        self._spellings = rows[["form", "text", "segments"]].drop_duplicates(["form", "segments"])

    def transcriptions(self, words: pd.Series) -> dict[str, list[str]]:
        """Look up each spelling's segments. Find none if the words are transcriptions already."""
        own, written = self._spellings, words.drop_duplicates()
        spelled = written.isin(own["form"])
        transcribed = written.str.replace(" ", "").isin(own["text"].str.replace(" ", ""))
        if spelled.sum() <= transcribed.sum():
            return {}
        return own[own["form"].isin(written)].groupby("form")["segments"].agg(list).to_dict()

    def lexemes(self, words: pd.Series) -> pd.Series:
        """Return each word's lemma, or the first of several, and null where there is none."""
        return words.map(self._lemmas)

    def frequencies(self, words: pd.Series) -> pd.Series:
        """Return each word's frequency: 0 if the file gives it none, and NaN if it lacks it."""
        return words.map(self._frequencies)

    def neighbourhoods(self, words: pd.Series) -> pd.Series:
        """Return each word's mean edit distance to the nearest other forms, which is OLD20."""
        characters: dict[str, str] = defaultdict(map(chr, count()).__next__)

        def as_texts(forms: list[str]) -> list[str]:
            """Write each symbol as one character, since RapidFuzz is fastest on strings."""
            return ["".join(characters[symbol] for symbol in form.split()) for form in forms]

        # A hash breaks ties, so that a lexicon without frequencies is not cut by the alphabet.
        ranked = sorted((-n, crc32(form.encode()), form) for form, n in self._frequencies.items())
        others = as_texts([form for *_, form in ranked[:MOST_NEIGHBOURS]])
        distinct, nearest, means = words.unique().tolist(), np.clip(len(others) - 1, 1, NEAREST), []
        for start in range(0, len(distinct), _WORDS_AT_ONCE):
            texts = as_texts(distinct[start : start + _WORDS_AT_ONCE])
            distances = cdist(texts, others, scorer=Levenshtein.distance, dtype=np.int16)
            distances[distances == 0] = np.iinfo(np.int16).max  # a word is not its own neighbour
            means.append(np.partition(distances, nearest - 1)[:, :nearest].mean(axis=1))
        return words.map(pd.Series(np.concatenate(means), distinct))
