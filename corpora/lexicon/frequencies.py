"""Gives each string one frequency: from its rows, from a second file, or from wordfreq."""

from pathlib import Path

import pandas as pd

from wuglab.corpora.notes import Notes
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.tables.roles import COUNTS
from wuglab.corpora.tables.table import read_table
from wuglab.corpora.text import resolve
from wuglab.errors import InputError
from wuglab.validated import unknown

_WORDFREQ = "wordfreq:"


def with_frequencies(
    rows: pd.DataFrame, format: str, spec: DataSpec, base: Path, notes: Notes
) -> pd.DataFrame:
    """Rows with the same `text` get the same frequency."""
    if spec.frequencies is not None:
        rows = rows.drop(columns="lemma_frequency", errors="ignore")
        return rows.assign(frequency=_looked_up(rows, spec.frequencies, spec, base, notes))
    if "frequency" not in rows or rows["frequency"].isna().all():
        return rows.drop(columns="frequency", errors="ignore")
    notes.count("forms without a frequency", rows["form"][rows["frequency"].isna()], "kept")
    shared = rows["text"].duplicated(keep=False)
    twins = rows[shared]
    if "lemma" in rows or "cell" in rows:
        twins = twins.drop_duplicates(
            [c for c in ("lemma", "cell", "text", "frequency") if c in rows]
        )
    strings = twins.groupby("text")["frequency"]
    most = strings.max()
    telling = (strings.count() > 1) & (most > 0)
    # Either each row has its own count, or syncretic cells all repeat the count of their string.
    agreeing = (strings.min() == most)[telling].mean()
    if format in ("list", "paralex") or agreeing < 0.9:
        totals = add_up(twins["frequency"], twins["text"])
        added = twins["form"][twins["text"].duplicated()]
        notes.count("frequencies of repeated forms", added, "added up")
    else:
        totals = most
        odd = twins["form"][twins["frequency"] < strings.transform("max")]
        notes.count("frequencies that differ for one form", odd, "raised to its highest")
    frequency = rows["frequency"].to_numpy(copy=True)
    frequency[shared] = totals.reindex(rows["text"][shared]).to_numpy()
    return rows.assign(frequency=frequency)


def add_up(values: pd.Series, groups: pd.Series) -> pd.Series:
    """In sorted order, so that rounding does not depend on the order of the file."""
    pairs = pd.DataFrame({"value": values.array, "group": groups.array}).sort_values("value")
    return pairs.groupby("group")["value"].sum(min_count=1)


def _looked_up(
    rows: pd.DataFrame, source: str, spec: DataSpec, base: Path, notes: Notes
) -> pd.Series:
    if source.startswith(_WORDFREQ):
        counts = _wordfreq(source.removeprefix(_WORDFREQ).strip(), rows["form"].unique().tolist())
    else:
        counts = _read_counts(resolve(source, base), spec, notes)
    found = pd.Series(counts.reindex(rows["form"]).to_numpy(), rows.index)
    if found.isna().all():
        raise InputError(
            f"frequencies = {source!r} has none of the forms, such as {rows['form'].iloc[0]!r}. "
            "They must be spelled alike, in the same case."
        )
    notes.count(f"forms that {source} lacks", rows["form"][found.isna()], "given frequency 0")
    found = found.fillna(0.0)
    if "segments" not in rows:
        return found
    once = ~rows.duplicated(["text", "form"])  # homophones add up
    totals = add_up(found[once], rows["text"][once])
    return pd.Series(totals.reindex(rows["text"]).to_numpy(), rows.index)


def _read_counts(path: Path, spec: DataSpec, notes: Notes) -> pd.Series:
    table = read_table(path, COUNTS, notes, spec.encoding_of("frequencies"))
    roles = table.roles(COUNTS, {})
    for role, candidates in zip(COUNTS, table.kinds(), strict=True):
        if role not in roles and len(candidates) != 1:
            raise table.lacks(role, None)
        roles.setdefault(role, candidates[0] if candidates else 0)
    counts = table.numbers(roles["frequency"], spec.decimal, counts=True)
    return add_up(counts, table.cells[roles["form"]])


def _wordfreq(language: str, forms: list[str]) -> pd.Series:
    """Per million words."""
    try:
        import wordfreq

        if language not in (languages := sorted(wordfreq.available_languages())):
            raise InputError(f"frequencies: {unknown('wordfreq language', language, languages)}")
        shares = pd.Series([wordfreq.word_frequency(form, language) for form in forms], forms)
    except ImportError as error:
        raise InputError(
            f'frequencies = "{_WORDFREQ}{language}" needs the package {error.name}. '
            "Install wuglab[wordfreq], and wordfreq[cjk] for Chinese, Japanese or Korean."
        ) from None
    return (shares[shares > 0] * 1e6).round(6)
