import re

import numpy as np

from lsq_helpers.data.shapes import group


def test_each_cell_gets_its_own_text_and_shape():
    rng = np.random.default_rng(0)
    # Cells of every length that differ from one another in a single place.
    texts = [
        "7" * before + letter + "0" * after
        for before, letter, after in zip(
            rng.integers(30, size=9000),
            rng.choice(["", "0", "5", ".", "é", " "], 9000),
            rng.integers(30, size=9000),
            strict=True,
        )
    ]
    data = "".join(text + "\r\n"[k % 2] for k, text in enumerate(texts)).encode()
    cells = group(data, data)
    assert cells.texts() == texts
    assert cells.each(str, object).tolist() == [re.sub(r"[1-9]|(?<=\d)0", "1", t) for t in texts]
