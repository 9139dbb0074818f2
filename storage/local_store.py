"""MLflow's own database and artifacts, in a workspace that names no MLflow server."""

import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

STUDY_TAG = "wuglab.study"

# MLflow misreads a path that has % or ? in it, so whoever uses this works in the folder.
RELATIVE_URI = "sqlite:///mlflow.db"


@dataclass(frozen=True)
class LocalStore:
    folder: Path

    @property
    def database(self) -> Path:
        return self.folder / "mlflow.db"

    @property
    def artifacts(self) -> Path:
        return self.folder / "artifacts"

    def enter(self) -> str:
        """Make the folder the current one, and give the store's URI, creating it if need be."""
        os.chdir(self.folder)
        with FileLock(self.folder / ".mlflow.lock"):
            if not self.database.exists():
                self._create()
        return RELATIVE_URI

    def follow_move(self) -> None:
        """Update MLflow's absolute paths, which go stale when a workspace is moved or copied."""
        if not self.database.exists():
            return
        values = {"root": self.artifacts.as_uri(), "tag": STUDY_TAG}
        stale = """experiment_id IN (
            SELECT experiment_id FROM experiments JOIN experiment_tags USING (experiment_id)
            WHERE key = :tag AND artifact_location != :root)"""
        # A broken mirror must not keep anyone from the ledger. `wuglab sync` reports it.
        with suppress(sqlite3.Error), closing(sqlite3.connect(self.database)) as store, store:
            if store.execute(f"SELECT 1 FROM experiments WHERE {stale}", values).fetchone():
                run_root = ":root || '/' || run_uuid || '/artifacts'"
                store.execute(f"UPDATE runs SET artifact_uri = {run_root} WHERE {stale}", values)
                model_root = ":root || '/models/' || model_id || '/artifacts'"
                store.execute(
                    f"UPDATE logged_models SET artifact_location = {model_root} WHERE {stale}",
                    values,
                )
                store.execute(
                    f"UPDATE experiments SET artifact_location = :root WHERE {stale}", values
                )

    def add_history(self, run: str, time: int, points: Iterable[tuple[str, int, float]]) -> None:
        """Store finite points that are not their metric's last, much faster than MLflow does."""
        with closing(sqlite3.connect(self.database, timeout=60)) as store, store:
            store.executemany(
                'INSERT OR IGNORE INTO metrics (run_uuid, timestamp, "key", step, value, is_nan) '
                "VALUES (?, ?, ?, ?, ?, 0)",
                ((run, time, *point) for point in points),
            )

    def _create(self) -> None:
        """Create the store under another name first, since a half-made one cannot be opened."""
        from mlflow.store.tracking.sqlalchemy_store import SqlAlchemyStore

        # The notes say which studies an earlier store had.
        for leftover in [
            *self.folder.glob(".mlflow-new.db*"),
            *self.folder.glob(".notes/mirrored-*"),
        ]:
            leftover.unlink()
        SqlAlchemyStore("sqlite:///.mlflow-new.db", self.artifacts.as_uri()).engine.dispose()
        for journal in self.folder.glob("mlflow.db-*"):
            journal.unlink()
        (self.folder / ".mlflow-new.db").rename(self.database)
