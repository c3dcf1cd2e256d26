"""From a column of text, indexed by row number, to numbers or dates."""

import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from lsq_helpers.data.cells import DATE, MISSING, NUMBER, UNIT_SIGNS, Stored, is_number, plain
from lsq_helpers.data.rows import SAMPLE

_DATE_LAYOUTS = ["%Y %m %d", "%Y %m", "%d %b %Y", "%b %d %Y", "%b %Y"]


def present(column: pd.Series) -> pd.Series:
    """Return the cells of `column` that are not missing, with their digits in ASCII."""
    cells = pd.Series(map(plain, column.tolist()), column.index, dtype=object, name=column.name)
    return cells[np.array([cell.lower() not in MISSING for cell in cells.tolist()])]


def kind_of(cells: pd.Series) -> str:
    """Return "date" or "number" if at least half of the cells are such, and else "text"."""
    sample = cells.iloc[:: len(cells) // SAMPLE + 1].tolist()
    numbers = sum(map(is_number, sample))
    dates = sum(bool(DATE.fullmatch(cell)) and not is_number(cell) for cell in sample)
    if 2 * (numbers + dates) < len(sample):
        return "text"
    return "date" if dates > numbers else "number"


def _place(cells: pd.Series, row: int) -> str:
    return f"Row {row}, column {cells.name!r}: {cells[row][:60]!r}"


def _refuse(cells: pd.Series, bad: pd.Index, fault: str) -> None:
    """Name the first of the `bad` rows, if there are any."""
    if len(bad):
        rows = bad[:10].tolist()
        more = f" ({len(bad):,} cells of this column are at fault)" if len(bad) > 1 else ""
        raise ValueError(
            f"{_place(cells, rows[0])} {fault}{more}. Correct or empty the cell, leave its row "
            f"out with skip={rows}, or name only the columns that you need with columns=[...]."
        )


def misfits(cells: pd.Series) -> dict[str, pd.Index]:
    """Return, for each decimal mark, the rows that are not numbers with that mark."""
    texts = cells.tolist()
    # With its digits blurred, a long column has only a few different cells to test.
    shapes = _translate(texts, str.maketrans("23456789", "11111111"))
    typed = np.array([not isinstance(text, Stored) for text in texts], dtype=bool)
    found = {}
    for mark, pattern in NUMBER.items():
        bad = {shape for shape in set(shapes) if not pattern.fullmatch(shape)}
        found[mark] = cells.index[typed & np.array([shape in bad for shape in shapes], dtype=bool)]
    return found


def _translate(texts: list[str], table: dict[int, Any]) -> list[str]:
    return "\n".join(texts).translate(table).split("\n") if texts else []


def to_numbers(cells: pd.Series, bad: dict[str, pd.Index], decimal: str | None) -> pd.Series:
    """Read `cells` as numbers. With no `decimal` mark, both marks must give the same ones."""
    if decimal is None:
        for row, cell in cells.drop(bad["."]).items():
            if not isinstance(cell, Stored) and ("." in cell or "," in cell):
                raise ValueError(
                    f"{_place(cells, row)} could have a decimal mark or a thousands mark. "
                    'Say which mark is the decimal one, with decimal="." or decimal=",".'
                )
        decimal = "."
    _refuse(cells, bad["."].intersection(bad[","]), "is not a number")
    _refuse(cells, bad[decimal], f"is not a number with the decimal mark {decimal!r}")
    marks = str.maketrans({".": "", ",": "", decimal: "."} | dict.fromkeys(f"' ){UNIT_SIGNS}", ""))
    pairs = zip(cells.tolist(), _translate(cells.tolist(), marks), strict=True)
    texts = [cell if isinstance(cell, Stored) else _signed(bare) for cell, bare in pairs]
    if _unit_sign(cells) == "%":
        texts = [str(Decimal(text).scaleb(-2)) for text in texts]
    numbers = pd.Series(np.fromiter(map(float, texts), float), cells.index)
    _refuse(cells, cells.index[np.isinf(numbers)], "is too large for a float")
    if (numbers.abs() >= 2**53).any() and all(text.lstrip("+-").isdecimal() for text in texts):
        whole = list(map(int, texts))  # A float would round these.
        return pd.Series(whole, cells.index, "Int64" if max(map(abs, whole)) < 2**63 else object)
    return numbers


def _signed(text: str) -> str:
    return "-" + text.strip("(-") if text[0] == "(" or text[-1] == "-" else text


def _unit_sign(cells: pd.Series) -> str:
    """Return the column's currency or per cent sign, and refuse a mixture."""
    sign = re.search(f"[{UNIT_SIGNS}]", "".join(cells.tolist()))
    if sign is None:
        return ""
    signs = cells.str.extract(f"([{UNIT_SIGNS}])", expand=False)
    if sign[0] != "%":
        signs = signs.dropna()  # Accounts often give the currency only once.
    _refuse(cells, signs.index[signs != sign[0]], f"is not in {sign[0]}, as other cells are")
    return sign[0]


def to_dates(cells: pd.Series, dayfirst: bool | None, earliest_year: int | None) -> pd.Series:
    """Read `cells` as dates. Times that name their zone are converted to UTC."""
    parts = cells.str.extract(f"^(?:{DATE.pattern})$", flags=DATE.flags)
    _refuse(cells, cells.index[parts["day"].isna()], "is not a date")
    if parts["zone"].notna().any():
        _refuse(cells, cells.index[parts["zone"].isna()], "has no time zone, as other cells do")
    words = {
        day: re.findall(r"\d+|(?<![a-z])[a-z]{3}", day.lower()) for day in parts["day"].unique()
    }
    for day, found in words.items():
        if max(map(len, found)) < 4:
            if earliest_year is None:
                raise ValueError(
                    f"{_place(cells, (parts['day'] == day).idxmax())} does not give its century. "
                    "If the year stands last, pass the earliest that it could be, such as "
                    "earliest_year=1980. Otherwise save the years with four digits."
                )
            found[-1] = str(earliest_year + (int(found[-1]) - earliest_year) % 100)
    days = parts["day"].map({day: " ".join(found) for day, found in words.items()})
    day_first, month_first = _days(days, "%d %m %Y"), _days(days, "%m %d %Y")
    if dayfirst is None:
        differ = day_first.notna() & month_first.notna() & (day_first != month_first)
        if day_first.count() == month_first.count() and differ.any():
            raise ValueError(
                f"{_place(cells, differ.idxmax())} could have the day or the month first. "
                "Say which, with dayfirst=True or dayfirst=False."
            )
        dayfirst = day_first.count() > month_first.count()
    times = "1970-01-01 " + parts["time"].fillna("00:00").astype(str)
    clock = pd.to_datetime(times, format="mixed", utc=True, errors="coerce").dt.tz_localize(None)
    dates = (day_first if dayfirst else month_first) + (clock - pd.Timestamp("1970-01-01"))
    _refuse(cells, cells.index[dates.isna()], "is not a real date, read as the others are")
    return dates


def _days(days: pd.Series, year_last: str) -> pd.Series:
    dates = pd.to_datetime(days, format=year_last, errors="coerce")
    for layout in _DATE_LAYOUTS:
        if dates.isna().any():
            dates = dates.where(dates.notna(), pd.to_datetime(days, format=layout, errors="coerce"))
    return dates
