"""The Sphinx extension that ``_config.yml`` names. Each module here sets up one part of it."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    """Load the parts of the extension."""
    for part in ("outputs", "references", "hints", "punctuation", "theme", "chinese", "paper"):
        app.setup_extension(f"{__name__}.{part}")
    return {"parallel_read_safe": True, "parallel_write_safe": True}
