"""Finds a study in the ledger, and gives its tables."""

from collections.abc import Iterator
from unicodedata import normalize

import pandas as pd

from wuglab.errors import InputError
from wuglab.storage import outcomes, studies
from wuglab.storage.workspace import Workspace
from wuglab.validated import unknown
from wuglab.workflows.results.record import LABELS, StudyRecord
from wuglab.workflows.workflow import TableSource


def record_named(workspace: Workspace, name: str) -> StudyRecord:
    ledger = workspace.open()
    return StudyRecord(ledger, studies.study_named(ledger, normalize("NFC", name)))


def all_records(workspace: Workspace) -> list[StudyRecord]:
    ledger = workspace.open()
    return [StudyRecord(ledger, study) for study in studies.latest_versions(ledger)]


def table_parts(record: StudyRecord, name: str) -> Iterator[pd.DataFrame]:
    """At least one part, and all with the same columns."""
    sources: dict[str, TableSource] = {"trials": lambda _: iter([record.trial_table])}
    sources |= {"epochs": _epochs, **record.workflow.tables()}
    if name not in sources:
        raise InputError(unknown("table", name, list(sources)))
    parts = sources[name](record) if record.finished or name == "trials" else iter([])
    yield next(parts, record.trial_table[LABELS].iloc[:0])
    yield from parts


def _epochs(record: StudyRecord) -> Iterator[pd.DataFrame]:
    columns = ["epoch", *outcomes.curve_names(record.ledger, record.study.key)]
    return record.by_trial(lambda trial: record.epochs(trial).reindex(columns=columns))
