"""What a format is given, and what it returns."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Protocol

from wuglab.corpora.notes import Notes
from wuglab.corpora.spec import DataSpec
from wuglab.corpora.tables.files import TableFile
from wuglab.corpora.tables.framing import table_in
from wuglab.corpora.tables.roles import ANNOTATION_NAMES, LEXICON, Chosen, key, with_chosen
from wuglab.corpora.tables.table import HeadedTable

_OF_OTHER_FORMATS = {"language": ("doculect", "languageid"), "concept": ("parameterid", "cogid")}


@dataclass(frozen=True)
class Conventions:
    """What a format says of its forms. What it leaves open is told from the forms themselves."""

    spaced: bool | None = None  # whether spaces separate symbols
    transcribed: bool = False  # whether `segments` is a transcription, and so perhaps unspaced
    boundaries: tuple[str, ...] | None = None  # the marks of morpheme and word boundaries
    counts_add_up: bool = False  # whether each row has a count of its own
    variants: bool = True  # whether a cell may hold several forms
    footnotes: bool = False  # whether a digit at the end of a form may be a footnote's


@dataclass(frozen=True, eq=False)
class FormTable:
    """A table, and where its forms and the facts about them are."""

    table: HeadedTable
    roles: dict[str, int]  # the position of each role's column
    cells: list[int] = field(default_factory=list)
    """The columns of forms in a wide table, or else the columns that spell out a cell together."""

    wide: bool = False
    several_cells: bool = False  # whether `cell` lists all the cells of a form, with ; between
    conventions: Conventions = Conventions()
    credit: str = ""


class DatasetFile:
    """A dataset's file with the user's settings. Each view of it is made once, when first used."""

    def __init__(
        self, path: Path, spec: DataSpec, notes: Notes, table: HeadedTable | None = None
    ) -> None:
        self.path, self.spec, self.notes = path, spec, notes
        if table is not None:
            self.table = table

    @cached_property
    def content(self) -> TableFile:
        return TableFile(self.path, self.spec.encoding_of("path"), self.spec.sheet)

    @cached_property
    def table(self) -> HeadedTable:
        wanted = [*self.spec.columns.items(), *(("where", name) for name in self.spec.where)]
        names = with_chosen({**LEXICON, **_OF_OTHER_FORMATS}, wanted)
        return table_in(self.content, names, self.notes, self.spec.header)

    @cached_property
    def headers(self) -> frozenset[str]:
        """The table's headers, without their case, spaces and punctuation."""
        return frozenset(map(key, self.table.header.values()))

    @cached_property
    def roles(self) -> dict[str, int]:
        """The columns that the user named, and those that have their usual headers."""
        return self.table.roles({**LEXICON, **ANNOTATION_NAMES}, self.chosen)

    @property
    def chosen(self) -> Chosen:
        return {role: c for role, c in self.spec.columns.items() if not isinstance(c, list)}

    @property
    def names_its_forms(self) -> bool:
        """Whether the user said which column holds the forms."""
        return any(self.chosen.get(role) for role in ("form", "segments"))

    def chosen_cells(self, table: HeadedTable) -> list[int]:
        """Return the columns that the user listed for `cell`."""
        several = self.spec.columns.get("cell")
        return [table.column(name) for name in several] if isinstance(several, list) else []

    def laid_out(
        self, table: HeadedTable, roles: dict[str, int], conventions: Conventions
    ) -> FormTable:
        """Return a format's own columns, with the user's in their place.

        A user who names `form`, or asks for a way to split it, wants it rather than `segments`.
        """
        spec = self.spec
        roles = {role: position for role, position in roles.items() if role not in spec.columns}
        resplit = spec.profile or spec.segmentation not in (None, "spaces")
        if "segments" in roles and (resplit or "form" in spec.columns):
            del roles["segments"]
        if "segments" not in roles:
            conventions = Conventions(
                counts_add_up=conventions.counts_add_up,
                variants=conventions.variants,
                footnotes=conventions.footnotes,
            )
        roles |= table.roles({}, self.chosen)
        if not roles.keys() & {"form", "segments"}:
            raise table.lacks("form", "columns")
        return FormTable(table, roles, self.chosen_cells(table), conventions=conventions)


class Format(Protocol):
    """A module of this package."""

    NAME: str

    def fits(self, file: DatasetFile) -> bool:
        """Tell whether the file looks like one of this format."""

    def read(self, file: DatasetFile) -> FormTable: ...
