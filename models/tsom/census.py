"""What a TSOM's settings ask of a lexicon. Planning asks at every point of a sweep."""

from collections import defaultdict
from typing import NamedTuple

from wuglab.caching import cached_with
from wuglab.forms import MARKERS
from wuglab.models.base import Lexicon


class Census(NamedTuple):
    symbols: int  # in all forms, with their markers
    prefixes: int  # distinct ones
    trigrams: int  # distinct ones, counting the markers as symbols
    has_counts: bool
    lookalikes: list[list[str]]  # groups of segments that have the same features


@cached_with
def census(lexicon: Lexicon) -> Census:
    return Census(
        symbols=sum(map(len, lexicon.forms)) + MARKERS * len(lexicon.forms),
        prefixes=_prefixes(lexicon),
        trigrams=_trigrams(lexicon),
        has_counts=lexicon.counts is not None and bool(lexicon.counts.sum() > 0),
        lookalikes=_lookalikes(lexicon),
    )


def _prefixes(lexicon: Lexicon) -> int:
    """Find the prefixes of sorted forms: each has new ones from where it leaves the last."""
    count = 0
    for form, before in zip(lexicon.forms, ((), *lexicon.forms), strict=False):
        shared = 0
        while shared < min(len(form), len(before)) and form[shared] == before[shared]:
            shared += 1
        count += len(form) - shared
    return count


def _trigrams(lexicon: Lexicon) -> int:
    marked = ((None, *form, None) for form in lexicon.forms)
    return len({form[i : i + 3] for form in marked for i in range(len(form) - 2)})


def _lookalikes(lexicon: Lexicon) -> list[list[str]]:
    groups = defaultdict(list)
    if lexicon.features is not None:
        for segment, values in zip(lexicon.symbols, lexicon.features.values, strict=True):
            groups[values.tobytes()].append(segment)
    return [group for group in groups.values() if len(group) > 1]
