"""Checks that every Python and platform in docs/install.md can install wuglab from wheels alone."""

import subprocess
import sys

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
PLATFORMS = (
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
)


def resolves(python: str, platform: str) -> bool:
    command = [sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--extra=dev"]
    command += ["--constraints", "constraints.txt", "--only-binary", ":all:", "--quiet"]
    command += ["--python-version", python, "--python-platform", platform]
    status = subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode
    print(f"Python {python} on {platform}: {'fails' if status else 'wheels'}", flush=True)
    return not status


if __name__ == "__main__":
    results = [resolves(python, platform) for python in PYTHONS for platform in PLATFORMS]
    sys.exit(not all(results))
