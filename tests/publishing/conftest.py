import pytest
from scratch_book import make_book


@pytest.fixture
def book(tmp_path):
    """A small book, in a folder whose name has a space."""
    return make_book(tmp_path / "my book")
