"""Many cells at once, grouped by shape: a cell's text with its digits blurred, as 111.11.

Whether a cell is empty, a number or a date shows in its shape, and a million numbers have only
a few shapes. So each rule is plain Python about one cell, and runs once per shape. The cells
themselves stay in the file's bytes until their values are needed.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd

Edit = Callable[[list[str]], list[str]]

_BATCH = 16_384  # This many cells stay in the processor's cache.
_END = re.compile(rb"[\r\n]")
_LONG = 40  # A cell of more bytes is prose, which is quicker to look up than to compare in NumPy.
_FIRST_BYTES = np.array([256**k - 1 for k in range(9)], np.uint64)


@dataclass(frozen=True, eq=False)
class Cells:
    """Cell i is ``data[starts[i]:stops[i]]`` after `edits`, and has shape ``shapes[codes[i]]``.

    As it stands in `data`, a cell is UTF-8 that ends with a carriage return or a line feed.
    """

    data: bytes
    starts: np.ndarray
    stops: np.ndarray
    codes: np.ndarray
    unedited: list[str]  # the shapes before `edits`
    edits: tuple[Edit, ...] = ()

    @cached_property
    def shapes(self) -> list[str]:
        """The shapes that the cells have."""
        return _apply(self.edits, self.unedited)

    def each(self, rule: Callable[[str], Any], dtype: type = bool) -> np.ndarray:
        """Return what `rule` says of each cell. It must not depend on the value of a digit."""
        answers: np.ndarray = np.fromiter(map(rule, self.shapes), dtype)
        if (answers == answers[:1]).all():
            return answers[:1].repeat(len(self.codes))
        return answers[self.codes]

    def take(self, which: np.ndarray) -> "Cells":
        """Return some of the cells, with their shapes in order of appearance."""
        codes, used = pd.factorize(self.codes[which], size_hint=64)
        shapes = [self.unedited[code] for code in used.tolist()]
        return Cells(self.data, self.starts[which], self.stops[which], codes, shapes, self.edits)

    def edited(self, edit: Edit) -> "Cells":
        """Return the cells as `edit` changes them. It must not depend on the value of a digit."""
        return replace(self, edits=(*self.edits, edit))

    def run(self, first: int, last: int) -> list[str]:
        """Return the texts of a few cells that are neighbours in `data`."""
        return _apply(self.edits, _lines(self.data[self.starts[first] : self.stops[last]]))

    def batches(self) -> Iterator[np.ndarray]:
        """Yield the texts of all cells, some thousands at a time."""
        steps, shapes = [], self.unedited
        for edit in self.edits:
            before, shapes = shapes, edit(shapes)
            steps.append((edit, np.fromiter(map(operator.ne, before, shapes), bool)))
        data = np.frombuffer(self.data, np.uint8)
        for k in range(0, len(self.codes), _BATCH):
            batch = slice(k, k + _BATCH)
            texts = np.fromiter(_cut(data, self.starts[batch], self.stops[batch]), object)
            for edit, changes in steps:  # An edit spares the cells whose shape it leaves alone.
                if changes.any() and (changed := changes[self.codes[batch]]).any():
                    texts[changed] = np.fromiter(edit(texts[changed].tolist()), object)
            yield texts

    def texts(self) -> list[str]:
        """Return the text of each cell."""
        return list(chain.from_iterable(batch.tolist() for batch in self.batches()))


def group(data: bytes, likeness: bytes) -> Cells:
    """Find the cells of `data`, each with the shape of the same stretch of `likeness`."""
    known: dict[str, int] = defaultdict(count().__next__)
    all_bounds, all_codes, start = [np.zeros(1, np.int32)], [], 0
    while end := _END.search(data, min(start + 8 * _BATCH, max(start, len(data) - 1))):
        letters = blur(likeness[start : end.end()])
        bounds = np.flatnonzero(np.r_[True, (letters == ord("\r")) | (letters == ord("\n"))])
        starts, stops = bounds[:-1], bounds[1:]
        twins = _twins(letters, starts, stops)
        models = np.flatnonzero(twins == np.arange(len(twins)))
        codes = np.empty(len(twins), np.int32)
        codes[models] = [known[shape] for shape in _cut(letters, starts[models], stops[models])]
        all_codes.append(codes[twins])
        all_bounds.append((start + stops).astype(np.int32))
        start = end.end()
    bounds = np.concatenate(all_bounds)
    return Cells(data, bounds[:-1], bounds[1:], np.concatenate(all_codes), list(known))


def blur(text: bytes) -> np.ndarray:
    """Turn every digit into 1, except a leading 0: that shows 0,125 to have no thousands."""
    letters = np.frombuffer(text, np.uint8)
    digit = (letters >= ord("0")) & (letters <= ord("9"))
    blurred = digit & ((letters != ord("0")) | np.r_[False, digit][:-1])
    return letters - blurred * (letters - ord("1"))


def _twins(letters: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """For each cell, return the position of the one cell that stands for all equal to it."""
    # Read as one integer, the eight bytes from any position are compared in one step.
    eights = np.ndarray(len(letters), "<u8", letters.tobytes() + bytes(7), strides=1)
    twins, unsettled = np.zeros(len(starts), np.intp), np.arange(len(starts))
    for _ in range(0, _LONG, 8):
        codes = pd.factorize(eights[starts] & _FIRST_BYTES.take(stops - starts, mode="clip"))[0]
        if twins.any():  # Cells that differed in their earlier bytes stay apart.
            codes = pd.factorize(codes * len(twins) + twins[unsettled])[0]
        models = np.empty(len(codes), np.intp)
        models[codes] = unsettled
        twins[unsettled] = models[codes]
        longer = np.flatnonzero(stops - starts > 8)
        unsettled, starts, stops = unsettled[longer], starts[longer] + 8, stops[longer]
    twins[unsettled] = unsettled
    return twins


def _cut(letters: np.ndarray, starts: np.ndarray, stops: np.ndarray) -> list[str]:
    """Gather these stretches of `letters` in one step, and decode them."""
    lengths = stops - starts
    shifts = np.repeat(stops - lengths.cumsum(), lengths)
    return _lines(letters.take(shifts + np.arange(len(shifts))).tobytes())


def _lines(data: bytes) -> list[str]:
    return data[:-1].decode().replace("\r", "\n").split("\n")


def _apply(edits: tuple[Edit, ...], texts: list[str]) -> list[str]:
    for edit in edits:
        texts = edit(texts)
    return texts
