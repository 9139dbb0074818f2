"""How much input is accepted. docs/data.md states these figures."""

import pandas as pd

from wuglab.corpora.notes import quoted
from wuglab.errors import InputError

FILE_BYTES = 500_000_000
COLUMNS = 16_384  # a spreadsheet's own limit
ROWS = 20_000_000
CELLS = 100_000_000
FORM_SYMBOLS = 200
ALPHABET = 2_000

_MEMORY_PER_FILE_BYTE = 15
_MEMORY_PER_CELL = 100
_FORM_LENGTH = {"symbols": FORM_SYMBOLS, "characters": 10 * FORM_SYMBOLS}


def in_units(size: float) -> str:
    for unit, scale in (("GB", 1e9), ("MB", 1e6)):
        if size >= scale:
            return f"{size / scale:,.1f} {unit}"
    return f"{size / 1e3:,.1f} kB"


def check_file_size(name: str, size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"{name} holds {in_units(size)}, and the limit is {in_units(FILE_BYTES)}. Reading it "
            f"would take about {in_units(size * _MEMORY_PER_FILE_BYTE)} of memory. "
            "Keep only the rows that you need."
        )


def check_table_size(name: str, rows: int, columns: int) -> None:
    if rows > ROWS or columns > COLUMNS or rows * columns > CELLS:
        raise InputError(
            f"{name} has at least {rows:,} rows of {columns:,} columns, and the limits are "
            f"{ROWS:,} rows, {COLUMNS:,} columns and {CELLS:,} cells. Reading it would take about "
            f"{in_units(rows * columns * _MEMORY_PER_CELL)} of memory. Keep only what you need."
        )


def check_form_lengths(name: str, forms: pd.Series, lengths: pd.Series, unit: str) -> None:
    """Refuse the first form that has too many of the unit. The forms are indexed by line."""
    too_long = (lengths > _FORM_LENGTH[unit]).to_numpy()
    if too_long.any():
        length = int(lengths[too_long].iloc[0])
        raise InputError(
            f"{name}, line {forms.index[too_long][0]}: {quoted(forms[too_long].iloc[0])} has "
            f"{length:,} {unit}, and the limit is {_FORM_LENGTH[unit]:,}. Padded to that length, "
            f"the forms would take {in_units(8 * length * len(forms))} of memory. "
            "Put each form on a line of its own."
        )


def check_alphabet(name: str, symbols: int) -> None:
    if symbols > ALPHABET:
        raise InputError(
            f"{name} has at least {symbols:,} different symbols, and the limit is {ALPHABET:,}. "
            f"A table of their trigrams would take {in_units(8 * symbols**3)} of memory. "
            "Check `segmentation`, or transcribe the forms."
        )
