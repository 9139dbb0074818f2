"""Does the slow steps of planning, such as reading many large datasets, on this machine's cores."""

import os
from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import TypeVar

import psutil

from wuglab.errors import InputError, ServiceError
from wuglab.files import FileDigests, files_read, note_digests
from wuglab.helper_process import serve

SLOW_SECONDS = 10  # less work than this is done before helper processes would have gained much
BYTES_A_HELPER = 2_000_000_000  # the most that reading and annotating a dataset usually takes
SECONDS_BETWEEN_COUNTS = 5

Result = TypeVar("Result")


def results_of(
    jobs: Sequence[Callable[[], Result]], count: Callable[[int], None]
) -> list[Result | InputError]:
    """Return each job's result or refusal. If that takes long, `count` hears how many are done."""
    results: list[Result | InputError] = []
    counted = monotonic()
    for result, digests in _outcomes(jobs):
        note_digests(digests)
        results.append(result)
        if monotonic() - counted > SECONDS_BETWEEN_COUNTS and len(results) < len(jobs):
            count(len(results))
            counted = monotonic()
    return results


def _outcomes(
    jobs: Sequence[Callable[[], Result]],
) -> Iterator[tuple[Result | InputError, FileDigests]]:
    """Do the jobs here, until those that are left look slow enough for helper processes."""
    started = monotonic()
    for done, job in enumerate(jobs):
        left = jobs[done:]
        is_slow = done and (monotonic() - started) / done * len(left) > SLOW_SECONDS
        if is_slow and (helpers := min(len(left), _room_for_helpers())) > 1:
            yield from _by_helpers(left, helpers)
            return
        yield _outcome(job)


def _room_for_helpers() -> int:
    from joblib import cpu_count  # which counts only the cores of an allocation or a container

    return int(min(cpu_count(), psutil.virtual_memory().available // BYTES_A_HELPER))


def _by_helpers(
    jobs: Sequence[Callable[[], Result]], helpers: int
) -> Iterator[tuple[Result | InputError, FileDigests]]:
    from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

    pool = ProcessPoolExecutor(helpers, initializer=serve, initargs=[os.getpid()])
    try:
        yield from pool.map(_outcome, jobs)
    except BrokenProcessPool:
        raise ServiceError(
            "a process that was reading a dataset has ended, perhaps for lack of memory. Set "
            "LOKY_MAX_CPU_COUNT=1 to read one dataset at a time."
        ) from None
    finally:
        pool.shutdown(kill_workers=True)


def _outcome(job: Callable[[], Result]) -> tuple[Result | InputError, FileDigests]:
    with files_read() as digests:
        try:
            return job(), digests
        except InputError as error:
            return error, digests
