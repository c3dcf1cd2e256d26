"""Identities about sums. Each true one must be proved, and its false twin refuted."""

import json
from pathlib import Path

import pytest
import sympy as sp
from brute_force import value_at
from symbols import X, Y, a, b, c, i, k, m, n, parse, total, w0, w1

from lsq_helpers.algebra import check

CLAIMS = json.loads((Path(__file__).parent / "claims.json").read_text(encoding="utf-8"))
NAMES = {
    "T": total,
    "Xbar": total(X[i]) / n,
    "Ybar": total(Y[i]) / n,
    "x": sp.IndexedBase("x", real=True),
    "theta": sp.IndexedBase("theta", real=True),
}
NAMES["Sxx"] = total((X[i] - NAMES["Xbar"]) ** 2)
NAMES["Syy"] = total((Y[i] - NAMES["Ybar"]) ** 2)
NAMES["r"] = parse("Y[i] - T(theta[k]*x[i, k], k, 1, d)", **NAMES)

# Each line is: left side | right side | a false right side
TWINS = """
T(X[i+1], i, 0, n-1) | T(X[i]) | T(X[i+1])
T(X[n+1-i]*Y[n+1-i]) | T(X[i]*Y[i]) | T(X[n+1-i]*Y[i])
T(X[n+1-i]*Y[i]) | T(X[i]*Y[n+1-i]) | T(X[i]*Y[n-i])
T(i*X[n+1-i]) | T((n+1-i)*X[i]) | T((n-i)*X[i])
T(X[i+1] - X[i]) | X[n+1] - X[1] | X[n] - X[1]
T(X[i]*X[i-1], i, 2) | T(X[i]*X[i+1], i, 1, n-1) | T(X[i]*X[i+1])
T(i*(X[i+1] - X[i])) | n*X[n+1] - T(X[i]) | n*X[n] - T(X[i])
T(X[i], i, 1, m) + T(X[i], i, m+1, n) | T(X[i]) | T(X[i]) + X[m]
T(X[i], i, 1, 2*n) | T(X[i] + X[n+i]) | 2*T(X[i])
T(X[i], i, 1, n+m) | T(X[i]) + T(X[n+j], j, 1, m) | T(X[i]) + T(X[j], j, 1, m)
T(X[i], i, 1, 3) | X[1] + X[2] + X[3] | X[1] + X[2]
T(i**3) | T(i)**2 | T(i**2)*n
T(T(X[j], j, 1, i)) | T((n-i+1)*X[i]) | T((n-i)*X[i])
T(T(X[i]*Y[j], j, 1, i)) | T(T(X[i]*Y[j], i, j, n), j) | T(T(X[i]*Y[j], i, j+1, n), j)
T(T(x[i, j], j, i+1, n)) | T(T(x[i, j], i, 1, j-1), j) | T(T(x[j, i], i, 1, j-1), j)
T(X[i])**2 | T(X[i]**2) + 2*T(T(X[i]*X[j], j, i+1, n), i, 1, n-1) | T(X[i]**2)
T(T(Abs(X[i]-X[j]), j)) | 2*T(T(Abs(X[i]-X[j]), j, 1, i-1)) | T(T(Abs(X[i]-X[j]), j, 1, i))
6*T(T(T(1, k, 1, j-1), j, 1, i-1)) | n*(n-1)*(n-2) | n*(n-1)*(n-2)*(n-2)
T(T((X[i]-X[j])*(Y[i]-Y[j]), j, 1, i))/T(T((X[i]-X[j])**2, j, 1, i)) | T((X[i]-Xbar)*Y[i])/Sxx | 1
T(T(X[i]*X[j]*KroneckerDelta(i, j), j)) | T(X[i]**2) | T(X[i])**2
T(W[i]/(W[i]+lam)) | n - lam*T(1/(W[i]+lam)) | n - T(1/(W[i]+lam))
T(X[i]**2/(X[i]+c)) | T(X[i]) - n*c + c**2*T(1/(X[i]+c)) | T(X[i]) - n*c
T((X[i]-Xbar)**2/Sxx + 1/n) | 2 | 1
Product(a*X[i], (i, 1, n)) | a**n*Product(X[i], (i, 1, n)) | a*Product(X[i], (i, 1, n))
Product(X[i], (i, 1, n+1)) | X[n+1]*Product(X[i], (i, 1, n)) | X[n]*Product(X[i], (i, 1, n))
Product(X[i+1]/X[i], (i, 1, n)) | X[n+1]/X[1] | X[n]/X[1]
Product(X[i]**2, (i, 1, n)) | Product(X[i], (i, 1, n))**2 | Product(X[i], (i, 1, n))
Product(-X[i], (i, 1, n)) | (-1)**n*Product(X[i], (i, 1, n)) | -Product(X[i], (i, 1, n))
Product(sqrt(W[i]), (i, 1, n)) | sqrt(Product(W[i], (i, 1, n))) | sqrt(T(W[i]))
Product(lam**X[i], (i, 1, n)) | lam**T(X[i]) | lam**(n*X[1])
log(Product(W[i], (i, 1, n))**(1/n)) | T(log(W[i]))/n | log(T(W[i])/n)
log(Product(exp(-Abs(E[i])/sigma)/(2*sigma), (i, 1, n))) | -n*log(2*sigma) - T(Abs(E[i]))/sigma | 0
log(W[1]**2 + 2*W[1]*lam + lam**2) | 2*log(W[1] + lam) | 2*log(W[1]) + 2*log(lam)
sqrt(Sxx*Syy) | sqrt(Sxx)*sqrt(Syy) | Sxx*Syy
sqrt(T((a*X[i] - a*Xbar)**2)) | Abs(a)*sqrt(Sxx) | a*sqrt(Sxx)
T(((X[i]-Xbar)/sqrt(Sxx/n))**2) | n | 1
Abs(Sxx) | T(X[i]**2) - n*Xbar**2 | T(X[i]**2)
T(Abs(a*X[i] - a*Y[i])) | Abs(a)*T(Abs(Y[i]-X[i])) | a*T(Abs(Y[i]-X[i]))
sqrt(a**2 + 2*a*b + b**2) | Abs(a+b) | a + b
T((sqrt(W[i])*(Y[i]-c))**2) | T(W[i]*(Y[i]-c)**2) | T(W[i]**2*(Y[i]-c)**2)
Derivative(T(Abs(Y[i]-c)), c) | -T(sign(Y[i]-c)) | T(sign(Y[i]-c))
Derivative(Product(exp(a*X[i]), (i, 1, n)), a) | T(X[i])*exp(a*T(X[i])) | exp(a*T(X[i]))
Derivative(sqrt(T((Y[i]-c)**2)), c) | -T(Y[i]-c)/sqrt(T((Y[i]-c)**2)) | -T(Y[i]-c)
Derivative(Sxx, X[k]) | 2*(X[k]-Xbar) | 2*X[k]
Derivative(Sxx, X[i]) | 2*(X[i]-Xbar) | 2*(X[i]-Xbar)*(1-1/n)
Derivative(T(X[i]**2), X[n]) | 2*X[n] | 2*X[1]
T(Derivative(Xbar, X[k]), k) | 1 | n
Derivative(T(r**2), theta[k]) | -2*T(r*x[i, k]) | -2*T(r)
Derivative(T(r**2), theta[k], theta[j]) | 2*T(x[i, j]*x[i, k]) | 2*T(x[i, j]**2)
T(T(theta[k]*x[i,k],k,1,d)**2) | T(T(theta[j]*theta[k]*T(x[i,j]*x[i,k]),j,1,d),k,1,d) | T(r**2)
T(X[i], i, 1, 2*n) | T(X[2*i-1] + X[2*i]) | 2*T(X[2*i])
(1-a)*T(a**i) | a - a**(n+1) | 1 - a**n
T(1/(i*(i+1))) | n/(n+1) | 1/2
Product(exp(-n*(Y[i]-Ybar)**2/Syy), (i, 1, n)) | exp(-n) | exp(-1)
Derivative(T(theta[m]*X[m], m, 0, n), theta[0]) | X[0] | 0
0.5*T(X[i]) + 0.1*a | T(X[i]/2) + a/10 | T(X[i]/2) + a/9
""".strip().splitlines()


