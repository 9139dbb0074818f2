"""What UniMorph's and SIGMORPHON's files share: a lemma, a form and tags, with no header."""

from wuglab.corpora.formats.base import Conventions, DatasetFile, FormTable
from wuglab.corpora.tables.contents import holds_tags
from wuglab.corpora.tables.table import HeadedTable

Order = tuple[str, str, str]
"""The roles of the first three columns."""


def tagged_columns(table: HeadedTable, order: Order) -> dict[str, int]:
    """Count from the first column in use, since a sheet may have a margin."""
    return {role: min(table.cells) + offset for offset, role in enumerate(order)}


def has_triples(file: DatasetFile, order: Order) -> bool:
    if file.table.header or file.spec.columns.keys() & {"lemma", "cell", "form", "segments"}:
        return False
    top, roles = file.table.cells[:200], tagged_columns(file.table, order)
    if not ({*roles.values()} <= set(top) and holds_tags(top[roles["cell"]])):
        return False
    # A lexeme has many forms. If the reverse holds, the columns are in another order.
    return 2 * top[roles["form"]].nunique() > top[roles["lemma"]].nunique()


def read_triples(file: DatasetFile, order: Order) -> FormTable:
    table = file.table
    roles = {role: table.column(p + 1) for role, p in tagged_columns(table, order).items()}
    return FormTable(table, roles | file.roles, conventions=Conventions(footnotes=True))
