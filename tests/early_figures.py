"""One call of each figure of chapters 1 to 3, on the book's data."""

from functools import partial

import numpy as np

from lsq_helpers.data import load
from lsq_helpers.figures import best_line, likelihood, why_best

ames, galton = load("ames"), load("galton")
ALL = ames["area"].to_numpy(), ames["price"].to_numpy()
FIVE = ALL[0][[0, 1, 3, 6, 7]], ALL[1][[0, 1, 3, 6, 7]]
W1, W0 = np.polyfit(*ALL, 1)
RESIDUALS = ALL[1] - W0 - W1 * ALL[0]
SIGMA = RESIDUALS.std()

DRAWINGS = {
    drawing.func.__name__: drawing
    for drawing in [
        partial(best_line.scatter, *ALL),
        partial(best_line.candidates, *FIVE, [(0, 1.5), (130, 0.5), (-60, 1.7)]),
        partial(best_line.residuals, *FIVE, 100, 0.6),
        partial(best_line.squares, *FIVE, 100, 0.6),
        partial(best_line.draggable, *FIVE),
        partial(best_line.prediction, *ALL, W0, W1, 250),
        partial(best_line.residual_plot, ALL[0], RESIDUALS),
        partial(why_best.zero_slope),
        partial(why_best.bowl, *FIVE),
        partial(why_best.valley, np.full(5, 120), FIVE[1]),
        partial(why_best.through_means, *ALL),
        partial(why_best.distances, *FIVE),
        partial(why_best.two_lines, galton["parent"], galton["child"]),
        partial(likelihood.histogram, RESIDUALS),
        partial(likelihood.bell, SIGMA),
        partial(likelihood.bells_along_line, *ALL, W0, W1, SIGMA),
        partial(likelihood.two_readings, 150, 250, W0, W1, SIGMA),
        partial(likelihood.same_optimum, *ALL, [40, 60, 120]),
        partial(likelihood.slip, *FIVE, SIGMA),
    ]
}
