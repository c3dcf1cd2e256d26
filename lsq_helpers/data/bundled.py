"""The book's data sets. Their authors, terms and columns are in ``sets/README.md``."""

from pathlib import Path

import pandas as pd

_FOLDER = Path(__file__).parent / "sets"
# Square feet in a square metre, and dollars in a thousand.
_PER_BOOK_UNIT = {"_sqft": 1 / 0.3048**2, "_dollars": 1000}


def bundled_file(name: str) -> Path:
    """Return the path of the CSV file that holds one of the book's data sets.

    Examples
    --------
    >>> bundled_file("engel").name
    'engel.csv'
    """
    files = {path.stem: path for path in sorted(_FOLDER.glob("*.csv"))}
    if name not in files:
        raise ValueError(f"The book has no data set {name!r}. Choose one of {list(files)}.")
    return files[name]


def load(name: str) -> pd.DataFrame:
    """Return one of the book's data sets, with areas in m² and prices in thousands of dollars.

    Parameters
    ----------
    name
        ``"ames"``, ``"anscombe"``, ``"engel"``, ``"galton"`` or ``"longley"``.

    Examples
    --------
    >>> load("ames")[["area", "price"]].head(2).round(1)
        area  price
    0  153.8  215.0
    1   83.2  105.0
    """
    table = pd.read_csv(bundled_file(name), encoding="utf-8")
    for unit, divisor in _PER_BOOK_UNIT.items():
        for column in table.filter(like=unit):
            table[column] = table[column] / divisor
            table = table.rename(columns={column: column.removesuffix(unit)})
    return table
