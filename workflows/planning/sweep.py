"""Expands a `[models.NAME]` table into its settings."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, Self

from wuglab.corpora.text import read_text, resolve
from wuglab.errors import InputError, Problems
from wuglab.models.base import Settings
from wuglab.models.kinds import kind_named, kind_names
from wuglab.storage.records import Variant
from wuglab.validated import unknown
from wuglab.workflows.planning.ranges import SettingRange, checked_range, is_range, types_of
from wuglab.workflows.workflow import Workflow

_as_json = json.JSONEncoder(ensure_ascii=False).encode


@dataclass(frozen=True)
class Sweep:
    """A `[models.NAME]` table, sorted into single values, lists to sweep and ranges to search."""

    label: str
    kind: str
    datasets: list[str] | None  # on these alone
    fixed: dict[str, Any]
    axes: dict[str, list[Any]]
    ranges: dict[str, SettingRange]

    @classmethod
    def of(cls, label: str, table: dict[str, Any], workflow: Workflow) -> Self:
        values = dict(table)
        kind, datasets = values.pop("kind", label), values.pop("datasets", None)
        if kind not in kind_names() or not workflow.trains(kind):
            problem = unknown(f"kind of model for {workflow.name}", str(kind), [*workflow.kinds])
            raise InputError(problem + ("" if "kind" in table else ' A variant needs kind = "…".'))
        if datasets is not None and not (isinstance(datasets, list) and datasets):
            raise InputError(f'datasets = {datasets!r}: give a list, such as ["mine"]')
        schema, problems, ranges = kind_named(kind).settings, Problems(), {}
        for name in [name for name, value in values.items() if is_range(schema, name, value)]:
            with problems.gathered():
                ranges[name] = checked_range(schema, name, values.pop(name))
        problems.check()
        axes = {
            name: value
            for name, value in values.items()
            if _is_axis(value, takes_list=not types_of(schema, name).isdisjoint({list, tuple}))
        }
        for name, axis in axes.items():
            if not axis or len({_key(value) for value in axis}) < len(axis):
                raise InputError(f"{name} = {axis!r}: a sweep needs values, and each only once")
        fixed = {name: value for name, value in values.items() if name not in axes}
        return cls(label, kind, datasets, fixed, axes, ranges)

    @property
    def size(self) -> int:
        return math.prod(map(len, self.axes.values()))

    def points(self) -> Iterator[dict[str, Any]]:
        """Give each combination of the axes' values."""
        for values in product(*self.axes.values()):
            yield dict(zip(self.axes, values, strict=True))

    def label_at(self, point: dict[str, Any]) -> str:
        return " ".join([self.label, *(f"{name}={_shown(v)}" for name, v in point.items())])

    def variant(
        self, point: dict[str, Any], base: Path, searched: dict[str, Any] | None = None
    ) -> tuple[Variant, Settings]:
        """Validate the settings at one point of the sweep, with a value for each range."""
        schema, values = kind_named(self.kind).settings, self.fixed | point | (searched or {})
        named = {name: values[name] for name in (*schema.files, "preset") if name in values}
        settings = parse_settings(schema, values, base)
        return Variant(
            self.label, self.label_at(point), json.dumps(point), json.dumps(named)
        ), settings


def preset_applied(schema: type[Settings], values: dict[str, Any]) -> dict[str, Any]:
    """Replace the key `preset` by its settings, under those that stand beside it."""
    if "preset" not in values:
        return values
    name = values["preset"]
    if not isinstance(name, str) or name not in schema.presets:
        raise InputError(unknown("preset", str(name), list(schema.presets)))
    beside = {key: value for key, value in values.items() if key != "preset"}
    return schema.overridden(schema.presets[name], beside)


def parse_settings(
    schema: type[Settings],
    values: dict[str, Any],
    base: Path,
    earlier: dict[str, Any] | None = None,
) -> Settings:
    """Validate settings, with a preset expanded and each file's text in place of its path.

    `earlier` holds further settings, whose files have been read already.
    """
    values, texts = preset_applied(schema, values), {}
    for name, canonical in schema.files.items():
        if isinstance(path := values.get(name), str | Path):
            text = read_text(resolve(path, base))
            try:
                texts[name] = canonical(text)
            except InputError as error:
                raise error.at(str(path)) from None
    return schema.parse((earlier or {}) | values | texts)


def _is_axis(value: Any, takes_list: bool) -> bool:
    if not isinstance(value, list):
        return False
    return not takes_list or (bool(value) and all(isinstance(item, list) for item in value))


def _key(value: Any) -> Any:
    return value if isinstance(value, int | float | str) else repr(value)


def _shown(value: Any) -> str:
    return value if isinstance(value, str) else _as_json(value)
