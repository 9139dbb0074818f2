"""The `effects` table: each contrast by dataset and setting, over datasets, and between them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from wuglab.workflows.inflection.analysis.claims import CLAIMS
from wuglab.workflows.inflection.analysis.conditions import conditions_of, uniform_twins
from wuglab.workflows.inflection.analysis.contrasts import Key
from wuglab.workflows.inflection.analysis.dataset_effects import DatasetEffects, dataset_effects
from wuglab.workflows.inflection.analysis.sample import LEARNING
from wuglab.workflows.inflection.lexicon import described
from wuglab.workflows.results.record import StudyRecord, setting_column
from wuglab.workflows.statistics.crossed_estimates import (
    CrossedEstimate,
    Summary,
    average,
    weighted_sum,
)
from wuglab.workflows.statistics.random_effects import over_languages

ALL = "(all)"
LANGUAGES, NEW_LANGUAGE = "(languages)", "(new language)"
"""The rows in which languages are random effects: their mean, and the range for another one."""

COMPARED = tuple(
    Key(outcome, term)
    for outcome in ("first_epoch", "prediction_accuracy", "boundary_drop")
    for term in ("mean", "mean_at_equal_length", "regular")
)
"""What is compared between each two datasets."""

GENERALISES = 0.6  # the least recall of unseen forms at which a claim can rest on it
_CLAIMS = {Key(claim.outcome, claim.term): claim for claim in CLAIMS}
_UNITS = {"recognition_point": "symbols", "prediction_score": "points"}
_COLUMNS = {
    **dict.fromkeys(["variant", "dataset", "versus", *Key._fields], "str"),
    **dict.fromkeys(["estimate", "low", "high"], "float64"),
    "unit": "str",
    **dict.fromkeys(["p_value", "p_holm"], "float64"),
    **dict.fromkeys(["datasets", "seeds", "paradigms"], "int64"),
    **dict.fromkeys(["claim", "verdict"], "str"),
    **dict.fromkeys(["derived_labels", "unknown_labels"], "Int64"),
    "survives_doubt": "boolean",
    "families": "Int64",
    **dict.fromkeys(["family_sd", "language_sd", "heterogeneity"], "float64"),
}
Row = dict[str, Any]


def effect_table(record: StudyRecord, *, pairs: bool = True) -> pd.DataFrame:
    """Estimate every effect. Without `pairs`, the time grows only linearly with the datasets."""
    conditions, length = conditions_of(record), common_length(record)
    twins, by_variant = uniform_twins(conditions), defaultdict(list)
    for condition in conditions:
        by_variant[condition.variant].append(condition)
    rows = []
    for variant, members in by_variant.items():
        found = {c.dataset: dataset_effects(record, c, twins.get(c), length) for c in members}
        parts = _within(found), _as_random_effects(found), _between(found) if pairs else ()
        rows += [row | {"variant": variant} for part in parts for row in part]
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    axes = dict.fromkeys(setting_column(name) for trial in record.finished for name in trial.swept)
    labels = record.trial_table.drop_duplicates("variant")[["model", "variant", *axes]]
    labels = labels.rename(columns={name: f"{name}_setting" for name in axes if name in table})
    return labels.merge(table, on="variant")[["dataset", "versus", *labels, *list(_COLUMNS)[3:]]]


def common_length(record: StudyRecord) -> float:
    """Return the mean of the datasets' mean word lengths, at which they are compared."""
    firsts = {trial.dataset: trial for trial in reversed(record.trials)}
    return float(np.mean([described(record.dataset(t))["length"].mean() for t in firsts.values()]))


def is_level(term: str, predictor: str) -> bool:
    """Tell whether a dataset's estimate is a mean, and not a difference that could be zero."""
    return term.startswith("mean") and predictor != "map_minus_trie"


def _within(found: dict[str, DatasetEffects]) -> Iterator[Row]:
    for dataset, own in found.items():
        for key, estimate in own.estimates.items():
            yield _judged(_row(key, estimate, dataset), key, [own])
    if len(found) > 1:
        for key in dict.fromkeys(key for own in found.values() for key in own.estimates):
            parts = [own for own in found.values() if key in own.estimates]
            row = _row(key, average([own.estimates[key] for own in parts]), ALL)
            yield _judged(row | {"datasets": len(parts)}, key, parts)


