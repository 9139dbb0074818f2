"""Puts a study's report in the workspace, whole or not at all."""

import shutil
from pathlib import Path

from filelock import FileLock

from wuglab.errors import InputError
from wuglab.orchestrator.events import Listener
from wuglab.storage.workspace import Workspace
from wuglab.workflows.results.record import StudyRecord

FINGERPRINT = ".fingerprint"


def current_report(record: StudyRecord, workspace: Workspace) -> Path | None:
    """The page, if it was written from just these results."""
    folder = workspace.report_folder(record.name)
    stamp, page = folder / FINGERPRINT, folder / "index.html"
    fresh = page.exists() and stamp.exists() and stamp.read_text() == record.fingerprint
    return page if fresh else None


def publish(
    record: StudyRecord, workspace: Workspace, listener: Listener, *, unless_current: bool = False
) -> Path:
    if unless_current and (page := current_report(record, workspace)):
        return page
    if not record.finished:
        raise InputError(
            f"no trial of {record.name!r} has finished, so there is nothing to report."
        )
    listener.stage("Writing the report")
    from wuglab.workflows.reporting.render import render  # a cached run is spared Matplotlib

    folder, draft = workspace.report_folder(record.name), workspace.note("draft", record.name)
    with FileLock(workspace.note("report-lock", record.name)):
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        render(record, draft)
        (draft / FINGERPRINT).write_text(record.fingerprint)
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FINGERPRINT).unlink(missing_ok=True)
        # Part by part, so that files of the user's own beside the page stay.
        for name in ("figures", "tables", "files"):
            shutil.rmtree(folder / name, ignore_errors=True)
        for part in sorted(draft.iterdir(), key=lambda part: part.name == FINGERPRINT):
            shutil.move(part, folder / part.name)
        draft.rmdir()
    return folder / "index.html"
