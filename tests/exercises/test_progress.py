import nbformat
import pytest
from IPython.core.formatters import DisplayFormatter
from nbformat import v4

from lsq_helpers.cli import main
from lsq_helpers.exercises import Number


def attempt(name, answer):
    data, metadata = DisplayFormatter().format(Number(name, 2.5).check(answer))
    assert set(data) == {"text/markdown", "text/plain"}
    output = v4.new_output("execute_result", data, metadata=metadata)
    return v4.new_code_cell(f"exercise.check({answer})", outputs=[output])


def saved(path, *cells):
    nbformat.write(v4.new_notebook(cells=list(cells)), path)
    return str(path)


def test_saved_results_are_reported_and_no_cell_is_run(tmp_path, capsys):
    trace = tmp_path / "ran"
    path = saved(
        tmp_path / "作业 1.ipynb",
        v4.new_code_cell(f"open({str(trace)!r}, 'w')"),
        attempt("1.1", 2.5),
        attempt("1.1", 7),
        attempt("1.2", 7),
        attempt("1.3\n\x1b", ...),
        v4.new_code_cell("exercises.origin.check(answer)"),
    )
    assert main(["progress", path]) == 0
    assert capsys.readouterr().out.splitlines() == [
        f"{path}: 1 of 4 solved",
        "  1.1  correct",
        "  1.2  not right yet",
        "  1.3??  not tried yet",
        "  1 with no saved result: run all cells, then save",
    ]
    assert not trace.exists()


@pytest.mark.parametrize("content", [None, b"", b"[1]", b"\xff\x00", b'{"cells": [3]}'])
def test_a_bad_file_does_not_stop_the_others(tmp_path, capsys, content):
    bad = tmp_path / "bad.ipynb"
    if content is not None:
        bad.write_bytes(content)
    assert main(["progress", str(bad), saved(tmp_path / "good.ipynb", attempt("A", 2.5))]) == 1
    out, err = capsys.readouterr()
    assert "1 of 1 solved" in out and "bad.ipynb" in err
