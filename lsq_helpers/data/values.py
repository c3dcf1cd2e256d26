"""From a column of text to numbers or dates."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import partial

import numpy as np
import pandas as pd

from lsq_helpers.data.cells import DATE, NUMBER, UNIT_SIGNS, is_missing, is_number, plain
from lsq_helpers.data.rows import SAMPLE
from lsq_helpers.data.shapes import Cells

_DATE_LAYOUTS = ["%Y %m %d", "%Y %m", "%d %b %Y", "%b %d %Y", "%b %Y"]


@dataclass(frozen=True, eq=False)
class Column:
    """Some of a column's cells, and the numbers of their rows."""

    name: str
    rows: np.ndarray
    cells: Cells

    def where(self, rule: Callable[[str], bool]) -> "Column":
        """Keep the cells whose shape passes `rule`."""
        kept = self.cells.each(rule)
        return self if kept.all() else Column(self.name, self.rows[kept], self.cells.take(kept))

    def text(self, k: int) -> str:
        """Return the text of cell `k`."""
        return self.cells.run(k, k)[0]

    def place(self, marked: np.ndarray) -> str:
        """Name and quote the first of the `marked` cells."""
        k = int(marked.argmax())
        return f"Row {self.rows[k]}, column {self.name!r}: {self.text(k)[:60]!r}"

    def refuse(self, bad: np.ndarray, fault: str) -> None:
        """Name the first of the `bad` cells, if there are any."""
        if bad.any():
            more = f" ({bad.sum():,} cells of this column are at fault)" if bad.sum() > 1 else ""
            raise ValueError(
                f"{self.place(bad)} {fault}{more}. Correct or empty the cell, leave its row out "
                f"with skip={self.rows[bad][:10].tolist()}, or name only the columns that you "
                "need with columns=[...]."
            )


def present(column: Column) -> Column:
    """Return the cells of `column` that are not missing, with their digits in ASCII."""
    column = column.where(lambda shape: not is_missing(shape))
    cells = column.cells.edited(lambda texts: list(map(plain, texts)))
    return Column(column.name, column.rows, cells)


