"""Puts a study's report in the workspace, whole or not at all."""

import os
import shutil
import socket
import tempfile
from pathlib import Path

import psutil

from wuglab.errors import InputError, ServiceError
from wuglab.locks import patient_lock
from wuglab.orchestrator.events import Listener
from wuglab.storage.workspace import Workspace
from wuglab.workflows.results.record import StudyRecord

FINGERPRINT = ".fingerprint"
PLACING_SECONDS = 60


def report_folder(record: StudyRecord, workspace: Workspace) -> Path:
    """Return a report's folder. A superseded version's lies beneath the latest one's."""
    folder = workspace.report_folder(record.name)
    return folder / f"earlier-{record.study.key}" if record.is_superseded else folder


def current_report(record: StudyRecord, workspace: Workspace) -> Path | None:
    """Return the report's page, if it was written from just these results."""
    folder = report_folder(record, workspace)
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

    with tempfile.TemporaryDirectory(prefix=f"{os.getpid()}-", dir=_drafts(workspace)) as draft:
        render(record, Path(draft))
        (Path(draft) / FINGERPRINT).write_text(record.fingerprint)
        lock = workspace.note("report-lock", record.name)
        with patient_lock(lock, "writing this report", PLACING_SECONDS) as held:
            if not held:
                raise ServiceError(
                    "another run is suspended or stuck while it writes this study's report. The "
                    "results are safe: resume or end that run, and use `wuglab report`."
                )
            folder = report_folder(record, workspace)
            _replace(folder, Path(draft))
    return folder / "index.html"


def _drafts(workspace: Workspace) -> Path:
    """Return this machine's folder for drafts, rid of those that killed runs have left."""
    folder = workspace.note("drafts", socket.gethostname())
    folder.mkdir(exist_ok=True)
    for draft in folder.glob("[0-9]*-*"):
        if not psutil.pid_exists(int(draft.name.partition("-")[0])):
            shutil.rmtree(draft, ignore_errors=True)
    return folder


def _replace(folder: Path, draft: Path) -> None:
    """Move the draft in part by part, so that files of the user's own beside the page stay."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FINGERPRINT).unlink(missing_ok=True)
    for name in ("figures", "tables", "files", "pages"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for part in sorted(draft.iterdir(), key=lambda part: part.name == FINGERPRINT):
        part.replace(folder / part.name)
