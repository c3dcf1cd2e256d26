"""Claims on which a careless rule would give the wrong verdict, or a misleading page."""

import numpy as np
import pytest
import sympy as sp
from symbols import W, X, Y, a, b, c, i, j, k, m, n, p, sigma, total

from lsq_helpers.algebra import (
    E,
    Entry,
    Gradient,
    Identity,
    Rows,
    check,
    compute,
    matrix,
    named,
    noise,
    over,
    plus,
    scalar,
    substitute,
    times,
    to_latex,
)

A, Z, u, v = matrix("A", p, p), matrix("Z", n, p), matrix("u", p), matrix("v", p)


def given(lhs, rhs):
    return [sp.Eq(lhs, rhs, evaluate=False)]


@pytest.mark.parametrize(
    "claim",
    [
        (u, v, given(Rows([Entry(u, i)], i, m), Rows([Entry(v, i)], i, m))),
        (Entry(Z, 1, 4), 0, given(Rows([Entry(Z, i, 1)], i, n), sp.ZeroMatrix(n, 1))),
        (plus(1e20, 1, -1e20), 0),
        (1.0000000000000002, 1),
        (E(noise("e_{#1}", W[i], i)[1] * noise("e_{#1}", W[j], j)[1]), 0),
        (Entry(sp.Matrix([[1, 2]]), 3, 3), 0),
        (total(total(1 / (X[i] - X[j]), j)), 0),
        (total(1 / ((i - 3) * (i - 2))), 1 / (2 - n) - sp.S.Half),
    ],
)
def test_not_proved(claim):
    assert not check(*claim)


@pytest.mark.parametrize(
    "claim",
    [
        (Y[5], Y[1], given(Y[i + 1], Y[i])),
        (sp.Subs(sp.Derivative(total((Y[i] - X[i]) ** 2), X[1]), X[1], Y[1]), 0),
        (over(1.0, 3), sp.Rational(1, 3)),
        (0.5 * total(X[i]) / 3, total(X[i]) / 6),
        (total(Entry(Rows([1, 1], i, n), i, k)), n),
    ],
)
def test_not_refuted(claim):
    assert check(*claim).status != "refuted"


@pytest.mark.parametrize(
    "claim",
    [
        (sp.log(a + 10**5000), 0),
        (sp.Derivative(A * v, v), A),
        (sp.Derivative(X[i, j], X[k]), 0),
        (((A + A.T) ** 8) ** 8, A),
        (Entry(matrix("C", 3000, 3000), 1, 1), 0),
    ],
)
def test_undecided(claim):
    assert check(*claim).status == "undecided"


@pytest.mark.parametrize(
    "make",
    [
        lambda: Gradient(v.T * v, v.T),
        lambda: (v.T * u) / (v.T * v),
        lambda: 1 / A,
        lambda: named("S", total(X[i] ** 2), X[1]),
        lambda: compute(total(scalar(v.T * (X[i] * v))), {v: [1, 2], X: [1, 10], n: 2}),
        lambda: compute((A + sigma * Identity(p)).I, {A: np.eye(2), sigma: [1, 3]}),
        lambda: compute(u - v, {u: [1, 2, 3], v: [1]}),
        lambda: compute(total(i), {n: 2.5}),
    ],
)
def test_refused(make):
    with pytest.raises(ValueError):
        make()


def test_conditions_are_stated_once_and_only_where_needed():
    assert check(total(1 / i), total(1 / j, j)).conditions == ()
    assert len(check(total(1 / X[i]), total(1 / X[j], j)).conditions) == 1
    assert check(sp.Derivative(sp.Abs(a), a, 2), 0).conditions == (sp.Ne(a, 0),)


def test_compute_has_no_overflow_or_stray_broadcast():
    assert compute(total(2**i), {n: 70}) == pytest.approx(2.0**71)
    assert compute(Rows([total(X[j], j, 1, i)], i, n), {X: [1, 2, 3], n: 3}).tolist() == [1, 3, 6]
    assert compute(total(total(X[i + 1 - j], j, 1, i)), {X: [1, 2], n: 2}) == 4
    assert compute(sp.Trace(A), {A: np.eye(2)}) == 2


@pytest.mark.parametrize(
    ("expr", "part"),
    [
        (substitute(total(a * X[i]), {a: Y[i]}), r"\sum_{j=1}^{n} X_{j} Y_{i}"),
        (c ** (plus(a, b) / 2), r"^{\frac{"),
        (c - named("a - b", a - b), r"\left(a - b\right)"),
        (c - sp.UnevaluatedExpr(a + b), r"\left(a + b\right)"),
        (sp.MatrixSymbol("F", p, p)[0, 0], "F_{1,1}"),
        (times(times(a, times(b, total(X[i]))), Y[i]), r"X_{i}\right) Y_{i}"),
        (plus(sp.Product(X[i], (i, 1, n)), X[i]), r"\right) + X_{i}"),
    ],
)
def test_printing_does_not_mislead(expr, part):
    assert part in to_latex(expr)
