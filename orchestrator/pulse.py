"""Tells a worker whose process is stopped from one that is only slow, by asking its node."""

from functools import cache
from time import monotonic
from typing import Any

import ray

QUIET_SECONDS = 15  # before the node is asked, and between questions
STOPPED_SECONDS = 40  # that a stopped worker is given to go on


@cache
def _probe() -> Any:
    def is_stopped(pid: int, end_it: bool) -> bool:
        import psutil

        process = psutil.Process(pid)
        stopped = process.status() in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)
        if stopped and end_it:
            process.kill()
        return stopped

    return ray.remote(num_cpus=0, max_retries=0)(is_stopped)


class Pulse:
    """Watches one call to a worker. A worker that stays stopped is killed, and so is lost."""

    def __init__(self, pid: int, place: Any) -> None:
        self._pid, self._place = pid, place
        self._asked_at = monotonic()
        self._question: Any = None
        self.stopped_at: float | None = None

    def has_just_stopped(self) -> bool:
        """Take the next step without waiting, and tell whether the worker is newly stopped."""
        if self._question is None:
            if monotonic() - self._asked_at > QUIET_SECONDS:
                self._asked_at = now = monotonic()
                overdue = self.stopped_at is not None and now - self.stopped_at > STOPPED_SECONDS
                probe = _probe().options(scheduling_strategy=self._place)
                self._question = probe.remote(self._pid, overdue)
            return False
        if not ray.wait([self._question], timeout=0)[0]:
            return False
        question, self._question, before = self._question, None, self.stopped_at
        try:
            stopped = ray.get(question)
        except ray.exceptions.RayError:  # the worker or its node is gone, as its call will show
            return False
        self.stopped_at = (before or monotonic()) if stopped else None
        return stopped and before is None
