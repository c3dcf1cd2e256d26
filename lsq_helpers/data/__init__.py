"""The book's data sets, and reading a reader's own table."""

from lsq_helpers.data.bundled import bundled_file, load
from lsq_helpers.data.table import read_table

__all__ = ["bundled_file", "load", "read_table"]
