"""The book's data sets, and reading a reader's own table.

`read_table` is in `table`. It goes from `files` to `rows`, finds the names with `layout` and
converts each column with `values`. `cells` has the rules for one cell, and `shapes` applies
them to many.
"""

from lsq_helpers.data.bundled import bundled_file, load
from lsq_helpers.data.table import read_table

__all__ = ["bundled_file", "load", "read_table"]
