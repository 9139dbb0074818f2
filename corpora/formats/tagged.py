"""Triples of a lemma, a form and tags, in the orders of UniMorph and of SIGMORPHON."""

from wuglab.corpora.tables.table import HeadedTable

_ORDERS = {"unimorph": ("lemma", "form", "cell"), "sigmorphon": ("lemma", "cell", "form")}


def tagged_columns(table: HeadedTable, order: str) -> dict[str, int]:
    """Count from the first column in use, since a sheet may have a margin."""
    return {role: min(table.cells) + offset for offset, role in enumerate(_ORDERS[order])}
