"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from wuglab.storage.workspace import Workspace

Name = Annotated[str, typer.Argument(metavar="NAME", help="A study's name.")]
TrialId = Annotated[
    str,
    typer.Argument(
        metavar="TRIAL", help="A trial's id or the start of it, or a saved model's file."
    ),
]
Words = Annotated[
    list[str] | None,
    typer.Argument(metavar="[WORD]...", help="As the dataset writes them, or with spaced symbols."),
]
DataAssignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A data setting, as in a study file."),
]
Folder = Annotated[
    Path | None,
    typer.Option(
        "--workspace",
        metavar="FOLDER",
        help="Where results live. [default: WUGLAB_WORKSPACE, or wuglab-results]",
    ),
]


def readable_workspace(folder: Path | None) -> "Workspace":
    """Find the workspace for a command that only reads results."""
    from wuglab.storage.workspace import Workspace

    return Workspace.locate(folder).for_reading()
