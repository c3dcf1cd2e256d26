"""A file's rows, numbered as a spreadsheet numbers them, and the limits on their size."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lsq_helpers.data.shapes import Cells, group

MAX_BYTES = 50_000_000
MAX_CELLS = 10_000_000
MAX_COLUMNS = 16_384  # As in Excel.
SAMPLE = 200  # The layout of a file is judged from this many rows.

_RULE = re.compile(r"[-=:+]{3,}|```\w*")  # A line drawn under the names, or a Markdown fence.


def check_size(size: int, limit: int, unit: str) -> None:
    """Refuse a table whose `size` is past `limit`."""
    if size > limit:
        raise ValueError(
            f"The table has {size:,} {unit} or more, and the limit is {limit:,}. "
            "Save only the columns that you need, or use pandas.read_csv."
        )


@dataclass(frozen=True, eq=False)
class Rows(Mapping[int, list[str]]):
    """Maps each of `numbers` to its row: the `cells` from ``bounds[n]`` up to ``bounds[n + 1]``."""

    cells: Cells
    bounds: np.ndarray
    numbers: np.ndarray

    def __getitem__(self, number: int) -> list[str]:
        k = self.numbers.searchsorted(number)
        if k == len(self) or self.numbers[k] != number:
            raise KeyError(number)
        return self.cells.run(self.bounds[number], self.bounds[number + 1] - 1)

    def __iter__(self) -> Iterator[int]:
        return map(int, self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def widths(self) -> np.ndarray:
        """The number of cells in each row."""
        return np.diff(self.bounds)[self.numbers]

    def only(self, which: np.ndarray | slice) -> "Rows":
        """Return the rows that a mask or a slice picks."""
        return replace(self, numbers=self.numbers[which])

    def without(self, numbers: list[int]) -> "Rows":
        """Return all rows but those with these `numbers`."""
        return self.only(~np.isin(self.numbers, numbers)) if numbers else self

    def have(self, rule: Callable[[str], Any], first: int = 0) -> np.ndarray:
        """Tell which rows have a cell that passes `rule`, at position `first` or later."""
        marked = self.cells.each(rule)
        if not marked.any():
            return np.zeros(len(self), bool)
        if first:
            marked &= (
                np.arange(len(marked)) >= self.bounds[:-1].repeat(np.diff(self.bounds)) + first
            )
        return np.logical_or.reduceat(marked, self.bounds[:-1])[self.numbers]

    def column(self, k: int) -> Cells:
        """Return each row's cell at position `k`, or the empty row 0's if the row is too short."""
        return self.cells.take(np.where(k < self.widths, self.bounds[self.numbers] + k, 0))


def number_rows(data: bytes, likeness: bytes | None = None) -> Rows:
    """Return the rows of `data`, less stray spaces, empty rows and drawn lines.

    `data` is UTF-8. A line feed ends each row, starting with an empty row 0, and a carriage
    return stands between cells. The cells take their shapes from `likeness`, if it is given.
    """
    cells = group(data, likeness or data).edited(lambda texts: [" ".join(t.split()) for t in texts])
    ends = np.frombuffer(data, np.uint8)[cells.stops - 1] == ord("\n")
    bounds = np.flatnonzero(np.r_[True, ends]).astype(np.int32)
    rows = Rows(cells, bounds, np.arange(1, len(bounds) - 1))
    check_size(rows.widths.max(initial=0), MAX_COLUMNS, "columns")
    solid = rows.have(lambda shape: shape.strip("-=:+"))
    doubtful = rows.have(lambda shape: shape and not shape.strip("-=:+")) & ~solid
    doubtful |= rows.have(lambda shape: shape.startswith("`"))
    drawn = [n for n, row in rows.only(doubtful).items() if _RULE.fullmatch("".join(row))]
    return rows.only(solid | doubtful).without(drawn)
