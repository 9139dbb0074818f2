"""`wuglab data annotate`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from wuglab.cli.assignments import data_settings
from wuglab.cli.options import DataAssignments
from wuglab.cli.terminal import say


def annotate(
    dataset: Annotated[str, typer.Argument(help="A file, a Paralex package or a dataset's name.")],
    assignments: DataAssignments = None,
) -> None:
    """Write each form's stem, class and regularity as CSV, with the reasons and no training."""
    from wuglab.corpora.paradigms.annotation import annotations_of
    from wuglab.corpora.source import open_source
    from wuglab.corpora.spec import DataSpec
    from wuglab.workflows.planning.datasets import label_of

    spec = DataSpec.parse({**data_settings(assignments), "path": dataset})
    sample = open_source(spec, Path(), annotated=True).draw(1)
    table = annotations_of(sample).copy()
    table.insert(0, "dataset", label_of(dataset))
    table.to_csv(sys.stdout, index=False, lineterminator="\n")
    for choice in sample.choices:
        say(f"note: {choice}")
