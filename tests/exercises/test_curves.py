import numpy as np
from marking import assert_marks
from symbols import c, i, n, p, total

from lsq_helpers import fit_line
from lsq_helpers.algebra import Identity, matrix
from lsq_helpers.exercises import curves as exercises

lam = exercises.lam


def test_new_columns():
    def rows(ages):
        return np.array([[1, age**0.5, 1 / (1 + age)] for age in ages])

    assert_marks(
        exercises.new_columns,
        right=[rows],
        wrong=[
            (lambda ages: rows(ages)[:, 1:], "column of ones"),
            (lambda ages: rows(ages).T, "is a row"),
        ],
    )


def test_shrink():
    squares = total(exercises.x[i] ** 2)
    assert_marks(
        exercises.shrink,
        right=[squares / c - squares, r"(1/c - 1) \sum x_i^2"],
        wrong=[
            (squares / c, "whole denominator"),
            (c * squares / (1 - c), "no penalty"),
            ((c - 1) * squares, "c = 1/2"),
        ],
        unfinished=[(1 - c) * (squares + lam)],
    )


def test_find_the_slip():
    assert_marks(exercises.find_the_slip, right=[4], wrong=[(3, "does follow"), (5, "already")])


def test_leave_one_out():
    def by_leverage(ages, prices):
        fit = fit_line(ages, prices)
        return np.sqrt(np.mean((fit.residuals / (1 - fit.leverage)) ** 2))

    assert_marks(
        exercises.leave_one_out,
        right=[by_leverage],
        wrong=[
            (lambda ages, prices: fit_line(ages, prices).residuals.std(), "training miss"),
            (lambda ages, prices: by_leverage(ages, prices) ** 2, "square root"),
        ],
    )


def test_towards():
    X, y, theta, v = matrix("X", n, p), matrix("y", n), matrix("theta", p), matrix("v", p)
    inverse = (X.T * X + lam * Identity(p)).I
    assert_marks(
        exercises.towards,
        right=[v + inverse * X.T * (y - X * v)],
        wrong=[(inverse * (X.T * y - lam * v), "huge"), (v + inverse * X.T * y, "no penalty")],
        unfinished=[v + X.T * (y - X * theta) / lam],
    )
