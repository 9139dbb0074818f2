"""A table in any file: its header, its columns by role, and its rows by line."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from wuglab.corpora.notes import Notes, listed, quoted, refuse
from wuglab.corpora.tables.delimited import read_delimited
from wuglab.corpora.tables.grid import CellGrid
from wuglab.corpora.tables.header import Top
from wuglab.corpora.tables.numerals import is_number, is_numeric, parse_numbers
from wuglab.corpora.tables.roles import Chosen, Names, key
from wuglab.corpora.tables.workbook import read_sheets
from wuglab.corpora.text import decode, read_bytes, tidy
from wuglab.errors import InputError
from wuglab.validated import unknown

_TOTAL = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)
_PACKED = (b"\x1f\x8b", b"\xfd7zXZ", b"BZh91AY", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True, eq=False)
class HeadedTable:
    name: str
    header: dict[int, str]  # by position; empty if the file has none
    cells: pd.DataFrame  # text, by line and position
    separator: str | None

    def label(self, position: int) -> str:
        return self.header.get(position) or f"column {position + 1}"

    def column(self, wanted: str | int) -> int:
        """The position of a column that the user named or numbered."""
        if isinstance(wanted, int):
            if wanted - 1 not in self.cells:
                raise InputError(f"{self.name} has nothing in column {wanted}.")
            return wanted - 1
        exact = [position for position, name in self.header.items() if name == wanted]
        position = exact[0] if len(exact) == 1 else self.find((key(wanted),))
        if position is None:
            raise InputError(f"{self.name}: {unknown('column', wanted, [*self.header.values()])}")
        return position

    def find(self, keys: tuple[str, ...], taken: frozenset[int] = frozenset()) -> int | None:
        for wanted in keys:
            found = [p for p, name in self.header.items() if key(name) == wanted and p not in taken]
            if len(found) > 1:
                raise InputError(
                    f"{self.name}: columns {found[0] + 1} and {found[1] + 1} are both called "
                    f"{quoted(self.header[found[0]])}. Rename one."
                )
            if found:
                return found[0]
        return None

    def roles(self, names: Names, chosen: Chosen) -> dict[str, int]:
        """The position of each role that has a column: the user's choice, or a usual name."""
        roles = {role: self.column(wanted) for role, wanted in chosen.items() if wanted}
        for role in names:
            if role not in chosen:
                taken = frozenset(roles.values())
                position = self.find(names[role], taken)
                while role == "form" and position is not None and self._numbers_items(position):
                    taken |= {position}
                    position = self.find(names[role], taken)
                if position is not None:
                    roles[role] = position
        return roles

    def _numbers_items(self, position: int) -> bool:
        """Whether a column such as `item` or `stimulus` holds the numbers of forms."""
        return key(self.header[position]) != "form" and is_numeric(self.cells[position])

    def is_numeric(self, position: int) -> bool:
        return is_numeric(self.cells[position])

    def kinds(self) -> tuple[list[int], list[int]]:
        """The positions of the columns of text, and of numbers."""
        numeric = [position for position in self.cells if is_numeric(self.cells[position])]
        return [position for position in self.cells if position not in numeric], numeric

    def numbers(self, position: int, decimal: str | None, counts: bool = False) -> pd.Series:
        column = self.cells[position]
        # Counts such as 2.764 beside 524 suggest thousands, whatever separates the cells.
        doubtful = self.separator == ";" or (counts and column.str.fullmatch("[1-9][0-9]*").any())
        numbers = parse_numbers(self.name, column, decimal, trust_point=not doubtful)
        if counts:
            refuse(self.name, column[numbers < 0], "is a negative frequency. Give plain counts.")
        return numbers

    def where(self, wanted: Mapping[str, object], notes: Notes) -> "HeadedTable":
        """Keep the rows that have the wanted value, or one of a list of them, in each column."""
        cells = self.cells
        for name, value in wanted.items():
            column = cells[self.column(name)]
            values = [tidy(str(v)) for v in (value if isinstance(value, list) else [value])]
            if absent := [v for v in values if not (column == v).any()]:
                raise InputError(
                    f"{self.name}: no row has {name} = {absent[0]!r}. "
                    f"The values are {listed(sorted(column.unique()))}."
                )
            notes.count(f"rows of another {name}", column[~column.isin(values)], "left out")
            cells = cells[column.isin(values)]
        return replace(self, cells=cells)

    def described(self, roles: Mapping[str, int]) -> str:
        """Say which column fills each role, as in "form = Wort; rating = column 3"."""
        return "; ".join(f"{role} = {self.label(p)}" for role, p in roles.items())

    def lacks(self, role: str, setting: str | None, candidates: Sequence[int] = ()) -> InputError:
        """Return the error for a role without a column, with a line that would name one."""
        first = self.header.values() or self.cells.iloc[0]
        lines = [f"{setting} = {{ {role} = {self.as_setting(p)} }}" for p in candidates[:6]]
        example = " or ".join(lines) or f'{setting} = {{ {role} = "…" }}'
        remedy = f", or name it: {example}" if setting else ""
        return InputError(
            f"{self.name} has no column called {role!r}: it begins with {listed(first)}. "
            f"Put {role} above that column{remedy}."
        )

    def as_setting(self, position: int) -> str:
        """Return a column's header, or else its number, as TOML writes it."""
        return json.dumps(self.header.get(position, position + 1), ensure_ascii=False)


