"""What the orchestrator asks of a job, and what a worker answers."""

from dataclasses import dataclass
from typing import Protocol

from wuglab.storage.records import Curve, Outcome


class Work(Protocol):
    """A job in progress."""

    curve: Curve  # a point for each epoch done

    @property
    def epochs(self) -> int:
        """Return the most epochs that the job will take."""

    @property
    def done(self) -> bool: ...

    def advance(self) -> None:
        """Train for one epoch."""

    def snapshot(self) -> bytes: ...

    def restore(self, snapshot: bytes) -> None: ...

    def finish(self) -> Outcome: ...


class Job(Protocol):
    """One trial, ready to run. It is pickled to a worker, so it carries all its data."""

    @property
    def kind(self) -> str: ...

    def prepare(self) -> None:
        """Fill the node's caches for this kind of job. One process of a node does so at a time."""

    def start(self) -> Work: ...


@dataclass(frozen=True)
class Progress:
    curve: Curve
    epochs: int
    snapshot: bytes | None


@dataclass(frozen=True)
class Failure:
    """The job raised an error, and would again."""

    error: str
    traceback: str


@dataclass(frozen=True)
class Loss:
    """The worker went away, so another may do better."""

    cause: str


Reply = Progress | Outcome | Failure | Loss
