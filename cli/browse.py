"""`wuglab sync` and `wuglab ui`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from wuglab.cli.options import Folder, readable_workspace
from wuglab.cli.terminal import say
from wuglab.errors import ServiceError

if TYPE_CHECKING:
    from wuglab.storage.workspace import Workspace

NameOrAll = Annotated[str | None, typer.Argument(metavar="[NAME]", help="A study. [default: all]")]


def sync(name: NameOrAll = None, folder: Folder = None) -> None:
    """Bring MLflow up to date with the ledger."""
    experiments = _update_mlflow(readable_workspace(folder), name, unless_current=False)
    say(f"MLflow is up to date: {', '.join(experiments) or 'there are no studies'}.")


def ui(
    name: NameOrAll = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="[default: 5000, or another if taken]")
    ] = None,
    folder: Folder = None,
) -> None:
    """Open MLflow on the results, on this machine alone, and print the link to the runs."""
    from wuglab.storage.secrets import without_login
    from wuglab.storage.server import runs_link, serving

    workspace = readable_workspace(folder)
    experiments = _update_mlflow(workspace, name, unless_current=True)

    def print_links(root: str) -> None:
        for study, key in experiments.items():
            print(f"{study}: {runs_link(root, key)}", flush=True)

    if workspace.tracking_uri and workspace.tracking_uri.startswith("http"):
        print_links(os.environ.get("WUGLAB_MLFLOW_LINK") or without_login(workspace.tracking_uri))
        return
    say("Starting MLflow")
    with serving(workspace, port) as (root, server):
        print_links(root)
        say("Press Ctrl-C to stop.")
        server.wait()
    raise ServiceError("MLflow's server stopped; see mlflow.log in the workspace.")


def _update_mlflow(
    workspace: "Workspace", name: str | None, *, unless_current: bool
) -> dict[str, str]:
    """Copy the studies to MLflow, and return their experiments' ids by name, the newest first."""
    from wuglab.cli.progress import Display
    from wuglab.workflows.mirroring.process import MirrorProcess
    from wuglab.workflows.results.study_metrics import measured
    from wuglab.workflows.results.tables import all_records, record_named

    experiments = {}
    with Display() as display:
        for found in all_records(workspace) if name is None else [record_named(workspace, name)]:
            record = measured(found, display)
            with MirrorProcess(workspace, record.study) as mirroring:
                if problem := mirroring.finish(record, display, unless_current=unless_current):
                    raise ServiceError(problem)
                experiments[record.name] = str(mirroring.experiment)
    return dict(reversed(experiments.items()))
