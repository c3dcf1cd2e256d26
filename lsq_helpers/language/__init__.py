"""The language of labels, feedback and figure text.

Source code writes each message in English inside ``_()``. The Chinese catalogue is the
folder ``zh``: TOML tables from the English text to the Chinese, one file per topic.
"""

import tomllib
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
_current = "en"


def set_language(language: str) -> None:
    """Give all later messages in `language`, ``"en"`` or ``"zh"``."""
    global _current
    if language not in LANGUAGES:
        raise ValueError(f"There is no language {language!r}. Choose one of {LANGUAGES}.")
    _current = language


def get_language() -> str:
    """Return the language that messages are given in."""
    return _current


@cache
def catalogue(language: str) -> dict[str, str]:
    """Return the translations into `language`, keyed by their English text."""
    entries: dict[str, str] = {}
    for path in sorted((Path(__file__).parent / language).glob("*.toml")):
        entries |= tomllib.loads(path.read_text(encoding="utf-8"))
    return entries


def _(message: str, /, **fields: object) -> str:
    """Translate `message`, then fill in its ``{fields}`` if any are given.

    Examples
    --------
    >>> _("{count} houses", count=5)
    '5 houses'
    """
    text = catalogue(_current).get(message, message)
    return text.format(**fields) if fields else text
