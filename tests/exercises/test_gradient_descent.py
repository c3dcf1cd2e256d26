import numpy as np
import sympy as sp
from marking import assert_marks
from symbols import X, i, j, n, p, total

from lsq_helpers.algebra import matrix, scalar
from lsq_helpers.exercises import gradient_descent as exercises


def test_by_hand():
    assert_marks(
        exercises.by_hand,
        right=[(1.14, sp.Rational(42, 25))],
        wrong=[((0.9, 1.3), "one more"), ((1.8, 2.6), "afresh")],
    )


def test_origin():
    squares = total(X[i] ** 2)
    assert_marks(
        exercises.origin,
        right=[1 / total(X[j] ** 2 / n, j), r"\frac{n}{\sum X_i^2}"],
        wrong=[(n / (2 * squares), "factor 0"), (squares / n, "eigenvalue")],
        unfinished=[exercises.alpha],
    )


def test_find_the_slip():
    assert_marks(exercises.find_the_slip, right=[3], wrong=[(2, "does follow"), (4, "already")])


def test_safe_step():
    assert_marks(
        exercises.safe_step,
        right=[lambda table: len(table) / np.linalg.norm(table, 2) ** 2],
        wrong=[
            (lambda table: len(table) / np.linalg.norm(table, -2) ** 2, "largest eigenvalue"),
            (lambda table: 1 / np.linalg.norm(table, 2) ** 2, "factor of n"),
        ],
    )


def test_line_search():
    table, y, theta = matrix("X", n, p), matrix("y", n), matrix("theta", p)
    pull = table.T * (y - table * theta)
    step = n * scalar(pull.T * pull) / (2 * scalar((table * pull).T * table * pull))
    assert_marks(
        exercises.line_search,
        right=[step],
        wrong=[(2 * step, "across the valley"), (-step, "signs")],
        unfinished=[exercises.alpha],
    )
