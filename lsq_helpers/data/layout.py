"""Where the table stands among a file's rows: its names, its data, and what is neither."""

import re
from collections import Counter
from itertools import islice, zip_longest

import numpy as np
import pandas as pd

from lsq_helpers.data.cells import is_missing, is_value
from lsq_helpers.data.rows import MAX_CELLS, SAMPLE, Rows, check_size

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|average|mean|summe|gesamt|totale|totaal|итого"
    r"|[合总總小][计計]|总和|平均值?)[:：]?",
    re.IGNORECASE,
)


def arrange(rows: Rows, header: int | None, sep: str | None) -> pd.DataFrame:
    """Return the data as text, with its column names, indexed by row number."""
    if not rows:
        raise ValueError("The file is empty. Save the table again.")
    valued = _value_columns(rows)
    if header is None:
        header = _header(rows, valued)
    elif header and header not in rows:
        raise ValueError(f"Row {header} is empty. Pass the row of the column names as header=.")
    body = {number: row for number, row in rows.items() if number > header}
    _drop_notes(body, titles=not header)
    if not body:
        raise ValueError("The file has no rows of data. Check that the whole table was saved.")
    names = rows[header] if header else [""] * len(next(iter(body.values())))
    _check_widths(body, names, valued, sep)
    check_size(len(body) * len(names), MAX_CELLS, "cells")
    columns = zip_longest(*body.values(), fillvalue="")
    kept = [
        (name, cells)
        for name, cells in zip_longest(names, columns, fillvalue="")
        if name or any(cells)
    ]
    titles = [str(name) or f"column {k}" for k, (name, _) in enumerate(kept, 1)]
    counts = Counter(titles)
    return pd.DataFrame(
        {
            title if counts[title] == 1 else f"{title} (column {k})": cells or ""
            for k, (title, (_, cells)) in enumerate(zip(titles, kept, strict=True), 1)
        },
        index=pd.Index(list(body), name="row"),
        dtype=object,
    )


def _value_columns(rows: Rows) -> list[int]:
    """Return the positions at which most rows of data have a number or a date."""
    found = [
        [k for k, cell in enumerate(row) if is_value(cell)] for row in islice(rows.values(), SAMPLE)
    ]
    counts = Counter(k for positions in found for k in positions)
    return sorted(k for k, count in counts.items() if 2 * count > max(counts.values()))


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


def _drop_notes(body: Rows, titles: bool) -> None:
    """Remove the lines of prose that an empty row sets off below the data, and any `titles`."""

    def is_prose(number: int) -> bool:
        cells = list(filter(None, body[number]))
        return len(cells) == 1 and not is_value(cells[0]) and not is_missing(cells[0])

    numbers = list(body)
    first, last = 0, len(numbers)
    while titles and first < last and is_prose(numbers[first]):
        first += 1
    while first < last and is_prose(numbers[last - 1]):
        last -= 1
    while last < len(numbers) and numbers[last] - 1 in body:
        last += 1
    for number in numbers[:first] + numbers[last:]:
        del body[number]


def _check_widths(body: Rows, names: list[str], valued: list[int], sep: str | None) -> None:
    """Refuse a row whose cells may have slipped under the wrong names."""
    named = max((k for k, name in enumerate(names, 1) if name), default=len(names))
    # Spaces can't mark an empty cell, so there every cell is needed.
    needed = named if sep == " " else min(named, max(valued, default=0) + 1)
    for number, row in body.items():
        if len(row) < needed or (len(row) > len(names) and any(row[named:])):
            raise ValueError(
                f"Row {number} has {len(row)} cells, {row[:12]}, but the table has {named} "
                f"columns. Mend the row (a cell that holds {sep!r} needs quotation marks), "
                f"leave it out with skip=[{number}], or pass the right sep= or header=."
            )


def check_no_total_labels(text: pd.DataFrame) -> None:
    """Refuse rows labelled as totals, which would pull a fit far from the data."""
    labels = set(filter(_TOTAL.fullmatch, text.to_numpy().ravel()))
    if labels:
        _refuse_totals(text[text.isin(labels).any(axis=1)])


def check_no_final_sum(text: pd.DataFrame, table: pd.DataFrame) -> None:
    """Refuse a last row whose numbers are all the sums of those above them."""
    numbers = table.select_dtypes("number").astype(float)
    last, sums = numbers.iloc[-1].dropna(), numbers.iloc[:-1].sum()
    # One column alone can add up by chance (1, 1, 2, 4), unless the row has gaps as well.
    telling = len(last) > 1 or (text.iloc[-1] == "").any()
    if len(table) > 3 and telling and last.any() and np.allclose(last, sums[last.index], 1e-9, 0):
        _refuse_totals(text.tail(1))


def _refuse_totals(totals: pd.DataFrame) -> None:
    rows = totals.index.tolist()
    raise ValueError(
        f"Row {rows[0]}, {totals.iloc[0].tolist()[:12]}, looks like a total or an average. "
        f"Leave such rows out with skip={rows[:50]}, or pass keep_totals=True."
    )
