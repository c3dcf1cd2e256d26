"""Time lsq check on 100 equations: python benchmarks/notes_speed.py

Each run is a new process, so the time includes starting Python and importing SymPy. The notes
repeat one derivation of ten equations in ten sets of letters, so that no result is reused.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from markdown_table import heading, row

DERIVATION = r"""
$$S = \sum_{i=1}^n (y_i - A - B x_i)^2$$
$$\frac{\partial S}{\partial A} = -2 \sum (y_i - A - B x_i)$$
$$\frac{\partial S}{\partial B} = -2 \sum x_i (y_i - A - B x_i)$$
$$\frac{\partial S}{\partial A} = 0$$
$$\frac{\partial S}{\partial B} = 0$$
$$n A + B \sum x_i = \sum y_i$$
$$A \sum x_i + B \sum x_i^2 = \sum x_i y_i$$
$$A = \bar y - B \bar x$$
$$B = \frac{n \sum x_i y_i - \sum x_i \sum y_i}{n \sum x_i^2 - (\sum x_i)^2}$$
$$S = \sum (y_i - \bar y)^2 - B \sum (x_i - \bar x)(y_i - \bar y)$$
"""
WITH_SLIPS = DERIVATION.replace(r"= -2 \sum x_i", r"= 2 \sum x_i").replace(r"y - B", r"y + B")


def notes(derivation: str) -> str:
    return "".join(
        derivation.replace("S", f"S_{k}").replace("A", f"a_{k}").replace("B", f"c_{k}")
        for k in range(10)
    )


def measure(path: Path) -> tuple[float, Counter[str]]:
    command = [sys.executable, "-c", "from lsq_helpers.cli import main; main()"]
    start = perf_counter()
    done = subprocess.run([*command, "check", "--json", path], capture_output=True, check=False)
    return perf_counter() - start, Counter(found["status"] for found in json.loads(done.stdout))


def main() -> None:
    heading("lsq check on 100 equations", "Notes", "Seconds (median of 3)", "Verdicts")
    with TemporaryDirectory() as folder:
        path = Path(folder) / "notes.md"
        for title, derivation in [("correct", DERIVATION), ("with 20 slips", WITH_SLIPS)]:
            path.write_text(notes(derivation), encoding="utf-8")
            runs = [measure(path) for _ in range(3)]
            verdicts = ", ".join(f"{count} {status}" for status, count in runs[0][1].most_common())
            row(title, f"{median(seconds for seconds, _ in runs):.1f}", verdicts)


if __name__ == "__main__":
    main()
