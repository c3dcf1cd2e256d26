import sympy as sp
from marking import assert_marks
from symbols import W, X, Y, i, j, n, sigma, total, w1

from lsq_helpers.exercises import other_losses as exercises


def test_two_scales():
    assert_marks(
        exercises.two_scales,
        right=[sp.Rational(56, 5)],
        wrong=[(13, "equally"), (12, "one over the variance"), (14.8, "count for less")],
    )


def test_mean_and_median():
    assert_marks(
        exercises.mean_and_median,
        right=[[120 / 5, 6]],
        wrong=[((6, 24), "squared loss first"), ((24, 3), "Sort")],
    )


def test_share():
    assert_marks(
        exercises.share,
        right=[total(Y[j] / (n * X[j]), j), r"\frac{1}{n} \sum \frac{Y_i}{X_i}"],
        wrong=[
            (total(X[i] * Y[i]) / total(X[i] ** 2), "weights are equal"),
            (total(Y[i]) / total(X[i]), "Ours are"),
            (total(Y[i] / X[i]), "factor of n"),
        ],
        unfinished=[w1],
    )


def test_find_the_slip():
    assert_marks(exercises.find_the_slip, right=[4], wrong=[(2, "does follow"), (5, "already")])


def test_slope_variance():
    spread = total(W[i] * X[i] ** 2) - total(W[i] * X[i]) ** 2 / total(W[i])
    assert_marks(
        exercises.slope_variance,
        right=[sigma**2 / spread, r"\frac{\sigma^2}{T_{xx}}"],
        wrong=[(sigma / sp.sqrt(exercises.T_xx), "deviation"), (sigma**2 / spread**2, "cancels")],
    )


def test_a_share_that_still_holds_the_weights_is_unfinished():
    W = exercises.W
    answer = total(W[i] * X[i] * Y[i]) / total(W[i] * X[i] ** 2)
    assert exercises.share.check(answer).status == "unfinished"


def test_every_sum_that_the_question_offers_can_be_written_in_latex():
    answers = [r"\sigma^2/T_{xx}", r"\sigma^2/T_{xy}", r"\sigma^2/T_{yy}"]
    statuses = [exercises.slope_variance.check(answer).status for answer in answers]
    assert statuses == ["correct", "wrong", "wrong"]
