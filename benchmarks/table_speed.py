"""Time `read_table` beside pandas, which is told each file's format, up to the size limit."""

import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from markdown_table import heading, row

from lsq_helpers.data import read_table
from lsq_helpers.data.rows import MAX_BYTES


def timed(read: Callable[[Path], pd.DataFrame], path: Path) -> tuple[float, pd.DataFrame]:
    """Return the best of three times, and the table."""
    table = read(path)
    return min(timeit.repeat(partial(read, path), "gc.enable()", number=1, repeat=3)), table


def compare(path: Path, peer: Callable[[Path], pd.DataFrame]) -> None:
    ours, table = timed(read_table, path)
    theirs, expected = timed(peer, path)
    pd.testing.assert_frame_equal(table, expected, check_dtype=False)
    megabytes = path.stat().st_size / 1e6
    times = f"{ours:.3f}", f"{theirs:.3f}", f"{ours / theirs:.1f}"
    row(path.name, f"{len(table):,}", f"{megabytes:.1f}", *times)


def simulated(rows: int) -> pd.DataFrame:
    values = np.random.default_rng(0).uniform(0, 5000, (rows, 3)).round(2)
    return pd.DataFrame(values, columns=["面积", "总价", "距离"])


def main(folder: Path) -> None:
    heading("Reading a table", "file", "rows", "MB", "read_table, s", "pandas, s", "ours / pandas")
    for rows in (10_000, 100_000, 2_000_000):
        simulated(rows).to_csv(folder / "plain.csv", index=False)
        compare(folder / "plain.csv", pd.read_csv)

    form = {"sep": ";", "decimal": ",", "encoding": "gbk"}
    simulated(100_000).to_csv(folder / "gbk_decimal_comma.csv", index=False, **form)
    compare(folder / "gbk_decimal_comma.csv", partial(pd.read_csv, **form))

    dated = simulated(100_000).assign(time=pd.date_range("2024", periods=100_000, freq="min"))
    dated.to_csv(folder / "dated.csv", index=False)
    compare(folder / "dated.csv", partial(pd.read_csv, parse_dates=["time"]))

    simulated(20_000).to_excel(folder / "book.xlsx", index=False)
    compare(folder / "book.xlsx", pd.read_excel)

    (folder / "large.csv").write_bytes(b"1,2\n" * (MAX_BYTES // 4 + 1))
    start = perf_counter()
    try:
        read_table(folder / "large.csv")
    except ValueError:
        print(f"\nA file past the limit is refused in {1000 * (perf_counter() - start):.1f} ms.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
