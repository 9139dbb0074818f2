"""`wuglab explore`."""

from pathlib import Path
from typing import Annotated

import typer

from wuglab.cli.options import Folder, TrialId, Words, locate
from wuglab.errors import InputError


def explore(
    trial: TrialId,
    words: Words = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="An .html file. [default: in the workspace]"),
    ] = None,
    folder: Folder = None,
) -> None:
    """Write one interactive page of a trained model, which works offline and can be mailed."""
    from wuglab.cli.terminal import short_path
    from wuglab.workflows.reporting.explorer.page import explorer_page
    from wuglab.workflows.reporting.explorer.subject import Subject

    if output and (output.suffix.lower() not in (".html", ".htm") or not output.parent.is_dir()):
        raise InputError(f"{output}: name an .html file in a folder that exists.")
    workspace = locate(folder)
    page = explorer_page(Subject.find(workspace, trial, words or []))
    if output is None:
        output = workspace.folder / "pictures" / f"{Path(trial.strip().lower()).stem}.html"
        output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(page, encoding="utf-8")
    print(short_path(output))
