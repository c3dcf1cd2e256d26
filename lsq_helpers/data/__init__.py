"""The book's data sets, and reading a reader's own table."""

from lsq_helpers.data.bundled import bundled_file, load

__all__ = ["bundled_file", "load"]
