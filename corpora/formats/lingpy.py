"""LingPy and EDICTOR word lists: DOCULECT, CONCEPT, IPA and TOKENS, among comment lines."""

from dataclasses import replace

from wuglab.corpora.formats.base import Conventions, DatasetFile, FormTable
from wuglab.corpora.formats.cldf import with_plain_segments

NAME = "lingpy"
_FORMS = ("form", "ipa", "value", "counterpart", "word")
_SEGMENTS = ("tokens", "segments")


def fits(file: DatasetFile) -> bool:
    """Tell whether it has a column DOCULECT, TAXON or TAXA, and one of forms."""
    languages = {"doculect", "taxon", "taxa"} & file.headers
    return bool(languages and file.headers.intersection(_FORMS + _SEGMENTS))


def read(file: DatasetFile) -> FormTable:
    table = file.table
    if not file.headers.intersection(_FORMS + _SEGMENTS):
        raise table.lacks("form", "columns")
    # Settings, comments and blocks such as <dst> have no ID and no other cell.
    first, others = table.cells.iloc[:, 0], table.cells.iloc[:, 1:]
    remarks = first.str.match("[#@<]") | (others == "").all(axis="columns")
    table = replace(table, cells=table.cells[~remarks])
    roles = file.roles | table.roles({"form": _FORMS, "segments": _SEGMENTS}, {})
    return with_plain_segments(file.laid_out(table, roles, Conventions()))
