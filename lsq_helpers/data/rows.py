"""From a text file or a workbook to numbered rows of text cells."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import openpyxl

from lsq_helpers.data.cells import Stored, is_value

# The rows that hold anything, by the number that a spreadsheet shows beside them.
Rows = dict[int, list[str]]

MAX_BYTES = 50_000_000
MAX_CELLS = 10_000_000
SAMPLE = 200  # The layout of a file is judged from this many rows.

# What Excel writes in Europe, the Americas and East Asia. A short list makes for better guesses.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5"]
_ENCODINGS += ["cp932", "cp949", "cp1250", "cp1251", "cp1252", "mac-roman"]
_RULE = re.compile(r"[-=:+]{3,}|```\w*")  # A line drawn under the names, or a Markdown fence.


def check_size(size: int, limit: int, unit: str) -> None:
    """Refuse a table whose `size` is past `limit`."""
    if size > limit:
        raise ValueError(
            f"The table has {size:,} {unit} or more, and the limit is {limit:,}. "
            "Save only the columns that you need, or use pandas.read_csv."
        )


def text_rows(path: Path, sep: str | None, encoding: str | None) -> tuple[Rows, str]:
    """Return the rows of a text file, and the separator that split them."""
    text = _decode(path.read_bytes(), encoding)
    text = unicodedata.normalize("NFC", re.sub(r"\r\n?", "\n", text))
    if declared := re.match(r'"?sep=(.)"?\n', text):
        sep, text = sep or declared[1], text[declared.end() - 1 :]
    sep = sep or _separator("\n".join(islice(filter(str.strip, text.split("\n")), SAMPLE)))
    rows: Rows = {}
    number = 0
    try:
        for number, cells in enumerate(_split(text, sep, strict=True), 1):
            joined = sep.join(cells)
            if "\n" in joined and _swallows_rows(joined, sep, len(cells)):
                number -= 1
                raise csv.Error
            rows[number] = [" ".join(cell.split()) for cell in cells]
    except csv.Error:
        raise ValueError(
            f'Row {number + 1} has a quotation mark (") that does not close at the end of its '
            f"cell. Remove it, or pass sep= if the separator is not {sep!r}."
        ) from None
    return _filled(rows), sep


def _decode(raw: bytes, encoding: str | None) -> str:
    if encoding is None:
        # Only cells beyond ASCII say anything of the encoding, and rows of digits drown them.
        lines = b",".join(line for line in raw.splitlines() if not line.isascii())
        words = b",".join(cell for cell in re.split(rb"[,;\t]", lines) if not cell.isascii())
        encoding = chardet.detect(words or raw, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise ValueError("The file is neither text nor xlsx. Save it as CSV or xlsx.")
    try:
        return raw.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        raise ValueError(
            f"The file can't be read as {encoding} ({error}). Pass its encoding, "
            'such as encoding="gbk", or save it as "CSV UTF-8".'
        ) from None


def _separator(sample: str) -> str:
    """Return the first separator that sets a number or a date apart in most rows."""
    sample = sample[: csv.field_size_limit()]
    found = {
        sep: sum(len(r) > 1 and any(is_value(c.strip()) for c in r) for r in _split(sample, sep))
        for sep in "\t;|,， "
    }
    # Commas that only ever stand between digits, in columns set apart by spaces, are decimal.
    if found[" "] >= found[","] and not re.search(r"(?<!\d),|,(?!\d)", sample):
        found[","] = 0
    if not any(found.values()):
        return max("\t;,", key=sample.count)
    return next(sep for sep, count in found.items() if 2 * count > max(found.values()))


def _split(text: str, sep: str, strict: bool = False) -> Iterator[list[str]]:
    if sep == " ":
        # NumPy and gnuplot put "# " before the names.
        lines = [re.sub(r"^# *(?=[^\W\d])", "", line.strip()) for line in text.split("\n")]
        gap = re.compile(r"\s{2,}|\t")
        aligned = list(filter(gap.search, lines))
        # Where only the wide gaps give equal rows, a single space is part of a name.
        if len({len(gap.split(x)) for x in aligned}) == 1 < len({len(x.split()) for x in aligned}):
            sep, text = "\t", "\n".join(gap.sub("\t", line) for line in lines)
        else:
            text = "\n".join(lines).replace("\t", " ")
    else:
        text = re.sub(rf'" +(?={re.escape(sep)}|\n|$)', '"', text)
    return csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True, strict=strict)


def _swallows_rows(record: str, sep: str, width: int) -> bool:
    """Tell whether two stray quotation marks have joined whole rows into one."""
    return width > 1 and all(line.count(sep) >= width - 1 for line in record.split("\n") if line)


def _filled(rows: Rows) -> Rows:
    return {n: row for n, row in rows.items() if any(row) and not _RULE.fullmatch("".join(row))}


def workbook_rows(path: Path, sheet: str | None) -> Rows:
    """Return the rows of the named sheet, or of the only sheet that holds a table."""
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        check_size(unpacked, MAX_BYTES, "bytes when unpacked")
        sheets = _sheets(path, computed=False)
        if any("=" in row for rows in sheets.values() for row in rows.values()):
            _fill_in_results(sheets, _sheets(path, computed=True))
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise ValueError(
            f"The file is not a sound xlsx workbook ({error}). Save it again as xlsx or CSV."
        ) from None
    tables = [
        name
        for name, rows in sheets.items()
        if sum(any(map(is_value, row)) for row in islice(rows.values(), SAMPLE)) > 1
    ] or list(sheets)
    if sheet is None and len(tables) == 1:
        sheet = tables[0]
    if sheet not in sheets:
        raise ValueError(
            f"The workbook has the sheets {list(sheets)}. Choose one, such as sheet={tables[0]!r}."
        )
    rows = _filled(sheets[sheet])
    width = max(map(len, rows.values()), default=0)
    check_size(len(rows) * width, MAX_CELLS, "cells")
    return {number: row + [""] * (width - len(row)) for number, row in rows.items()}


def _sheets(path: Path, computed: bool) -> dict[str, Rows]:
    """Read every sheet, with its formulas or with their `computed` results."""
    sheets: dict[str, Rows] = {}
    count = 0
    with path.open("rb") as file, warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it would lose on saving.
        warnings.simplefilter("ignore", UserWarning)
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=computed).worksheets:
            sheet.reset_dimensions()  # Some programs record too few rows.
            rows = sheets[sheet.title] = {}
            for number, cells in enumerate(sheet.iter_rows(), 1):
                count += len(cells)
                check_size(count, MAX_CELLS, "cells")
                rows[number] = [_text(cell, computed) for cell in cells]
    return sheets


def _text(cell: Any, computed: bool) -> str:
    if cell.value is None:
        never_computed = computed and cell.data_type == "n"
        return "a formula with no saved result" if never_computed else ""
    if cell.data_type == "f":
        return "="
    if cell.data_type == "n":
        return Stored(cell.value)
    return unicodedata.normalize("NFC", " ".join(str(cell.value).split()))


def _fill_in_results(sheets: dict[str, Rows], results: dict[str, Rows]) -> None:
    for name, rows in sheets.items():
        for number, row in rows.items():
            pairs = zip(row, results[name][number], strict=True)
            rows[number] = [result if cell == "=" else cell for cell, result in pairs]
