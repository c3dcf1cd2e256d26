"""Count the correct digits of the fits and of their peers; print Markdown tables.

Run ``python benchmarks/fit_accuracy.py``. NIST's problems are included if the environment
variable LSQ_NIST_DIR names the folder with their .dat files. Counts stop at 15, and no answer
counts as 0.
"""

import os
import sys
import warnings
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from markdown_table import heading, row

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import fitting_reference as referee  # noqa: E402

SEEDS = 200
PEERS = ("lstsq coef", "statsmodels coef", "statsmodels stderr")


def scores(problem: dict, coef: np.ndarray, stderr: np.ndarray, beside: np.ndarray) -> list[float]:
    """Return the digits of our coefficients and standard errors, then those of `PEERS`."""
    y, weights = problem["y"], problem.get("weights")
    scale = np.ones(len(y)) if weights is None else np.sqrt(weights)
    powers = [problem["x"] ** k for k in range(1, problem["degree"] + 1)]
    design = np.column_stack([np.ones(len(y))] * problem["intercept"] + powers) * scale[:, None]
    ours = referee.fit(**problem)
    digits = [referee.digits(ours.coef, coef, beside), referee.digits(ours.stderr, stderr)]
    with warnings.catch_warnings(action="ignore"):  # the peers overflow on some problems
        digits.append(referee.digits(np.linalg.lstsq(design, y * scale)[0], coef, beside))
        try:
            peer = sm.OLS(y * scale, design).fit(method="qr")
            digits += [referee.digits(peer.params, coef, beside), referee.digits(peer.bse, stderr)]
        except np.linalg.LinAlgError:
            digits += [0, 0]
    return np.fmax(digits, 0).tolist()


def nist(folder: Path) -> None:
    heading("NIST: fewest correct digits", "problem", "path", "coef", "stderr", *PEERS, "limit")
    for name in referee.NIST_PROBLEMS:
        problem, coef, stderr = referee.read_nist(folder / f"{name}.dat")
        # The data are decimals, so even an exact fit of the nearest floats is not perfect.
        best_coef, best_stderr = referee.reference(**problem)
        limit = min(referee.digits(best_coef, coef), referee.digits(best_stderr, stderr))
        digits = [*scores(problem, coef, stderr, 0 * stderr), limit]
        row(name, referee.fit(**problem).path, *(f"{value:.1f}" for value in digits))


def hard_problems() -> None:
    title = f"Against exact fractions: fewest correct digits in {SEEDS} problems of each kind"
    heading(title, "kind", "on the fast path", "coef", "stderr", *PEERS)
    for kind in referee.HARD_KINDS:
        digits, fast = [], 0
        for seed in range(SEEDS):
            problem = referee.hard_problem(kind, seed)
            coef, stderr = referee.reference(**problem)
            digits.append(scores(problem, coef, stderr, stderr))
            fast += referee.fit(**problem).path == "fast"
        row(kind, fast, *(f"{value:.1f}" for value in np.min(digits, axis=0)))


if __name__ == "__main__":
    if folder := os.environ.get("LSQ_NIST_DIR"):
        nist(Path(folder))
    else:
        print("NIST's problems are left out, because LSQ_NIST_DIR is not set.")
    hard_problems()
