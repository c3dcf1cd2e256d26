"""The sums of products in the normal equations, in floating point, one block at a time."""

import math
from typing import NamedTuple

import numpy as np

from lsq_helpers.fitting.problem import Problem

BLOCK_VALUES = 49_152  # a block and its working copies stay in the processor's cache
FEW_COLUMNS = 9  # below this, separate dot products beat a matrix product
HALF = 25  # two numbers of this many bits multiply without rounding, with room to add


class Plan(NamedTuple):
    """What is done to the columns before summing, so that less cancels afterwards."""

    centre: np.ndarray  # subtracted from x
    guess: np.ndarray  # coefficients of a fit that is subtracted from y
    refined: bool = False  # if not, the guess is just a constant
    mix: np.ndarray | None = None  # the terms are multiplied by this, to decorrelate them


class Sums(NamedTuple):
    """Sums over some rows, and the sizes of the numbers that were rounded on the way."""

    gram: np.ndarray  # of every two of (terms..., y)
    swing: np.ndarray | float  # the last column of `gram`, with no cancelling between blocks
    rounded: float  # the sum of squares of the part of the guess that was not exact


def float_sums(problem: Problem, plan: Plan) -> Sums:
    """Sum the weighted products of the columns that `plan` makes."""
    size = problem.terms + 1
    step = min(max(BLOCK_VALUES // size, 512), len(problem.y))
    # Allocated once: fresh memory for every block would cost more than the arithmetic.
    work = np.empty((3 if plan.refined else 1, size, step))
    return _sum_halves(problem, plan, work, 0, len(problem.y))


def _sum_halves(problem: Problem, plan: Plan, work: np.ndarray, start: int, stop: int) -> Sums:
    """Adding halves, not a running total, keeps rounding from growing with the rows."""
    if stop - start <= work.shape[2]:
        return _sum_block(problem, plan, work, slice(start, stop))
    middle = (start + stop) // 2
    a = _sum_halves(problem, plan, work, start, middle)
    b = _sum_halves(problem, plan, work, middle, stop)
    return Sums(a.gram + b.gram, a.swing + b.swing, a.rounded + b.rounded)


def _sum_block(problem: Problem, plan: Plan, work: np.ndarray, rows: slice) -> Sums:
    x, y = problem.x[rows].T, problem.y[rows]
    count, size = len(y), work.shape[1]
    work = work.reshape(-1)[: len(work) * size * count].reshape(-1, size, count)
    columns, first, rounded = work[0], problem.intercept, 0.0
    columns[:first] = 1
    shifted = columns[first : first + len(x)]
    shifted[:] = x  # transposing first and subtracting after is faster than both at once
    shifted -= plan.centre[:, None]
    for k in range(2, problem.degree + 1):
        np.multiply(columns[k - 1], columns[1], out=columns[k])
    scale = None if problem.weights is None else np.sqrt(problem.weights[rows])
    if plan.refined:
        rest = _subtract_guess(problem, plan, work, x, y)
        rest = rest if scale is None else rest * scale
        rounded = rest @ rest
    else:
        np.subtract(y, plan.guess[0], out=columns[-1])
    if plan.mix is not None:
        np.matmul(plan.mix.T, columns[:-1], out=work[1, :-1])
        work[1, -1] = columns[-1]
        columns = work[1]
    if scale is not None:
        columns *= scale
    gram = np.vecdot(columns[:, None], columns) if size < FEW_COLUMNS else columns @ columns.T
    return Sums(gram, np.abs(gram[-1, :-1]), rounded)


def _subtract_guess(
    problem: Problem, plan: Plan, work: np.ndarray, x: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """Put y minus the guessed fit in the last column. Return the part that was rounded.

    In a tight fit the two nearly cancel, so rounding the fit would swamp their difference.
    Terms and guess are each cut into a short `high` part and a small rest. The product of the
    high parts is exact, and the others are about 2**-HALF as large, as are their errors.
    """
    terms, high, low = work[:, :-1]
    reach = np.maximum(terms.max(axis=1), -terms.min(axis=1))
    step = np.ldexp(1.0, np.frexp(reach)[1] - HALF)[:, None]
    own = slice(problem.intercept, problem.intercept + len(x))
    high[: own.start], low[: own.start] = 1, 0
    _round_to(step[own], terms[own], high[own])
    # Go back to x for the rest, because x - centre may have been rounded.
    centre = np.rint(plan.centre[:, None] / step[own]) * step[own]
    np.add(high[own], centre, out=low[own])
    np.subtract(x, low[own], out=low[own])
    low[own] -= plan.centre[:, None] - centre
    for k in range(2, problem.degree + 1):  # the same cut for each power
        product = high[k - 1] * high[1]
        _round_to(step[k], product, high[k])
        low[k] = (product - high[k]) + high[k - 1] * low[1] + low[k - 1] * terms[1]
    # Make every product a multiple of one unit, so that they also add without rounding.
    unit = math.ldexp(1.0, math.frexp(np.abs(plan.guess) @ reach)[1] - 2 * HALF)
    guess_step = unit / step[:, 0]
    guess = np.rint(plan.guess / guess_step) * guess_step
    residual, rest, spare = work[:, -1]
    np.dot(guess, low, out=rest)
    rest += np.dot(plan.guess - guess, terms, out=spare)
    np.subtract(y, np.dot(guess, high, out=spare), out=residual)
    residual -= rest
    return rest


def _round_to(step: np.ndarray, values: np.ndarray, out: np.ndarray) -> None:
    """Round to multiples of `step`, by adding a number whose last bit is worth `step`."""
    large = 1.5 * 2**52 * step
    np.add(values, large, out=out)
    out -= large
