"""The report's account of a study's searches."""

import json
import re
from typing import Any

import numpy as np

from wuglab.storage.records import CandidateResult
from wuglab.workflows.planning.proposals import importances
from wuglab.workflows.planning.ranges import SettingRange
from wuglab.workflows.planning.search import search_title
from wuglab.workflows.planning.search_spec import SearchSpec
from wuglab.workflows.reporting import search_figures
from wuglab.workflows.reporting.document import (
    Block,
    Caution,
    Figure,
    Section,
    Subheading,
    Table,
    Text,
    Verbatim,
)
from wuglab.workflows.reporting.wording import counted, listed, number
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.results.search_table import (
    best_of,
    by_search,
    front_of,
    is_fitted,
    search_table,
    spec_of,
)

MOST_SEARCHES_DRAWN = 12
FEWEST_FOR_IMPORTANCE = 10


def search_section(record: StudyRecord) -> Section:
    spec, searches = spec_of(record), by_search(record)
    blocks: list[Block] = [Text(_method(record, spec))]
    for place, results in enumerate(searches):
        title = search_title(results[0].variant, results[0].dataset)
        blocks += [Subheading(title), *_outcome(record, results, spec)]
        if place < MOST_SEARCHES_DRAWN and any(result.objectives for result in results):
            blocks += _figures(record, results, spec, title)
    blocks.append(Table("search", "Every candidate.", search_table(record), folded=True))
    return Section("The search for settings", blocks)


def _method(record: StudyRecord, spec: SearchSpec) -> str:
    pairs = zip(spec.directions, spec.objectives, strict=True)
    aims = listed(f"{direction} {name}" for direction, name in pairs)
    seeds = spec.seeds_beside(record.study.definition["seeds"])
    return (
        f"Optuna's tree-structured Parzen estimator proposed settings to {aims}, averaged over "
        f"the datasets, with the seed{'s' * (len(seeds) > 1)} {listed(map(str, seeds))}. The "
        "candidates saw no form that any of the study's seeds holds out; where an objective needs "
        "unseen forms, it was measured on validation forms taken from the rest. The winner was "
        "then trained on the study's own seeds, and the other sections are about those trials. "
        "The best of many candidates is partly lucky, so quote their figures and not this one's."
    )


def _outcome(record: StudyRecord, results: list[CandidateResult], spec: SearchSpec) -> list[Block]:
    failed = [result for result in results if not result.objectives]
    blocks: list[Block] = []
    if not any(result.best for result in results):
        blocks.append(Caution("This search has no winner yet, so no trial of this report is its."))
    if (best := best_of(results, spec)) and best.objectives:
        reached = listed(
            f"{name} {number(v)}" for name, v in zip(spec.objectives, best.objectives, strict=True)
        )
        fitted = " (fitted)" * is_fitted(record)
        lead = f"Of {counted(len(results), 'candidate')}, number {best.number} did best"
        blocks += [
            Text(f"{lead}, with {reached}{fitted}. To use it:"),
            Verbatim(_toml(record, best)),
        ]
        if edge := _at_an_edge(best, _ranges(record, best)):
            blocks.append(
                Text(
                    f"It lies at an end of the range of {listed(edge)}. A wider one may do better."
                )
            )
    if failed:
        blocks.append(
            Text(f"{counted(len(failed), 'candidate')} failed, the first with: {failed[0].error}")
        )
    return blocks


def _figures(
    record: StudyRecord, results: list[CandidateResult], spec: SearchSpec, title: str
) -> list[Block]:
    scored = [result for result in results if result.objectives]
    ranges = _ranges(record, results[0])
    gains = [spec.gains(result.objectives or [])[0] for result in scored]
    shares = {}
    if len(ranges) > 1 and len(scored) >= FEWEST_FOR_IMPORTANCE and np.ptp(gains) > 0:
        shares = importances(ranges, [result.settings for result in scored], gains)
    names = [name + " (fitted)" * is_fitted(record) for name in spec.objectives]
    importance = (
        " Importance is the setting's share in what sets the best quarter of the candidates apart "
        "(PED-ANOVA). It holds for these ranges alone."
    )
    blocks: list[Block] = [
        Figure(
            f"search-{title}",
            "Each candidate's objective, and the best so far. The star is the winner.",
            search_figures.history(results, names[0], spec.directions[0]),
        ),
        Figure(
            f"search-settings-{title}",
            "The objective against each setting, while the others vary too."
            + importance * bool(shares),
            search_figures.effects(scored, ranges, shares, names[0]),
        ),
    ]
    if len(names) > 1:
        caption = (
            "The trade-off. No candidate beats a numbered one on one objective without losing on "
            "another. The first objective picks the winner."
        )
        figure = search_figures.trade_off(scored, front_of(results, spec), names)
        blocks.append(Figure(f"search-front-{title}", caption, figure))
    return blocks


def _ranges(record: StudyRecord, result: CandidateResult) -> dict[str, SettingRange]:
    table = record.study.definition["models"][result.model]
    ranges = {name: SettingRange.parse(table[name]) for name in result.settings}
    # A range such as 0 to 1 is of real numbers if the setting is.
    return {
        n: span.real() if isinstance(result.settings[n], float) else span
        for n, span in ranges.items()
    }


def _at_an_edge(best: CandidateResult, ranges: dict[str, SettingRange]) -> list[str]:
    found = []
    for name, span in ranges.items():
        if not span.choices:
            low, high, value = (np.log if span.log else np.array)([*span.ends, best.settings[name]])
            found += [name] * (not 0.02 < (value - low) / (high - low) < 0.98)
    return found


def _toml(record: StudyRecord, best: CandidateResult) -> str:
    """Write the model's table with the winner's values, as a study file would have it."""
    table, label = dict(record.study.definition["models"][best.model]), best.model
    own = (t for t in record.trials if t.variant == best.variant and t.model == best.model)
    table |= next((trial.swept for trial in own), {}) | best.settings
    if best.dataset:
        table = {"kind": label, **table, "datasets": [best.dataset]}
        label = f"{label}-{best.dataset}"
    lines = [f"{_key(name)} = {_value(value)}" for name, value in table.items()]
    return "\n".join([f"[models.{_key(label)}]", *lines])


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_value(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False)
