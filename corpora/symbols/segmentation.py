"""Chooses how a dataset's forms are split into symbols, and splits them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from wuglab.corpora.limits import check_alphabet, check_form_lengths
from wuglab.corpora.notes import Notes, listed, refuse
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.profiles import check_coverage
from wuglab.corpora.tables.contents import sample_of
from wuglab.forms import tidy
from wuglab.segmenting.respelling import Respelling
from wuglab.segmenting.scripts import RULES, rule_for
from wuglab.segmenting.segmenter import WORD_BREAK, Segmenter

WAYS_TO_SPLIT = {
    "letters": "by letter",
    "marks": "by letter, with vowel points and signs as symbols of their own",
    "ipa": "by IPA segment",
    "spaces": "at spaces",
    "profile": "by the longest grapheme",
}
_CHUNK = 50_000
_EXAMPLES = 3000


@dataclass(frozen=True)
class Notation:
    """How a file writes its forms."""

    spaced: bool  # whether spaces separate symbols
    removed: tuple[str, ...] = ()  # brackets and separators, which new words may have too
    boundaries: tuple[str, ...] = ()  # the marks between morphemes


def boundaries_in(texts: pd.Series, spaced: bool, known: tuple[str, ...] | None) -> tuple[str, ...]:
    """Return the marks of boundaries in the forms, of those that the format knows if it does.

    A hyphen may be spelling, so in unspaced forms it counts only if half of them have one.
    """
    if known is not None:
        padded = " " + texts + " "
        return tuple(m for m in known if padded.str.contains(f" {m} ", regex=False).any())
    if not texts.str.contains("[-+=]").mean() > 0.02:
        return ()
    sample, found = sample_of(texts), []
    for mark, share in (("+", 0.1), ("-", 0.1 if spaced else 0.5), ("=", 0.1 if spaced else 0.5)):
        inside = sample.str.contains(f" [{mark}] " if spaced else rf"[\pL\pM][{mark}]\pL")
        at_an_edge = sample.str.startswith(mark) | sample.str.endswith(mark)
        if inside.mean() >= share and 4 * at_an_edge.sum() < inside.sum():
            found.append(mark)
    return tuple(found)


def choose_segmenter(
    texts: pd.Series,
    notation: Notation,
    segments: Sequence[str],
    profile: dict[str, str],
    spec: DataSpec,
    notes: Notes,
) -> Segmenter:
    """Return the segmenter for these forms. `segments` are those of the user's feature table."""
    own = {tidy(old): tidy(new) for old, new in spec.replace.items()}
    boundaries = [m for m in notation.boundaries if m not in (*own, *segments) and not spec.profile]
    if boundaries:
        keep = ", ".join(f'"{mark}" = "{mark}"' for mark in boundaries)
        notes.chose(
            f"Boundary marks were dropped: {listed(boundaries)}. "
            f"To keep them as symbols, set replace = {{ {keep} }}."
        )
    dropped = dict.fromkeys([*notation.removed, *boundaries], "")
    segmenter = Segmenter(
        rule="spaces",
        replacements=dict(sorted((dropped | own).items())),
        periphrases=not notation.spaced and bool(texts.str.contains(" ", regex=False).any()),
    )
    if spec.profile:
        return replace(segmenter, rule="profile", profile=profile)
    declared = "spaces" if notation.spaced else "ipa" if spec.features == "panphon" else None
    rule = spec.segmentation or declared or rule_for(_characters(texts))
    if spec.segmentation:
        return replace(segmenter, rule=rule)
    if digraphs := [s for s in segments if not notation.spaced and len(RULES[rule](s)) > 1]:
        notes.add(f"split by the longest match in the features, which have {listed(digraphs, 5)}.")
        notes.chose("Forms were split into symbols by the longest match in the feature table.")
        return replace(segmenter, rule="profile", profile={s: s for s in segments})
    notes.chose(f"Forms were split into symbols {WAYS_TO_SPLIT[rule]}.")
    return replace(segmenter, rule=rule)


