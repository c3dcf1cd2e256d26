"""Time the fits beside the libraries that also give standard errors; print Markdown tables.

Run ``python benchmarks/fit_speed.py`` with the ``bench`` extra installed. Each time is the
best of several rounds in which the contenders take turns. A peer is handed its data ready
made (design matrix, powers, DataFrame), so only its fit is timed.
"""

import timeit
import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import polars as pl
import polars_ds as pds
import statsmodels.api as sm
from markdown_table import heading, row
from scipy import stats

from lsq_helpers.fitting import fit_line, fit_linear, fit_many, fit_polynomial

Job = Callable[[], Any]
ROUNDS = 5

# name: (features, degree, noise, intercept, correlation between features)
CASES = {
    "line": (1, 1, 1.0, 3.0, 0.0),
    "line, tight (noise 1e-6)": (1, 1, 1e-6, 3.0, 0.0),
    "line, zero intercept": (1, 1, 1.0, 0.0, 0.0),
    "5 features": (5, 1, 1.0, 3.0, 0.0),
    "5 features, tight": (5, 1, 1e-6, 3.0, 0.0),
    "5 features, zero intercept": (5, 1, 1.0, 0.0, 0.0),
    "5 features, correlation 0.999": (5, 1, 1.0, 3.0, 0.999),
    "20 features": (20, 1, 1.0, 3.0, 0.0),
    "20 features, correlation 0.999": (20, 1, 1.0, 3.0, 0.999),
    "cubic": (1, 3, 1.0, 3.0, 0.0),
    "cubic, tight": (1, 3, 1e-6, 3.0, 0.0),
    "degree 6": (1, 6, 1.0, 3.0, 0.0),
}
CAREFUL_CASES = {
    "line, no noise": (1, 1, 0.0, 3.0, 0.0),
    "5 features, correlation 1 - 1e-12": (5, 1, 1.0, 3.0, 1 - 1e-12),
    "20 features, no noise": (20, 1, 0.0, 3.0, 0.0),
    "degree 15": (1, 15, 1.0, 3.0, 0.0),
}


def simulate(rows: int, case: tuple) -> tuple[Job, np.ndarray, np.ndarray]:
    """Return our fit as a job, the design matrix and y."""
    features, degree, noise, intercept, correlation = case
    rng = np.random.default_rng(0)
    own, shared = rng.uniform(-1, 2, (rows, features)), rng.uniform(-1, 2, (rows, 1))
    X = np.sqrt(1 - correlation) * own + np.sqrt(correlation) * shared
    design = np.column_stack([np.ones(rows), *(X**k for k in range(1, degree + 1))])
    slopes = rng.uniform(0.5, 1.5, features * degree)
    y = design @ [intercept, *slopes] + noise * rng.normal(size=rows)
    if degree > 1:
        return partial(fit_polynomial, X[:, 0], y, degree), design, y
    return partial(fit_line if features == 1 else fit_linear, X.squeeze(), y), design, y


def peers(design: np.ndarray, y: np.ndarray, case: tuple) -> dict[str, Job]:
    """Return each library's way to the coefficients and their standard errors."""
    features, degree = case[:2]
    frame = pl.DataFrame({f"x{k}": column.copy() for k, column in enumerate(design.T[1:])})
    report = pds.lin_reg_report(*frame.columns, target="y", add_bias=True)
    frame = frame.with_columns(y=y)
    jobs = {
        "polars-ds": lambda: frame.select(report),
        "statsmodels": lambda: sm.OLS(y, design).fit(method="qr").bse,
    }
    x = design[:, 1].copy()
    if features == 1:
        jobs["np.polyfit"] = lambda: np.polyfit(x, y, degree, cov=True)
    if features == degree == 1:
        jobs["linregress"] = lambda: stats.linregress(x, y)
    return jobs


def race(jobs: dict[str, Job]) -> dict[str, float]:
    """Return each job's best time in seconds. One far behind sits out the later rounds."""
    best = {name: timeit.timeit(job, number=1) for name, job in jobs.items()}
    for turn in range(ROUNDS if min(best.values()) < 0.3 else 1):
        for name, job in jobs.items():
            if best[name] < max(0.3 if turn == 0 else 0.05, 4 * min(best.values())):
                calls = max(1, int(0.02 / best[name]))
                best[name] = min(best[name], timeit.timeit(job, number=calls) / calls)
    return best


def ms(seconds: float) -> str:
    return f"{seconds * 1000:.3g}"


def against_peers() -> None:
    columns = ("case", "rows", "path", "ours, ms", "fastest peer", "peer, ms", "peer / ours")
    heading("Against the fastest peer with standard errors", *columns)
    for name, case in CASES.items():
        for rows in (10_000, 100_000, 1_000_000):
            ours, design, y = simulate(rows, case)
            times = race({"ours": ours, **peers(design, y, case)})
            mine = times.pop("ours")
            peer = min(times, key=times.__getitem__)
            ratio = f"{times[peer] / mine:.1f}"
            row(name, f"{rows:,}", ours().path, ms(mine), peer, ms(times[peer]), ratio)


def against_lstsq(title: str, cases: dict[str, tuple], sizes: tuple[int, ...]) -> None:
    heading(title, "case", "rows", "path", "ours, ms", "lstsq, ms", "ours / lstsq")
    for name, case in cases.items():
        for rows in sizes:
            ours, design, y = simulate(rows, case)
            mine, peer = race({"ours": ours, "lstsq": partial(np.linalg.lstsq, design, y)}).values()
            row(name, f"{rows:,}", ours().path, ms(mine), ms(peer), f"{mine / peer:.1f}")


def many_fits() -> None:
    heading("10,000 simulated lines", "rows", "fit_many, ms", "lstsq, ms", "lstsq / ours")
    for rows in (20, 100, 1000):
        _, design, y = simulate(rows, CASES["line"])
        samples = y + np.random.default_rng(1).normal(size=(10_000, rows))
        ours = partial(fit_many, design[:, 1], samples)
        lstsq = partial(np.linalg.lstsq, design, samples.T)
        mine, peer = race({"ours": ours, "lstsq": lstsq}).values()
        row(rows, ms(mine), ms(peer), f"{peer / mine:.1f}")


def growth() -> None:
    heading("Growth of a line fit", "case", "rows", "path", "ns per row", "extra memory, MiB")
    for name in ("line", "line, tight (noise 1e-6)", "line, no noise"):
        for rows in (100_000, 1_000_000, 10_000_000):
            ours = simulate(rows, (CASES | CAREFUL_CASES)[name])[0]
            seconds = race({"ours": ours})["ours"]
            tracemalloc.start()
            path = ours().path
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            row(name, f"{rows:,}", path, f"{seconds / rows * 1e9:.1f}", f"{peak / 2**20:.1f}")


if __name__ == "__main__":
    against_peers()
    small = {name: CASES[name] for name in ("line", "5 features", "20 features", "cubic")}
    against_lstsq("Small fits", small, (100,))
    many_fits()
    against_lstsq("What the careful path costs", CAREFUL_CASES, (100, 50_000))
    wide = {"200 features, no noise": (200, 1, 0.0, 3.0, 0.0)}
    against_lstsq("The careful path with many columns", wide, (1000,))
    growth()
