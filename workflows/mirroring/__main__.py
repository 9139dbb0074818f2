"""The mirror's process. It follows a study until it gets an order, or its parent is gone."""

import json
import logging
import os
import sys
import time
import warnings
from functools import partial
from queue import Empty, Queue
from threading import Thread
from typing import Any, TextIO

from filelock import FileLock

from wuglab.storage import studies
from wuglab.storage.mirror import Mirror
from wuglab.storage.ownership import own_marks
from wuglab.storage.secrets import redact
from wuglab.storage.workspace import Workspace
from wuglab.workflows.mirroring.runs import due_runs
from wuglab.workflows.mirroring.table_view import table_view
from wuglab.workflows.results.record import StudyRecord

PAUSE_SECONDS = 2.0
PAUSE_AFTER_A_FAULT = 15.0


class Follower:
    def __init__(self, key: int, name: str) -> None:
        self.workspace = Workspace.locate()
        self.ledger = self.workspace.open()
        self.key, self.name = key, name  # after a deletion, the ledger no longer has the name
        self.lock = FileLock(self.workspace.note("mirror-lock", self.name))
        self.mirror: Mirror | None = None
        self.states: dict[str, str] | None = None
        # MLflow prints links of its own, which would garble our messages.
        self.messages = os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    def say(self, **message: Any) -> None:
        print(json.dumps(message), file=self.messages, flush=True)

    def attempt(self, order: dict[str, Any] | None) -> str | None:
        """Mirror the study once, and return what went wrong, if anything did."""
        try:
            with self.lock:
                self.mirror = self.mirror or Mirror(self.workspace, self.name)
                if order and "delete" in order:
                    self.mirror.delete(set(order["delete"]))
                else:
                    self.catch_up(self.mirror, final=order is not None)
        except Exception as error:
            self.mirror = self.states = None
            return self.explain(error)
        return None

    def catch_up(self, mirror: Mirror, *, final: bool) -> None:
        """Mirror the latest version. Only the run that made that version writes its summary."""
        study = studies.study_named(self.ledger, self.name)
        record, closing = StudyRecord(self.ledger, study), final and study.key == self.key
        runs = due_runs(record, self.workspace, final=closing)
        candidates = studies.trials_of(self.ledger, study.key, candidates=True)
        current = (
            {trial.trial for trial in [*record.trials, *candidates]} | runs.keys() | {"summary"}
        )
        if self.states is None or final:
            self.states = mirror.survey(current, partial(own_marks, self.ledger, self.name))
        if closing:
            mirror.share_view(table_view(record))
        for trial, (state, content) in runs.items():
            if self.states.get(trial) != state:
                mirror.write(trial, state, content())
                self.states[trial] = state
                self.say()

    def explain(self, error: Exception) -> str:
        text = f"{type(error).__name__}: {error}"
        for address in (self.workspace.tracking_uri, self.workspace.database_url):
            text = redact(text, address or "")
        text = text.partition("\n")[0][:300].rstrip(".") + "."
        if not self.workspace.tracking_uri and "atabase" in text and "full" not in text:
            text += " If mlflow.db is broken, delete it and the folder artifacts."
        return text


def _detached_input() -> TextIO:
    """Move standard input aside. On Windows, a library cannot load while a thread reads it."""
    lines = os.fdopen(os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return lines


def _await_order(lines: TextIO, orders: Queue[dict[str, Any]]) -> None:
    for line in lines:
        orders.put(json.loads(line))
    os._exit(0)


def main() -> None:
    logging.disable()  # libraries would log the server's address, with its password
    warnings.filterwarnings("ignore", ".*An input example")  # making one would load every model
    orders: Queue[dict[str, Any]] = Queue()
    Thread(target=_await_order, args=[_detached_input(), orders], daemon=True).start()
    follower = Follower(int(sys.argv[1]), sys.argv[2])
    pause = 0.1
    while True:
        try:
            order = orders.get(timeout=pause)
            break
        except Empty:
            started = time.monotonic()
            pause = PAUSE_AFTER_A_FAULT if follower.attempt(None) else PAUSE_SECONDS
            pause += min(time.monotonic() - started, 10)  # listing a large study is not free
    problem = follower.attempt(order) and follower.attempt(order)
    follower.say(problem=problem, experiment=follower.mirror and follower.mirror.experiment)
    os._exit(0)


if __name__ == "__main__":
    main()
