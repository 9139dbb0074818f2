"""The feature table of PanPhon 0.22.2 (Mortensen et al. 2016; MIT licence).

Its file `ipa_all.csv` is bundled unchanged, since installing the package needs a compiler.
"""

from functools import cache
from unicodedata import normalize

import pandas as pd

from wuglab.corpora.named.catalogue import BUNDLE

_VALUES = {"+": 1, "0": 0, "-": -1}


@cache
def _table() -> tuple[list[str], dict[str, list[int]]]:
    table = pd.read_csv(BUNDLE / "panphon/ipa_all.csv.xz", dtype=str, keep_default_na=False)
    rows = {normalize("NFD", ipa): [_VALUES[v] for v in row] for ipa, *row in table.to_numpy()}
    return list(table.columns[1:]), rows


def feature_names() -> list[str]:
    return _table()[0]


def values_of(segment: str) -> list[int] | None:
    return _table()[1].get(normalize("NFD", segment))


def known_parts(text: str) -> list[str]:
    """Split text in NFD into the longest known segments, or into none if some part is unknown."""
    parts = []
    while text:
        part = next((text[:n] for n in range(len(text), 0, -1) if values_of(text[:n])), None)
        if part is None:
            return []
        parts.append(part)
        text = text[len(part) :]
    return parts
