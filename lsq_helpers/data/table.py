"""Read a table as people really save it, or say what is in doubt."""

import unicodedata
from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from lsq_helpers.data import values
from lsq_helpers.data.files import text_rows, workbook_rows
from lsq_helpers.data.layout import arrange, check_no_final_sum, check_no_total_labels
from lsq_helpers.data.rows import MAX_BYTES, Rows, check_size


def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] | None = None,
    header: int | None = None,
    skip: Collection[int] = (),
    sheet: str | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    earliest_year: int | None = None,
    keep_totals: bool = False,
    row_numbers: bool = False,
) -> pd.DataFrame:
    """Read a CSV, TSV, text or xlsx file of up to 50 MB, 10 million cells and 16,384 columns.

    The path alone is usually enough. If the file can be read in two ways, the error names
    the argument that settles it. Rows are numbered from 1, as a spreadsheet numbers them.

    Parameters
    ----------
    path
        The file.
    columns
        Read only these columns, each as numbers or dates. Letter case need not match.
    header
        The row of the column names, or 0 if there is none.
    skip
        Rows to leave out.
    sheet
        The name of a workbook's sheet.
    sep, encoding
        A text file's separator (``" "`` for any run of spaces) and its encoding.
    decimal
        The decimal mark, ``"."`` or ``","``.
    dayfirst
        Whether 01/02/2024 is in February.
    earliest_year
        The first of the hundred years that a two-digit year can mean.
    keep_totals
        Keep rows that look like totals.
    row_numbers
        Index the result by the file's row numbers, not from 0.

    Returns
    -------
    pandas.DataFrame
        Each column holds numbers, dates or text. A missing value is NaN or NaT.

    Raises
    ------
    ValueError
        If the file is unreadable, too large or ambiguous, or has a bad cell.

    Examples
    --------
    >>> from lsq_helpers.data import bundled_file
    >>> read_table(bundled_file("longley"), columns=["year", "employed"]).head(2)
         year  employed
    0  1947.0    60.323
    1  1948.0    61.122
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ",", not {decimal!r}.')
    if sep is not None and (len(sep) != 1 or sep in '"\r\n'):
        raise ValueError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    listed = isinstance(skip, Iterable)
    skip = list(skip) if listed else []
    if not listed or not all(map(_is_row_number, [header or 0, *skip])):
        raise ValueError("Give rows by their numbers, counted from 1: header=3 or skip=[2, 40].")
    rows, sep = _rows(Path(path).expanduser(), sheet, sep, encoding)
    body, text = arrange(rows.without(skip), header, sep)
    wanted = {name: name for name in text} if columns is None else _find(columns, list(text))
    if not keep_totals:
        check_no_total_labels(body)

    cells = {name: values.present(text[name]) for name in text}
    kinds = {name: values.kind_of(cells[name]) for name in text}
    if columns is not None:
        kinds |= {name: "number" for name in wanted.values() if kinds[name] == "text"}
    misfits = {name: values.misfits(cells[name]) for name in text if kinds[name] == "number"}
    marks = _decimal_marks(misfits, cells, sep)

    converted = {}
    for title, name in wanted.items():
        if kinds[name] == "number":
            converted[title] = values.to_numbers(cells[name], misfits[name], decimal or marks[name])
        elif kinds[name] == "date":
            converted[title] = values.to_dates(cells[name], dayfirst, earliest_year)
        else:
            converted[title] = values.to_text(text[name])
    table = pd.DataFrame(converted, index=pd.Index(body.numbers, name="row"), copy=False)
    if not keep_totals:
        check_no_final_sum(body, text, table)
    return table if row_numbers else table.reset_index(drop=True)


def _is_row_number(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool) and bool(value >= 0)


def _rows(
    path: Path, sheet: str | None, sep: str | None, encoding: str | None
) -> tuple[Rows, str | None]:
    if not path.is_file():
        raise ValueError(f"There is no file {path.resolve()}. Check its name and its folder.")
    check_size(path.stat().st_size, MAX_BYTES, "bytes")
    try:
        with path.open("rb") as file:
            start = file.read(4)
    except OSError as error:
        raise ValueError(f"{error}. Close the file in other programs, or use a copy.") from None
    if start == b"PK\x03\x04":  # An xlsx file is a zip archive, whatever it is called.
        return workbook_rows(path, sheet), None
    return text_rows(path, sep, encoding)


def _find(wanted: Sequence[str], names: list[str]) -> dict[str, str]:
    """Match each wanted name with one of the file's."""

    def loosely(name: str) -> str:
        return "".join(unicodedata.normalize("NFKC", str(name)).casefold().split())

    found = {}
    for title in [wanted] if isinstance(wanted, str) else wanted:
        matches = [title] if title in names else [n for n in names if loosely(n) == loosely(title)]
        if len(matches) != 1:
            garbled = "" if "".join(names).isascii() else " If they are garbled, pass encoding=."
            raise ValueError(f"There is no column {title!r}. Choose from {names}.{garbled}")
        found[title] = matches[0]
    return found


def _decimal_marks(
    misfits: dict[str, dict[str, np.ndarray]], cells: dict[str, values.Column], sep: str | None
) -> dict[str, str | None]:
    """Give each column the mark that fits it better, or else the one that the others share."""
    shown = {
        name: min(bad, key=lambda mark: bad[mark].sum())
        for name, bad in misfits.items()
        if (bad["."] != bad[","]).any()
    }
    shared = set(shown.values())

    def fallback(name: str) -> str | None:
        # Where commas stand between cells, points are seldom between thousands.
        if sep == "," and "," not in "".join(cells[name].cells.shapes):
            return None if shared == {","} else "."
        return next(iter(shared)) if len(shared) == 1 else None

    return {name: shown.get(name) or fallback(name) for name in misfits}
