"""Arithmetic that refuses what SymPy would take too long over, or what has no real value."""

import sympy as sp

from lsq_helpers.language import _
from lsq_helpers.latex.errors import MAX_EXPONENT, Unsupported

_MAX_BITS = 4000


def power(base: sp.Expr, exponent: sp.Expr, at: int) -> sp.Expr:
    """Return `base` to the power `exponent`, which may be written at character `at`."""
    # SymPy works out powers of numbers at once, also of those that it finds in exp(9 log 2).
    if base != sp.E or exponent.has(sp.log):
        largest = max((abs(number) for number in exponent.atoms(sp.Rational)), default=1)
        numbers = (base.atoms(sp.Rational) | exponent.atoms(sp.Rational)) or {sp.S.One}
        bits = max(max(abs(number.p), number.q).bit_length() for number in numbers)
        too_fine = any(number.q > MAX_EXPONENT**2 for number in exponent.atoms(sp.Rational))
        if largest > MAX_EXPONENT or bits * largest > _MAX_BITS or too_fine:
            raise _too_high(at)
    result = base**exponent
    if any(part.exp.is_Rational and abs(part.exp) > MAX_EXPONENT for part in result.atoms(sp.Pow)):
        raise _too_high(at)
    return real(result, at)


def real(value: sp.Expr, at: int) -> sp.Expr:
    """Return `value`, unless it divides by zero or is complex."""
    if value.has(sp.zoo, sp.nan, sp.oo, -sp.oo, sp.I):
        raise Unsupported(_("this has no real value"), at)
    return value


def _too_high(at: int) -> Unsupported:
    return Unsupported(
        _("this power is too large (an exponent may be up to {limit})", limit=MAX_EXPONENT), at
    )
