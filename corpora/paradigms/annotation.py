"""Each entry's stem, class and regularity: the user's where given, and derived elsewhere."""

from collections.abc import Collection

import pandas as pd

from wuglab.caching import cached_with
from wuglab.corpora.dataset import ENTRY_COLUMNS, Dataset, typed
from wuglab.corpora.paradigms import given
from wuglab.corpora.paradigms.lexemes import WholeLexicon
from wuglab.corpora.sample_spec import ANNOTATIONS

_LEADING = ["lemma", "cell", "form", "segments", "frequency"]
_KEYS = ["lemma", "cell", "segments"]
_LABELS = ["regular", "regular_source", "regular_guess", "inflection_class", "reason"]


def annotate(entries: pd.DataFrame, lexicon: WholeLexicon) -> pd.DataFrame:
    """Add every annotation column to a sample's entries. An unknown value is null.

    Labels and stems come from the whole paradigms. Stem families are counted within the sample,
    since that is all that a model sees.
    """
    keys = entries[_KEYS].fillna("")
    whole = whole_paradigms(lexicon, keys["lemma"].unique(), with_stems=True)
    found = keys.merge(whole.drop_duplicates(_KEYS), how="left", on=_KEYS)
    stems = given.stems(_given_columns(entries), found, keys["segments"], found["paradigm"])
    table = entries[list(ENTRY_COLUMNS)].join(found[_LABELS]).join(stems)
    return typed(table[[*ENTRY_COLUMNS, *ANNOTATIONS]])


def whole_paradigms(
    lexicon: WholeLexicon, lemmas: Collection[str], *, with_stems: bool
) -> pd.DataFrame:
    """Return each form of these lemmas, with its paradigm's labels and its derived stem."""
    rows = lexicon.rows[lexicon.rows["lemma"].isin(lemmas)].reset_index(drop=True)
    own = _given_columns(rows)
    sources = own["regular_source"].groupby(rows["lemma"]).first()
    # An exported table, or a sample of the atlas, is fully annotated, so nothing is derived.
    # A form whose boundaries are doubtful has a stem family there, but no stem.
    has_stem = own[given.STEM_COLUMNS].notna()
    is_settled = own["stem_family"].notna() & (has_stem.all(axis=1) | ~has_stem.any(axis=1))
    is_whole = sources.notna().all() and is_settled.all()
    derived = lexicon.derive(rows[:0] if is_whole else rows, with_stems).reindex(rows.index)
    paradigm = (rows["part"] + "\t" + rows["lemma"]).where(rows["lemma"] != "")
    segments = rows["text"].map(lambda text: " ".join(lexicon.split(text))).astype("str")
    table = rows[["lemma", "cell"]].assign(segments=segments, paradigm=paradigm)
    table = table.join(given.labels(own, derived, paradigm))
    return table.join(derived[[*given.STEM_COLUMNS, "family"]])


@cached_with
def annotations_of(dataset: Dataset) -> pd.DataFrame:
    """Return the entries with every annotation column. Copy the table before changing it.

    A dataset that release 0.1.0 stored lacks them, and is annotated from its own entries.
    """
    entries = dataset.entries
    if not set(ANNOTATIONS) <= set(entries):
        rows = entries.fillna({"lemma": "", "cell": ""}).assign(text=entries["segments"], part="")
        entries = annotate(entries, WholeLexicon(rows, lambda text: tuple(text.split(" "))))
    return entries[[*_LEADING, *ANNOTATIONS]]


def paradigms_of(dataset: Dataset) -> pd.DataFrame:
    """Return a row for each lemma: whether it is regular, with the source, class and reason."""
    return by_lemma(annotations_of(dataset))


def by_lemma(annotations: pd.DataFrame) -> pd.DataFrame:
    """Keep one row of labels for each lemma. If its rows differ, the least regular one is kept."""
    rows = annotations[annotations["lemma"].fillna("") != ""]
    rows = rows.loc[rows["regular"].astype(float).fillna(0.5).sort_values(kind="stable").index]
    return rows.drop_duplicates("lemma").set_index("lemma")[_LABELS].sort_index()


def _given_columns(rows: pd.DataFrame) -> pd.DataFrame:
    return typed(rows.reindex(columns=list(ANNOTATIONS)).replace("", None))
