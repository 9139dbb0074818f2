"""Chooses how a dataset's forms are split into symbols, and splits them."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from wuglab.corpora.limits import check_alphabet, check_form_lengths
from wuglab.corpora.notes import Notes, listed, refuse
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.symbols.profiles import check_coverage, read_profile
from wuglab.corpora.symbols.scripts import RULES, rule_for
from wuglab.corpora.symbols.segmenter import WORD_BREAK, Segmenter, tidy
from wuglab.corpora.text import resolve
from wuglab.forms import Features

_CHUNK = 50_000
_EXAMPLES = 3000


def choose_segmenter(
    texts: pd.Series, spaced: bool, table: Features | None, spec: DataSpec, base: Path, notes: Notes
) -> Segmenter:
    segmenter = Segmenter(
        rule="spaces",
        replacements={tidy(old): tidy(new) for old, new in sorted(spec.replace.items())},
        periphrases=not spaced and bool(texts.str.contains(" ", regex=False).any()),
    )
    if spaced:
        return segmenter
    if spec.profile:
        profile = read_profile(resolve(spec.profile, base), spec.encoding_of("profile"), notes)
        return replace(segmenter, rule="profile", profile=profile)
    declared = "ipa" if spec.features == "panphon" else None
    rule = spec.segmentation or declared or rule_for(_characters(texts))
    segments = table.segments if table and not spec.segmentation else ()
    if digraphs := [segment for segment in segments if len(RULES[rule](segment)) > 1]:
        notes.add(f"split by the longest match in the features, which have {listed(digraphs, 5)}.")
        return replace(segmenter, rule="profile", profile={s: s for s in segments})
    return replace(segmenter, rule=rule)


def split_all(name: str, rows: pd.DataFrame, segmenter: Segmenter, strict: bool) -> pd.Series:
    """Each row's symbols, joined by spaces. If `strict`, the profile must cover every letter."""
    codes, distinct = rows["text"].factorize()
    texts = pd.Series(distinct)
    if strict:
        check_coverage(name, texts, segmenter)
    parts = [pd.Series(_split(chunk.tolist(), segmenter), dtype="str") for chunk in _chunks(texts)]
    segments = pd.concat(parts).iloc[codes].set_axis(rows.index)
    refuse(
        name, rows["form"][segments == ""], "has no symbols left. Check `profile` and `replace`."
    )
    check_form_lengths(name, rows["form"], lengths_of(segments), "symbols")
    return segments


def lengths_of(segments: pd.Series) -> pd.Series:
    return pd.Series(pc.count_substring(pa.array(segments), " ").to_numpy() + 1, segments.index)


def symbols_of(name: str, segments: pd.Series) -> tuple[str, ...]:
    symbols: set[str] = set()
    for chunk in _chunks(segments):
        symbols.update(pc.unique(pc.list_flatten(_as_lists(chunk))).to_pylist())
        check_alphabet(name, len(symbols))
    return tuple(sorted(symbols))


def count_forms(segments: pd.Series) -> Counter[str]:
    """How many of the forms have each symbol."""
    counts: Counter[str] = Counter()
    for lists in map(_as_lists, _chunks(segments)):
        uses = pa.table({"form": pc.list_parent_indices(lists), "symbol": pc.list_flatten(lists)})
        totals = uses.group_by("symbol").aggregate([("form", "count_distinct")]).to_pydict()
        counts.update(dict(zip(totals["symbol"], totals["form_count_distinct"], strict=True)))
    return counts


def for_new_words(
    segmenter: Segmenter, rows: pd.DataFrame, inventory: tuple[str, ...]
) -> Segmenter:
    """Where a file split its own words, a rule that does the same, and the exceptions to it."""
    segmenter = replace(segmenter, inventory=inventory, examples=_examples(segmenter, rows))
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
    if segmenter.rule == "spaces" or not {"lemma", "cell"} <= set(rows):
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
    return [" ".join(segmenter.replace(segmenter.split(text))) for text in texts]


def _chunks(texts: pd.Series) -> Iterator[pd.Series]:
    return (texts.iloc[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK))


def _as_lists(segments: pd.Series) -> pa.Array:
    return pc.split_pattern(pa.array(segments), " ")


def _characters(texts: pd.Series) -> str:
    seen = np.zeros(sys.maxunicode + 1, dtype=bool)
    for chunk in _chunks(texts):
        seen[np.frombuffer("".join(chunk.tolist()).encode("utf-32-le"), "<u4")] = True
    return "".join(map(chr, np.flatnonzero(seen)))
