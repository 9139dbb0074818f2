"""Each entry's stem and regularity: the user's where given, and derived elsewhere."""

from collections import defaultdict

import pandas as pd

from wuglab.corpora.paradigms.spelling import Speller, letters, tightest
from wuglab.corpora.paradigms.stems import Paradigms, Stem, analyse
from wuglab.forms import Form

COLUMNS = {
    "regular": "boolean",
    "regularity": "float64",
    "stem": "str",
    "stem_start": "Int64",
    "stem_end": "Int64",
    "stem_family": "Int64",
}
_STEM = ["stem", "stem_start", "stem_end"]


def annotate(entries: pd.DataFrame) -> pd.DataFrame:
    """The entries with every annotation column. Each is null where nothing can be said."""
    paradigms = _paradigms(entries)
    analysis = analyse(paradigms)
    given = entries.reindex(columns=list(COLUMNS)).astype(COLUMNS)
    table = entries[["lemma", "cell", "form", "segments", "frequency"]].copy()
    lemmas = table["lemma"]

    derived = lemmas.map(analysis.regular).astype("boolean")
    table["regular"] = _spread(given["regular"], lemmas).fillna(derived)
    regular = table.groupby("lemma")["regular"].all()
    stems = {lemma: analysis.stems(lemma, regular[lemma]) for lemma in paradigms}
    marked = given[_STEM].astype(object).where(given[_STEM].notna(), None)
    found = []
    for lemma, text, marks in zip(lemmas, table["segments"], marked.to_numpy(), strict=True):
        form = tuple(text.split(" "))
        found.append(_stem(form, stems.get(lemma, {}).get(form), analysis.speller, *marks))
    table[_STEM] = pd.DataFrame(found, index=table.index, columns=_STEM)

    # A form that fills several cells counts once.
    family = table.groupby(["lemma", "stem"])["segments"].transform("nunique")
    table["stem_family"] = given["stem_family"].fillna(family)
    families = table.drop_duplicates(["lemma", "segments"]).groupby("lemma")["stem_family"]
    others = families.size() - 1
    graded = ((families.mean().astype(float) - 1) / others.where(others > 0)).clip(0, 1)
    table["regularity"] = _spread(given["regularity"], lemmas).fillna(
        lemmas.map(graded).astype(float)
    )
    return table[["lemma", "cell", "form", "segments", "frequency", *COLUMNS]].astype(COLUMNS)


def _paradigms(entries: pd.DataFrame) -> Paradigms:
    paradigms = defaultdict(list)
    known = entries[entries["lemma"].notna()]
    cells = known["cell"].fillna("")
    for lemma, cell, text in zip(known["lemma"], cells, known["segments"], strict=True):
        paradigms[lemma].append((cell, tuple(text.split(" "))))
    return paradigms


def _spread(given: pd.Series, lemmas: pd.Series) -> pd.Series:
    """A paradigm's one value holds for its empty rows too."""
    paradigms = given.groupby(lemmas)
    return given.fillna(paradigms.transform("first").where(paradigms.transform("nunique") == 1))


def _stem(
    form: Form,
    derived: Stem | None,
    speller: Speller,
    stem: str | None,
    start: int | None,
    end: int | None,
) -> tuple[str | None, int | None, int | None]:
    """Completes what the user said of one form's stem."""
    span = (derived.start, derived.end) if derived else None
    if stem is not None:
        stem = stem.replace(" ", "")
        if not (derived and stem == derived.text):
            span = _locate(stem, form) or span
    if start is None and (span or end is not None):
        start = span[0] if span and (end is None or span[0] < end) else 0
    if end is None and start is not None:
        end = span[1] if span and span[1] > start else len(form)
    if stem is None and start is not None:
        agrees = derived and (start, end) == (derived.start, derived.end)
        stem = derived.text if derived and agrees else speller.plain(form[start:end])
    return stem, start, end


def _locate(stem: str, form: Form) -> tuple[int, int] | None:
    """Where a stem lies in a form, whatever its accents and gaps: k-t-b in yaktubu."""
    inside = [(c, i) for i, symbol in enumerate(form) for c in "".join(letters(symbol))]
    wanted = [c for c in "".join(letters(stem)) if c != "-"]
    span = tightest(wanted, [c for c, _ in inside])
    return span and (inside[span[0]][1], inside[span[1] - 1][1] + 1)
