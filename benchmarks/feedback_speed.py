"""Time the feedback on every exercise in the book: python benchmarks/feedback_speed.py

Each formula gets its solution, its listed slips, and an answer that is off by a factor of 7.
That last is the slowest kind, since every hint is tried and none fits. Each answer is timed
once, as a student meets it, and not again from a warm cache.
"""

import pkgutil
from collections.abc import Iterator
from importlib import import_module
from statistics import median
from time import perf_counter
from typing import Any

import sympy as sp

from lsq_helpers import exercises
from lsq_helpers.exercises import Exercise, Formula, best_line


def book_exercises() -> list[Exercise]:
    names = (module.name for module in pkgutil.iter_modules(exercises.__path__))
    modules = (import_module(f"{exercises.__name__}.{name}") for name in names)
    things = (thing for module in modules for thing in vars(module).values())
    return list({thing.name: thing for thing in things if isinstance(thing, Exercise)}.values())


def answers(exercise: Any) -> Iterator[tuple[str, Any]]:
    solution = exercise.solution
    if isinstance(exercise, Formula):
        many = isinstance(solution, tuple)
        yield "wrong, with no hint", [7 * sp.S(x) for x in solution] if many else 7 * solution
    yield "right", solution
    for slip, _hint in exercise.slips:
        yield "wrong, with its own hint", slip


def seconds(exercise: Exercise, answer: Any) -> float:
    start = perf_counter()
    repr(exercise.check(answer))
    return perf_counter() - start


def main() -> None:
    first = seconds(best_line.origin, r"\frac{\sum X_i Y_i}{\sum X_i^2}")
    print(f"first LaTeX answer, which loads the grammar: {first:.3f} s")
    times: dict[str, list[tuple[float, str]]] = {}
    for exercise in book_exercises():
        for kind, answer in answers(exercise):
            times.setdefault(kind, []).append((seconds(exercise, answer), exercise.name))
    for kind, results in times.items():
        middle, (slowest, name) = median(time for time, _name in results), max(results)
        print(
            f"{kind}: {len(results)} answers, median {middle:.3f} s, most {slowest:.3f} s ({name})"
        )


if __name__ == "__main__":
    main()
