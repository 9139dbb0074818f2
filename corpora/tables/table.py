"""A table of text: its header, its columns by role, and its rows by line."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property

import pandas as pd

from wuglab.corpora.notes import Notes, listed, quoted, refuse
from wuglab.corpora.tables.numerals import is_numeric, parse_numbers
from wuglab.corpora.tables.roles import Chosen, Names, key
from wuglab.errors import InputError
from wuglab.forms import tidy
from wuglab.validated import unknown


@dataclass(frozen=True, eq=False)
class HeadedTable:
    name: str
    header: dict[int, str]  # by position; empty if the file has none
    cells: pd.DataFrame  # text, by line and position
    separator: str | None

    def label(self, position: int) -> str:
        return self.header.get(position) or f"column {position + 1}"

    def has(self, header: str) -> bool:
        return key(header) in map(key, map(self.label, {*self.header, *self.cells}))

    def column(self, wanted: str | int) -> int:
        """Return the position of a column that the user named or numbered."""
        if isinstance(wanted, int):
            if wanted - 1 not in self.cells:
                raise InputError(f"{self.name} has nothing in column {wanted}.")
            return wanted - 1
        exact = [position for position in self.cells if self.label(position) == wanted]
        position = exact[0] if len(exact) == 1 else self.find((key(wanted),))
        if position is None:
            raise InputError(f"{self.name}: {unknown('column', wanted, [*self.header.values()])}")
        return position

    def find(self, keys: tuple[str, ...], taken: frozenset[int] = frozenset()) -> int | None:
        """Return the position of the first of these headers that a column not yet taken has."""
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

    def roles(self, names: Names, chosen: Chosen, taken: Iterable[int] = ()) -> dict[str, int]:
        """Return the position of each role's column, by the user's choice or a usual name."""
        roles = {role: self.column(wanted) for role, wanted in chosen.items() if wanted}
        for role in (role for role in names if role not in chosen):
            passed = frozenset([*taken, *roles.values()])
            position = self.find(names[role], passed)
            while role == "form" and position is not None and self.is_item_code(position):
                passed |= {position}
                position = self.find(names[role], passed)
            if position is not None:
                roles[role] = position
        return roles

    def is_item_code(self, position: int) -> bool:
        """Tell whether a column such as `item` or `stimulus` holds numbers, or codes like w01."""
        name, column = key(self.label(position)), self.cells[position]
        if name in ("item", "stimulus") and column[:200].str.fullmatch(r"\D*\d+[a-z]?").all():
            return column[:200].str.replace(r"\d.*", "", regex=True).nunique() <= 3
        return name != "form" and self.is_numeric(position)

    def is_numeric(self, position: int) -> bool:
        return position in self.number_columns

    @cached_property
    def number_columns(self) -> list[int]:
        return [position for position in self.cells if is_numeric(self.cells[position])]

    @property
    def text_columns(self) -> list[int]:
        return sorted({*self.cells} - {*self.number_columns})

    def with_column(
        self, values: pd.Series, name: str | None, position: int | None = None
    ) -> "HeadedTable":
        """Return the table with a column replaced, or with one more if no position is given."""
        position = max(self.cells) + 1 if position is None else position
        cells = self.cells.copy(deep=False)
        cells[position] = values
        return replace(self, header=self.header | ({position: name} if name else {}), cells=cells)

    def numbers(self, column: pd.Series, decimal: str | None, counts: bool = False) -> pd.Series:
        """Return the numbers in some of the table's cells, which are indexed by their lines."""
        # Counts such as 2.764 beside 524 suggest thousands, whatever separates the cells.
        doubtful = self.separator == ";" or (counts and column.str.fullmatch("[1-9][0-9]*").any())
        numbers = parse_numbers(self.name, column, decimal, trust_point=not doubtful)
        if counts:
            refuse(self.name, column[numbers < 0], "is a negative frequency. Give plain counts.")
        return numbers

    def where(self, wanted: Mapping[str, object], notes: Notes) -> "HeadedTable":
        """Keep the rows that have a wanted value, in each of those columns that the table has."""
        cells = self.cells
        for name in filter(self.has, wanted):
            column = cells[self.column(name)]
            cells = cells[has_values(self.name, column, name, wanted[name], notes)]
        return self if cells is self.cells else replace(self, cells=cells)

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
        return in_toml(self.header.get(position, position + 1))


def has_values(
    file: str,
    column: pd.Series,
    name: str,
    wanted: object,
    notes: Notes,
    same: Callable[[str], str] | None = None,
) -> pd.Series:
    """Mark the rows that have the wanted value, or one of a list. `same` says what is compared."""
    present = {text: same(text) if same else text for text in column.unique().tolist()}
    texts = [tidy(str(value)) for value in (wanted if isinstance(wanted, list) else [wanted])]
    values = {same(text) if same else text: text for text in texts}
    if absent := sorted(values[value] for value in values.keys() - present.values()):
        others = sorted(present)
        if len(others) > 20:
            others = get_close_matches(absent[0], others[:100_000], n=5, cutoff=0)
        raise InputError(
            f"{file}: no row has {name} = {listed(absent)}. The nearest are {listed(others)}."
        )
    kept = column.isin([text for text, value in present.items() if value in values])
    notes.count(f"rows of another {name}", column[~kept], "left out")
    return kept


def in_toml(value: str | int) -> str:
    return json.dumps(value, ensure_ascii=False)
