"""Exponentials, logarithms, roots and absolute values, all in terms of four atoms.

- ``sign(p)`` is the sign of p, so that |p| = p × sign(p).
- ``log(p)`` is log |p|, which splits over factors whatever their signs.
- ``phase(s)`` is the logarithm of the sign s: 0 or iπ. It keeps log(ab) apart from
  log a + log b, unless the signs are known.
- ``exp(m)`` is the exponential of one monomial. A power uᵉ is exp(e log u).
"""

import sympy as sp

from lsq_helpers.algebra.proof.poly import (
    ONE,
    ZERO,
    Atom,
    Poly,
    add,
    multiply,
    number,
    single,
    term,
)
from lsq_helpers.algebra.proof.quotients import (
    cancelled,
    factorise,
    numerator,
    sign_of_factor,
    tidy,
)
from lsq_helpers.algebra.proof.state import state


def exp(poly: Poly) -> Poly:
    simple = cancelled(poly)
    terms = tidy(poly if simple is None else simple)
    return tidy(term((Atom("exp", term(m)), c) for m, c in terms))


def sign(poly: Poly) -> Poly:
    if not numerator(poly):
        return ZERO
    coefficient, factors = factorise(poly)
    odd = (sign_of_factor(base) for base, multiplicity in factors if multiplicity % 2)
    return tidy(multiply([number(1 if coefficient > 0 else -1), *odd]))


def learn_nonnegative(poly: Poly) -> None:
    """Note that `poly` is at least zero, if that settles the sign of one of its factors."""
    unknown = sign(poly)
    if len(unknown.atoms) == 1 and not any(atom.holds("index") for atom in unknown.atoms):
        [(((atom, _exponent),), value)] = unknown
        state().signs[atom.parts[0]] = int(value)
        state().facts += 1


def log_of_size(poly: Poly) -> Poly:
    """Return log |poly|."""
    coefficient, factors = factorise(poly)
    primes = sp.factorrat(sp.Rational(abs(coefficient)), limit=1000)
    pieces = [*factors, *((number(int(prime)), int(k)) for prime, k in primes.items())]
    return add(_log_of_factor(base).scaled(multiplicity) for base, multiplicity in pieces)


def _log_of_factor(base: Poly) -> Poly:
    if len(base) == 1 and base.atoms:
        [(((atom, exponent),), _one)] = base
        if atom.kind == "sign":
            return ZERO
        if atom.kind == "exp" and not atom.holds("phase"):
            return atom.parts[0].scaled(exponent)
    return single(Atom("log", base))


def phase(of_sign: Poly) -> Poly:
    of_sign = tidy(of_sign)
    return ZERO if of_sign == ONE else single(Atom("phase", of_sign))


def some_log(poly: Poly) -> Poly:
    """Return a logarithm of `poly` that splits over all its factors.

    It may be off by a multiple of 2πi, so it serves only for whole powers and for products.
    """
    [(signs, coefficient)] = sign(poly) or [((), 1)]
    phases = [phase(number(coefficient)), *(phase(single(atom)) for atom, _exponent in signs)]
    return add([log_of_size(poly), *phases])
