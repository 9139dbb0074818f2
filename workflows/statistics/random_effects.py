"""An effect over languages, taken as a sample of languages within a sample of families."""

from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import brentq, minimize
from scipy.special import ndtr, softmax, stdtr

from wuglab.workflows.statistics.intervals import LEVEL, Interval, student_margin
from wuglab.workflows.statistics.item_estimates import Floats

LEAST_FAMILIES = 3
# Equally likely variances, as shares of the estimates' own, whose roots are half-Cauchy.
_PRIOR_SHARES = np.tan(np.pi / 2 * (np.arange(24) + 0.5) / 24) ** 2


class OverLanguages(NamedTuple):
    mean: Interval
    p_value: float
    new_language: Interval  # holds the true effect in a language of another family
    family_sd: float
    language_sd: float  # within a family
    heterogeneity: float  # I²: the share of the estimates' variance that is not sampling error
    families: int


def over_languages(
    estimates: ArrayLike, variances: ArrayLike, families: ArrayLike
) -> OverLanguages | None:
    """Fit a three-level meta-analysis by restricted maximum likelihood.

    Each language's sampling variance is taken as known, which statsmodels' mixed models do not
    allow. The mean's interval is Student's, with degrees of freedom from the number of families.
    A new language's averages over the variances that the data allow, since with few languages
    the best-fitting ones are often zero, and would make it too narrow.

    A language whose family is None is left out, since it may be related to any of the others.
    """
    family, names = pd.factorize(np.asarray(families, dtype=object))
    if len(names) < LEAST_FAMILIES:
        return None
    is_known = family >= 0
    y, errors = (np.asarray(values, dtype=float)[is_known] for values in (estimates, variances))
    family = family[is_known]
    scale = y.var(ddof=1) + errors.mean()

    def fitted(shares: Floats) -> tuple[float, float, float, float]:
        """Return −2 × the restricted log-likelihood, the mean, its variance, and a second one."""
        between, within = shares * scale
        weights = 1 / (errors + within)
        totals = np.bincount(family, weights)
        means = np.bincount(family, weights * y) / totals
        of_families = 1 / (1 / totals + between)
        mean = of_families @ means / of_families.sum()
        scatter = of_families @ (means - mean) ** 2
        misfit = weights @ (y - means[family]) ** 2 + scatter
        volume = np.log(totals / of_families).sum() - np.log(weights).sum()
        variance = 1 / of_families.sum()
        observed = variance * scatter / (len(names) - 1)  # Hartung and Knapp's
        return misfit + volume - np.log(variance), mean, variance, observed

    # With one language in each family, the two levels cannot be told apart.
    bounds = [(0.0, 10.0 * (len(names) < len(y))), (0.0, 10.0)]
    starts = [np.minimum(start, [bounds[0][1], 1]) for start in ([0.5, 0.5], [0.02, 0.02])]
    fits = [minimize(lambda shares: fitted(shares)[0], start, bounds=bounds) for start in starts]
    shares = min(fits, key=lambda fit: fit.fun).x
    _, mean, *variances_of_mean = fitted(shares)
    variance, (between, within) = max(variances_of_mean), shares * scale

    margin = student_margin(variance, len(names) - 1)
    grid = np.array(list(product(_PRIOR_SHARES if bounds[0][1] else [0.0], _PRIOR_SHARES)))
    misfits, centres, spreads, _ = np.array(list(map(fitted, grid))).T
    ends = _mixture_ends(softmax(-misfits / 2), centres, np.sqrt(spreads + grid.sum(1) * scale))

    weights = 1 / errors
    typical = (len(y) - 1) * weights.sum() / (weights.sum() ** 2 - weights @ weights)
    return OverLanguages(
        mean=Interval(mean, mean - margin, mean + margin),
        p_value=float(2 * stdtr(len(names) - 1, -abs(mean) / np.sqrt(variance))),
        new_language=Interval(mean, *ends),
        family_sd=float(np.sqrt(between)),
        language_sd=float(np.sqrt(within)),
        heterogeneity=float((between + within) / (between + within + typical)),
        families=len(names),
    )


def _mixture_ends(weights: Floats, means: Floats, deviations: Floats) -> list[float]:
    """Return the ends of the central interval of a mixture of normal distributions."""

    def excess(value: float, share: float) -> float:
        return weights @ ndtr((value - means) / deviations) - share

    reach = means.min() - 9 * deviations.max(), means.max() + 9 * deviations.max()
    return [brentq(excess, *reach, args=((1 + side * LEVEL) / 2,)) for side in (-1, 1)]
