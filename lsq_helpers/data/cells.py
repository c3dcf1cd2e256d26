"""What one cell of a table can hold: a number, a date, a mark for "missing", or text."""

import re

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "nat", "null", "none", "?", ".", "..", "-"}
    | {"--", "—"}
)
UNIT_SIGNS = "$€£¥￥₹₩元%"

# Full-width and typographic characters. Unicode's NFKC would do this too, but turns 10² into 102.
_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans("−–’", "--'")


def _number(decimal: str, thousands: str) -> re.Pattern[str]:
    # Groups of two are India's way: 12,34,567.
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d{{1,4}})?"
    sign = f"[{UNIT_SIGNS}]"
    size = rf"(?:{sign} ?)?{digits}(?: ?{sign})?"
    return re.compile(rf"[-+]?{size}|{sign} ?-{digits}|(?:{sign} ?)?\({size}\)|{size}-")


# A number, by its decimal mark. Accountants write -5 as (5) or 5-.
NUMBER = {".": _number(".", ","), ",": _number(",", ".")}

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    rf"""(?P<day>
        \d{{4}} [-/.年] \d\d? (?: [-/.月] \d\d? 日? | 月 )?
      | (?: \d\d? [-/.] \d\d? [-/.] | \d\d? [-/. ]+ {_MONTH} [-/, ]+ | {_MONTH} [ ] \d\d? ,? [ ] )
        (?: \d{{4}} | \d\d )
      | {_MONTH} [- ] \d{{4}}
    )
    (?: [T, ]+ (?P<time>
        \d\d? : \d\d (?: : \d\d (?: \.\d+ )? )? (?: [ ]? [ap]m )?
        (?P<zone> [ ]? (?: Z | UTC | [-+] \d\d (?: :? \d\d )? ) )?
    ) )?""",
    re.VERBOSE | re.IGNORECASE,
)


def plain(cell: str) -> str:
    """Write the digits and signs of `cell` in ASCII."""
    return cell if cell.isascii() else cell.translate(_ASCII)


def is_missing(cell: str) -> bool:
    """Tell whether `cell` is empty or holds a usual mark for a missing value."""
    return plain(cell).lower() in MISSING


def is_number(cell: str) -> bool:
    """Tell whether `cell` is a number with either decimal mark."""
    return any(pattern.fullmatch(plain(cell)) for pattern in NUMBER.values())


def is_value(cell: str) -> bool:
    """Tell whether `cell` is a number or a date."""
    return is_number(cell) or bool(DATE.fullmatch(plain(cell)))
