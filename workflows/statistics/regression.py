"""Regressions on one map's words, which note how much each paradigm moves the coefficients."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import log_ndtr
from statsmodels.base.model import LikelihoodModel
from statsmodels.regression.linear_model import WLS

Floats = NDArray[np.float64]
Keys = NDArray[np.uint64]

LEAST_PARADIGMS = 3
MOST_CENSORED = 0.5  # beyond this, a fit would rest on the assumed distribution alone
NOTHING = 1e-10


@dataclass(frozen=True, eq=False)
class RegressionFit:
    coefficients: Floats
    paradigms: Keys  # sorted
    shifts: Floats  # paradigms × coefficients: what each adds to them (the jackknife)
    loads: Floats  # paradigms × coefficients²: each one's part of the model's own covariance


def linear_fit(
    y: Floats, x: Floats, paradigms: Keys, weights: Floats | float = 1.0
) -> RegressionFit | None:
    """Least squares, or None if the coefficients cannot do without any one paradigm."""
    if not _identified(x):
        return None
    fitted = WLS(y, x, weights, hasconst=False).fit()  # spares a search for the constant
    rows, scale = fitted.model.wexog, max(fitted.scale, NOTHING)
    scores = rows * fitted.wresid[:, None] / scale
    information = rows[:, :, None] * rows[:, None, :] / scale
    return _jackknife(fitted.params, np.eye(x.shape[1]), scores, information, paradigms)


def censored_fit(
    y: Floats, x: Floats, paradigms: Keys, censored: NDArray[np.bool_]
) -> RegressionFit | None:
    """Normal regression in which a censored `y` is only known to be exceeded."""
    if not censored.any():
        return linear_fit(y, x, paradigms)
    if censored.mean() > MOST_CENSORED or not _identified(np.column_stack([x, y])[~censored]):
        return None
    model, rough = _Tobit(y, x, censored), WLS(y, x).fit()
    start = np.append(rough.params, 1) / np.sqrt(rough.scale)
    with warnings.catch_warnings(action="ignore"):  # of a failure to converge, checked below
        fitted = model.fit(start, method="newton", disp=False, skip_hessian=True)
    precision = fitted.params[-1]
    if not (fitted.mle_retvals["converged"] and precision > 0):
        return None
    coefficients = fitted.params[:-1] / precision
    jacobian = np.column_stack([np.eye(x.shape[1]), -coefficients]) / precision
    return _jackknife(coefficients, jacobian, *model.derivatives(fitted.params), paradigms)


class _Tobit(LikelihoodModel):
    """In the parameters β/σ and 1/σ, where the log-likelihood is concave."""

    def __init__(self, y: Floats, x: Floats, censored: NDArray[np.bool_]) -> None:
        super().__init__(y, x, hasconst=True)
        self._rows, self._censored = np.column_stack([x, -y]), censored

    def loglike(self, params: Floats) -> float:
        z = self._rows @ params
        return np.where(self._censored, log_ndtr(z), np.log(params[-1]) - z**2 / 2).sum()

    def score(self, params: Floats) -> Floats:
        return self.derivatives(params)[0].sum(axis=0)

    def hessian(self, params: Floats) -> Floats:
        return -self.derivatives(params)[1].sum(axis=0)

    def derivatives(self, params: Floats) -> tuple[Floats, Floats]:
        """Each word's score and information."""
        rows, seen, z = self._rows, ~self._censored, self._rows @ params
        hazard = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
        scores = np.where(seen, -z, hazard)[:, None] * rows
        scores[:, -1] += seen / params[-1]
        curvature = np.where(seen, 1, hazard * (hazard + z))
        information = np.einsum("n,ni,nj->nij", curvature, rows, rows)
        information[:, -1, -1] += seen / params[-1] ** 2
        return scores, information


def _identified(x: Floats) -> bool:
    return len(x) > x.shape[1] and np.linalg.matrix_rank(x) == x.shape[1]


def _jackknife(
    coefficients: Floats, jacobian: Floats, scores: Floats, information: Floats, paradigms: Keys
) -> RegressionFit | None:
    """Leaves out each paradigm by one Newton step, which is exact for least squares."""
    order = np.argsort(paradigms, kind="stable")
    keys, firsts = np.unique(paradigms[order], return_index=True)

    def by_paradigm(values: NDArray[Any]) -> Floats:
        return np.add.reduceat(values[order], firsts)

    parts = by_paradigm(information)
    whole = parts.sum(axis=0)
    sizes = np.linalg.eigvalsh(whole - parts)
    if len(keys) < LEAST_PARADIGMS or (sizes[:, 0] <= NOTHING * sizes[:, -1]).any():
        return None
    shifts = np.linalg.solve(whole - parts, by_paradigm(scores)[:, :, None])[:, :, 0]
    bread = jacobian @ np.linalg.inv(whole)
    return RegressionFit(coefficients, keys, shifts @ jacobian.T, bread @ parts @ bread.T)
