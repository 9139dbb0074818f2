"""Writes the forms of a sheet of answers as the user's files write them."""

from contextlib import suppress

import pandas as pd

from wuglab.caching import cached_with
from wuglab.corpora.dataset import Dataset
from wuglab.errors import InputError
from wuglab.models.inflecting.spelling import FormSpeller
from wuglab.segmenting.segmenter import Segmenter
from wuglab.workflows.wug.evaluation import OR, as_form

_LISTS = ("expected", "answer", "candidates")


def spelled(sheet: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Turn a sheet's symbols into text, with " / " between the forms of a list.

    Bases and right forms are quoted from the files. An answer is spelled without a look at the
    right form, so that the table can be marked again by comparing strings.
    """
    speller, quoted = _speller(dataset), _written_forms(dataset)

    def quote(lemma: str, symbols: str) -> str:
        text = quoted.get((lemma, symbols), lemma)
        is_it = _is_spelling(text, symbols, dataset.segmenter)
        return text if is_it else speller.spell(as_form(symbols))

    rows = []
    for row in sheet.fillna(dict.fromkeys(_LISTS, "")).to_dict("records"):
        lemma, base = row["lemma"], quote(row["lemma"], row["base"])
        forms = {name: filter(None, row[name].split(OR)) for name in _LISTS}
        texts = {"expected": [quote(lemma, form) for form in forms.pop("expected")]}
        for name, some in forms.items():
            texts[name] = [speller.spell(as_form(form), base, row["taught"]) for form in some]
        rows.append([base, *(" / ".join(texts[name]) or None for name in _LISTS)])
    written = pd.DataFrame(rows, sheet.index, ["base", *_LISTS], dtype="str")
    return sheet.assign(**written)


def _is_spelling(text: str, symbols: str, segmenter: Segmenter) -> bool:
    """Tell a spelling of these symbols from a label, or from the spelling of a transcribed word."""
    if segmenter.rule == "spaces":
        return segmenter.replace(text.split()) == as_form(symbols)
    with suppress(InputError):
        return segmenter.segment(text) == as_form(symbols)
    return False


@cached_with
def _speller(dataset: Dataset) -> FormSpeller:
    return FormSpeller(dataset.segmenter)


@cached_with
def _written_forms(dataset: Dataset) -> dict[tuple[str, str], str]:
    """Map each lemma and string of symbols to its text."""
    columns = ["lemma", "segments", "form"]
    rows = (
        pd.concat([dataset.entries, dataset.items.get("tests")]).reindex(columns=columns).dropna()
    )
    return {(lemma, symbols): text for lemma, symbols, text in rows.to_numpy().tolist()}
