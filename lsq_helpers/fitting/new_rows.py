"""Read the x of a prediction in the same way as the x of its fit."""

import math
from typing import Any

import numpy as np

from lsq_helpers.fitting.inputs import FLOAT, Clock, exact_array, read
from lsq_helpers.fitting.problem import Problem


def new_rows(problem: Problem, x: Any) -> tuple[np.ndarray, tuple[int, ...]]:
    """Return `x` as rows, with NaN for what is missing or masked, and the answer's shape."""
    count, names = problem.x.shape[1], problem.source.names
    x = _columns_by_name(x, names)
    if count > 1 and problem.source.clocks and np.ndim(x) == 1:  # one row, of mixed kinds
        return new_rows(problem, np.array([list(x)], dtype=object))[0], ()
    given = read(x, "x")
    values = given.values
    if given.masked is not None:
        values = np.where(
            given.masked, np.nan, values if values.dtype == FLOAT else values.astype(object)
        )
    if count == 1 and values.ndim < 2:
        shape = values.shape
    elif values.ndim in (1, 2) and values.shape[-1] == count:
        shape = values.shape[:-1]
    else:
        raise ValueError(
            f"The fit has {count} column(s) of x, but this x has shape {values.shape}. "
            f"Give rows of {count} value(s), with no column for the intercept."
        )
    return _same_clocks(problem, values.reshape(math.prod(shape), count), given.clocks), shape


def _same_clocks(
    problem: Problem, values: np.ndarray, clocks: tuple[Clock | None, ...] | None
) -> np.ndarray:
    """Count dates and durations in the ticks that the fit used."""
    plain = (None,) * values.shape[1]
    pairs = zip(problem.source.clocks or plain, clocks or plain, strict=False)
    for j, (then, now) in enumerate(pairs):
        kinds = [clock.kind if clock else "numbers" for clock in (then, now)]
        if kinds[0] != kinds[1] and len(values):
            raise ValueError(
                f"{problem.column_names[j]!r} held {kinds[0]} in the fit, but now holds "
                f"{kinds[1]}. Give {kinds[0]}."
            )
        if then and now and then != now:
            values = values.astype(object)
            known = values[:, j] == values[:, j]
            ratio = then.ticks_per_day / now.ticks_per_day
            values[known, j] = exact_array(values[known, j]) * ratio
    return values


def _columns_by_name(x: Any, names: tuple[str, ...] | None) -> Any:
    """Pick the fit's columns from a DataFrame, or from one row of it, in the fit's order."""
    if names is None or not hasattr(x, "iloc") or (x.ndim == 1 and len(names) == 1):
        return x
    table = x if x.ndim == 2 else x.to_frame().T
    given = [str(name) for name in table.columns]
    if tuple(given) == names:
        return x
    if any(given.count(name) != 1 for name in names):
        raise ValueError(
            f"The fit needs the columns {list(names)}, once each, but x has {given}. "
            "Rename them, or give a plain array in the fit's order."
        )
    return x.take([given.index(name) for name in names], axis=x.ndim - 1)
