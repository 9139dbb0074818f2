"""A search's winner as a table for a study file, which trains the same model with this release."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from wuglab.errors import InputError
from wuglab.models.kinds import kind_named, kind_names
from wuglab.storage import studies
from wuglab.storage.records import CandidateResult, Trial
from wuglab.workflows.planning.sweep import parse_settings
from wuglab.workflows.reporting.document import Block, Caution, Verbatim
from wuglab.workflows.reporting.wording import listed
from wuglab.workflows.results.record import StudyRecord


def settings_to_copy(record: StudyRecord, best: CandidateResult) -> list[Block]:
    """Write the model's table with the winner's values, and with any default that has changed."""
    trials = _trials_of(record, best)
    table = record.study.definition["models"][best.model] | best.settings
    table |= trials[0].swept if trials else {}
    written = set(table)
    try:
        # To state one setting may move another whose default follows it, so look again.
        while (changed := _changed(record, trials, table)) and (
            stated := {n: v for n, v in changed.items() if v is not None and table.get(n) != v}
        ):
            table |= stated
        # What follows from the rest is left out, so that the table still suits other data.
        for name in [name for name in reversed(table) if name not in written]:
            without = {other: value for other, value in table.items() if other != name}
            with suppress(InputError):
                table = without if _changed(record, trials, without) == changed else table
        problem = changed and f"its defaults for {listed(changed)} have changed"
    except InputError as error:
        problem = " ".join(error.problems).rstrip(".")
    label = best.model
    if best.dataset:
        table = {"kind": label, **table, "datasets": [best.dataset]}
        label = f"{label}-{best.dataset}"
    if trials and (size := trials[0].size):
        table = {"kind": best.model, **table}
        label = f"{label}-{size.number}"
    lines = [f"{_key(name)} = {_value(value)}" for name, value in table.items()]
    toml = Verbatim("\n".join([f"[models.{_key(label)}]", *lines]))
    if not problem:
        return [toml]
    caution = Caution(
        f"With this release of wuglab, the table may not give the same model: {problem}. "
        "The table `trials` has every setting that the winner was trained with."
    )
    return [toml, caution]


def _trials_of(record: StudyRecord, best: CandidateResult) -> list[Trial]:
    """Find a trial for each dataset of the winner, or else of the best candidate so far."""
    trials = record.trials
    if not best.best:
        trials = studies.trials_of(record.ledger, record.study.key, candidates=True)
    return list(
        {
            trial.dataset: trial
            for trial in trials
            if trial.variant == best.variant
            and trial.candidate in (None, best.number)
            and best.dataset in (None, trial.dataset)
        }.values()
    )


def _changed(record: StudyRecord, trials: list[Trial], table: dict[str, Any]) -> dict[str, Any]:
    """Find the settings for which the table now gives other values than these trials had.

    Each comes with the trials' value, or with None if they differ among themselves.
    """
    changed = {}
    for trial in (trial for trial in trials if trial.kind in kind_names()):
        schema = kind_named(trial.kind).settings
        given = {n: v for n, v in table.items() if n not in ("kind", "datasets", *schema.files)}
        texts = {name: trial.settings[name] for name in schema.files if name in table}
        lexicon = record.workflow.lexicon(record.dataset(trial))
        now = parse_settings(schema, given, Path(), texts).resolved(lexicon).model_dump(mode="json")
        for name in (name for name, then in trial.settings.items() if now.get(name, then) != then):
            shared = all(other.settings[name] == trial.settings[name] for other in trials)
            changed[name] = trial.settings[name] if shared else None
    return changed


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False)
