from scratch_book import ROOT

from lsq_helpers.publishing.book import Book, is_notebook, prose_cells
from lsq_helpers.publishing.edition import edition


def test_no_notebook_has_a_dollar_sign_that_jupyterlab_would_read_as_maths():
    # JupyterLab drops the backslash before MathJax looks for dollar signs. Write "dollars".
    book = Book(ROOT)
    names = list(filter(is_notebook, book.names()))
    found = [
        (language, name, cell.id)
        for language in ("en", "zh")
        for name, page in edition(book, names, language).items()
        for cell in prose_cells(page)
        if r"\$" in cell.source
    ]
    assert not found
