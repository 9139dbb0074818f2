"""Chooses a file's format, and refuses to choose between two that fit."""

from wuglab.corpora.formats import (
    celex,
    cldf,
    cmudict,
    conllu,
    lexique,
    lingpy,
    long,
    mgl,
    paralex,
    sigmorphon,
    unimorph,
    wide,
    wikipron,
    word_list,
)
from wuglab.corpora.formats.base import DatasetFile, Format
from wuglab.corpora.formats.packages import is_package
from wuglab.errors import InputError

_PACKAGES: tuple[Format, ...] = (cldf, paralex)
_FILES: tuple[tuple[Format, ...], ...] = (
    (conllu, mgl, celex, cmudict),  # with a syntax of their own
    (cldf, lingpy, lexique, unimorph, sigmorphon, wikipron),  # tables with known columns
    (wide,),
    (long, word_list),  # one of these fits any table
)
"""A later group is tried only if no format of an earlier one fits."""


def format_of(file: DatasetFile) -> Format:
    groups = (_PACKAGES,) if is_package(file.path) else _FILES
    for format in (format for group in groups for format in group):
        if file.spec.format == format.NAME:
            return format
    if file.spec.format == paralex.NAME:
        raise InputError(
            f"{file.path} is not a Paralex package. Give the package's folder or its JSON file, "
            "or remove `format` to read this table alone."
        )
    for group in groups:
        fitting = [format for format in group if format.fits(file)]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            lines = " or ".join(f'format = "{format.NAME}"' for format in fitting)
            raise InputError(f"{file.path} fits more than one format. Write {lines}.")
    raise InputError(
        f"{file.path} is a folder with no Paralex file (*.package.json) and no CLDF file "
        "(*metadata.json). Name one file."
    )
