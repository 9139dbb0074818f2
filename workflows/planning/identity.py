"""What makes two trials the same. Stored results hang on this, so tests pin its output."""

import json
from collections.abc import Mapping
from hashlib import blake2b, sha256
from typing import Any

from wuglab.models.base import Settings
from wuglab.models.kinds import kind_named
from wuglab.storage.records import Configuration
from wuglab.workflows.workflow import Workflow

ID_BYTES = 10  # among a billion trials, the chance of a clash is under one in a million

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":"), allow_nan=False).encode


def digest_of(value: Any) -> str:
    return sha256(_canonical(value).encode()).hexdigest()


def configuration_of(kind: str, settings: Settings) -> Configuration:
    """Describe resolved settings. Each has its one type by now, so 1 and 1.0 are the same."""
    text, revision = settings.model_dump_json(), kind_named(kind).revision
    digest = sha256(f"{kind} {revision} {text}".encode()).hexdigest()
    return Configuration(digest, kind, revision, text)


def trial_ids(
    workflow: Workflow, configuration: str, data: str, splits: Mapping[int, str]
) -> list[str]:
    """Make an id for each seed, from the digests of the settings, the data and the seed's split."""
    shared = f"{workflow.name} {workflow.revision} {configuration} {data}"
    return [
        blake2b(f"{shared} {split} {seed}".encode(), digest_size=ID_BYTES).hexdigest()
        for seed, split in splits.items()
    ]
