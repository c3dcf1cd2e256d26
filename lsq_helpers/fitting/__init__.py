"""Least-squares fits in numbers, independent of the book's algebra.

Read in this order: `fits` (the entry points), `inputs` and `problem` (what is accepted),
`fast` with `plans`, `float_sums` and `tight` (floating point, with an estimate of its error),
`careful` with `exact_sums` (what runs when that estimate is too large), then `solution` and
`result`.
"""

from lsq_helpers.fitting.exact import ExactFit, exact_fit
from lsq_helpers.fitting.fits import fit_line, fit_linear, fit_polynomial
from lsq_helpers.fitting.many import ManyFits, fit_many
from lsq_helpers.fitting.result import Fit

__all__ = [
    "ExactFit",
    "Fit",
    "ManyFits",
    "exact_fit",
    "fit_line",
    "fit_linear",
    "fit_many",
    "fit_polynomial",
]
