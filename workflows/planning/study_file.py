"""Reads a study file, with its overrides, and checks the keys that are the study's own."""

import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Annotated, Any
from unicodedata import category, normalize

import pandas as pd
from pydantic import Field, field_validator

from wuglab.corpora.text import read_text, resolve
from wuglab.errors import InputError
from wuglab.storage.workspace import file_name
from wuglab.validated import Validated, unknown
from wuglab.workflows.planning.frames import plain_value
from wuglab.workflows.planning.patterns import expanded
from wuglab.workflows.planning.search_spec import Seed
from wuglab.workflows.workflow import WORKFLOWS, Workflow, workflow_named

BUILT_IN = Path(__file__).parent / "studies"
FROM_PYTHON = "a dict in Python"
LONGEST_NAME_BYTES = 200  # it names a folder


class Definition(Validated):
    name: str
    workflow: str
    seeds: list[Seed] = Field([1, 2, 3, 4, 5], min_length=1)
    datasets: list[Annotated[str, Field(min_length=1)]] = Field(min_length=1)
    data: dict[str, dict[str, Any]] = Field({})
    models: dict[str, dict[str, Any]] = Field(min_length=1)
    search: dict[str, Any] | None = None
    defaults: dict[str, Any] | None = None
    skip_unusable: bool | None = None

    @field_validator("name")
    @classmethod
    def _fit_for_a_folder(cls, name: str) -> str:
        if not _is_legible(name):
            raise ValueError("a name needs a letter, and no control character")
        if len(file_name(name).encode()) > LONGEST_NAME_BYTES:
            raise ValueError("this name is too long")
        return normalize("NFC", name)

    @field_validator("seeds", "datasets")
    @classmethod
    def _distinct(cls, values: list[Any]) -> list[Any]:
        if len(set(values)) < len(values):
            raise ValueError("a value is repeated, so it would count twice")
        return values

    @field_validator("data", "models")
    @classmethod
    def _plain_labels(cls, tables: dict[str, Any]) -> dict[str, Any]:
        if any("." in label or not _is_legible(label) for label in tables):
            raise ValueError("a label needs a letter, and holds no dot or control character")
        return tables


@dataclass(frozen=True)
class StudyFile:
    place: str  # as the user named it
    origin: Path | str  # the user's file, or else words that say where the study is from
    base: Path  # for relative paths
    definition: Definition
    workflow: Workflow
    dropped: tuple[str, ...]  # datasets that the file lists and an override leaves out
    problems: tuple[str, ...] = ()  # of its own keys; planning reports them with all the others


def built_in_studies() -> list[str]:
    return sorted(path.stem for path in BUILT_IN.glob("*.toml"))


def read_study(
    study: str | Path | Mapping[str, Any], overrides: Mapping[str, Any], frames: Path | None = None
) -> StudyFile:
    """Read a study from a dict, a file or a built-in name.

    An override's key is dotted, as in models.tsom.side. DataFrames are written to `frames`.
    """
    origin: Path | str
    if isinstance(study, Mapping):
        place, origin, base = "the study", FROM_PYTHON, Path.cwd()
        values = plain_value(_with_named_frames(study), frames)
    else:
        place, (origin, base, values) = str(study), _read_file(study)
    values = json.loads(normalize("NFC", json.dumps(values, ensure_ascii=False, default=str)))
    listed = values.get("datasets")
    try:
        name = overrides.get("workflow", values.get("workflow"))
        if not isinstance(name, str):
            raise InputError(
                f'say which workflow to use, as in workflow = "inflection". '
                f"Choose from: {', '.join(WORKFLOWS)}."
            )
        workflow = workflow_named(name)
        values.setdefault("models", deepcopy(workflow.default_models))
        for key, value in overrides.items():
            _override(values, key, plain_value(value, frames))
        definition, problems = _parsed(values)
        before = [str(entry) for entry in listed] if isinstance(listed, list) else []
        datasets = expanded(definition.datasets, definition.data, base)
        with suppress(InputError):
            before = expanded(before, definition.data, base)
    except InputError as error:
        raise error.at(place) from None
    dropped = tuple(entry for entry in before if entry not in datasets)
    definition = definition.model_copy(update={"datasets": datasets})
    return StudyFile(
        place, origin, base, definition, workflow, dropped, problems.at(place).problems
    )


def _parsed(values: dict[str, Any]) -> tuple[Definition, InputError]:
    """Validate a study. If only keys such as `seeds` are wrong, go on without them."""
    try:
        return Definition.parse(values), InputError()
    except InputError as error:
        needed = ("workflow", "datasets", "data", "defaults", "models", "search")
        with suppress(InputError):
            rest = {key: value for key, value in values.items() if key in needed}
            return Definition.parse(rest | {"name": "study", "seeds": [1]}), error
        raise


def _read_file(study: str | Path) -> tuple[Path | str, Path, dict[str, Any]]:
    """Return the study's origin, the folder that its paths start from, and its values."""
    place, path = str(study), resolve(study, Path.cwd())
    origin: Path | str = path.resolve()
    base = path.parent
    if place in built_in_studies() and not path.is_file():
        origin = f"the built-in study {place}"
        own = BUILT_IN / place  # the folder of a study that comes with data
        path, base = BUILT_IN / f"{place}.toml", own if own.is_dir() else Path.cwd()
    elif not path.suffix and not path.exists():
        raise InputError(f"{unknown('study', place, built_in_studies())} Or name a study file.")
    text = read_text(path)
    try:
        return origin, base, {"name": path.stem} | tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{place}: this is not valid TOML: {error}.{_toml_hint(text)}") from None


def _with_named_frames(study: Mapping[str, Any]) -> dict[str, Any]:
    """Give each DataFrame in `datasets` a table in `data`, called data, data-2 and so on."""
    entries, tables = study.get("datasets"), study.get("data", {})
    if not isinstance(entries, list | tuple) or not isinstance(tables, Mapping):
        return dict(study)
    tables = {k: {"path": v} if isinstance(v, pd.DataFrame) else v for k, v in tables.items()}
    labels, listed = chain(["data"], (f"data-{number}" for number in count(2))), []
    for entry in entries:
        if isinstance(frame := entry, pd.DataFrame):
            entry = next(label for label in labels if "path" not in tables.get(label, {}))
            tables[entry] = {**tables.get(entry, {}), "path": frame}
        listed.append(entry)
    return {**study, "datasets": listed, "data": tables}


def _is_legible(name: str) -> bool:
    return bool(name.strip()) and not any(category(sign) in ("Cc", "Cs") for sign in name)


def _override(values: dict[str, Any], key: str, value: Any) -> None:
    *tables, last = (part.strip(' "') for part in key.split("."))
    for name in tables:
        values = values.setdefault(name, {})
        if not isinstance(values, dict):
            raise InputError(f"cannot set {key}: {name} is not a table")
    values[last] = value


def _toml_hint(text: str) -> str:
    hints = {
        "“”‘’„«": " It has curly quotes: use straight ones.",
        "\u2212": " It has the minus sign U+2212: use a hyphen.",
        "\u00a0": " It has a no-break space: use a plain one.",
        "\\": " Write a path with /, or between single quotes.",
    }
    return "".join(hint for signs, hint in hints.items() if any(sign in text for sign in signs))
