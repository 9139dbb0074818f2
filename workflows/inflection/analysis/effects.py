"""The `effects` table: each contrast by dataset and setting, over datasets, and between them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from operator import itemgetter
from typing import Any

import numpy as np
import pandas as pd

from wuglab.workflows.inflection.analysis import contrasts
from wuglab.workflows.inflection.analysis.claims import CLAIMS
from wuglab.workflows.inflection.analysis.conditions import Condition, conditions_of
from wuglab.workflows.inflection.analysis.contrasts import Key
from wuglab.workflows.inflection.analysis.nonwords import nonword_table
from wuglab.workflows.inflection.analysis.sample import LEARNING
from wuglab.workflows.inflection.analysis.trial_results import TrialResults
from wuglab.workflows.inflection.lexicon import described
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.crossed_estimates import CrossedEstimate, average, difference

ALL = "(all)"
COMPARED = tuple(
    Key(outcome, term)
    for outcome in ("first_epoch", "prediction_accuracy", "boundary_drop")
    for term in ("mean", "mean_at_equal_length", "regular")
)
"""What is compared between each two datasets."""

_CLAIMS = {Key(claim.outcome, claim.term): claim for claim in CLAIMS}
_UNITS = {"recognition_point": "symbols", "prediction_score": "points"}
_COLUMNS = {
    **dict.fromkeys(["variant", "dataset", "versus", *Key._fields], "str"),
    **dict.fromkeys(["estimate", "low", "high"], "float64"),
    "unit": "str",
    **dict.fromkeys(["p_value", "p_holm"], "float64"),
    **dict.fromkeys(["datasets", "seeds", "paradigms"], "int64"),
    **dict.fromkeys(["claim", "verdict"], "str"),
}


def effect_table(record: StudyRecord) -> pd.DataFrame:
    conditions, length = conditions_of(record), common_length(record)
    by_variant = defaultdict(list)
    for condition in conditions:
        by_variant[condition.variant].append(condition)
    rows = []
    for variant, members in by_variant.items():
        found = {
            c.dataset: _estimates(record, c, c.uniform_twin(conditions), length) for c in members
        }
        rows += [row | {"variant": variant} for row in (*_within(found), *_between(found))]
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)

    axes = list(dict.fromkeys(name for trial in record.finished for name in trial.swept))
    labels = record.trial_table.drop_duplicates("variant")[["model", "variant", *axes]]
    return labels.merge(table, on="variant")[["dataset", "versus", *labels, *list(_COLUMNS)[3:]]]


def common_length(record: StudyRecord) -> float:
    """The mean of the datasets' mean word lengths, at which they are compared."""
    firsts = {trial.dataset: trial for trial in reversed(record.trials)}
    return float(np.mean([described(record.dataset(t))["length"].mean() for t in firsts.values()]))


def is_level(term: str, predictor: str) -> bool:
    """Whether a dataset's estimate is a mean, and not a difference that could be zero."""
    return term.startswith("mean") and predictor != "map_minus_trie"


def _estimates(
    record: StudyRecord, condition: Condition, uniform: Condition | None, length: float
) -> dict[Key, CrossedEstimate]:
    maps = [TrialResults(record, trial) for trial in condition.trials]
    found = dict(contrasts.of_words(maps, length))
    if uniform:
        found.update(
            contrasts.of_frequency(maps, [TrialResults(record, t) for t in uniform.trials])
        )
    if maps[0].held_out.any():
        nonwords = {m.trial.seed: nonword_table(m, record.model(m.trial)) for m in maps}
        found.update(contrasts.of_unseen(maps, nonwords))
    return {key: estimate for key, estimate in found.items() if estimate is not None}


def _within(found: dict[str, dict[Key, CrossedEstimate]]) -> Iterator[dict[str, Any]]:
    for dataset, estimates in found.items():
        yield from (_row(key, estimate, dataset) for key, estimate in estimates.items())
    if len(found) > 1:
        for key in dict.fromkeys(key for estimates in found.values() for key in estimates):
            parts = [estimates[key] for estimates in found.values() if key in estimates]
            if mean := average(parts):
                yield _row(key, mean, ALL) | {"datasets": len(parts)}


def _between(found: dict[str, dict[Key, CrossedEstimate]]) -> Iterator[dict[str, Any]]:
    for key in COMPARED:
        rows = [
            _row(key, gap, first, second) | {"datasets": 2}
            for first, second in combinations(found, 2)
            if (gap := difference(found[first].get(key), found[second].get(key)))
        ]
        tested = [row for row in rows if not np.isnan(row["p_value"])]
        # Holm's correction. That of statsmodels collects garbage, which takes longer than the fits.
        least = 0.0
        for rank, row in enumerate(sorted(tested, key=itemgetter("p_value"))):
            least = row["p_holm"] = min(1.0, max(least, (len(tested) - rank) * row["p_value"]))
        yield from rows


def _row(
    key: Key, estimate: CrossedEstimate, dataset: str, versus: str | None = None
) -> dict[str, Any]:
    summary = estimate.summary()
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
        "datasets": 1,
        "seeds": len(estimate.seeds),
        "paradigms": len(estimate.paradigms),
        "claim": claim and claim.name,
        "verdict": claim and claim.verdict(summary.low, summary.high),
    }
