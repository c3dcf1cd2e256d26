import numpy as np
import sympy as sp
from marking import assert_marks
from symbols import X, Y, a, b, i, j, n, total, w0, w1

from lsq_helpers.exercises import best_line as exercises


def test_by_hand():
    assert_marks(
        exercises.by_hand,
        right=[np.polyfit([1, 2, 3, 4], [3, 4, 8, 9], 1)[::-1], (0.5, sp.Rational(11, 5))],
        wrong=[((2.2, 0.5), "intercept comes first"), ((-0.5, 2.2), "signs")],
        unfinished=[(0.5, 2)],
    )


def test_flat_line():
    assert_marks(
        exercises.flat_line,
        right=[total(Y[j] / n, j), r"\bar{Y}", r"\frac{1}{n} \sum Y_i"],
        wrong=[(total(Y[i]), "add up a constant"), (-total(Y[i]) / n, "signs")],
        unfinished=[w0, total(Y[i] - w1 * X[i]) / n],
    )


def test_origin():
    assert_marks(
        exercises.origin,
        right=[total(X[i] * Y[i] / total(X[j] ** 2, j)), r"\frac{\sum X_i Y_i}{\sum X_i^2}"],
        wrong=[
            (total(Y[i]) / total(X[i]), "chain rule"),
            (r"\frac{\sum X_i Y_i}{(\sum X_i)^2}", "square of the sum"),
            (2 * total(X[i] * Y[i]) / total(X[i] ** 2), "factor of 2"),
        ],
        unfinished=[w1 + total((Y[i] - w1 * X[i]) * X[i])],
    )


def test_find_the_slip():
    assert_marks(exercises.find_the_slip, right=[4], wrong=[(3, "does follow"), (5, "already")])


def test_units():
    assert_marks(
        exercises.units,
        right=[("b w_0", r"\frac{b}{a} w_1")],
        wrong=[((b * w0, a * b * w1), "units"), ((w0, w1 / a), "prices")],
    )
