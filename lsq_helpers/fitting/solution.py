"""What either path hands back, and how the fitted model is evaluated from it."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from lsq_helpers.fitting.inputs import FLOAT, exact_array
from lsq_helpers.fitting.pairs import Pair, add, multiply, to_pair
from lsq_helpers.fitting.problem import Problem, blocks

BLOCK_VALUES = 16_384
OUT_OF_RANGE = (
    "is too large or too small for a float64 (about 1e-308 to 1e308). "
    "Rescale x, y or the weights, for example by using other units."
)


class Solution(NamedTuple):
    """A solved problem. A is its matrix of terms and W holds its weights.

    `local_coef` and `local_root` are `coef` and `root` for terms in x - centre. Predictions
    use them: far from 0, as with timestamps, the terms in x itself would cancel.
    """

    coef: np.ndarray
    stderr: np.ndarray
    sigma: float
    r2: float
    root: np.ndarray  # root @ root.T is the inverse of A.T @ W @ A
    centre: np.ndarray
    local_coef: Pair
    local_root: Pair
    path: str


def uncentre(problem: Problem, centre: np.ndarray, coef: np.ndarray) -> np.ndarray:
    """Turn coefficients of terms in x - centre (or columns of them) into those of terms in x."""
    coef = coef.copy()
    if problem.degree > 1:
        for k in range(problem.degree, 0, -1):  # Horner's rule, multiplying out each x - centre
            coef[k - 1 : -1] -= centre[0] * coef[k:]
    elif problem.intercept and problem.degree:
        coef[0] -= centre.dot(coef[1:])
    return coef


@contextmanager
def _refusing_overflow() -> Iterator[None]:
    try:
        with np.errstate(all="ignore", over="raise"):  # a missing or infinite x gives NaN
            yield
    except (FloatingPointError, OverflowError):
        raise ValueError(f"The model's value at some x {OUT_OF_RANGE}") from None


@_refusing_overflow()
def evaluate(
    problem: Problem, centre: np.ndarray, coef: Pair, x: np.ndarray, y: np.ndarray | None = None
) -> np.ndarray:
    """Evaluate the model at the rows `x`, for each column of `coef`; subtract `y` if given.

    The work is done in pairs of floats, because the terms of a high-degree polynomial, or of
    nearly dependent columns, are much larger than their sum.
    """
    high, low = (part.reshape(problem.terms, -1, 1) for part in coef)
    terms = [Pair(*parts) for parts in zip(high, low, strict=True)]
    answer = np.empty((high.shape[1], len(x)))
    for rows in blocks(len(x), BLOCK_VALUES // len(answer)):
        columns = [_minus(column, c) for column, c in zip(x[rows].T, centre, strict=True)]
        if problem.degree == 1:
            total = terms[0] if problem.intercept else Pair(np.zeros(1), np.zeros(1))
            for column, term in zip(columns, terms[problem.intercept :], strict=True):
                total = add(total, multiply(column, term))
        else:
            total = terms[-1]
            for term in terms[-2::-1]:  # Horner's rule
                total = add(multiply(total, columns[0]), term)
        if y is not None:
            minus_y = _minus(y[rows], 0.0)
            total = add(total, Pair(-minus_y.high, -minus_y.low))
        answer[:, rows] = total.high + total.low
    return answer


def _minus(values: np.ndarray, centre: float) -> Pair:
    if values.dtype == FLOAT and float(centre) == centre:
        return add(Pair(values, np.zeros(1)), Pair(np.array(-float(centre)), np.zeros(1)))
    known = (values == values) & (abs(values) != math.inf)
    difference = Pair(np.full(len(values), np.nan), np.zeros(len(values)))
    exact = exact_array(values[known].astype(object)) - exact_array(centre)
    difference.high[known], difference.low[known] = to_pair(exact)
    return difference
