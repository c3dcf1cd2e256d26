import numpy as np
import sympy as sp
from marking import assert_marks

from lsq_helpers.exercises import model_fit as exercises

b, q = sp.symbols("b q")
e_k, h_k = exercises.e_k, exercises.h_k


def test_by_hand():
    assert_marks(
        exercises.by_hand,
        right=[(-0.8, 72), (sp.Rational(-4, 5), 200 - 80**2 / 50)],
        wrong=[((0.8, 72), "sign of the slope"), ((-0.8, 128), "explained part")],
    )


def test_other_way():
    assert_marks(
        exercises.other_way,
        right=[q * b / b**2, r"\frac{q}{b}"],
        wrong=[(1 / b, "turned round"), (q**2 / b, "already there")],
    )


def test_leverages():
    def by_hat_matrix(x):
        table = np.vander(x, 2)
        return np.diag(table @ np.linalg.pinv(table))

    assert_marks(
        exercises.leverages,
        right=[by_hat_matrix],
        wrong=[
            (lambda x: by_hat_matrix(x) - 1 / len(x), "lift the line"),
            (lambda x: 1 / len(x) + x**2 / np.sum(x**2), "from the mean"),
        ],
    )


def test_find_the_slip():
    assert_marks(exercises.find_the_slip, right=[5], wrong=[(3, "does follow"), (4, "does follow")])


def test_left_out():
    assert_marks(
        exercises.left_out,
        right=[e_k + e_k * h_k / (1 - h_k), r"\frac{e_k}{1 - h_k}"],
        wrong=[(e_k * (1 - h_k), "miss it by more"), (e_k + e_k * h_k, "not exact")],
    )


def test_counterexamples_have_a_possible_r_squared_and_leverage():
    assert "q = 1/2" in repr(exercises.other_way.check(exercises.q**3 / exercises.b))
    assert "] = 1/2" in repr(exercises.left_out.check(exercises.e_k))
