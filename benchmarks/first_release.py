"""Installs release 0.1.0 from git, and runs its own benchmarks for comparison."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

COMMIT = "d4e3783"
ROOT = Path(__file__).resolve().parents[1]


def measure() -> Iterator[tuple[str, str]]:
    with TemporaryDirectory() as folder:

        def run(*words: object) -> str:
            command = list(map(str, words))
            return subprocess.check_output(command, cwd=folder, text=True)

        programs = Path(folder, ".venv/bin")
        run("git", "clone", "--quiet", "--no-checkout", ROOT, ".")
        run("git", "checkout", "--quiet", COMMIT)
        run(sys.executable, "-m", "uv", "venv", "--quiet", "--python", sys.executable)
        install = ["--quiet", "--compile-bytecode", "-c", "constraints.txt", "-e", ".", "minisom"]
        run(sys.executable, "-m", "uv", "pip", "install", "--python", programs / "python", *install)
        for part in ("tsom", "scale"):
            for line in run(programs / "python", "benchmarks/run.py", part).splitlines():
                what, figure = line.strip("| ").split(" | ")
                yield f"0.1.0: {what}", figure
        run(programs / "wuglab", "run", "inflection", "--no-mirror")
        started = perf_counter()
        run(programs / "wuglab", "report", "inflection")
        yield "0.1.0: the inflection report", f"{perf_counter() - started:.0f} s"
