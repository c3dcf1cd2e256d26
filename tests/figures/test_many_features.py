"""The figures of chapter 4 draw what their captions say."""

import numpy as np
import pytest

from lsq_helpers.figures import many_features as draw
from lsq_helpers.figures import theme


def arrows(ax):
    """The start and end of each arrow, by colour."""
    found = {}
    for arrow in (text for text in ax.texts if text.arrowprops):
        found.setdefault(arrow.arrowprops["color"], []).append(np.array([arrow.xyann, arrow.xy]))
    return found


def test_misses_are_drawn_against_age():
    ax = draw.misses_by_age([0, 50, 100], [40, 5, -45]).figure.axes[0]
    assert ax.collections[0].get_offsets().tolist() == [[0, 40], [50, 5], [100, -45]]
    assert not ax.lines[0].get_ydata().any()


@pytest.mark.parametrize(("x", "y"), [([0, 1, 2], [0, 4, 2]), ([1, 2, 5], [3, -1, 4])])
def test_the_fit_is_a_mixture_of_the_columns_straight_below_y(x, y):
    found = arrows(draw.projection(x, y).figure.axes[1])
    (_, ones), (_, column) = found[theme.GUIDE]
    [(_, fitted)], [(_, top)] = found[theme.FIT], found[theme.DATA]
    slope, intercept = np.polyfit(x, y, 1)
    assert fitted == pytest.approx(intercept * ones + slope * column)
    assert found[theme.RESIDUAL][0] == pytest.approx(np.array([fitted, top]))
    assert top[0] == pytest.approx(fitted[0]) and top[1] > fitted[1]


@pytest.mark.parametrize(("x", "y"), [([0, 1, 2], [1, 2, 3]), ([0, 1, 2, 3], [0, 4, 2, 1])])
def test_a_projection_that_cannot_be_drawn_is_refused(x, y):
    with pytest.raises(ValueError, match="three points"):
        draw.projection(x, y)


def test_each_number_of_bedrooms_has_its_line():
    area, bedrooms = np.array([80, 100, 120, 160]), np.array([2, 3, 3, 4])
    ax = draw.same_area(area, bedrooms, 50 + 2 * area - 30 * bedrooms).figure.axes[0]
    lines = {line.get_label(): np.polyfit(*line.get_data(), 1) for line in ax.lines}
    assert lines == {f"{k} bedrooms": pytest.approx([2, 50 - 30 * k]) for k in (2, 3, 4)}
