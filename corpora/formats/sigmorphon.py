"""SIGMORPHON's files: a lemma, tags and a form on each line."""

from wuglab.corpora.formats.base import DatasetFile, FormTable
from wuglab.corpora.formats.tagged import has_triples, read_triples

NAME = "sigmorphon"
ORDER = ("lemma", "cell", "form")


def fits(file: DatasetFile) -> bool:
    """Tell whether it has no header, and tags such as V;PST in its second column."""
    return has_triples(file, ORDER)


def read(file: DatasetFile) -> FormTable:
    return read_triples(file, ORDER)
