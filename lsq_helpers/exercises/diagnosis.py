"""Naming the slip in a wrong formula, by finding a small repair that makes it right."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice, product

import sympy as sp

from lsq_helpers.algebra import Counterexample
from lsq_helpers.algebra.evaluate import Evaluator, Key, Undefined, differ
from lsq_helpers.algebra.limits import Budget, Undecided
from lsq_helpers.algebra.notation import Arranged, Name
from lsq_helpers.algebra.search import EVEN
from lsq_helpers.exercises.exercise import common_slips

MOST_TERMS = 6  # Each term costs five checks or more, and feedback should come at once.


def common_hint(
    answer: sp.Expr, sizes: list[sp.Symbol], is_right: Callable[[sp.Expr], object]
) -> str:
    """Return the hint for a sign, a size or a 2 that is lost from `answer` or one of its terms."""
    factors = list(common_slips({str(size): size for size in sizes}))
    for scaled in [lambda factor: factor * answer, *islice(_term_scalers(answer), MOST_TERMS)]:
        for top, bottom, hint in factors:
            if is_right(scaled(sp.S(top) / bottom)):
                return hint
    return ""


def fails_at(example: Counterexample, solution: sp.Expr) -> Callable[[sp.Expr], bool]:
    """Return a test of whether a formula surely differs from `solution` in this one case.

    Nearly every attempted repair does, and seeing that costs far less than a whole check.
    """
    values: dict[Key, sp.Basic] = {(size,): sp.S(k) for size, k in example.sizes.items()}
    for name, value in example.values.items():
        if name.is_Matrix:
            for row, column in product(*map(range, value.shape)):
                values[sp.MatrixSymbol(*name.args), row + 1, column + 1] = value[row, column]
        else:
            values[name.args if name.is_Indexed else (name,)] = value

    numbers = {key: Fraction(str(value)) for key, value in values.items()}

    def look_up(key: Key) -> Fraction:
        if key not in numbers:
            raise Undefined
        return numbers[key]

    evaluate = Evaluator(look_up, example.noise or EVEN, Budget())

    def fails(formula: sp.Expr) -> bool:
        try:
            sides = [sum(evaluate.entries(side, {}), []) for side in (formula, solution)]
        except (Undefined, Undecided):
            return False
        return any(map(differ, *sides))

    return fails


def _term_scalers(expr: sp.Basic) -> Iterator[Callable[[sp.Expr], sp.Expr]]:
    """For each term of each sum within `expr`, yield a function that scales that term alone.

    A name is left shut. The student did not write what it stands for, so the slip is not there.
    """

    def put(place: int, change: Callable[[sp.Expr], sp.Expr]) -> Callable[[sp.Expr], sp.Expr]:
        return lambda factor: expr.func(*expr.args[:place], change(factor), *expr.args[place + 1 :])

    while isinstance(expr, Arranged):
        expr = expr.value
    if isinstance(expr, sp.Add):
        for place, term in enumerate(expr.args):
            yield put(place, term.__rmul__)
    if not isinstance(expr, sp.Indexed | sp.Tuple | sp.MatrixSymbol | sp.Identity | Name):
        for place, part in enumerate(expr.args):
            yield from (put(place, scaler) for scaler in _term_scalers(part))
