"""The parts that a workflow builds its report from. All text is plain text, never markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    import matplotlib.figure


@dataclass(frozen=True)
class Finding:
    """One or two plain sentences with their figure, which move to the report's first screen."""

    text: str


@dataclass(frozen=True)
class Method:
    """A paragraph fit for a paper's Methods, and true of this study as it was run.

    It moves to the report's Methods and to methods.md. One that is given twice appears once.
    """

    text: str
    cites: tuple[str, ...] = ()  # the keys in references.toml of the works that the text names


@dataclass(frozen=True)
class Text:
    text: str
    lead: str = ""  # words in bold before it


@dataclass(frozen=True)
class Caution:
    """A paragraph that the reader must not miss."""

    text: str


@dataclass(frozen=True)
class Subheading:
    text: str


@dataclass(frozen=True)
class Verbatim:
    """Lines shown as they are, such as a grammar or part of a study file."""

    text: str


@dataclass(frozen=True, eq=False)
class Table:
    """Shown on the page, and written to tables/NAME as .csv, .xlsx and .tex.

    The first two hold all of `data`, and the LaTeX holds what the page shows. If `shown` has fewer
    rows than `data`, both say that it is cut, unless it is only `reshaped`.
    """

    name: str
    caption: str
    data: pd.DataFrame
    shown: pd.DataFrame | None = None  # a rounded or shorter form for the page
    folded: bool = False
    links: Sequence[str] = ()  # for each row, the name of a Page that its first cell leads to
    reshaped: bool = False  # `shown` has fewer rows only since it sets side by side or sums up


@dataclass(frozen=True, eq=False)
class Figure:
    """Shown on the page, and written to figures/NAME.svg and .pdf."""

    name: str
    caption: str
    figure: "matplotlib.figure.Figure"
    headline: bool = False  # the first such figure of a report moves to its first screen


@dataclass(frozen=True)
class Attachment:
    """Linked from the page, and written to files/NAME. The name includes its extension."""

    name: str
    caption: str
    text: str


@dataclass(frozen=True)
class LinkList:
    """A line of links to files beside the report."""

    text: str
    targets: dict[str, str]  # paths, by their labels


@dataclass(frozen=True)
class Page:
    """A page of its own, which is written to pages/NAME.html. A Table's rows link to it."""

    name: str
    title: str
    blocks: "list[Block]"


Prose = Finding | Method | Text | Caution | Subheading | Verbatim
Block = Prose | Table | Figure | Attachment | LinkList | Page


AFTER_FINDINGS = 2
"""The place of a section on items. Workflows give their findings this place or a lower one."""

LAST = 100
"""The place of the sections that every report has, which only the Methods follow."""


@dataclass(frozen=True)
class Section:
    """A titled part of the report. It is not shown if all its blocks have moved elsewhere.

    The blocks of a section titled "Methods" follow the paragraphs in the report's own Methods.
    """

    title: str
    blocks: list[Block]
    place: int = 0  # orders the sections; those of one place keep the order of their writing
