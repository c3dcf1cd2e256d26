"""The fast path: the normal equations in floating point, trusted only on an error estimate.

They lose digits in two ways: when the terms are correlated, and when the fit is so tight that
y and the fitted values cancel. A rough first solution cures both. Summing again, with the terms
decorrelated and the rough fit taken from y, leaves a problem in which little cancels.
"""

import decimal
import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from lsq_helpers.fitting.float_sums import Plan, float_sums
from lsq_helpers.fitting.inputs import FLOAT
from lsq_helpers.fitting.pairs import Pair
from lsq_helpers.fitting.problem import Problem
from lsq_helpers.fitting.solution import Solution, uncentre

TOLERANCE = 2e-13  # for a standard error, and for a coefficient beside its standard error
SUM_ERROR = 1e-15  # the typical relative error of a long sum
VALUE_ERROR = 6e-17  # and of one operation
SAMPLE_ROWS = 256
SAFE_SQUARES = (1e-150, 1e150)  # sums of squares in this range leave no risk of overflow

_decimals = np.frompyfunc(decimal.Decimal.from_float, 1, 1)


class Attempt(NamedTuple):
    """The outcome of one pass over the rows."""

    solution: Solution | None  # None if it cannot be trusted
    next_plan: Plan | None  # None if the sums could not be solved at all


@np.errstate(all="ignore")  # overflow and NaN fail the tests below, and the careful path follows
def solve_fast(problem: Problem) -> Solution | None:
    """Return the solution, or None if floating point cannot vouch for it."""
    arrays = (problem.x, problem.y, problem.y if problem.weights is None else problem.weights)
    if not arrays[0].dtype == arrays[1].dtype == arrays[2].dtype == FLOAT:
        return None
    if len(problem.y) == problem.terms or problem.degree == 0:
        return None
    sample = _sample(problem)
    plan = _first_plan(sample)
    if sample is not problem:  # a trial on the sample saves a wasted pass over all the rows
        trial = _attempt(sample, plan, len(problem.y))
        plan = trial.next_plan if trial.next_plan and not trial.solution else plan
    for _ in range(2):
        solution, next_plan = _attempt(problem, plan, len(problem.y))
        if solution or not next_plan:
            return solution
        plan = next_plan
    return None


def _sample(problem: Problem) -> Problem:
    stride = len(problem.y) // (SAMPLE_ROWS + 8 * problem.terms)
    if stride < 4:
        return problem
    rows = slice(stride // 2, None, stride | 1)  # an odd stride sees both of two alternating groups
    weights = None if problem.weights is None else problem.weights[rows]
    return problem._replace(x=problem.x[rows], y=problem.y[rows], weights=weights)


def _first_plan(problem: Problem) -> Plan:
    """Subtract the means. Rough ones do, as the intercept takes up what is left."""
    guess = np.zeros(problem.terms)
    if not problem.intercept:
        return Plan(guess, guess)
    if problem.weights is None:
        shares = np.empty(len(problem.y))
        shares.fill(1 / len(shares))
    else:
        shares = problem.weights / problem.weights.sum()
    guess[0] = shares.dot(problem.y)
    return Plan(shares.dot(problem.x), guess)


def _attempt(problem: Problem, plan: Plan, full_rows: int) -> Attempt:
    """Solve by `plan`, and judge the errors that it would make on `full_rows` such rows."""
    gram, swing, rounded = float_sums(problem, plan)
    *squares, y_square = gram.diagonal().tolist()
    upper, failed = lapack.dpotrf(gram[:-1, :-1])  # Cholesky: upper.T @ upper is the matrix
    if failed or not SAFE_SQUARES[0] < min(squares) <= sum(squares) + y_square < SAFE_SQUARES[1]:
        return Attempt(None, None)
    inverse = lapack.dtrtri(upper)[0]
    along = gram[-1, :-1].dot(inverse)
    change = inverse.dot(along)
    rss = y_square - float(along.dot(along))
    lengths = np.sqrt(squares)
    growth = _growth(inverse, lengths)
    cancelled = math.hypot(*(lengths * change).tolist())
    root, term_growth = inverse, growth
    if plan.mix is not None:
        root, change = plan.mix.dot(inverse), plan.mix.dot(change)
        term_growth = _growth(root, np.hypot.reduce(lapack.dtrtri(root)[0]))

    if rss > SAFE_SQUARES[0]:
        # Relative errors of the standard errors: from the inverse, and from rss.
        from_terms = VALUE_ERROR * math.sqrt(term_growth)
        from_guess = 4 * VALUE_ERROR * math.sqrt(rounded / rss)
        error = SUM_ERROR * (growth + cancelled**2 / rss) + from_terms + from_guess
        if error < TOLERANCE:
            # The error of a coefficient, counted in its standard errors.
            solution = _solution(problem, plan, root, change, rss)
            summed = cancelled + math.hypot(*(swing / lengths).tolist())
            error = SUM_ERROR * math.sqrt(growth) * (summed / solution.sigma + 10)
            error += from_terms + from_guess * math.sqrt(len(problem.y))
            least = min(map(abs, (solution.coef / solution.stderr).tolist()))
            if _small_enough(error, least, len(problem.y), full_rows):
                return Attempt(solution, None)
    mix = root if plan.mix is not None or SUM_ERROR * growth > TOLERANCE / 4 else None
    return Attempt(None, Plan(plan.centre, plan.guess + change, True, mix))


def _small_enough(error: float, least_t: float, rows: int, full_rows: int) -> bool:
    """Judge `error` against the larger of each coefficient and its standard error."""
    if rows == full_rows:
        return error < TOLERANCE * max(least_t, 1)
    # Standard errors shrink as 1/sqrt(rows), and a t below 3 in a sample may be a true 0.
    more = math.sqrt(full_rows / rows)
    return error * more < TOLERANCE * max((least_t - 3) * more, 1)


def _growth(root: np.ndarray, lengths: np.ndarray) -> float:
    """Bound how much solving magnifies errors: the norm of the inverse, for unit-length terms."""
    scaled = root.T * lengths
    return lapack.dlange("1", scaled.T.dot(scaled))


def _solution(
    problem: Problem, plan: Plan, root: np.ndarray, change: np.ndarray, rss: float
) -> Solution:
    local = plan.guess + change
    if plan.refined:
        # An intercept near 0 is a difference of large numbers, so keep every digit of both.
        with decimal.localcontext(decimal.Context(prec=50)):
            exact = _decimals(plan.guess) + _decimals(change)
            coef = uncentre(problem, _decimals(plan.centre), exact).astype(FLOAT)
    else:
        coef = uncentre(problem, plan.centre, local)
    sigma = math.sqrt(rss / (len(problem.y) - problem.terms))
    explained = math.hypot(*lapack.dtrtrs(root, local)[0].tolist()[problem.intercept :]) ** 2
    full_root = uncentre(problem, plan.centre, root)
    return Solution(
        coef=coef,
        stderr=sigma * np.sqrt(np.vecdot(full_root, full_root)),
        sigma=sigma,
        r2=explained / (explained + rss),
        root=full_root,
        centre=plan.centre,
        local_coef=Pair(plan.guess, change),
        local_root=Pair(root, np.zeros(root.shape)),
        path="fast",
    )
