"""`wuglab data annotate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def annotate(
    dataset: Annotated[str, typer.Argument(help="A file, a Paralex package or a dataset's name.")],
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A data setting, as in a study file."),
    ] = None,
) -> None:
    """Write each form's stem and regularity as CSV, with no training."""
    from wuglab.cli.assignments import data_settings
    from wuglab.corpora.paradigms import annotation
    from wuglab.corpora.source import open_source
    from wuglab.corpora.spec import DataSpec

    source = open_source(DataSpec.parse({**data_settings(assignments), "path": dataset}), Path())
    annotation.annotate(source.draw(1).entries).to_csv(sys.stdout, index=False, lineterminator="\n")
