"""Times work in a process of its own, and watches its memory."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

import psutil

_TRAIN = """
import json, logging, resource, sys, time, wuglab
from wuglab.models.kinds import kind_named

logging.disable(logging.WARNING)
kind, data, settings = json.loads(sys.argv[1])
kind_named(kind).learner.warm_up()
started = time.process_time()
wuglab.train(kind, data, **settings)
unit = 1 if sys.platform == "darwin" else 1024
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
print(f"{time.process_time() - started:.1f} s, {peak / 1e6:.0f} MB")
"""


class Cost(NamedTuple):
    seconds: float
    driver_mb: float
    actor_mb: float
    family_mb: float  # of all its processes together


def wuglab(folder: str, *words: str) -> Cost:
    started = perf_counter()
    command = [Path(sys.executable).with_name("wuglab"), *words]
    with (Path(folder) / "log").open("w+") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        driver = actor = family = 0
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
                break
            with suppress(psutil.Error):
                watched = psutil.Process(process.pid)
                driver = max(driver, watched.memory_info().rss)
                everyone = [watched, *watched.children(True)]
                family = max(family, sum(each.memory_info().rss for each in everyone))
                actors = [p for p in watched.children(True) if "Wuglab" in "".join(p.cmdline())]
                actor = max([actor, *(each.memory_info().rss for each in actors)])
        if process.returncode:
            log.seek(0)
            raise RuntimeError(log.read())
    return Cost(perf_counter() - started, driver / 1e6, actor / 1e6, family / 1e6)


def training(kind: str, data: dict, **settings: object) -> str:
    """Give the CPU time of reading the data and training on it, and the process's peak memory."""
    command = [sys.executable, "-c", _TRAIN, json.dumps([kind, data, settings])]
    return subprocess.check_output(command, text=True).strip()
