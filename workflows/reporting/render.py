"""Renders a report as one page that needs no other file, with its figures and tables beside it."""

import math
from base64 import b64encode
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from threadpoolctl import threadpool_limits

from wuglab import __version__
from wuglab.storage.workspace import file_name
from wuglab.workflows.reporting.document import Attachment, Block, Figure, Table
from wuglab.workflows.reporting.provenance import cautions, provenance
from wuglab.workflows.reporting.style import figure_style, save_figure
from wuglab.workflows.results.record import StudyRecord

MOST_ROWS_SHOWN = 300
LONGEST_FILE_NAME = 60  # characters, which may take four bytes each


def render(record: StudyRecord, folder: Path) -> None:
    datasets = {trial.dataset_key: trial for trial in record.finished}.values()
    symbols = {symbol for trial in datasets for symbol in record.dataset(trial).symbols}
    labels = {trial.dataset + trial.variant for trial in record.trials}
    with figure_style(symbols | labels), threadpool_limits(1):
        sections = record.workflow.report(record)
        if record.candidates:
            from wuglab.workflows.reporting.search_section import search_section

            sections.append(search_section(record))
        sections.append(provenance(record))
        parts = [(s.title, [_place(block, folder) for block in s.blocks]) for s in sections]
    pages = Environment(
        loader=PackageLoader("wuglab.workflows.reporting", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = pages.get_template("page.html").render(
        record=record, version=__version__, cautions=cautions(record), sections=parts
    )
    (folder / "index.html").write_text(page, encoding="utf-8")


def _place(block: Block, folder: Path) -> dict[str, Any]:
    """Write a block's files, and give what the page needs to show it."""
    shown: dict[str, Any] = {"type": type(block).__name__, "block": block, "links": {}}

    def new_file(kind: str, name: str, suffix: str) -> Path:
        (folder / kind).mkdir(exist_ok=True)
        stem = file_name(name)[:LONGEST_FILE_NAME]
        taken = {path.name.casefold() for path in (folder / kind).iterdir()}
        stems = (stem + (f"-{number}" if number > 1 else "") for number in range(1, len(taken) + 2))
        free = next(stem + suffix for stem in stems if (stem + suffix).casefold() not in taken)
        shown["links"][suffix[1:].upper()] = f"{kind}/{quote(free)}"
        return folder / kind / free

    if isinstance(block, Figure):
        svg = new_file("figures", block.name, ".svg")
        save_figure(block.figure, svg, new_file("figures", block.name, ".pdf"))
        shown["image"] = b64encode(svg.read_bytes()).decode()
    elif isinstance(block, Table):
        block.data.to_csv(new_file("tables", block.name, ".csv"), index=False)
        shown |= _cells(block.data if block.shown is None else block.shown)
    elif isinstance(block, Attachment):
        stem, _, extension = block.name.rpartition(".")
        new_file("files", stem, f".{extension}").write_text(block.text, encoding="utf-8")
    return shown


def _cells(table: pd.DataFrame) -> dict[str, Any]:
    rows = table.head(MOST_ROWS_SHOWN).astype(object).to_numpy()
    numeric = [is_numeric_dtype(dtype) and not is_bool_dtype(dtype) for dtype in table.dtypes]
    return {
        "columns": list(zip(map(str, table.columns), numeric, strict=True)),
        "rows": [list(zip(map(_cell, row), numeric, strict=True)) for row in rows],
        "left_out": len(table) - len(rows),
    }


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    plain = value == 0 or not math.isfinite(value) or 0.001 <= abs(value) < 1e6
    return (f"{value:.3f}" if plain else f"{value:.1e}").replace("-", "−")
