"""The letters that the algebra tests share, with the meanings they have in claims.json."""

import sympy as sp

X, Y, E = (sp.IndexedBase(name, real=True) for name in "XYE")
W = sp.IndexedBase("W", positive=True)
n, m, p, d = sp.symbols("n m p d", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True)
w0, w1, a, b, c = sp.symbols("w0 w1 a b c", real=True)
sigma, lam = sp.symbols("sigma lam", positive=True)


def total(body, index=i, low=1, high=n):
    return sp.Sum(body, (index, low, high))


def parse(text, **more):
    return sp.sympify(text, locals=globals() | more)
