"""Gives each string one frequency: from its rows, from a second file, or from wordfreq."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from wuglab.corpora.notes import Notes
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.tables.framing import read_table
from wuglab.corpora.tables.roles import COUNTS, LEXICON
from wuglab.corpora.text import resolve
from wuglab.errors import InputError
from wuglab.validated import unknown

_WORDFREQ = "wordfreq:"


def with_frequencies(
    rows: pd.DataFrame, counts_add_up: bool, spec: DataSpec, base: Path, notes: Notes
) -> pd.DataFrame:
    """Return the rows with a `frequency` that is the same wherever their `text` is."""
    if spec.repeats == "count":
        if spec.frequencies or "frequency" in rows:
            raise InputError('repeats = "count" is for a file without frequencies. Remove it.')
        return rows.assign(frequency=rows.groupby("text")["text"].transform("size").astype(float))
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
    if counts_add_up or agreeing < 0.9:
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
    """Sum each group in sorted order, so that rounding does not depend on the file's order."""
    pairs = pd.DataFrame({"value": values.array, "group": groups.array}).sort_values("value")
    return pairs.groupby("group")["value"].sum(min_count=1)


def _looked_up(
    rows: pd.DataFrame, source: str, spec: DataSpec, base: Path, notes: Notes
) -> pd.Series:
    keys = rows["form"]
    if source.startswith(_WORDFREQ):
        counts = _wordfreq(source.removeprefix(_WORDFREQ).strip(), keys.unique().tolist())
    else:
        counts, keys = _read_counts(resolve(source, base), rows, spec, notes)
    found = pd.Series(counts.reindex(keys).to_numpy(), rows.index)
    if found.isna().all():
        raise InputError(
            f"frequencies = {source!r} has none of the forms, such as {rows['form'].iloc[0]!r}. "
            "They must be spelled alike, in the same case."
        )
    notes.count(f"forms that {source} lacks", rows["form"][found.isna()], "given frequency 0")
    found = found.fillna(0.0)
    if "segments" not in rows and keys.equals(rows["form"]):
        return found
    # Homophones and syncretic cells add up, and the variants in one cell share its count.
    pairs = rows[["text"]].assign(key=keys.array, count=found.array).drop_duplicates()
    if not keys.equals(rows["form"]):
        pairs["count"] /= pairs.groupby("key")["key"].transform("size").to_numpy()
    totals = add_up(pairs["count"], pairs["text"])
    return pd.Series(totals.reindex(rows["text"]).to_numpy(), rows.index)


def _read_counts(
    path: Path, rows: pd.DataFrame, spec: DataSpec, notes: Notes
) -> tuple[pd.Series, pd.Series]:
    """Return a file's counts, and the key to each row's count: its form, or its lemma and cell."""
    table = read_table(path, COUNTS, notes, spec.encoding_of("frequencies"))
    roles = table.roles(COUNTS, {})
    slot = table.roles({role: LEXICON[role] for role in ("lemma", "cell")}, {})
    by_slot = "form" not in roles and len(slot) == 2 and slot.keys() <= set(rows)
    for role, candidates in zip(COUNTS, table.kinds(), strict=True):
        if role not in roles and not (by_slot and role == "form"):
            if len(candidates) != 1:
                raise table.lacks(role, None)
            roles[role] = candidates[0]
    if by_slot:
        roles |= slot
        counted = table.cells[slot["lemma"]] + "\t" + table.cells[slot["cell"]]
        keys = rows["lemma"] + "\t" + rows["cell"]
    else:
        counted, keys = table.cells[roles["form"]], rows["form"]
    notes.chose(f"Columns of the frequencies in {path.name}: {table.described(roles)}.")
    # A faulty count of a word that the dataset lacks does no harm.
    text = table.cells[roles["frequency"]]
    unused = ~counted.isin(keys.unique()) & ~text.str.fullmatch("[0-9][0-9.,]*")
    table = replace(table, cells=table.cells[~unused])
    counts = table.numbers(roles["frequency"], spec.decimal, counts=True)
    return add_up(counts, counted[~unused]), keys


def _wordfreq(language: str, forms: list[str]) -> pd.Series:
    """Return the frequencies, per million words, of the forms that wordfreq knows."""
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


def rounded_sums(sums: pd.Series) -> pd.Series:
    """Round sums, so that the order in which they were added cannot break a tie."""
    return sums.astype("float32")
