"""Bringing what the sources store, outputs and the index of equations, up to date."""

from collections.abc import Sequence

from lsq_helpers.publishing.book import EQUATION_INDEX, Book, Pages, encode, is_notebook
from lsq_helpers.publishing.edition import with_index
from lsq_helpers.publishing.output import write_files
from lsq_helpers.publishing.running import run_all


def refresh(book: Book, only: Sequence[str] = ()) -> None:
    """Run the notebooks, or those whose path holds one of `only`, and store their outputs.

    If one of them raises, nothing is stored.
    """
    names = [name for name in book.select(only) if is_notebook(name)]
    before = {name: book.read(name) for name in names}
    pages = {name: book.read(name) for name in names}
    run_all(book, pages, "en")
    for name in names:
        if book.read(name) != before[name]:
            raise ValueError(f"{name} was edited while it ran, so nothing is stored. Try again.")
    write_files(book.root, encode(pages))
    write_files(book.root, {EQUATION_INDEX: stored_index(book)})
    print(f"Stored the outputs of {len(names)} notebooks, and {EQUATION_INDEX}")


def stored_notebooks(book: Book) -> Pages:
    """Return the notebooks that are written so far, with their stored outputs."""
    names = [name for name in book.names() if is_notebook(name) and (book.root / name).exists()]
    return {name: book.read(name) for name in names}


def stored_index(book: Book) -> bytes:
    """Return what the English index of equations should hold, given the stored outputs."""
    index = with_index(stored_notebooks(book), "en")[EQUATION_INDEX]
    return encode({EQUATION_INDEX: index})[EQUATION_INDEX]
