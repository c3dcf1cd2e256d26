"""The book on paper: equations and tables that fit the page, and the start page as a chapter."""

from pathlib import Path
from typing import Any

import matplotlib
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.transforms.post_transforms import SphinxPostTransform

_CODE_FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")


class FitThePage(SphinxPostTransform):
    """Hand mathematics to the macros of ``book/print.sty``, which shrink what is too wide."""

    default_priority = 400
    formats = ("latex",)

    def run(self, **kwargs: Any) -> None:
        """Change the document in place."""
        for block in list(self.document.findall(nodes.math_block)):
            number = f"({block['tag']})" if block.get("tag") else ""
            block.replace_self(_latex(f"\n\\lsqequation{{{block.astext()}}}{{{number}}}\n"))
        for table in self.document.findall(nodes.table):
            _share_width(table)
        for maths in list(self.document.findall(nodes.math)):
            if maths.astext().startswith(r"\displaystyle"):
                maths.replace_self(_latex(rf"\lsqfit{{{maths.astext()}}}"))
        for box in self.document.findall(nodes.container):
            if "lsq-equation" in box["classes"] and box["ids"]:
                box.insert(0, nodes.target(ids=box["ids"]))
                box["ids"] = []
        _lift_start_page(self.document)


def _latex(text: str) -> nodes.raw:
    return nodes.raw(text=text, format="latex")


def _share_width(table: nodes.table) -> None:
    """Give columns widths that follow their text, so that long cells wrap and tables can break."""
    rows = [[len(cell.astext()) for cell in row.children] for row in table.findall(nodes.row)]
    for column, lengths in zip(table.findall(nodes.colspec), zip(*rows, strict=True), strict=True):
        column["colwidth"] = 6 + round(3 * max(lengths) ** 0.6)
    table["classes"] = ["colwidths-given", "longtable"]


def _lift_start_page(document: nodes.document) -> None:
    """Sphinx spends the first title on the cover. Give it another, so the page keeps its own."""
    start = document.next_node(nodes.section)
    chapters = [node for node in start.children if node.next_node(addnodes.start_of_file)]
    for chapter in chapters:
        start.remove(chapter)
    cover = nodes.section("", nodes.title(text=start[0].astext()))
    start.parent.replace(start, cover)
    cover += [start, *chapters]


def _add_code_fonts(app: Sphinx, config: Config) -> None:
    fonts = sorted(str(path) for path in _CODE_FONTS.glob("DejaVuSansMono*.ttf"))
    config.latex_additional_files = [*config.latex_additional_files, *fonts]


def setup(app: Sphinx) -> None:
    """Connect to Sphinx."""
    app.connect("config-inited", _add_code_fonts)
    app.add_post_transform(FitThePage)
