"""Reads a file as a table: finds its header, and leaves out the titles and totals round it."""

import re
from contextlib import suppress
from itertools import product
from math import isclose
from pathlib import Path

import pandas as pd

from wuglab.corpora.notes import Notes, refuse
from wuglab.corpora.tables.experiments import PCIBEX_LINE, pcibex_table, with_one_header
from wuglab.corpora.tables.files import TableFile
from wuglab.corpora.tables.grid import CellGrid
from wuglab.corpora.tables.header import FirstRows
from wuglab.corpora.tables.numerals import MISSING, is_number, parse_numbers
from wuglab.corpora.tables.roles import Names, names_a_cell
from wuglab.corpora.tables.table import HeadedTable
from wuglab.errors import InputError

_SUMMARY = "(?i:(?:grand )?totals?|sum):?|(?:Mean|MEAN|Average|AVERAGE):?"
_FURTHER_SUMMARY = r"(?i:mean|average|median|sd|se|st(?:d|andard)?\W*dev\w*|min|max|n|count):?"


def table_in(file: TableFile, names: Names, notes: Notes, header: int | None = None) -> HeadedTable:
    """Return a file's table. `header` is the header's line, 0 for none, or None to find it."""
    if PCIBEX_LINE in file.text[:100_000]:
        return pcibex_table(file.name, file.text)
    grid = file.grid(lambda top: top.named_header(names) is not None, notes)
    if PCIBEX_LINE in grid.cells.iloc[:100, 0].tolist():  # in a workbook
        cells = grid.cells.reindex(columns=range(max(grid.cells) + 1))
        return pcibex_table(file.name, cells.to_csv(header=False, index=False))
    grid = with_one_header(grid)
    top = FirstRows(grid)
    if header is None:
        header = top.named_header(names) or top.unnamed_header()
        return _table_of(grid, header, header or top.start, notes)
    if header and header not in grid.cells.index:
        raise InputError(f"{grid.name}: header = {header}, but there is nothing on that line.")
    return _table_of(grid, header or None, header, notes)


def _table_of(grid: CellGrid, header_line: int | None, start: int, notes: Notes) -> HeadedTable:
    """Return the grid from line `start` on, without the rows that are not data."""
    file = Path(grid.name).name
    titles = grid.cells[grid.cells.index < start]
    notes.count(f"titles in {file}", _texts(titles), "skipped")
    cells = grid.cells[grid.cells.index >= start]
    header: dict[int, str] = {}
    if header_line is not None:
        names, cells = cells.iloc[0], cells[1:]
        if len(names) > 1:  # files that were joined end to end repeat it
            repeats = (cells == names).all(axis="columns")
            notes.count(f"repeated headers in {file}", _texts(cells[repeats]), "skipped")
            cells = cells[~repeats]
        header = _aligned(grid, names, cells)
    if cells.empty:
        raise InputError(
            f"{grid.name} has nothing below its header. If that line is data, set header = 0."
        )
    summary = _summary_rows(cells)
    notes.count(f"totals in {file}", _texts(summary), "skipped")
    cells = cells[: len(cells) - len(summary)]
    used = sorted({*header, *cells.columns[(cells != "").any()]})
    cells = cells.reindex(columns=used, fill_value="").astype("str")
    return HeadedTable(grid.name, header, cells, grid.separator)


def _aligned(grid: CellGrid, names: pd.Series, cells: pd.DataFrame) -> dict[int, str]:
    header = {position: name for position, name in names.items() if name}
    width = grid.widths[names.name]
    beyond = (cells.loc[:, width:] != "").any(axis="columns")
    if grid.separator is None or not beyond.any():
        return header
    # R writes no header above the names or numbers of the rows.
    if (grid.widths[cells.index] == width + 1).all() and 0 in cells and cells[0].is_unique:
        is_numbered = cells[0].str.fullmatch("[0-9]+").all()
        if is_numbered or grid.separator == " " or all(map(names_a_cell, header.values())):
            return {position + 1: name for position, name in header.items()}
    if grid.separator != "\t":
        refuse(
            grid.name,
            _texts(cells[beyond][:100], grid.separator),
            f"has more cells than the header. Put quotes round a cell that has {grid.separator!r}.",
        )
    return header


def _summary_rows(cells: pd.DataFrame) -> pd.DataFrame:
    """Return a row of totals or means at the end, with any rows such as "SD" that follow it."""
    for row in range(len(cells) - 1, 1, -1)[:8]:
        label = " ".join(
            cell for cell in cells.iloc[row] if not is_number(cell) and cell.lower() not in MISSING
        )
        if re.fullmatch(_SUMMARY, label) and _sums_up(cells[: row + 1]):
            return cells[row:]
        if not re.fullmatch(_FURTHER_SUMMARY, label):
            break
    return cells[:0]


def _sums_up(cells: pd.DataFrame) -> bool:
    """Tell whether the last number of some column is the sum or the mean of those above it."""
    for position, decimal in product(cells, ".,"):
        with suppress(InputError):
            numbers = parse_numbers("", cells[position], decimal, trust_point=True)
            above, last = numbers[:-1], numbers.iloc[-1]
            is_sum = isclose(above.sum(), last, rel_tol=1e-4)
            if is_sum or isclose(above.mean(), last, rel_tol=0.02):
                return True
    return False


def _texts(cells: pd.DataFrame, separator: str = " ") -> pd.Series:
    rows = [separator.join(filter(None, row)) for row in cells.to_numpy().tolist()]
    return pd.Series(rows, cells.index, dtype="str")
