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

from lsq_helpers.data.cells import is_value
from lsq_helpers.data.rows import MAX_BYTES, MAX_CELLS, SAMPLE, Rows, check_size, number_rows
from lsq_helpers.data.shapes import blur

Sheets = dict[str, list[list[str]]]

# What Excel writes in Europe, the Americas and East Asia. A short list makes for better guesses.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5"]
_ENCODINGS += ["cp932", "cp949", "cp1250", "cp1251", "cp1252", "mac-roman"]


class _Stored(str):
    """A number that a workbook stores as a number, so that its decimal mark is not in doubt."""


def text_rows(path: Path, sep: str | None, encoding: str | None) -> tuple[Rows, str]:
    """Return the rows of a text file, and the separator that split them."""
    text = _decode(path.read_bytes(), encoding)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = unicodedata.normalize("NFC", text)
    if declared := re.match(r'"?sep=(.)"?\n', text):
        sep, text = sep or declared[1], text[declared.end() - 1 :]
    lines = (line[0] for line in re.finditer(".+", text))
    sep = sep or _separator("\n".join(islice(filter(str.strip, lines), SAMPLE)))
    text, mark = _prepare(text if text.endswith("\n") else text + "\n", sep)
    # After the last quotation mark, every separator ends a cell and every line is a row.
    cut = text.index("\n", text.rindex('"')) + 1 if '"' in text else 0
    rest = text[cut:].encode()
    while mark == " " and b"  " in rest:
        rest = rest.replace(b"  ", b" ")
    rest = rest.replace(mark.encode(), b"\r")
    return number_rows(_unquote(text[:cut], mark).encode() + rest), sep


def _unquote(text: str, sep: str) -> str:
    """Rewrite CSV `text` as `number_rows` takes it."""
    records = [""]
    try:
        for cells in _split(text, sep, strict=True):
            record = "\r".join(cells)
            if "\n" in record and _swallows_rows(sep.join(cells), sep, len(cells)):
                raise csv.Error
            records.append(record.replace("\n", " "))
    except csv.Error:
        raise ValueError(
            f'Row {len(records)} has a quotation mark (") that does not close at the end of '
            "its cell. Remove it, or pass the right sep=."
        ) from None
    return "\n".join([*records, ""])


def _decode(raw: bytes, encoding: str | None) -> str:
    if encoding is None:
        # Only cells beyond ASCII say anything of the encoding, and rows of digits drown them.
        file = io.BytesIO(raw)
        pages = iter(lambda: file.read(4096) + file.readline(), b"")
        lines = b"".join(page for page in pages if not page.isascii())
        cells = lines.translate(bytes.maketrans(b";\t\r\n", b",,,,")).split(b",")
        words = b",".join(cell for cell in cells if not cell.isascii())
        encoding = chardet.detect(words or raw[:4096], include_encodings=_ENCODINGS)["encoding"]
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
        sep: sum(
            len(row) > 1 and any(is_value(cell.strip()) for cell in row)
            for row in _split(*_prepare(sample, sep))
        )
        for sep in "\t;|,， "
    }
    # Commas that only ever stand between digits, in columns set apart by spaces, are decimal.
    if found[" "] >= found[","] and not re.search(r"(?<!\d),|,(?!\d)", sample):
        found[","] = 0
    if not any(found.values()):
        return max("\t;,", key=sample.count)
    return next(sep for sep, count in found.items() if 2 * count > max(found.values()))


def _prepare(text: str, sep: str) -> tuple[str, str]:
    """Remove the spaces that would mislead `_split`. Return the text and its separator now."""
    if sep != " ":
        return re.sub(rf'" +(?={re.escape(sep)}|\n|$)', '"', text), sep
    text = "\n".join(map(str.strip, text.split("\n")))
    # NumPy and gnuplot put "# " before the names.
    text = re.sub(r"\n# *(?=[^\W\d])", "\n", "\n" + text)[1:]
    gap = re.compile(r"[^\S\n]{2,}|\t")
    aligned = list(filter(gap.search, set(blur(text.encode()).tobytes().decode().split("\n"))))
    # Where only the wide gaps give equal rows, a single space is part of a name.
    if len({len(gap.split(x)) for x in aligned}) == 1 < len({len(x.split()) for x in aligned}):
        return gap.sub("\t", text), "\t"
    return text.replace("\t", " "), sep


def _split(text: str, sep: str, strict: bool = False) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True, strict=strict)


def _swallows_rows(record: str, sep: str, width: int) -> bool:
    """Tell whether two stray quotation marks have joined whole rows into one."""
    return width > 1 and all(line.count(sep) >= width - 1 for line in record.split("\n") if line)


def workbook_rows(path: Path, sheet: str | None) -> Rows:
    """Return the rows of the named sheet, or of the only sheet that holds a table."""
    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        check_size(unpacked, MAX_BYTES, "bytes when unpacked")
        sheets = _sheets(path, computed=False)
        if any("=" in row for rows in sheets.values() for row in rows):
            _fill_in_results(sheets, _sheets(path, computed=True))
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError) as error:
        raise ValueError(
            f"The file is not a sound xlsx workbook ({error}). Save it again as xlsx or CSV."
        ) from None
    tables = [
        name
        for name, rows in sheets.items()
        if sum(any(map(is_value, row)) for row in rows[:SAMPLE]) > 1
    ] or list(sheets)
    if sheet is None and len(tables) == 1:
        sheet = tables[0]
    if sheet not in sheets:
        raise ValueError(
            f"The workbook has the sheets {list(sheets)}. Choose one, such as sheet={tables[0]!r}."
        )
    rows = [row if any(row) else [] for row in sheets[sheet]]
    width = max(map(len, rows), default=0)
    check_size(sum(map(bool, rows)) * width, MAX_CELLS, "cells")
    rows = [row and row + [""] * (width - len(row)) for row in rows]
    digits = [["1" * len(c) if isinstance(c, _Stored) else c for c in row] for row in rows]
    return number_rows(_joined(rows), likeness=_joined(digits))


def _joined(rows: list[list[str]]) -> bytes:
    return "".join("\r".join(row) + "\n" for row in [[], *rows]).encode()


def _sheets(path: Path, computed: bool) -> Sheets:
    """Read every sheet, with its formulas or with their `computed` results."""
    sheets: Sheets = {}
    count = 0
    with path.open("rb") as file, warnings.catch_warnings():
        # openpyxl warns of styles and extensions that it would lose on saving.
        warnings.simplefilter("ignore", UserWarning)
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=computed).worksheets:
            sheet.reset_dimensions()  # Some programs record too few rows.
            rows = sheets[sheet.title] = []
            for cells in sheet.iter_rows():
                count += len(cells)
                check_size(count, MAX_CELLS, "cells")
                rows.append([_text(cell, computed) for cell in cells])
    return sheets


def _text(cell: Any, computed: bool) -> str:
    if cell.value is None:
        never_computed = computed and cell.data_type == "n"
        return "a formula with no saved result" if never_computed else ""
    if cell.data_type == "f":
        return "="
    if cell.data_type == "n":
        return _Stored(cell.value)
    return unicodedata.normalize("NFC", " ".join(str(cell.value).split()))


def _fill_in_results(sheets: Sheets, results: Sheets) -> None:
    for name, rows in sheets.items():
        for row, computed in zip(rows, results[name], strict=True):
            pairs = zip(row, computed, strict=True)
            row[:] = [result if cell == "=" else cell for cell, result in pairs]
