"""Says which model leads on some measure, and whether its lead is clear."""

from collections.abc import Callable, Mapping

import numpy as np

from wuglab.workflows.reporting.names import variant_name
from wuglab.workflows.reporting.wording import listed
from wuglab.workflows.results.record import StudyRecord
from wuglab.workflows.statistics.crossed_estimates import CrossedEstimate
from wuglab.workflows.statistics.multiple_comparisons import SIGNIFICANCE, leads

_MOST_NAMED = 4


def best_of(estimates: Mapping[str, CrossedEstimate]) -> str:
    return max(estimates, key=lambda variant: estimates[variant].mean)


def against_the_others(
    record: StudyRecord, estimates: Mapping[str, CrossedEstimate], write: Callable[[float], str]
) -> str:
    """Compare the best variant with the others, in sentences that each begin with a space."""
    best = best_of(estimates)
    p_holm = leads({name: [own] for name, own in estimates.items()}, best, picked_as_best=True)
    groups: dict[str, list[str]] = {}
    for variant in sorted(p_holm, key=lambda variant: -estimates[variant].mean):
        if np.isnan(p_holm[variant]):
            verdict = "There are too few seeds or lemmas to compare it with"
        else:
            verdict = f"It is {'' if p_holm[variant] < SIGNIFICANCE else 'not '}clearly ahead of"
        name = f"{variant_name(record, variant)} ({write(estimates[variant].mean)})"
        groups.setdefault(verdict, []).append(name)
    return "".join(f" {verdict} {listed(names, _MOST_NAMED)}." for verdict, names in groups.items())
