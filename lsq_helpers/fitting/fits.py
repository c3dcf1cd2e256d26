"""The three fits, which differ only in their terms."""

import numbers
from typing import Any

import numpy as np

from lsq_helpers.fitting.careful import solve_carefully
from lsq_helpers.fitting.fast import solve_fast
from lsq_helpers.fitting.problem import Problem, make_problem, per_day
from lsq_helpers.fitting.result import Fit

MAX_DEGREE = 40


def fit_line(x: Any, y: Any, weights: Any = None, intercept: bool = True) -> Fit:
    """Fit the line y = w0 + w1 x by least squares.

    Parameters
    ----------
    x, y : array_like
        One value per row. `x` may hold dates, which count in days. Masked rows are left out.
    weights : array_like, optional
        1/variance for each row, up to a common factor. A weight of 0 leaves its row out.
    intercept : bool
        If false, the line passes through the origin.

    Returns
    -------
    Fit
        Its `coef` is (w0, w1), or (w1,) with no intercept.

    Raises
    ------
    ValueError
        If the data cannot be fitted. The message names the cause and the cure.

    Examples
    --------
    >>> fit_line([1, 2, 3, 4, 5], [2, 3, 5, 4, 7]).coef.round(6)
    array([0.9, 1.1])
    """
    return solve(make_problem(x, y, weights, intercept, 1))


def fit_linear(X: Any, y: Any, weights: Any = None, intercept: bool = True) -> Fit:
    """Fit y to a linear combination of the columns of `X`.

    Parameters
    ----------
    X : array_like or DataFrame
        One row per observation and one column per feature, with no column of ones.
    y, weights, intercept
        As for `fit_line`.

    Returns
    -------
    Fit
        Its `coef` has the intercept first, then one value per column.

    Examples
    --------
    >>> fit_linear([[0, 0], [1, 0], [0, 1], [1, 1]], [1, 3, 4, 7]).coef.round(6)
    array([0.75, 2.5 , 3.5 ])
    """
    return solve(make_problem(X, y, weights, intercept, None))


def fit_polynomial(x: Any, y: Any, degree: int, weights: Any = None) -> Fit:
    """Fit a polynomial in `x`, working from `x` itself and not from rounded powers.

    Parameters
    ----------
    x, y, weights
        As for `fit_line`.
    degree : int
        The highest power, from 0 to 40.

    Returns
    -------
    Fit
        Its `coef` has the intercept first, then rising powers.

    Examples
    --------
    >>> fit_polynomial([0, 1, 2, 3], [1, 2, 5, 10], degree=2).coef
    array([1., 0., 1.])
    """
    return solve(make_problem(x, y, weights, True, checked_degree(degree)))


def checked_degree(degree: Any) -> int:
    """Return `degree` if a polynomial may have it."""
    whole = isinstance(degree, numbers.Integral) and not isinstance(degree, bool)
    if not whole or not 0 <= int(degree) <= MAX_DEGREE:
        raise ValueError(f"The degree is {degree!r}. Give an integer from 0 to {MAX_DEGREE}.")
    return int(degree)


def solve(problem: Problem) -> Fit:
    """Take the fast path if it can vouch for its answer, and the careful path if not."""
    solution = solve_fast(problem) or solve_carefully(problem)
    if problem.source.clocks:
        factor = per_day(problem).astype(np.float64)
        solution = solution._replace(
            coef=solution.coef * factor,
            stderr=solution.stderr * factor,
            root=solution.root * factor[:, None],
        )
    return Fit(problem, solution)