def _judged(row: Row, key: Key, parts: list[DatasetEffects]) -> Row:
    """Count the labels behind an effect of regularity, and see if its verdict needs them."""
    if not key.term.endswith("regular"):
        return row
    row["derived_labels"] = sum(own.derived_labels for own in parts)
    row["unknown_labels"] = sum(own.unknown_labels for own in parts)
    if not _can_decide(key, parts):
        return row | {"claim": None, "verdict": None}
    if (claim := _CLAIMS.get(key)) and row["derived_labels"] + row["unknown_labels"]:
        ways = zip(*(own.relabelled(key) for own in parts), strict=True)
        others = (average(estimates).summary() for estimates in ways)
        row["survives_doubt"] = all(claim.verdict(s.low, s.high) == row["verdict"] for s in others)
    return row


def _can_decide(key: Key, parts: list[DatasetEffects]) -> bool:
    """Maps that recall few unseen forms of any kind say nothing about which they need to see."""
    if key.outcome != "recalled":
        return True
    unseen = [own.estimates.get(Key("recalled", "mean_unseen_forms")) for own in parts]
    return bool(np.mean([own.values.mean() if own else 0 for own in unseen]) >= GENERALISES)


def _as_random_effects(found: dict[str, DatasetEffects]) -> Iterator[Row]:
    for key in (own._replace(predictor=by) for own in _CLAIMS for by in ("map", "trie")):
        parts = [
            (own.family, estimate)
            for own in found.values()
            if (estimate := own.estimates.get(key)) and estimate.summary().variance > 0
            if _can_decide(key, [own])
        ]
        summaries = [estimate.summary() for _, estimate in parts]
        families = [family for family, _ in parts]
        fit = over_languages(
            [s.estimate for s in summaries], [s.variance for s in summaries], families
        )
        if fit is None:
            continue
        spreads = np.array([fit.family_sd, fit.language_sd])
        shared = {
            "datasets": len(parts),
            "seeds": max(len(estimate.seeds) for _, estimate in parts),
            "paradigms": sum(len(estimate.paradigms) for _, estimate in parts),
            "families": len(set(families)),
            "heterogeneity": fit.heterogeneity,
        }
        spreads = 100 * np.expm1(spreads) if key.outcome in LEARNING else spreads
        shared |= dict(zip(("family_sd", "language_sd"), spreads, strict=True))
        yield _in_units(key, Summary(*fit.mean, fit.p_value), LANGUAGES) | shared
        new = _in_units(key, Summary(*fit.new_language, np.nan), NEW_LANGUAGE)
        yield new | shared | {"verdict": None}


def _between(found: dict[str, DatasetEffects]) -> Iterator[Row]:
    for key in COMPARED:
        having = {name: own.estimates[key] for name, own in found.items() if key in own.estimates}
        rows = [
            _row(key, weighted_sum([having[first], having[second]], [1, -1]), first, second)
            | {"datasets": 2}
            for first, second in combinations(having, 2)
        ]
        tested = [row for row in rows if not np.isnan(row["p_value"])]
        # Holm's correction. That of statsmodels collects garbage, which takes longer than the fits.
        least = 0.0
        for rank, row in enumerate(sorted(tested, key=itemgetter("p_value"))):
            least = row["p_holm"] = min(1.0, max(least, (len(tested) - rank) * row["p_value"]))
        yield from rows


def _row(key: Key, estimate: CrossedEstimate, dataset: str, versus: str | None = None) -> Row:
    sizes = {"datasets": 1, "seeds": len(estimate.seeds), "paradigms": len(estimate.paradigms)}
    return _in_units(key, estimate.summary(), dataset, versus) | sizes


def _in_units(key: Key, summary: Summary, dataset: str, versus: str | None = None) -> Row:
    values, unit = np.array(summary[:3]), _UNITS.get(key.outcome, "share")
    level = is_level(key.term, key.predictor) and not versus
    if key.outcome in LEARNING:
        with np.errstate(over="ignore"):  # an interval on one degree of freedom can be vast
            values, unit = (np.exp(values), "epochs") if level else (100 * np.expm1(values), "%")
    elif level and unit == "share" and key.outcome != "boundary_drop":
        values = values.clip(0, 1)
    claim = None if versus else _CLAIMS.get(key)
    return {
        "dataset": dataset,
        "versus": versus,
        **key._asdict(),
        **dict(zip(("estimate", "low", "high"), values, strict=True)),
        "unit": unit,
        "p_value": np.nan if level else summary.p_value,
        "claim": claim and claim.name,
        "verdict": claim and claim.verdict(summary.low, summary.high),
    }