def kind_of(column: Column) -> str:
    """Return "date" or "number" if at least half of the cells are such, and else "text"."""
    sample = column.cells.take(np.arange(0, len(column.rows), len(column.rows) // SAMPLE + 1))
    numbers = sample.each(is_number)
    dates = sample.each(DATE.fullmatch) & ~numbers
    if 2 * (numbers | dates).sum() < len(numbers):
        return "text"
    return "date" if dates.sum() > numbers.sum() else "number"


def to_text(column: Column) -> pd.Series:
    """Return the filled cells as they were written."""
    column = column.where(bool)
    return pd.Series(column.cells.texts(), column.rows)


def misfits(column: Column) -> dict[str, np.ndarray]:
    """Tell, for each decimal mark, which cells are not numbers with that mark."""
    return {mark: ~column.cells.each(pattern.fullmatch) for mark, pattern in NUMBER.items()}


def to_numbers(column: Column, bad: dict[str, np.ndarray], decimal: str | None) -> pd.Series:
    """Read the cells as numbers. With no `decimal` mark, both marks must give the same ones."""
    if decimal is None:
        doubtful = column.cells.each(lambda shape: "." in shape or "," in shape) & ~bad["."]
        if doubtful.any():
            raise ValueError(
                f"{column.place(doubtful)} could have a decimal mark or a thousands mark. "
                'Say which mark is the decimal one, with decimal="." or decimal=",".'
            )
        decimal = "."
    column.refuse(bad["."] & bad[","], "is not a number")
    column.refuse(bad[decimal], f"is not a number with the decimal mark {decimal!r}")
    cells = column.cells.edited(partial(_bare, decimal=decimal))
    cells = cells.edited(lambda texts: list(map(_signed, texts)))
    per_cent = _unit_sign(column) == "%"
    if per_cent:
        numbers = np.array([Decimal(text).scaleb(-2) for text in cells.texts()], float)
    else:
        numbers = np.concatenate([[], *(batch.astype(float) for batch in cells.batches())])
    column.refuse(np.isinf(numbers), "is too large for a float")
    lost = (numbers == 0) & cells.each(lambda shape: "e" in shape.lower())
    lost[lost] = [Decimal(text) != 0 for text in cells.take(lost).texts()]
    column.refuse(lost, "is too small for a float")
    rounded = not per_cent and (abs(numbers) >= 2**53).any()
    if rounded and all(text.lstrip("+-").isdecimal() for text in cells.texts()):
        whole = list(map(int, cells.texts()))
        return pd.Series(whole, column.rows, "Int64" if max(map(abs, whole)) < 2**63 else object)
    return pd.Series(numbers, column.rows, copy=False)


def _bare(texts: list[str], decimal: str) -> list[str]:
    """Remove thousands marks and units, and write the decimal mark as a point."""
    joined = "\n".join(texts)
    for mark in f".,' ){UNIT_SIGNS}".replace(decimal, ""):
        joined = joined.replace(mark, "")
    return joined.replace(decimal, ".").splitlines()


def _signed(text: str) -> str:
    return "-" + text.strip("(-") if text[0] == "(" or text[-1] == "-" else text


def _unit_sign(column: Column) -> str:
    """Return the column's currency or per cent sign, and refuse a mixture."""

    def sign_of(shape: str) -> str:
        return next((letter for letter in shape if letter in UNIT_SIGNS), "")

    sign = sign_of("".join(column.cells.shapes))  # The shapes are in order of appearance.
    allowed = [sign] if sign == "%" else [sign, ""]  # Accounts often give the currency only once.
    other = column.cells.each(lambda shape: sign_of(shape) not in allowed)
    column.refuse(other, f"is not in {sign}, as other cells are")
    return sign


def to_dates(column: Column, dayfirst: bool | None, earliest_year: int | None) -> pd.Series:
    """Read the cells as dates. Times that name their zone are converted to UTC."""
    cells, texts = column.cells, column.cells.texts()
    matches = {shape: match for shape in cells.shapes if (match := DATE.fullmatch(shape))}
    column.refuse(~cells.each(matches.__contains__), "is not a date")
    zoned = cells.each(lambda shape: matches[shape]["zone"])
    column.refuse(~zoned & zoned.any(), "has no time zone, as other cells do")

    def part(name: str) -> tuple[np.ndarray, np.ndarray]:
        """Cut a part from each cell. Return which of the different ones it is, and those."""
        cuts = cells.each(lambda shape: slice(*matches[shape].span(name)), object)
        return pd.factorize(np.fromiter(map(str.__getitem__, texts, cuts), object))

    day_codes, days = part("day")
    words = [re.findall(r"\d+|(?<![a-z])[a-z]{3}", day.lower()) for day in days]
    for code, found in enumerate(words):
        if max(map(len, found)) < 4:
            if earliest_year is None:
                raise ValueError(
                    f"{column.place(day_codes == code)} does not give its century. "
                    "If the year stands last, pass the earliest that it could be, such as "
                    "earliest_year=1980. Otherwise save the years with four digits."
                )
            found[-1] = str(earliest_year + (int(found[-1]) - earliest_year) % 100)
    spaced = pd.Index(map(" ".join, words))
    day_first, month_first = (_days(spaced, form)[day_codes] for form in ("%d %m %Y", "%m %d %Y"))
    if dayfirst is None:
        lead = day_first.notna().sum() - month_first.notna().sum()
        differ = day_first.notna() & month_first.notna() & (day_first != month_first)
        if lead == 0 and differ.any():
            raise ValueError(
                f"{column.place(differ)} could have the day or the month first. "
                "Say which, with dayfirst=True or dayfirst=False."
            )
        dayfirst = lead > 0
    time_codes, times = part("time")
    stamps = [f"1970-01-01 {time or '00:00'}" for time in times]
    clock = pd.to_datetime(stamps, format="mixed", utc=True, errors="coerce").tz_localize(None)
    since_midnight = clock - pd.Timestamp("1970-01-01")
    dates = (day_first if dayfirst else month_first) + since_midnight[time_codes]
    column.refuse(dates.isna(), "is not a real date, read as the others are")
    return pd.Series(dates, column.rows)


def _days(days: pd.Index, year_last: str) -> pd.DatetimeIndex:
    dates = pd.to_datetime(days, format=year_last, errors="coerce")
    for layout in _DATE_LAYOUTS:
        if dates.hasnans:
            dates = dates.where(dates.notna(), pd.to_datetime(days, format=layout, errors="coerce"))
    return dates
