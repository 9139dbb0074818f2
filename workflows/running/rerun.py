"""Recognises a study that has been run to its end and has not changed, without planning it again.

Planning reads and annotates every dataset, which is most of the time of a run that trains nothing.
"""

import json
import sys
from contextlib import suppress
from hashlib import file_digest
from pathlib import Path
from typing import Any

from wuglab.corpora.named.downloads import cache_folder
from wuglab.corpora.text import resolve
from wuglab.files import FileDigests, write_whole
from wuglab.models.kinds import KINDS
from wuglab.orchestrator.host import code_version
from wuglab.storage import studies
from wuglab.storage.workspace import Workspace
from wuglab.workflows.planning.identity import digest_of
from wuglab.workflows.planning.study_file import StudyFile
from wuglab.workflows.results.inputs import texts_in
from wuglab.workflows.results.record import StudyRecord


class LastRun:
    """A note in the workspace of all that a finished study's plan depended on.

    Make this before planning, so that whatever changes meanwhile is noticed by the next run.
    """

    def __init__(self, study: StudyFile, workspace: Workspace) -> None:
        self._name, self._workspace = study.definition.name, workspace
        self._is_valid = not study.problems
        self._circumstances = _circumstances(study)

    def if_unchanged(self) -> tuple[StudyRecord, list[str]] | None:
        """Return the study's record and its plan's notices, if it would be planned as before."""
        if not (self._is_valid and self._workspace.exists):
            return None
        try:
            note = json.loads(self._note_file.read_text(encoding="utf-8"))
        except (OSError, ValueError):
            return None
        if note["circumstances"] != self._circumstances:
            return None
        if any(_content(Path(path)) != digest for path, digest in note["files"].items()):
            return None
        ledger = self._workspace.create()
        if (key := studies.latest_key(ledger, self._name)) is None:
            return None
        record = StudyRecord(ledger, studies.study_at(ledger, key))
        return (record, note["notices"]) if _identity(record) == note["study"] else None

    def note(self, record: StudyRecord, files: FileDigests, notices: list[str]) -> None:
        """Note a study, if no run could have anything left to do for it.

        A search may try a lost candidate again, and a plug-in's code may change at any time.
        """
        trials = record.trials + studies.trials_of(record.ledger, record.study.key, auxiliary=True)
        is_done = all(trial.status == "finished" and trial.kind in KINDS for trial in trials)
        if is_done and not record.study.definition.keys() & {"search", "skipped"}:
            note = {"circumstances": self._circumstances, "study": _identity(record)}
            contents = {str(path): digest for path, digest in files.items()}
            write_whole(self._note_file, json.dumps(note | {"files": contents, "notices": notices}))

    @property
    def _note_file(self) -> Path:
        return self._workspace.scratch_path("planned", self._name)


def _identity(record: StudyRecord) -> str:
    return f"{record.study.digest} {record.study.created_at}"


def _circumstances(study: StudyFile) -> str:
    """Hash the study file, the code that plans it, and what its texts would name as paths."""
    definition = study.definition.model_dump()
    libraries = sorted(file.name for path in sys.path for file in Path(path).glob("*.dist-info"))
    named = {text: _found_at(resolve(text, study.base)) for text in texts_in(definition)}
    places = [str(study.origin), str(study.base.absolute()), str(cache_folder())]
    return digest_of([repr(definition), study.dropped, places, named, code_version(), libraries])


def _found_at(path: Path) -> Any:
    """Describe a path, since a new file or folder can take the place of a dataset of its name."""
    with suppress(OSError, ValueError):
        return sorted(map(str, path.iterdir())) if path.is_dir() else path.exists()
    return None


def _content(path: Path) -> str | None:
    """Hash a file as `note_read` does. Anything else, such as a pipe, is not read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
    return None
