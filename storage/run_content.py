"""What is written to MLflow for one run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

Point = tuple[str, int, float | None]
"""A metric's name, a step and a value."""


@dataclass(frozen=True)
class DatasetCard:
    name: str
    digest: str
    profile: dict[str, Any]


@dataclass(frozen=True)
class RunContent:
    name: str
    started_at: datetime  # a moment that the ledger records, which marks the run as its own
    ended_at: datetime
    failed: bool = False
    parent: str | None = None  # the name under which another run was written before this one
    tags: Mapping[str, Any] = field(default_factory=dict)  # None removes one
    revised: Mapping[str, float | None] = field(default_factory=dict)  # metrics that may change
    revision: int = 0  # their step, as MLflow shows the value with the highest
    description: str = ""  # in Markdown
    pages: Mapping[str, Path] = field(default_factory=dict)  # by file name; linked from the run
    # The rest is costly, and is written again only when this version changes.
    bulk_version: str = "none"
    disposable: bool = False  # then as a new run, so that no earlier file stays
    dataset: DatasetCard | None = None
    params: Mapping[str, Any] = field(default_factory=dict)  # these can never change
    curves: Sequence[Point] = ()
    write_files: Callable[[Path], object] | None = None  # a folder `model` becomes a logged model
