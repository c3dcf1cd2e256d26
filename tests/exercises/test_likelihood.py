import numpy as np
import sympy as sp
from marking import assert_marks
from scipy.stats import norm
from symbols import X, Y, i, m, n, sigma, total, w1

from lsq_helpers.exercises import likelihood as exercises


def test_ratio():
    assert_marks(
        exercises.ratio,
        right=[6.05, sp.exp(sp.Rational(9, 5))],
        wrong=[(1.8, "logarithm"), (0.165, "above 1"), (36.6, "denominator")],
        unfinished=[6],
    )


def test_in_numpy():
    def multiplied_first(e, width):
        with np.errstate(divide="ignore"):
            return np.log(norm.pdf(e, scale=width).prod())

    assert_marks(
        exercises.in_numpy,
        right=[lambda e, width: norm.logpdf(e, scale=width).sum()],
        wrong=[
            (lambda e, width: norm.logpdf(np.linalg.norm(e), scale=width), "once for each"),
            (lambda e, width: norm.logpdf(e, scale=width**0.5).sum(), "not the variance"),
            (lambda e, width: -norm.logpdf(e, scale=width).sum(), "signs"),
            (multiplied_first, "rounded to zero"),
        ],
    )


def test_find_the_slip():
    assert_marks(exercises.find_the_slip, right=[4], wrong=[(3, "does follow"), (5, "already")])


def test_summit():
    constant = -m * sp.log(2 * sp.pi * sigma**2) / 2
    assert_marks(
        exercises.summit,
        right=[constant - m / 2, r"-\frac{m}{2} (1 + \log(2 \pi \sigma^2))"],
        wrong=[(constant, "does not vanish"), (constant + m / 2, "signs")],
        unfinished=[constant - total((exercises.y[i] - exercises.theta[0]) ** 2, high=m)],
    )


def test_growing_noise():
    assert_marks(
        exercises.growing_noise,
        right=[total(X[i] * Y[i] / (n * X[i] ** 2)), r"\frac{1}{n} \sum \frac{Y_i}{X_i}"],
        wrong=[
            (total(X[i] * Y[i]) / total(X[i] ** 2), "same noise"),
            (total(Y[i]) / total(X[i]), "Square it"),
            (total(Y[i] / X[i]), "factor of n"),
        ],
        unfinished=[w1],
    )
