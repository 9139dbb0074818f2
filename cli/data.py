"""`wuglab data`: the datasets with names, how a file is read, and downloads."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wuglab.cli.annotate import annotate
from wuglab.cli.assignments import data_settings
from wuglab.cli.fetch import fetch
from wuglab.cli.options import DataAssignments, readable_workspace
from wuglab.errors import InputError
from wuglab.files import files_read, write_whole

if TYPE_CHECKING:
    from wuglab.corpora.dataset import Dataset

app = typer.Typer(help="List, inspect and download datasets.", no_args_is_help=True)
app.command()(annotate)
app.command()(fetch)

_WIDTH = 100
_LABEL = 14


@app.command("list")
def list_datasets() -> None:
    """List the bundled datasets and the downloads, with their credits and licences."""
    from wuglab.corpora.named.catalogue import BUNDLED
    from wuglab.corpora.named.downloads import fetched_languages, is_fetched
    from wuglab.corpora.named.origins import PUBLISHED, origin_of

    for name, listing in BUNDLED.items():
        typer.echo(f"{name}: {listing.summary}\n{_indented(listing.notice)}\n")
    for name in [*PUBLISHED, *fetched_languages()]:
        if origin := origin_of(name):
            state = "fetched" if is_fetched(origin) else "to fetch"
            summary, notice = origin.listing.summary, origin.listing.notice
            typer.echo(f"{name} ({state}): {summary}\n{_indented(notice)}\n")
    typer.echo("unimorph-CODE (to fetch): a UniMorph language by its code, such as unimorph-mlt")
    typer.echo("unimorph-all (to fetch): every UniMorph language that can be had")


@app.command()
def show(
    dataset: Annotated[str, typer.Argument(help="A file, a package's folder or a dataset's name.")],
    assignments: DataAssignments = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    features_file: Annotated[
        Path | None,
        typer.Option("--write-features", help="Write the feature table to a .tsv file, to edit."),
    ] = None,
) -> None:
    """Show how a dataset is read: its columns, counts and symbols, and what was skipped."""
    from wuglab.corpora.source import open_source
    from wuglab.corpora.spec import DataSpec
    from wuglab.corpora.summary import summarise

    spec = DataSpec.parse({**data_settings(assignments), "path": dataset})
    with files_read() as inputs:
        source = open_source(spec, Path(), annotated=True)
    if features_file:
        _write_features(source.draw(1), features_file, inputs)
    summary = summarise(source)
    typer.echo(json.dumps(summary, indent=2) if as_json else "\n".join(_described(summary)))


def _write_features(dataset: "Dataset", path: Path, inputs: Iterable[Path]) -> None:
    from wuglab.corpora.features import features_as_text
    from wuglab.workflows.results.inputs import check_not_an_input

    if dataset.features is None:
        raise InputError("this dataset has no features. For IPA, add --set features=panphon.")
    if path.suffix.lower() not in (".tsv", ".txt"):
        raise InputError(f"{path}: the name should end in .tsv or .txt.")
    check_not_an_input(path, readable_workspace(None), inputs)
    write_whole(path, features_as_text(*filter(None, [dataset.features, dataset.test_features])))
    typer.echo(f"Wrote {path}. To use it, give it as the dataset's `features`.", err=True)


def _described(summary: dict[str, Any]) -> list[str]:
    from wuglab.corpora.symbols.segmentation import WAYS_TO_SPLIT

    rare, length = summary["rare_symbols"], summary["length"]
    columns = [
        f"{role}\u00a0=\u00a0{', '.join(names)}" for role, names in summary["columns"].items()
    ]
    counts = [
        f"{what} {summary[what]:,}"
        for what in ("rows", "forms", "lemmas", "cells")
        if summary[what]
    ]
    symbols = [
        f"{_visible(symbol)} {count:,}{' (rare)' * (symbol in rare)}".replace(" ", "\u00a0")
        for symbol, count in summary["symbol_counts"].items()
    ]
    fields = {
        "Format": f"{summary['format']}, {summary['rows_read']:,} rows",
        "Columns": "; ".join(columns),
        "Ignored": ", ".join(summary["ignored_columns"]),
        "Kept": ", ".join(counts) + (", with frequencies" if summary["frequencies"] else ""),
        "Split": WAYS_TO_SPLIT[summary["segmentation"]],
        "Length": f"{length['min']} to {length['max']} symbols, mean {length['mean']:.1f}",
        "Symbols": f"{len(symbols)}, each with the number of forms that have it:",
        "": ", ".join(symbols),
        "Features": ", ".join(summary["features"]),
        "In no form": " ".join(summary["unattested_symbols"]),
        "Same features": "; ".join(map(" = ".join, summary["indistinguishable"])),
        "Tiers": ", ".join(summary["tiers"]),
        "Places": ", ".join(summary["places"]),
        "Rated forms": f"{summary['ratings']:,}" if summary["ratings"] else "",
        "Participants": f"{summary['participants']:,}" if summary["participants"] else "",
        "Timed words": f"{summary['times']:,}" if summary["times"] else "",
        "Test forms": f"{summary['tests']:,}" if summary["tests"] else "",
        "Credit": summary["credit"],
    }
    lines = [_indented(text, label.ljust(_LABEL)) for label, text in fields.items() if text]
    lines += ["", "Sample", *_aligned(summary["sample"]), ""]
    for name, rows in summary["items"].items():
        lines += [f"First {name}", *_aligned(rows), ""]
    if summary["choices"]:
        lines += ["Choices", *(_indented(choice, "  - ") for choice in summary["choices"]), ""]
    notes = summary["notes"] or ["Nothing was skipped or merged."]
    return [*lines, "Notes", *(_indented(note, "  - ") for note in notes)]


def _aligned(rows: list[dict[str, Any]]) -> list[str]:
    from rich.cells import cell_len

    table = [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    padded = [
        [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in table
    ]
    return [_printable("  " + "  ".join(row).rstrip()) for row in padded]


def _cell(value: str | float | None) -> str:
    return f"{value:.10g}" if isinstance(value, float) else "" if value is None else str(value)


def _visible(symbol: str) -> str:
    """Put a mark that stands alone on a dotted circle."""
    return "◌" + symbol if unicodedata.category(symbol[0]).startswith("M") else symbol


def _printable(text: str) -> str:
    """Escape control characters, which must not reach the terminal."""
    return "".join(repr(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def _indented(text: str, label: str = "    ") -> str:
    wrapper = textwrap.TextWrapper(
        _WIDTH, label, " " * len(label), break_long_words=False, break_on_hyphens=False
    )
    # A setting in braces stays on one line, so that it can be copied.
    whole = re.sub(r"\w+ = \{[^{}]{,70}\}", lambda m: m[0].replace(" ", "\u00a0"), _printable(text))
    return wrapper.fill(whole).replace("\u00a0", " ")
