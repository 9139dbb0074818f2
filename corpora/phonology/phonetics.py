"""Features that follow from a segment's name, in IPA or in ARPABET."""

from collections.abc import Sequence
from functools import cache
from unicodedata import normalize

import numpy as np
import regex

from wuglab.corpora.named.catalogue import BUNDLE
from wuglab.corpora.notes import Notes
from wuglab.corpora.phonology.feature_file import read_feature_file
from wuglab.corpora.phonology.panphon_table import feature_names, known_parts, values_of
from wuglab.forms import Features
from wuglab.segmenting.lookalikes import described

_STRESS = {"": (0, 0), "0": (-1, 0), "1": (1, 1), "2": (1, -1)}
_STRESS_NAMES = ("stress", "primary")
_RESPELLED = str.maketrans(
    {"g": "ɡ", ":": "ː", "'": "ʼ", "’": "ʼ", "ǝ": "ə", "\u035c": "\u0361", "ɚ": "ə˞", "ɝ": "ɜ˞"}
    | {"ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʦ": "t͡s", "ʣ": "d͡z", "ʨ": "t͡ɕ", "ʥ": "d͡ʑ"}
)
_PRENASAL = regex.compile("^[ᵐᶬⁿᶯᶮᵑᶰ]")


def arpabet(segments: Sequence[str], stress: bool) -> Features:
    """Return the features of the known segments. With `stress`, vowels' digits add two more."""
    table = arpabet_table()
    rows = {}
    for segment in segments:
        base, digit = (segment[:-1], segment[-1]) if segment[-1] in "012" else (segment, "")
        if base.upper() in table.segments:
            values = table.values[table.segments.index(base.upper())]
            if not digit or values[table.names.index("syllabic")] > 0:
                rows[segment] = [*values, *(_STRESS[digit] if stress else ())]
    return _features(rows, (*table.names, *(_STRESS_NAMES if stress else ())))


@cache
def arpabet_table() -> Features:
    return read_feature_file(BUNDLE / "arpabet.tsv", None, Notes()).sound


def panphon(segments: Sequence[str], notes: Notes, stress: bool) -> Features:
    """Return the features of the segments that panphon knows, under this spelling or another.

    With `stress`, the stress marks add two more. A mark that stands alone has no other feature.
    """
    rows = {}
    for segment in segments:
        bare = segment.strip("ˈˌ")
        values = [0] * len(feature_names()) if bare in ("", ".") else _ipa_values(bare, notes)
        digit = "1" if "ˈ" in segment else "2" if "ˌ" in segment else "0"
        if values:
            rows[segment] = [*values, *(_STRESS[digit] if stress else ())]
    return _features(rows, (*feature_names(), *(_STRESS_NAMES if stress else ())))


def _ipa_values(segment: str, notes: Notes) -> list[int] | None:
    if values := values_of(segment):
        return values
    names = feature_names()
    spelled = segment.translate(_RESPELLED)
    tied = regex.sub(r"^(\p{Ll}\p{M}*)(?=\p{L})", "\\1\u0361", normalize("NFD", spelled))
    for spelling in (spelled, tied):
        if values := values_of(spelling):
            notes.add(f"panphon: {described(segment)} has the features of {described(spelling)}.")
            return values
    if _PRENASAL.match(segment) and (values := _ipa_values(segment[1:], Notes())):
        notes.add(f"panphon: {segment!r} has the features of {segment[1:]!r}, with +nas.")
        return [1 if name == "nas" else value for name, value in zip(names, values, strict=True)]
    untied = normalize("NFD", spelled.replace("\u0361", ""))
    if len(parts := known_parts(untied)) > 1:
        rows = np.array([values_of(part) for part in parts])
        if (rows[:, names.index("cons")] < 0).all() and (rows[:, names.index("syl")] > 0).any():
            notes.add(f"panphon: the diphthong {segment!r} has the values that its parts share.")
            shared = np.where((rows == rows[0]).all(axis=0), rows[0], 0)
            shared[names.index("syl")] = 1
            return shared.tolist()
    return None


def _features(rows: dict[str, list[int]], names: Sequence[str]) -> Features:
    segments = tuple(sorted(rows))
    values = np.array([rows[segment] for segment in segments], dtype=np.int8)
    return Features(segments, tuple(names), values.reshape(len(segments), len(names)))
