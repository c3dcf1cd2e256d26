"""Writing, checking and showing algebra with symbolic sizes. See docs/checking.md."""

from lsq_helpers.algebra.chance import Cov, E, Law, Var, noise
from lsq_helpers.algebra.checker import check
from lsq_helpers.algebra.display import DerivationError, assume, define, derive, quote, refute
from lsq_helpers.algebra.matrices import Entry, Gradient, Identity, Rows, matrix, scalar
from lsq_helpers.algebra.meaning import split_sums, unfold
from lsq_helpers.algebra.notation import named, over, plus, times
from lsq_helpers.algebra.numeric import compute, numbered
from lsq_helpers.algebra.printing import to_latex
from lsq_helpers.algebra.scope import substitute
from lsq_helpers.algebra.verdict import Counterexample, Verdict

__all__ = [
    "Counterexample",
    "Cov",
    "DerivationError",
    "E",
    "Entry",
    "Gradient",
    "Identity",
    "Law",
    "Rows",
    "Var",
    "Verdict",
    "assume",
    "check",
    "compute",
    "define",
    "derive",
    "matrix",
    "named",
    "noise",
    "numbered",
    "over",
    "plus",
    "quote",
    "refute",
    "scalar",
    "split_sums",
    "substitute",
    "times",
    "to_latex",
    "unfold",
]
