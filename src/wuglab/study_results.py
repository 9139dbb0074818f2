"""A study's results, as users hold them."""

from pathlib import Path

import pandas as pd

from wuglab.orchestrator.events import Listener
from wuglab.storage.workspace import Workspace
from wuglab.workflows.reporting.publish import publish
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.study_metrics import measured
from wuglab.workflows.results.tables import table_parts


class Results:
    """The latest version of a study, as it stood when first read."""

    def __init__(self, workspace: Workspace, record: StudyRecord) -> None:
        self._workspace = workspace
        self._record = record

    def __repr__(self) -> str:
        finished, total = len(self._record.finished), len(self._record.trials)
        return f"<Results of {self._record.name!r}: {finished} of {total} trials finished>"

    def table(self, name: str) -> pd.DataFrame:
        """`trials`, `epochs`, `words`, `symbols`, or one that the workflow adds."""
        return pd.concat(table_parts(self._measured(), name), ignore_index=True)

    def report(self) -> Path:
        """Write the report, and give the path of its page."""
        return publish(self._measured(), self._workspace, Listener())

    def _measured(self) -> StudyRecord:
        self._record = measured(self._record, Listener())
        return self._record
