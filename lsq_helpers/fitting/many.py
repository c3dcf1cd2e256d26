"""Many fits that share one x, as in a simulation."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lsq_helpers.fitting.fits import checked_degree, solve
from lsq_helpers.fitting.inputs import FLOAT, read
from lsq_helpers.fitting.problem import blocks, make_problem, require_finite
from lsq_helpers.fitting.solution import evaluate

BLOCK_VALUES = 32_768
MAX_CANCELLATION = 300  # how much larger than sigma the numbers being subtracted may be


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
    if ys.ndim != 2 or not len(ys) or given.clocks or np.any(given.masked):
        raise ValueError(
            f"samples has shape {ys.shape}. Give a table of plain, unmasked numbers with one "
            "row per data set and one column per row of x."
        )
    require_finite(ys, "samples")
    degree = None if degree is None else checked_degree(degree)
    problem = make_problem(x, ys[0], weights, intercept, degree)
    ys = ys if problem.used is None else ys[:, problem.used]
    first = solve(problem)
    solution = first.solution

    # A fit is linear in y, so each is the first fit plus the fit of a difference. That takes
    # away the signal the samples share, which would otherwise cancel in every residual.
    basis = evaluate(problem, solution.centre, solution.local_root, problem.x)
    residuals = -evaluate(problem, solution.centre, solution.local_coef, problem.x, problem.y)[0]
    scale = np.sqrt(1.0 if problem.weights is None else problem.weights.astype(FLOAT))
    basis, residuals = basis * scale, residuals * scale
    along, rss = np.zeros((len(ys), problem.terms)), np.full(len(ys), np.nan)
    with np.errstate(all="ignore"):  # a sample that overflows is fitted again below
        for rows in blocks(len(ys) if ys.dtype == FLOAT else 0, BLOCK_VALUES // ys.shape[1]):
            change = ys[rows] - ys[0]
            if problem.weights is not None:
                change *= scale
            along[rows] = change @ basis.T
            change -= along[rows] @ basis
            change += residuals
            rss[rows] = np.einsum("ij,ij->i", change, change)
        coef = first.coef + along @ solution.root.T
        sigma = np.sqrt(rss / first.df) if first.df else np.full(len(ys), np.nan)
        stderr = np.outer(sigma, np.hypot.reduce(solution.root, axis=1, initial=0))
        subtracted = np.sqrt(np.einsum("ij,ij->i", along, along) + residuals @ residuals)
        trusted = (subtracted < MAX_CANCELLATION * sigma) & (sigma > 1e-140) & (sigma < np.inf)
    for row in np.flatnonzero(~trusted):
        fit = solve(problem._replace(y=ys[row]))
        coef[row], stderr[row], sigma[row] = fit.coef, fit.stderr, fit.sigma
    return ManyFits(coef, stderr, sigma, first.df)