def split_all(name: str, rows: pd.DataFrame, segmenter: Segmenter, strict: bool) -> pd.Series:
    """Return each row's symbols, joined by spaces. A `strict` profile must cover every letter."""
    codes, distinct = rows["text"].factorize()
    texts = pd.Series(distinct)
    if strict:
        check_coverage(name, texts, segmenter)
    parts = [pd.Series(_split(chunk, segmenter), dtype="str") for chunk in _chunks(texts)]
    segments = pd.concat(parts).iloc[codes].set_axis(rows.index)
    refuse(
        name, rows["form"][segments == ""], "has no symbols left. Check `profile` and `replace`."
    )
    check_form_lengths(name, rows["form"], lengths_of(segments), "symbols")
    return segments


def lengths_of(segments: pd.Series) -> pd.Series:
    return segments.str.count(" ") + 1


def symbols_of(name: str, segments: pd.Series) -> tuple[str, ...]:
    symbols: set[str] = set()
    for chunk in _chunks(segments):
        symbols.update(" ".join(chunk).split())
        check_alphabet(name, len(symbols))
    return tuple(sorted(symbols))


def for_new_words(
    segmenter: Segmenter, rows: pd.DataFrame, inventory: tuple[str, ...], in_features: Sequence[str]
) -> Segmenter:
    """Return a segmenter that splits any new word as the rows were split.

    If the file split its own words, it gets a rule that does the same, and the exceptions to it.
    `in_features` are the segments of the user's feature table, whose spellings are never changed.
    """
    symbols = [*inventory, *in_features, *segmenter.profile, *segmenter.replacements]
    segmenter = replace(
        segmenter,
        inventory=inventory,
        examples=_examples(segmenter, rows),
        respelling=Respelling.of(symbols, rows["text"]),
    )
    pairs = rows.loc[rows["form"] != rows["text"], ["form", "segments"]]
    if pairs.empty:
        return segmenter
    pairs = pairs.drop_duplicates().sort_values(["form", "segments"])
    if segmenter.rule == "spaces":
        ruled = replace(segmenter, rule=rule_for(_characters(pairs["form"])))
        some = pairs[:: len(pairs) // 2000 + 1].to_numpy().tolist()
        if all(" ".join(ruled.segment(form)) == segments for form, segments in some):
            segmenter = ruled
    known: dict[str, list[str]] = {}
    for form, segments in pairs.to_numpy().tolist():
        known.setdefault(form, []).append(segments)
    if segmenter.rule != "spaces":
        known = {f: s for f, s in known.items() if s != [" ".join(segmenter.split(f))]}
    return replace(segmenter, known=known)


def _examples(segmenter: Segmenter, rows: pd.DataFrame) -> tuple[str, ...]:
    """Return the words from which an inflected answer's spelling can be learnt, if it must be."""
    respelled = segmenter.replacements and rows["form"].equals(rows["text"])
    if "lemma" not in rows or (segmenter.rule == "spaces" and not respelled):
        return ()
    lossless = segmenter.rule in ("letters", "ipa") and not segmenter.replacements
    if lossless and rows["form"].equals(rows["text"]):
        return ()
    words = rows.drop_duplicates("form").sort_values("form")
    words = words[:: len(words) // _EXAMPLES + 1]
    joined = words["segments"].str.replace(" ", "").str.replace(WORD_BREAK, " ")
    return () if (joined.str.normalize("NFC") == words["form"]).all() else tuple(words["form"])


def _split(texts: list[str], segmenter: Segmenter) -> list[str]:
    if not (segmenter.replacements or segmenter.periphrases):
        if segmenter.rule == "spaces":
            return texts
        if segmenter.rule in ("letters", "marks"):  # these look no further than a letter
            spaced = " ".join(RULES[segmenter.rule]("\n".join(texts))).split(" \n ")
            if len(spaced) == len(texts):  # or a form begins with a mark
                return spaced
    return [" ".join(segmenter.by_rule(text)) for text in texts]


def _chunks(texts: pd.Series) -> Iterator[list[str]]:
    """Yield the texts in parts, since as Python strings they take far more memory."""
    return (texts.iloc[start : start + _CHUNK].tolist() for start in range(0, len(texts), _CHUNK))


def _characters(texts: pd.Series) -> str:
    return "".join(sorted({c for chunk in _chunks(texts) for c in set("".join(chunk))}))
