"""Many fits that share one x, as in a simulation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lsq_helpers.fitting.fits import checked_degree, solve
from lsq_helpers.fitting.inputs import FLOAT, read
from lsq_helpers.fitting.problem import blocks, make_problem, require_finite
from lsq_helpers.fitting.result import Fit
from lsq_helpers.fitting.solution import evaluate

BLOCK_VALUES = 32_768
MAX_CANCELLATION = 1000  # how much larger than sigma the numbers being subtracted may be


@dataclass(frozen=True, eq=False)
class ManyFits:
    """One fit per sample.

    Attributes
    ----------
    coef, stderr : ndarray
        One row per sample and one column per term.
    sigma : ndarray
        One value per sample.
    df : int
        The residual degrees of freedom, which all samples share.
    """

    coef: np.ndarray
    stderr: np.ndarray
    sigma: np.ndarray
    df: int

    @property
    def rss(self) -> np.ndarray:
        """The residual sum of squares of each sample."""
        return self.sigma**2 * self.df if self.df else np.zeros_like(self.sigma)


def fit_many(
    x: Any, samples: Any, weights: Any = None, intercept: bool = True, degree: int | None = None
) -> ManyFits:
    """Fit each row of `samples` to the same `x`.

    Parameters
    ----------
    x, weights, intercept
        As for `fit_linear`.
    samples : array_like
        One row per simulated data set, each with a y for every row of `x`.
    degree : int, optional
        Fit polynomials of this degree in the one column of `x`.

    Examples
    --------
    >>> fit_many([0, 1, 2], [[1, 2, 4], [5, 3, 2]]).coef.round(3)
    array([[ 0.833,  1.5  ],
           [ 4.833, -1.5  ]])
    """
    given = read(samples, "samples")
    ys = given.values
    shaped = ys.ndim == 2 and len(ys) > 0 and ys.shape[1:] == read(x, "x").values.shape[:1]
    if not shaped or given.clocks or np.any(given.masked):
        raise ValueError(
            f"samples has shape {ys.shape}. Give a table of plain, unmasked numbers with one "
            "row per data set and one column per row of x."
        )
    degree = None if degree is None else checked_degree(degree)
    problem = make_problem(x, ys[0], weights, intercept, degree)
    ys = ys if problem.used is None else ys[:, problem.used]
    require_finite(ys[:1], "samples")
    first = solve(problem)
    if ys.dtype == FLOAT and first.df:
        coef, stderr, sigma, trusted = _from_first(first, ys)
    else:
        coef, stderr = np.empty((2, len(ys), problem.terms))
        sigma, trusted = np.empty(len(ys)), np.zeros(len(ys), dtype=bool)
    if not trusted.all():
        require_finite(ys, "samples")
    for row in np.flatnonzero(~trusted):
        fit = solve(problem._replace(y=ys[row]))
        coef[row], stderr[row], sigma[row] = fit.coef, fit.stderr, fit.sigma
    return ManyFits(coef, stderr, sigma, first.df)


@np.errstate(all="ignore")  # a sample that overflows is not trusted
def _from_first(first: Fit, ys: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return each sample's coefficients, standard errors and sigma, and whether to trust them.

    A fit is linear in y, so each is the first fit plus the fit of a difference. That takes
    away the signal the samples share, which would otherwise cancel in every residual.
    """
    problem, solution = first.problem, first.solution
    scale = np.sqrt(1.0 if problem.weights is None else problem.weights.astype(FLOAT))
    basis = scale * evaluate(problem, solution.centre, solution.local_root, problem.x)
    residuals = -evaluate(problem, solution.centre, solution.local_coef, problem.x, problem.y)[0]
    project = np.linalg.solve(basis @ basis.T, basis).T  # the basis is only nearly orthonormal
    along, rss = np.empty((len(ys), problem.terms)), np.empty(len(ys))
    # Whole blocks of the first sample: NumPy is slow to repeat a short row on the fly.
    step = min(max(BLOCK_VALUES // first.n, 1), len(ys))
    first_ys, first_residuals = np.tile(ys[0], (step, 1)), np.tile(residuals, (step, 1))
    for rows in blocks(len(ys), step):
        count = len(rss[rows])
        change = ys[rows] - first_ys[:count]
        change += first_residuals[:count]
        if problem.weights is not None:
            change *= scale
        change -= np.matmul(change, project, out=along[rows]) @ basis
        np.vecdot(change, change, out=rss[rows])
    along = along.T.copy()
    coef = first.coef[:, None] + solution.root @ along
    sigma = np.sqrt(rss / first.df)
    stderr = np.hypot.reduce(solution.root, axis=1, initial=0)[:, None] * sigma
    # As in a single fit, a coefficient is judged against itself or its standard error.
    subtracted = np.sqrt((along**2).sum(axis=0) + rss + np.sum((scale * residuals) ** 2))
    room = np.clip(abs(coef / stderr).min(axis=0), 1, first.df**0.5)
    trusted = (subtracted < MAX_CANCELLATION * sigma * room) & (sigma > 1e-140)
    return coef.T, stderr.T, sigma, trusted
