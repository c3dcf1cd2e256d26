"""The figures of chapter 6 draw what their captions say."""

import numpy as np
import pytest
from scipy import stats

from lsq_helpers.figures import uncertainty as draw

AREA, PRICE = np.array([80, 110, 140, 170, 200]), np.array([100, 170, 150, 230, 250])


def test_each_line_is_fitted_to_its_own_sample():
    samples = [[0, 1, 2], [1, 2, 4]]
    (ax,) = draw.many_lines(AREA, PRICE, samples).figure.axes
    for line, rows in zip(ax.lines, samples, strict=True):
        expected = np.polyfit(AREA[rows], PRICE[rows], 1)
        assert np.polyfit(*line.get_data(), 1) == pytest.approx(expected)


def test_the_bell_comes_from_the_theory_and_not_from_the_draws():
    bell, truth = draw.sampling([-1, 0, 5], [1, 2, 6], 2, 0.5).figure.axes[1].lines
    assert bell.get_ydata() == pytest.approx(stats.norm.pdf(bell.get_xdata(), 2, 0.5))
    assert truth.get_xdata() == [2, 2]


def test_intervals_that_miss_on_either_side_are_picked_out():
    picture = draw.intervals([0, 2.5, 5], [1, 1, 2], 2)
    caught, missed = (bars.get_segments() for bars in picture.figure.axes[0].collections)
    assert np.array(caught)[:, :, 1].tolist() == [[1.5, 3.5]]
    assert np.array(missed)[:, :, 1].tolist() == [[-1, 1], [3, 7]]
    assert "1 of 3" in picture.caption


def test_the_bands_have_the_widths_of_the_chapters_formulas():
    wide, narrow, _points = draw.bands(AREA, PRICE).figure.axes[0].collections
    for band, own_noise in [(wide, 1), (narrow, 0)]:
        x, edge = band.get_paths()[0].vertices.T
        variance = 1840 / 3 * (own_noise + 1 / 5 + (x - 140) ** 2 / 9000)
        assert abs(edge - 12 - 1.2 * x) == pytest.approx(stats.t.ppf(0.975, 3) * variance**0.5)


def test_the_rivals_are_not_swapped():
    picture = draw.rivals([1.9, 2.1], [0, 4], 2)
    filled = [bar.get_x() for bar in picture.figure.axes[0].containers[0] if bar.get_height()]
    assert filled == pytest.approx([2, 2], abs=0.5)
    assert "0.10 for least squares" in picture.alt
