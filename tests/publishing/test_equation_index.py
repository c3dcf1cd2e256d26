import pytest
from scratch_book import ROOT, notebook, write

from lsq_helpers.publishing.book import EQUATION_INDEX, Book
from lsq_helpers.publishing.equation_index import count_results, ends
from lsq_helpers.publishing.refresh import refresh, stored_index, stored_notebooks

BOOK = Book(ROOT)


def test_the_index_is_up_to_date():
    assert (ROOT / EQUATION_INDEX).read_bytes() == stored_index(BOOK), "run `lsq refresh`"


def test_nine_results_in_ten_are_proved_for_symbolic_sizes():
    counts = count_results(stored_notebooks(BOOK))
    assert counts["proved"] >= 0.9 * counts.total() > 0


def test_a_system_of_equations_is_not_cut_as_if_it_were_a_chain():
    system = r"\begin{aligned} a &= b \\ c &= d \\ &= e \end{aligned}"
    assert ends(system) == system


def test_refresh_stores_the_same_outputs_each_time_and_lists_them(book):
    chapter = book.root / "notebooks/01_line.ipynb"
    refresh(book, ["notebooks/01"])
    first = chapter.read_bytes()
    refresh(book, ["notebooks/01"])
    assert chapter.read_bytes() == first
    index = (book.root / EQUATION_INDEX).read_text(encoding="utf-8")
    assert r"| (1-1) | $\displaystyle S = \vert a\vert $ | On this page $n$ |" in index
    assert "display 1 results" in index and "**1 are proved**" in index


def test_refresh_stores_nothing_if_a_cell_raises(book, capsys):
    write(book.root, "notebooks/01_line.ipynb", notebook(title="# One", code="assert 1 == -1"))
    before = {name: (book.root / name).read_bytes() for name in book.files()}
    with pytest.raises(ValueError, match="notebooks/01_line.ipynb does not run"):
        refresh(book, ["notebooks/01"])
    assert "assert 1 == -1" in capsys.readouterr().err
    assert {name: (book.root / name).read_bytes() for name in book.files()} == before
