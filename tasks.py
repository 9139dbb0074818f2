"""Runs a task in .venv, which it makes first if need be: python tasks.py TASK

It needs only the standard library, so that one command works on every platform.
"""

import shlex
import subprocess
import sys
import venv
from argparse import ArgumentParser
from os import environ
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / environ.get("VENV", ".venv")
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")

EXTRAS = {"install": "", "demo": "", "benchmark": "[benchmark]"}  # the other tasks need [dev]
TASKS = {
    "install": [],
    "install-dev": [],  # with the tools of the other tasks
    "demo": [  # a part of each built-in study, whose whole run then trains only the rest
        "wuglab run inflection --set seeds=[1,2,3] --set models={tsom={}}"
        """ --set 'datasets=["eng", "deu", "ita"]'""",
        "wuglab run phonotactics --set seeds=[1,2,3] --set models={cnet={},maxent={},ngram={}}"
        """ --set 'datasets=["arabic-roots"]'""",
    ],
    "test": ["pytest -n 2 -m 'not slow'"],
    "test-interface": ["pytest -n 2 -m 'not slow' tests/python tests/cli tests/storage"],
    "test-slow": ["pytest -n 3 --dist worksteal -m 'slow and not long'"],
    "test-long": ["pytest -n 2 -m long"],
    "test-slurm": ["pytest tests/faults/test_slurm.py"],
    "lint": [
        "ruff check",
        "ruff format --check",
        *(f"mypy --platform {platform}" for platform in ("linux", "darwin", "win32")),
        "lint-imports",
    ],
    "wheels": ["python scripts/check_wheels.py"],
    "benchmark": ["python benchmarks/run.py"],
}


def run(command: str) -> None:
    program, *arguments = shlex.split(command)
    print(command, flush=True)
    with subprocess.Popen([PROGRAMS / program, *arguments], cwd=ROOT) as process:
        while process.returncode is None:
            try:
                process.wait()
            except KeyboardInterrupt:  # the program has had it too, and is cleaning up
                continue
    if process.returncode:
        sys.exit(process.returncode)


def install(extras: str) -> None:
    stamp = VENV / f".installed{extras}"
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "constraints.txt"))
    if stamp.exists() and stamp.stat().st_mtime >= changed:
        return
    if not PROGRAMS.exists():
        venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
    pip = "python -m pip install --quiet --disable-pip-version-check"
    run(f"{pip} -c constraints.txt -e .{extras}")
    stamp.touch()


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    task = parser.parse_args().task
    install(EXTRAS.get(task, "[dev]"))
    for each in TASKS[task]:
        run(each)
