"""Deletes a study from the ledger and from the reports."""

import shutil

from wuglab.storage.deletion import delete_study
from wuglab.storage.workspace import Workspace
from wuglab.workflows.results.record import StudyRecord


def remove_study(record: StudyRecord, workspace: Workspace) -> None:
    delete_study(record.ledger, record.name)
    shutil.rmtree(workspace.report_folder(record.name), ignore_errors=True)
