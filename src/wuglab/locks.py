"""Locks between processes, for which no wait is silent or endless."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic

import psutil
from filelock import FileLock, Timeout

QUIET_SECONDS = 3


@contextmanager
def patient_lock(path: Path, work: str, seconds: float) -> Iterator[bool]:
    """Try to hold a lock, and tell whether that worked.

    The wait ends after so many seconds, or as soon as the holder turns out to be suspended.
    `work` says what the holder does, such as "compiling the kernels".
    """
    lock, holder, started = FileLock(path), path.with_suffix(".holder"), monotonic()
    announced = False
    while True:
        with suppress(Timeout):
            lock.acquire(timeout=QUIET_SECONDS)
            holder.write_text(str(psutil.Process().pid), encoding="ascii")
            break
        if _is_suspended(holder) or monotonic() - started > seconds:
            break
        if not announced:
            logging.getLogger("wuglab").warning("Waiting for another run, which is %s.", work)
            announced = True
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _is_suspended(holder: Path) -> bool:
    try:
        process = psutil.Process(int(holder.read_text(encoding="ascii")))
        return process.status() == psutil.STATUS_STOPPED
    except (OSError, ValueError, psutil.Error):
        return False