def assert_refuted(lhs, rhs, given=()):
    """Redo the counterexample with every sum written out, as a student would."""
    example = check(lhs, rhs, given).counterexample
    assert example is not None
    left, right = (value_at(side, example.sizes, example.values) for side in (lhs, rhs))
    assert (left, right) == pytest.approx((float(example.lhs), float(example.rhs)))
    assert left != pytest.approx(right)
    for equation in given:
        miss = value_at(equation.lhs - equation.rhs, example.sizes, example.values)
        assert miss == pytest.approx(0)


@pytest.mark.parametrize("claim", CLAIMS, ids=lambda claim: claim["id"])
def test_labelled_claim(claim):
    lhs, rhs = parse(claim["lhs"]), parse(claim["rhs"])
    if claim["true"]:
        assert check(lhs, rhs).status == "proved"
    else:
        assert_refuted(lhs, rhs)


@pytest.mark.parametrize("line", TWINS)
def test_identity_and_its_false_twin(line):
    lhs, rhs, false = (parse(text, **NAMES) for text in line.split("|"))
    assert check(lhs, rhs).status == "proved"
    assert_refuted(lhs, false)


@pytest.mark.parametrize(
    "line",
    [
        "log(a*b) | log(a) + log(b)",
        "log(a**2) | 2*log(a)",
        "sqrt(a*b) | sqrt(a)*sqrt(b)",
        "sign(a)**2 | 1",
        "T(T(1/(i-1), j, 1, i-1)) | n",
        "T(T(X[j], j, 1, i-2)) | T(T(X[j], j, 1, i) - X[i] - X[i-1])",
        "1/T(X[i] - Xbar) | 1/T(X[j] - Xbar, j)",
        "Product(n - i, (i, 1, 40)) | 0",
    ],
)
def test_what_holds_only_sometimes_is_not_proved(line):
    assert not check(*(parse(text, **NAMES) for text in line.split("|")))


