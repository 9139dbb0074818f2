"""Lexique 3 and 4, the French lexicon: ortho, phon, lemme, cgram and a verb's cells in infover."""

import re
from dataclasses import replace

import pandas as pd

from wuglab.corpora.formats.base import Conventions, DatasetFile, FormTable
from wuglab.corpora.tables.notation import by_letter
from wuglab.corpora.tables.roles import key
from wuglab.corpora.tables.table import HeadedTable

NAME = "lexique"
_COLUMNS = {
    "form": ("ortho", "mot", "word"),
    "segments": ("phonoipa", "phon", "phono"),
    "lemma": ("lemme",),
    "pos": ("cgram",),
    "frequency": ("freqfilms2", "freqmot", "freqlivres"),
}
_NUMBERED = re.compile("^[0-9]+_")


def fits(file: DatasetFile) -> bool:
    """Tell whether it has the columns lemme and cgram, perhaps numbered as in 3_lemme."""
    return {"lemme", "cgram"} <= {key(_NUMBERED.sub("", h)) for h in file.table.header.values()}


def read(file: DatasetFile) -> FormTable:
    table = file.table
    plain = replace(table, header={p: _NUMBERED.sub("", h) for p, h in table.header.items()})
    roles = plain.roles(_COLUMNS, {})
    if "segments" in roles:
        sounds = by_letter(table.cells[roles["segments"]])
        table = table.with_column(sounds, None, roles["segments"])
    cells = pd.Series(_cells(plain), table.cells.index)
    table = table.with_column(cells.str.join(";").astype("str"), "infover, genre and nombre")
    roles["cell"] = max(table.cells)
    conventions = Conventions(spaced=True, boundaries=(), counts_add_up=True, variants=False)
    found = file.laid_out(table, roles, conventions)
    return replace(found, several_cells=found.roles.get("cell") == roles["cell"])


def _cells(table: HeadedTable) -> list[list[str]]:
    """Return each row's cells, such as ind:pre:3s, par:pas:f:p or NOM:m:s."""
    blank = pd.Series("", table.cells.index)
    positions = (table.find((name,)) for name in ("infover", "cgram", "genre", "nombre"))
    columns = (blank if position is None else table.cells[position] for position in positions)
    cells = []
    for codes, part, gender, number in zip(*map(list, columns), strict=True):
        agreement = "".join(f":{value}" for value in (gender, number) if value not in ("", "NA"))
        named = [code for code in re.split("[;, ]", codes) if code not in ("", "NA")] or [part]
        # Only a finite verb's code in Lexique 3, such as ind:pre:3s, has its number already.
        whole = (c if re.search("[123][sp]$|^inf$|^par:pre$", c) else c + agreement for c in named)
        cells.append(sorted(set(whole)))
    return cells
