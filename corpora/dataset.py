"""A dataset as a study sees it, whatever file it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from wuglab.corpora.language import Language
from wuglab.corpora.sample_spec import ANNOTATIONS
from wuglab.forms import Bundle, Features, Form, Tier, as_bundle
from wuglab.segmenting.segmenter import Segmenter

_DTYPES = {
    "correct": "boolean",
    "frequency": "float64",
    "item": "Int64",
    "production": "float64",
    "rating": "float64",
    "regular": "boolean",
    "regular_guess": "boolean",
    "regularity": "float64",
    "stem_start": "Int64",
    "stem_end": "Int64",
    "stem_family": "Int64",
    "time": "float64",
}
CONTROL, FILE_NUMBERS, FILE_TEXT = "control:", "number:", "text:"
"""These begin the names of those columns of items that are called after the user's own headers."""

_FORMS_AT_ONCE = 50_000
ENTRY_COLUMNS = ("form", "segments", "lemma", "cell", "frequency")


def typed(frame: pd.DataFrame) -> pd.DataFrame:
    """Give each column its documented type, which is text unless it is a number or a flag."""
    dtypes = {
        name: "float64" if name.startswith((CONTROL, FILE_NUMBERS)) else _DTYPES.get(name, "str")
        for name in frame
    }
    return frame.astype(dtypes).reset_index(drop=True)


def typed_entries(frame: pd.DataFrame) -> pd.DataFrame:
    annotations = [name for name in ANNOTATIONS if name in frame]
    return typed(frame.reindex(columns=[*ENTRY_COLUMNS, *annotations]))


@dataclass(frozen=True, eq=False)
class Dataset:
    entries: pd.DataFrame
    """A row for each form in each cell, in a canonical order.

    It has `form`, `segments` (joined by spaces), `lemma`, `cell` and `frequency`, the last three
    null where the file lacks them. The annotation columns follow: those that the file has, or all
    of them if the dataset was annotated. `frequency` is that of the string of symbols, so rows
    that share their `segments` repeat it.
    """

    segmenter: Segmenter
    features: Features | None = None
    tiers: tuple[Tier, ...] = ()
    trigram_classes: tuple[Bundle, ...] | None = None
    items: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The tables that analyses read, by name. `wuglab.corpora.items.readers` makes them."""

    test_features: Features | None = None  # of segments that only its items have
    credit: str = ""
    choices: tuple[str, ...] = ()  # sentences on what wuglab chose for the user, for the report
    holdout_by: str | None = None  # as the study file gives it
    base: str | None = None  # the cell to inflect from, as the study file gives it
    language: Language = field(default_factory=Language)
    regular_patterns: list[str] | dict[str, list[str]] | None = None  # as the study file has them

    @cached_property
    def forms(self) -> tuple[Form, ...]:
        """Distinct and sorted."""
        starts = range(0, len(self._spaced), _FORMS_AT_ONCE)
        parts = (self._spaced.iloc[start : start + _FORMS_AT_ONCE] for start in starts)
        return tuple(chain.from_iterable(map(_as_forms, parts)))

    @cached_property
    def _spaced(self) -> pd.Series:
        """A space comes before every symbol, so these sort as the forms do."""
        return self.entries["segments"].drop_duplicates().sort_values()

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """Sorted: the feature table's segments if there is one, else those of the forms."""
        if self.features is not None:
            return self.features.segments
        return tuple(sorted({symbol for form in self.forms for symbol in form}))

    @cached_property
    def frequencies(self) -> NDArray[np.float64] | None:
        """By distinct form, and 0 for a form that has none."""
        if self.entries["frequency"].isna().all():
            return None
        by_form = self.entries.groupby("segments")["frequency"].max().fillna(0.0)
        return by_form.reindex(self._spaced).to_numpy(np.float64, copy=True)

    def details(self) -> dict[str, Any]:
        """Return everything but the entries, as JSON holds it."""
        classes = self.trigram_classes
        return {
            "segmenter": self.segmenter.details(),
            "features": self.features.details() if self.features else None,
            "tiers": [
                {**vars(tier), "selects": _pairs(tier.selects), "features": list(tier.features)}
                for tier in self.tiers
            ],
            "trigram_classes": None if classes is None else [_pairs(c) for c in classes],
            "items": {name: _frame_details(table) for name, table in self.items.items()},
            "test_features": self.test_features.details() if self.test_features else None,
            "credit": self.credit,
            "choices": list(self.choices),
            "holdout_by": self.holdout_by,
            "base": self.base,
            "regular_patterns": self.regular_patterns,
            "language": self.language.known(),
        }

    @classmethod
    def restore(cls, entries: pd.DataFrame, details: dict[str, Any]) -> Self:
        classes = details["trigram_classes"]
        return cls(
            entries=typed_entries(entries),
            segmenter=Segmenter.restore(details["segmenter"]),
            features=_features(details["features"]),
            tiers=tuple(
                Tier(
                    tier["name"], as_bundle(tier["selects"]), tuple(tier["features"]), tier["grams"]
                )
                for tier in details["tiers"]
            ),
            trigram_classes=None if classes is None else tuple(map(as_bundle, classes)),
            items={name: _frame(table) for name, table in details["items"].items()},
            test_features=_features(details["test_features"]),
            credit=details["credit"],
            choices=tuple(details["choices"]),
            holdout_by=details["holdout_by"],
            base=details["base"],
            regular_patterns=details["regular_patterns"],
            language=Language.parse(details["language"]),
        )


def _as_forms(spaced: pd.Series) -> list[Form]:
    """Make forms with one string object for each symbol, which saves time and memory."""
    lists = pc.split_pattern(pa.chunked_array(spaced).combine_chunks(), " ")
    coded = pc.dictionary_encode(pc.list_flatten(lists))
    symbols = np.array(coded.dictionary.to_pylist(), dtype=object)
    joined = tuple(symbols[coded.indices.to_numpy()].tolist())
    ends = np.cumsum(pc.list_value_length(lists).to_numpy()).tolist()
    return [joined[start:end] for start, end in pairwise([0, *ends])]


def _pairs(bundle: Bundle) -> list[list[Any]]:
    return [list(pair) for pair in bundle]


def _features(details: dict[str, Any] | None) -> Features | None:
    return None if details is None else Features.restore(details)


def _frame_details(frame: pd.DataFrame) -> dict[str, Any]:
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    return {"columns": list(frame.columns), "rows": rows}


def _frame(details: dict[str, Any]) -> pd.DataFrame:
    return typed(pd.DataFrame(details["rows"], columns=details["columns"]))
