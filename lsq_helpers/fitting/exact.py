"""Least squares in fractions: the referee for every method that rounds."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from lsq_helpers.fitting.careful import orthogonalise
from lsq_helpers.fitting.exact_sums import exact_gram
from lsq_helpers.fitting.fits import checked_degree
from lsq_helpers.fitting.problem import make_problem, per_day


@dataclass(frozen=True)
class ExactFit:
    """A fit in fractions. What is undefined is None.

    Attributes
    ----------
    coef : tuple of Fraction
        The intercept first, then the other terms.
    variance : tuple of Fraction, or None
        The squared standard errors, whose roots are seldom fractions.
    rss : Fraction
        The residual sum of squares.
    r2 : Fraction or None
        As `Fit.r2`.
    """

    coef: tuple[Fraction, ...]
    variance: tuple[Fraction, ...] | None
    rss: Fraction
    r2: Fraction | None


def exact_fit(
    x: Any, y: Any, weights: Any = None, intercept: bool = True, degree: int | None = None
) -> ExactFit:
    """Fit with no rounding. The fractions grow long, so this suits up to about 20 terms.

    Parameters
    ----------
    x, y, weights, intercept
        As for `fit_linear`. A float counts as the binary fraction it is, so write one tenth
        as ``Fraction("0.1")``.
    degree : int, optional
        Fit a polynomial of this degree in the one column of `x`.

    Examples
    --------
    >>> exact_fit([1, 2, 3, 4, 5], [2, 3, 5, 4, 7]).coef
    (Fraction(9, 10), Fraction(11, 10))
    """
    degree = None if degree is None else checked_degree(degree)
    problem = make_problem(x, y, weights, intercept, degree)
    recipes, squares, total = orthogonalise(problem, exact_gram(problem))
    rss, df, factor = squares[-1], len(problem.y) - problem.terms, per_day(problem)
    inverse_diagonal = (recipes[:-1, :-1].T ** 2 / squares[:-1]).sum(axis=1)
    return ExactFit(
        coef=tuple(-recipes[-1, :-1] * factor),
        variance=tuple(rss / df * inverse_diagonal * factor**2) if df else None,
        rss=rss,
        r2=1 - rss / total if total else None,
    )
