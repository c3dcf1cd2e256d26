"""Where the table stands among a file's rows: its names, its data, and what is neither."""

import re
from collections import Counter
from itertools import islice, zip_longest

import numpy as np
import pandas as pd

from lsq_helpers.data.cells import is_missing, is_value
from lsq_helpers.data.rows import MAX_CELLS, SAMPLE, Rows, check_size
from lsq_helpers.data.values import Column

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|average|mean|summe|gesamt|totale|totaal|итого"
    r"|[合总總小][计計]|总和|平均值?)[:：]?",
    re.IGNORECASE,
)


def arrange(rows: Rows, header: int | None, sep: str | None) -> tuple[Rows, dict[str, Column]]:
    """Return the rows of data, and their columns by name."""
    if not rows:
        raise ValueError("The file is empty. Save the table again.")
    valued = _value_columns(rows)
    if header is None:
        header = _header(rows, valued)
    elif header and header not in rows:
        raise ValueError(f"Row {header} is empty. Pass the row of the column names as header=.")
    body = rows.only(slice(rows.numbers.searchsorted(header, "right"), None))
    body = _without_notes(body, titles=not header)
    if not body:
        raise ValueError("The file has no rows of data. Check that the whole table was saved.")
    names = rows[header] if header else [""] * len(next(iter(body.values())))
    _check_widths(body, names, valued, sep)
    check_size(len(body) * len(names), MAX_CELLS, "cells")
    # No row has a filled cell beyond the names, as the widths have been checked.
    columns = [(name, body.column(k)) for k, name in enumerate(names)]
    kept = [(name, cells) for name, cells in columns if name or any(cells.shapes)]
    titles = [str(name) or f"column {k}" for k, (name, _) in enumerate(kept, 1)]
    while len(counts := Counter(titles)) < len(titles):
        titles = [t if counts[t] == 1 else f"{t} (column {k})" for k, t in enumerate(titles, 1)]
    return body, {
        title: Column(title, body.numbers, cells)
        for title, (_, cells) in zip(titles, kept, strict=True)
    }


def _value_columns(rows: Rows) -> list[int]:
    """Return the positions at which most rows of data have a number or a date."""
    counts = Counter(
        k for row in islice(rows.values(), SAMPLE) for k, cell in enumerate(row) if is_value(cell)
    )
    most = max(counts.values(), default=0)
    return sorted(k for k, count in counts.items() if 2 * count > most)


def _header(rows: Rows, valued: list[int]) -> int:
    """Return the number of the row of names, or 0 if the file has none."""
    if not valued:
        return max(islice(rows, SAMPLE), key=lambda number: sum(map(bool, rows[number])))
    candidates: dict[int, int] = {}
    for number, row in rows.items():
        cells = [row[k] if k < len(row) else "" for k in valued]
        if 2 * sum(map(is_value, cells)) > len(valued):
            break
        named = [not is_missing(cell) and not is_value(cell) for cell in cells]
        # A column of row labels often has no name.
        if 2 * sum(named) > len(valued) or (named == [False, True] and not cells[0]):
            candidates[number] = sum(map(bool, row))
    if not candidates:
        number = next(number for number, row in rows.items() if any(map(is_value, row)))
        row = rows[number]
        only_values = all(map(is_value, filter(None, row))) and any(row[: valued[0] + 1])
        if only_values and number - 1 not in rows:
            return 0
        raise ValueError(
            f"Row {number}, {row[:12]}, has no row of names above it, and could itself be names "
            f"or data. Pass the row of the names, such as header={number}, or header=0 if there "
            'are none. If the cells are split wrongly, pass sep= (" " for any spaces and tabs).'
        )
    *others, last = (n for n, filled in candidates.items() if filled == max(candidates.values()))
    if others and all(number in rows for number in range(others[-1], last)):
        first = others[-1]
        name, cell = next(islice(zip_longest(rows[first], rows[last]), valued[-1], None), ("", ""))
        raise ValueError(
            f"Row {last}, column {name!r}: {cell!r} is not a number, so rows {first} and {last} "
            f"both look like column names. Correct the row, leave it out with skip=[{last}], "
            f"or take the names from it with header={last}."
        )
    return last


def _without_notes(body: Rows, titles: bool) -> Rows:
    """Remove the lines of prose that an empty row sets off below the data, and any `titles`."""

    def is_prose(number: int) -> bool:
        cells = list(filter(None, body[number]))
        return len(cells) == 1 and not is_value(cells[0]) and not is_missing(cells[0])

    numbers = body.numbers
    first, last = 0, len(numbers)
    while titles and first < last and is_prose(numbers[first]):
        first += 1
    while first < last and is_prose(numbers[last - 1]):
        last -= 1
    while last < len(numbers) and numbers[last] - 1 in body:
        last += 1
    return body.only(slice(first, last))


def _check_widths(body: Rows, names: list[str], valued: list[int], sep: str | None) -> None:
    """Refuse a row whose cells may have slipped under the wrong names."""
    named = max((k for k, name in enumerate(names, 1) if name), default=len(names))
    # Spaces can't mark an empty cell, so there every cell is needed.
    needed = named if sep == " " else min(named, max(valued, default=0) + 1)
    long = body.widths > len(names)
    if long.any():
        long &= body.have(bool, named)
    for number, row in body.only((body.widths < needed) | long).items():
        raise ValueError(
            f"Row {number} has {len(row)} cells, {row[:12]}, but the table has {named} "
            f"columns. Mend the row (a cell that holds {sep!r} needs quotation marks), "
            f"leave it out with skip=[{number}], or pass the right sep= or header=."
        )


def check_no_total_labels(body: Rows) -> None:
    """Refuse rows labelled as totals, which would pull a fit far from the data."""
    if totals := body.only(body.have(_TOTAL.fullmatch)):
        _refuse_totals(totals)


def check_no_final_sum(body: Rows, text: dict[str, Column], table: pd.DataFrame) -> None:
    """Refuse a last row whose numbers are all the sums of those above them."""
    numbers = table.select_dtypes("number").astype(float)
    last, sums = numbers.iloc[-1].dropna(), numbers.iloc[:-1].sum()
    # One column alone can add up by chance (1, 1, 2, 4), unless the row has gaps as well.
    telling = len(last) > 1 or not all(column.text(-1) for column in text.values())
    if len(table) > 3 and telling and last.any() and np.allclose(last, sums[last.index], 1e-9, 0):
        _refuse_totals(body.only(slice(-1, None)))


def _refuse_totals(totals: Rows) -> None:
    rows = list(islice(totals, 50))
    raise ValueError(
        f"Row {rows[0]}, {totals[rows[0]][:12]}, looks like a total or an average. "
        f"Leave such rows out with skip={rows}, or pass keep_totals=True."
    )
