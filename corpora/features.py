"""Finds the features of segments, and names the segments that have none."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from wuglab.corpora.limits import check_alphabet
from wuglab.corpora.notes import Notes, listed
from wuglab.corpora.phonology import phonetics
from wuglab.corpora.phonology.feature_file import read_feature_file
from wuglab.corpora.phonology.transcription import is_arpabet, is_ipa
from wuglab.corpora.text import resolve
from wuglab.errors import InputError
from wuglab.forms import Features
from wuglab.segmenting.lookalikes import described

DERIVED = ("panphon", "arpabet")
GUESSED_FEATURES = "The forms look like"  # begins the choice that `recognised` records


def read_features(path: Path) -> Features:
    """Return every row of a feature table."""
    file = read_feature_file(path, None, Notes())
    check_alphabet(str(path), len(file.sound.segments))
    return file.only([*file.sound.segments, *file.faults])


def features_for(name: str, base: Path, segments: Sequence[str]) -> Features:
    """Return a file's table, or what "panphon" or "arpabet" says of the segments.

    Raises InputError if any of them has no features. With none, "arpabet" is the whole table.
    """
    if name not in DERIVED and segments:
        file = read_feature_file(resolve(name, base), None, Notes())
        features = file.for_dataset(segments, Notes())
    elif name not in DERIVED:
        features = read_features(resolve(name, base))
    elif segments:
        features = derived(name, segments, segments, Notes())
    elif name == "arpabet":
        features = phonetics.arpabet_table()
    else:
        raise InputError("panphon has thousands of segments. Give a feature table of your own.")
    require(name, features.segments, segments, {})
    return features


def derived(name: str, segments: Sequence[str], trained: Sequence[str], notes: Notes) -> Features:
    """Return what "panphon" or "arpabet" knows of the segments, with the trained ones' names."""
    if name == "panphon":
        return phonetics.panphon(segments, notes, stress=any("ˈ" in s or "ˌ" in s for s in trained))
    return phonetics.arpabet(segments, stress=any(s[-1] in "012" for s in trained))


def recognised(segments: pd.Series, symbols: Sequence[str], notes: Notes) -> str | None:
    """Name the derived table that suits these spaced forms, if one clearly does and covers them."""
    if is_arpabet(symbols):
        name, notation = "arpabet", "ARPABET"
    elif is_ipa(segments):
        name, notation = "panphon", "IPA"
    else:
        return None
    missing = sorted(set(symbols) - set(derived(name, symbols, symbols, Notes()).segments))
    sentence = f"{GUESSED_FEATURES} {notation}, "
    if missing:
        sentence += f"but were given no features, since the {name} table lacks {listed(missing)}."
        advice = "`replace` can respell or drop such symbols."
    else:
        sentence += f"so their segments were given the features of the {name} table."
        advice = "To go without, as wug studies do, give the dataset features = false."
    notes.add(f"{sentence} {advice}")
    notes.chose(sentence)
    return None if missing else name


def guessed(name: str, segments: Sequence[str], trained: Sequence[str], notes: Notes) -> Features:
    """Return the derived features, and one more for each trained segment that they would merge.

    The dataset writes k and kʲ apart, so a table that nobody asked for must keep them apart.
    """
    table = derived(name, segments, trained, notes)
    groups = indistinguishable(derived(name, trained, trained, Notes()))
    own = {
        f"is_{segment}": [(s in group) * (1 if s == segment else -1) for s in table.segments]
        for group in groups
        for segment in group[1:]
    }
    values = np.column_stack([table.values, *own.values()]).astype(np.int8)
    return Features(table.segments, (*table.names, *own), values)


def features_as_text(*tables: Features) -> str:
    """Write tables with the same features as one, in the UCLA learner's notation."""
    rows = pd.concat(pd.DataFrame(t.values, list(t.segments), list(t.names)) for t in tables)
    signs = rows.map({1: "+", -1: "-", 0: "0"}.__getitem__)
    return signs.to_csv(sep="\t", lineterminator="\n")


def require(
    name: str, known: Sequence[str], needed: Iterable[str], uses: Mapping[str, pd.DataFrame]
) -> None:
    """Raise InputError for all the needed segments that are not known, with forms that use them."""
    missing = sorted(set(needed) - set(known))
    if not missing:
        return
    problems = [
        f"{name} has no features for {described(segment, known)}{_examples(segment, uses)}."
        for segment in missing[:100]
    ]
    remedy = "Give a feature table of your own" if name in DERIVED else "Add the missing rows"
    raise InputError(
        *problems,
        f"Segments without features: {len(missing)}. {remedy}, or respell or drop a symbol "
        'with replace = { "old" = "new", "other" = "" }.',
    )


def indistinguishable(features: Features) -> list[list[str]]:
    """Return the groups of segments that have the same values."""
    groups: dict[bytes, list[str]] = {}
    for segment, values in zip(features.segments, features.values, strict=True):
        groups.setdefault(values.tobytes(), []).append(segment)
    return [group for group in groups.values() if len(group) > 1]


def _examples(segment: str, uses: Mapping[str, pd.DataFrame]) -> str:
    for file, rows in uses.items():
        found = (" " + rows["segments"] + " ").str.contains(f" {segment} ", regex=False)
        if found.any():
            return f", as in {listed(rows['form'][found].unique(), 3)} ({Path(file).name})"
    return ""
