"""CMUdict and dictionaries like it: a headword and then its symbols, with spaces between all."""

import re

import pandas as pd

from wuglab.corpora.formats.base import Conventions, DatasetFile, FormTable
from wuglab.corpora.notes import refuse
from wuglab.corpora.tables.contents import look_spaced
from wuglab.corpora.tables.delimited import read_fields
from wuglab.corpora.tables.table import HeadedTable

NAME = "cmudict"
_COMMENT = ";;;"
_REMARK = " # .*"


def fits(file: DatasetFile) -> bool:
    """Tell whether most lines are a new word and then spaced symbols, with no tab or comma."""
    first = (re.sub(_REMARK, "", line) for line in file.content.first_lines)
    lines = {line for line in first if not line.startswith(_COMMENT)}
    entries = [line.split() for line in lines if not re.search("[\t,;]", line)]
    entries = [entry for entry in entries if len(entry) > 1]
    if len(entries) < max(0.8 * len(lines), 2):
        return False
    symbols = {symbol for entry in entries for symbol in entry[1:]}
    if any(re.fullmatch("[0-9]+[.,][0-9]+|[0-9]{3,}", symbol) for symbol in symbols):
        return False
    words = {entry[0] for entry in entries if sum(map(str.isalpha, entry[0])) > 2} - symbols
    sounds = pd.Series([" ".join(entry[1:]) for entry in entries])
    several = sounds.str.count(" ").mean() >= 1.5
    return len(words) > 0.6 * len(entries) and bool(several) and look_spaced(sounds)


def read(file: DatasetFile) -> FormTable:
    name = file.content.name
    lines = read_fields(name, file.content.text.replace("\t", " "), "\t", comment=_COMMENT)[0]
    parts = lines.str.replace(_REMARK, "", regex=True).str.partition(" ")
    refuse(name, lines[parts[2] == ""], "has no pronunciation after it.")
    words = parts[0].str.replace(r"(.)\([0-9]+\)$", r"\1", regex=True)  # as in WUG(1)
    cells = pd.DataFrame({0: words, 1: parts[2]}, dtype="str")
    table = HeadedTable(name, {0: "headword", 1: "pronunciation"}, cells, " ")
    return file.laid_out(table, {"form": 0, "segments": 1}, Conventions(spaced=True))
