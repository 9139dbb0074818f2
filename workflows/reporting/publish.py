"""Puts a study's report in the workspace, whole or not at all."""

import os
import shutil
import socket
import tempfile
from pathlib import Path

import psutil

from wuglab.errors import InputError, ServiceError
from wuglab.files import write_whole
from wuglab.locks import patient_lock
from wuglab.orchestrator.events import Listener
from wuglab.spreadsheets import guard_notice
from wuglab.storage.workspace import Workspace
from wuglab.workflows.results.output_folder import FINGERPRINT, OutputFolder
from wuglab.workflows.results.record import StudyRecord

PLACING_SECONDS = 60


def report_folder(record: StudyRecord, workspace: Workspace) -> Path:
    """Return the folder for a report. An older version of a study gets a subfolder of it."""
    folder = workspace.report_folder(record.name)
    return folder / f"earlier-{record.study.key}" if record.is_superseded else folder


def current_report(record: StudyRecord, workspace: Workspace) -> Path | None:
    """Return the path of the report's page, or None if it is missing or shows other results."""
    folder = report_folder(record, workspace)
    if not (stamp := folder / FINGERPRINT).exists():
        return None
    fingerprint, _, page = stamp.read_text().partition("\n")
    path = folder / page
    return path if fingerprint == record.fingerprint and path.exists() else None


def has_outdated_report(record: StudyRecord, workspace: Workspace) -> bool:
    stamp = report_folder(record, workspace) / FINGERPRINT
    return stamp.exists() and not current_report(record, workspace)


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
    from wuglab.workflows.reporting.render import render  # late, since Matplotlib loads slowly

    drafts = _drafts_folder(workspace)
    with tempfile.TemporaryDirectory(prefix=f"{os.getpid()}-", dir=drafts) as draft:
        planned = OutputFolder(report_folder(record, workspace), workspace)
        files = render(record, Path(draft), planned)
        lock = workspace.scratch_path("report-lock", record.name)
        with patient_lock(lock, "writing this report", PLACING_SECONDS) as held:
            if not held:
                raise ServiceError(
                    "another run is suspended or stuck while it writes this study's report. The "
                    "results are safe: resume or end that run, and use `wuglab report`."
                )
            # Another run may have changed the folder, or superseded this version, meanwhile.
            folder = OutputFolder(report_folder(record, workspace), workspace)
            kept = files.names_left_to_user + folder.replace_by(Path(draft))
            write_whole(folder.path / FINGERPRINT, f"{record.fingerprint}\n{files.index}")
    if kept:
        listener.notice(
            f"these files in {folder.path} are yours or were changed, so they stay as they are: "
            f"{', '.join(kept)}. A new figure, table or report of such a name has a number added."
        )
    if files.guarded_cells:
        listener.notice(guard_notice(files.guarded_cells, "the report's CSV files"))
    return folder.path / files.index


def _drafts_folder(workspace: Workspace) -> Path:
    """Return this machine's folder for drafts, after removing any that killed runs left there."""
    folder = workspace.scratch_path("drafts", socket.gethostname())
    folder.mkdir(exist_ok=True)
    for draft in folder.glob("[0-9]*-*"):
        if not psutil.pid_exists(int(draft.name.partition("-")[0])):
            shutil.rmtree(draft, ignore_errors=True)
    return folder
