"""The sums of products in the normal equations, in floating point, one block at a time."""

import math
from typing import NamedTuple

import numpy as np

from lsq_helpers.fitting.plans import Plan
from lsq_helpers.fitting.problem import Problem

BLOCK_VALUES = 98_304  # a block and its working copies stay in the processor's cache
FEW_COLUMNS = 9  # below this, separate dot products beat a matrix product
RUN = 1024
HALF = 25  # two numbers of this many bits multiply without rounding, with room to add


class Sums(NamedTuple):
    """Sums over some rows, and the sizes of the numbers that were rounded on the way."""

    gram: np.ndarray  # of every two of (terms..., y)
    swing: np.ndarray  # the last column of `gram`, with no cancelling between blocks
    peak: float  # the largest value in a guessed fit that was rounded
    rounded: float  # the sum of squares of the small rest that an exact subtraction rounds
    pull: np.ndarray | float  # for each term that is mixed, the sum of (term * residual)**2


def float_sums(problem: Problem, plan: Plan) -> Sums:
    """Sum the weighted products of the columns that `plan` makes."""
    size, count = problem.terms + 1, len(problem.y)
    step = min(max(BLOCK_VALUES // size, 512), count)
    if count > 512:
        # NumPy would copy each short row of a block to a buffer, which triples the cost of
        # subtracting. The caller's np.errstate undoes this setting.
        np.setbufsize(256)
    # Allocated once: fresh memory for every block would cost more than the arithmetic.
    return _sum_halves(problem, plan, np.empty((3, size, step)), 0, count)


def _sum_halves(problem: Problem, plan: Plan, work: np.ndarray, start: int, stop: int) -> Sums:
    """Adding halves, not a running total, keeps rounding from growing with the rows."""
    if stop - start <= work.shape[2]:
        return _sum_block(problem, plan, work, slice(start, stop))
    middle = (start + stop) // 2
    a = _sum_halves(problem, plan, work, start, middle)
    b = _sum_halves(problem, plan, work, middle, stop)
    peak = max(a.peak, b.peak)
    return Sums(a.gram + b.gram, a.swing + b.swing, peak, a.rounded + b.rounded, a.pull + b.pull)


def _sum_block(problem: Problem, plan: Plan, work: np.ndarray, rows: slice) -> Sums:
    x, y = problem.x[rows].T, problem.y[rows]
    size, first = work.shape[1], problem.intercept
    if len(y) < work.shape[2]:
        work = np.ndarray((3, size, len(y)), buffer=work)
    columns, peak, rounded, pull = work[0], 0.0, 0.0, 0.0
    if first:
        columns[0].fill(1)
    shifted = columns[first : first + len(x)]
    if len(x) == 1:
        np.subtract(x, plan.centre[0], out=shifted)
    else:
        shifted[:] = x  # transposing first and subtracting after is faster than both at once
        shifted -= plan.centre[:, None]
    for k in range(2, problem.degree + 1):
        np.multiply(columns[k - 1], columns[1], out=columns[k])
    scale = None if problem.weights is None else np.sqrt(problem.weights[rows])
    if plan.subtract == "exact":
        rest = _subtract_exactly(problem, plan, work, x, y)
        rest = rest if scale is None else rest * scale
        rounded = rest.dot(rest)
    else:
        np.subtract(y, plan.guess[0] * first, out=columns[-1])
        if plan.subtract == "rounded":
            columns[-1] -= np.dot(plan.guess[first:], columns[first:-1], out=work[1, -1])
            peak = math.hypot(*(plan.guess[first:] * _reach(columns[first:-1])).tolist())
            peak *= 1 if scale is None else scale.max()
    if scale is not None:
        columns *= scale
    if plan.mix is not None:
        products = np.multiply(columns[:-1], columns[-1], out=work[1, :-1])
        pull = np.vecdot(products, products)
        np.matmul(plan.mix.T, columns[:-1], out=work[1, :-1])
        work[1, -1] = columns[-1]
        columns = work[1]
    gram = _products(columns)
    return Sums(gram, abs(gram[-1, :-1]), peak, rounded, pull)


def _products(columns: np.ndarray) -> np.ndarray:
    size, count = columns.shape
    if size >= FEW_COLUMNS or count <= RUN // 4:
        return columns.dot(columns.T)
    # In short runs: a long dot product of repeated values rounds the same way at every step.
    cut = count - count % RUN
    runs, tail = columns[:, :cut].reshape(size, -1, RUN).swapaxes(0, 1), columns[:, cut:]
    return np.vecdot(runs[:, :, None], runs[:, None]).sum(axis=0) + np.vecdot(tail[:, None], tail)


def _subtract_exactly(
    problem: Problem, plan: Plan, work: np.ndarray, x: np.ndarray, y: np.ndarray
) -> np.ndarray:
    """Put y minus the guessed fit in the last column. Return the part that was rounded.

    In a tight fit the two nearly cancel, so rounding the fit would swamp their difference.
    Terms and guess are each cut into a short `high` part and a small rest. The product of the
    high parts is exact, and the others are about 2**-HALF as large, as are their errors.
    """
    first = problem.intercept
    terms, high, low = work[0, first:-1], work[1, first:-1], work[2, first:-1]
    reach = _reach(terms)
    step = np.ldexp(1.0, np.frexp(reach)[1] - HALF)[:, None]
    own = slice(len(x))
    _round_to(step[own], terms[own], high[own])
    # Go back to x for the rest, because x - centre may have been rounded.
    centre = np.rint(plan.centre[:, None] / step[own]) * step[own]
    np.add(high[own], centre, out=low[own])
    np.subtract(x, low[own], out=low[own])
    low[own] -= plan.centre[:, None] - centre
    residual, rest, spare = work[0, -1], work[1, -1], work[2, -1]
    for k in range(1, problem.degree):  # the same cut for each further power
        np.multiply(high[k - 1], high[0], out=low[k])
        _round_to(step[k], low[k], high[k])
        low[k] -= high[k]
        low[k] += np.multiply(high[k - 1], low[0], out=spare)
        low[k] += np.multiply(low[k - 1], terms[0], out=spare)
    # Make every product a multiple of one unit, so that they also add without rounding.
    constant, slopes = float(plan.guess[0]) * first, plan.guess[first:]
    unit = math.ldexp(1.0, math.frexp(abs(constant) + abs(slopes).dot(reach))[1] - 2 * HALF)
    slope_step = unit / step[:, 0]
    short = np.rint(slopes / slope_step) * slope_step
    short_constant = np.rint(np.divide(constant, unit)) * unit
    np.dot(short, high, out=spare)
    spare += short_constant
    np.subtract(y, spare, out=residual)
    np.dot(short, low, out=rest)
    rest += np.dot(slopes - short, terms, out=spare)
    rest += constant - short_constant
    residual -= rest
    return rest


def _reach(terms: np.ndarray) -> np.ndarray:
    return np.maximum(terms.max(axis=1), -terms.min(axis=1))


def _round_to(step: np.ndarray, values: np.ndarray, out: np.ndarray) -> None:
    """Round to multiples of `step`, by adding a number whose last bit is worth `step`."""
    large = 1.5 * 2**52 * step
    np.add(values, large, out=out)
    out -= large