def read_table(
    path: Path,
    names: Names,
    notes: Notes,
    encoding: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
) -> HeadedTable:
    grid = read_grid(path, lambda top: top.named_header(names) is not None, notes, encoding, sheet)
    top = Top(grid)
    if header is None:
        header = top.named_header(names) or top.unnamed_header()
        return table_of(grid, header, header or top.start, notes)
    if header and header not in grid.cells.index:
        raise InputError(f"{grid.name}: header = {header}, but there is nothing on that line.")
    return table_of(grid, header or None, header, notes)


def read_grid(
    path: Path,
    suits: Callable[[Top], bool],
    notes: Notes,
    encoding: str | None,
    sheet: str | None = None,
) -> CellGrid:
    """Of a workbook, the one sheet that suits."""
    name, content = str(path), read_bytes(path)
    if content.startswith(_PACKED):
        raise InputError(f"{name} is compressed, or an old .xls file. Save it as text or .xlsx.")
    if content.startswith(b"PK\x03\x04"):
        sheets = read_sheets(name, content, sheet)
    elif sheet is not None:
        raise InputError(f"{name} is not an .xlsx workbook: remove sheet = {sheet!r}.")
    else:
        sheets = {"": read_delimited(name, decode(content, name, encoding))}
    sheets = {title: grid for title, grid in sheets.items() if len(grid.cells)}
    if not sheets:
        raise InputError(f"{name} is empty.")
    if len(sheets) == 1:
        return next(iter(sheets.values()))
    suitable = [title for title, grid in sheets.items() if suits(Top(grid))]
    if len(suitable) != 1:
        raise InputError(
            f"{name} has the sheets {listed(suitable or sheets)}. For a dataset's own file, choose "
            'one with sheet = "…". Save any other table as a file of its own.'
        )
    notes.add(f"{path.name}: read the sheet {quoted(suitable[0])}, of {listed(sheets)}.")
    return sheets[suitable[0]]


def table_of(grid: CellGrid, header_line: int | None, start: int, notes: Notes) -> HeadedTable:
    """The grid from line `start` on, without the rows that are not data."""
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
    if _ends_in_totals(cells):
        notes.count(f"totals in {file}", _texts(cells[-1:]), "skipped")
        cells = cells[:-1]
    used = sorted({*header, *cells.columns[(cells != "").any()]})
    cells = cells.reindex(columns=used, fill_value="").astype("str")
    return HeadedTable(grid.name, header, cells, grid.separator)


def _aligned(grid: CellGrid, names: pd.Series, cells: pd.DataFrame) -> dict[int, str]:
    header = {position: name for position, name in names.items() if name}
    width = grid.widths[names.name]
    beyond = (cells.loc[:, width:] != "").any(axis="columns")
    if grid.separator is None or not beyond.any():
        return header
    if (grid.widths[cells.index] == width + 1).all() and 0 in cells and _row_names(cells):
        return {position + 1: name for position, name in header.items()}
    if grid.separator != "\t":
        refuse(
            grid.name,
            _texts(cells[beyond][:100], grid.separator),
            f"has more cells than the header. Put quotes round a cell that has {grid.separator!r}.",
        )
    return header


def _row_names(cells: pd.DataFrame) -> bool:
    """Whether the first column numbers the rows, as R writes it: with no header."""
    return bool(cells[0].is_unique and cells[0].str.fullmatch("[0-9]+").all())


def _ends_in_totals(cells: pd.DataFrame) -> bool:
    last = {position: cell for position, cell in cells.iloc[-1].items() if cell}
    words = [cell for cell in last.values() if not is_number(cell)]
    if len(cells) < 3 or len(words) != 1 or not _TOTAL.fullmatch(words[0]):
        return False
    for position in (position for position, cell in last.items() if is_number(cell)):
        for decimal in ".,":
            try:
                numbers = parse_numbers("", cells[position], decimal, trust_point=True)
            except InputError:
                continue
            if np.isclose(numbers[:-1].sum(), numbers.iloc[-1], rtol=1e-4):
                return True
    return False


def _texts(cells: pd.DataFrame, separator: str = " ") -> pd.Series:
    rows = [separator.join(filter(None, row)) for row in cells.to_numpy().tolist()]
    return pd.Series(rows, cells.index, dtype="str")
