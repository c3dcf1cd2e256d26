"""Putting a student's formula in the symbols of the exercise.

SymPy holds two symbols with the same name and different assumptions to be different. A student
who declares their own n means the exercise's n all the same.
"""

from fractions import Fraction

import sympy as sp

from lsq_helpers.algebra.chance import Noise
from lsq_helpers.algebra.scope import VARIABLES


def adopt(answer: sp.Basic, context: sp.Basic) -> sp.Basic:
    """Replace each symbol of `answer` by the one of the same name in `context`.

    Examples
    --------
    >>> n = sp.Symbol("n", integer=True)
    >>> adopt(sp.Symbol("n") * (1 / 3), n) == n / 3
    True
    """
    known = {_key(node): node for node in sp.preorder_traversal(context) if _is_letter(node)}
    families = {node.label: node.args[0] for node in context.atoms(Noise)}

    def rebuilt(node: sp.Basic) -> sp.Basic:
        if _is_letter(node):
            return known.setdefault(_key(node), node)
        if isinstance(node, sp.Float):
            return _fraction(node)
        parts = [rebuilt(arg) for arg in node.args]
        if isinstance(node, Noise):
            parts[0] = families.get(node.label, parts[0])
        same = all(new is old for new, old in zip(parts, node.args, strict=True))
        return node if same else node.func(*parts)

    return rebuilt(answer)


def _is_letter(node: sp.Basic) -> bool:
    return isinstance(node, VARIABLES) and not isinstance(node, sp.Dummy)


def _key(letter: sp.Basic) -> tuple[str, bool, bool]:
    """Return the name, with w1, w_1 and w_{1} alike, and the kind of thing that has it."""
    name = str(letter).translate(str.maketrans("", "", "_{}\\"))
    return name, isinstance(letter, sp.IndexedBase), bool(letter.is_Matrix)


def _fraction(decimal: sp.Float) -> sp.Expr:
    """Undo Python's division: in 1 / 3 * x, the 1 / 3 is a float before SymPy sees it."""
    exact = Fraction(str(decimal))
    simple = exact.limit_denominator(10_000)
    return sp.Rational(simple) if abs(simple - exact) <= abs(exact) / 10**14 else decimal
