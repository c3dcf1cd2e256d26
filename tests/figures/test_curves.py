"""The figures of chapter 5 draw what their captions say."""

import numpy as np
import pytest

from lsq_helpers.figures import curves as draw

AGE, PRICE = [2, 8, 31, 35, 90], [300, 200, 150, 170, 100]


def lines(picture):
    return {line.get_label(): line.get_xydata() for line in picture.figure.axes[0].lines}


def test_the_bend_shows_the_line_and_each_decade():
    drawn = lines(draw.bend(AGE, PRICE))
    assert drawn["Average by decade"].tolist() == [[5, 250], [33, 160], [90, 100]]
    assert np.polyfit(*drawn["Fitted line"].T, 1) == pytest.approx(np.polyfit(AGE, PRICE, 1))


@pytest.mark.parametrize(
    ("drawing", "curves", "labels"),
    [
        (draw.two_curves, [np.square, np.sqrt], ["Parabola", "Logarithm"]),
        (draw.degrees, [{8: np.square, 1: np.sqrt}], ["Degree 8", "Degree 1"]),
        (draw.penalties, [{0.0001: np.square, 100: np.sqrt}], ["λ = 0.0001", "λ = 100"]),
    ],
)
def test_each_curve_has_its_own_label_in_a_frame_that_stays_put(drawing, curves, labels):
    picture = drawing(AGE, PRICE, *curves)
    for label, curve in zip(labels, [np.square, np.sqrt], strict=True):
        ages, prices = lines(picture)[label].T
        assert prices == pytest.approx(curve(ages))
    assert picture.figure.axes[0].get_ylim() == (0, 500)


def test_no_curve_is_dropped_in_silence():
    with pytest.raises(ValueError, match="Draw fewer"):
        draw.degrees(AGE, PRICE, dict.fromkeys(range(5), np.sqrt))


@pytest.mark.parametrize("drawing", [draw.miss_by_degree, draw.miss_by_penalty])
def test_the_dot_marks_the_least_validation_miss(drawing):
    drawn = lines(drawing([1, 2, 3], [70, 50, 40], [80, 60, 900]))
    assert drawn.pop("Training houses")[:, 1].tolist() == [70, 50, 40]
    assert drawn.pop("Validation houses")[:, 1].tolist() == [80, 60, 900]
    assert [dot.tolist() for dot in drawn.values()] == [[[2, 60]]]