def test_a_split_range_states_its_condition():
    verdict = check(total(X[i], high=m) + total(X[i], low=m + 1), total(X[i]))
    assert [str(condition) for condition in verdict.conditions] == ["m <= n"]


def test_a_derivative_by_an_element_states_where_the_element_is():
    verdict = check(sp.Derivative(total(X[i]), X[k]), 1)
    assert {str(condition) for condition in verdict.conditions} == {"1 <= k", "k <= n"}


def test_a_denominator_is_a_condition():
    assert check(a / (a + b) + b / (a + b), 1).conditions == (sp.Ne(a + b, 0),)


def test_steps_under_the_normal_equations():
    S = total((Y[i] - w0 - w1 * X[i]) ** 2)
    first, second = (sp.Eq(sp.Derivative(S, w), 0, evaluate=False) for w in (w0, w1))
    intercept = NAMES["Ybar"] - w1 * NAMES["Xbar"]
    slope = total((X[i] - NAMES["Xbar"]) * Y[i]) / NAMES["Sxx"]
    assert check(w0, intercept, [first])
    assert check(w1, slope, [first, second])
    assert_refuted(w0, intercept)
    assert_refuted(w1, slope, [first])
    assert_refuted(w1, -slope, [first, second])


def test_a_given_with_a_subscript_holds_for_each():
    model = [sp.Eq(Y[i], a + b * X[i])]
    assert check(total(Y[i]), n * a + b * total(X[i]), model)
    assert check(total(Y[i]), a + b * total(X[i]), model).status == "refuted"


def test_a_given_is_not_divided_by_what_may_be_zero():
    assert check(b, c / a, [sp.Eq(a * b, c)])
    assert_refuted(b, c, [sp.Eq(a * b, a * c)])


def test_contradictory_givens_prove_nothing():
    assert check(a, b, [sp.Eq(c, 1), sp.Eq(c, 2)]).status == "undecided"


@pytest.mark.parametrize(
    "text",
    [
        "(a + b + c + w0 + w1)**500",
        "(a + b + c + w0 + w1)**90",
        "((a + b + c)**60 + 1)**60",
        "T(X[i], i, 1, 10**9)",
        "Product(X[i] + Y[i] + E[i], (i, 1, 10**6))",
        "exp(10**12*log(2)*a/Abs(a))*a**(10**12*n/Abs(n))",
    ],
)
def test_a_claim_past_the_limits_is_undecided(text):
    expr = parse(text, **NAMES)
    verdict = check(expr * (a + 1), expr * a + expr)
    assert verdict.status == "undecided" and "too large" in verdict.reason


def test_two_symbols_with_one_name_are_pointed_out():
    assert "both called a" in check(a, sp.Symbol("a")).reason


@pytest.mark.parametrize("bad", [None, "a + b", [a], sp.Eq(a, b)])
def test_what_is_not_an_expression_is_refused(bad):
    with pytest.raises(ValueError, match="SymPy expression"):
        check(bad, a)
