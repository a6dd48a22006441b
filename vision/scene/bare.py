"""What the board would look like now with nothing on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.geometry import Box
from vision.lighting.colour import largest_channel
from vision.lighting.light import Light, LightMeter
from vision.locating import View
from vision.locating.view import Array
from vision.reports import Image
from vision.scene import masks
from vision.scene.grid import BLOCK_CELLS, Cells, Grid, cell_mm_of

STRIDE = 3
"""The inks are fitted on every third cell each way."""
MISFITS = (0.15, 0.07)
"""Round by round, the share by which a cell may miss its ink and still count: cards and arms drop out."""
TERMS = 7
"""A printer bends the reference's colours: each is fitted from its channels, their squares and one."""
EDGE_LEVELS = 20
"""A cell beside a step this high counts half, since blur has mixed its ink."""
LENS_BLUR_CELLS = 0.45
TOLERANCE_SHARE = 0.06
TOLERANCE_LEVELS = 5
"""Within this of the prediction, a cell shows the board."""
PIECE_CELLS = np.ones((5, 5), np.uint8)
"""These fit into any piece, and into no printed line."""
LEAST_THING_MM2 = 150
"""With its margin. A smaller flaw in the prediction is the printer's or the lens's, and no piece."""


@dataclass(frozen=True)
class Bare:
    picture: Array
    light: Light
    """With a value for each block of the grid."""
    showing: Array
    """A mask of the cells of the board with nothing on them."""


class Reference:
    """The board's reference picture."""

    def __init__(self, picture: Image, view: View) -> None:
        self._picture, self._view = picture, view
        self.meter = LightMeter(picture, view)
        cells = cv2.GaussianBlur(view.rectify(picture, 1 / cell_mm_of(view.size_mm)), (3, 3), LENS_BLUR_CELLS)
        self._box_mm = (0, 0, *view.size_mm)
        self._plainness = 1 / (1 + (_thinned(masks.edges(cells)) / np.float32(EDGE_LEVELS)) ** 2)
        colours = cells.astype(np.float32)
        self._terms = np.dstack([colours, np.square(colours - 128) / 128, np.full_like(colours[..., 0], 128)])
        self._thinned_terms = _thinned(self._terms).copy()

    def printed(self, px_per_mm: float, box_mm: Box) -> Image:
        """A part of the board as the reference shows it, on the grid of `View.rectify`."""
        return self._view.rectify(self._picture, px_per_mm, box_mm)

    def fitted_to(self, picture: Array, grid: Grid, piece: Cells | None = None) -> Bare:
        """Keeps `picture` where it shows the board, and paints the reference, lit alike, over the rest.

        So it does over the cells of a `piece`, which may look too like the board to be noticed.
        """
        seen = picture[grid.board]
        light = self.meter.without_shading(seen)
        gain, glare = light.fields(self._box_mm, (seen.shape[1], seen.shape[0]))
        inks = self._inks((_thinned(seen) - _thinned(glare)) / np.maximum(_thinned(gain), 0.1), light)
        predicted = cv2.add(_printed(self._terms, inks) * gain, glare, dtype=cv2.CV_8U)
        unlike = cv2.max(_outside_range(seen, predicted), _tinted(seen, predicted))
        unlike = cv2.dilate(unlike, masks.SQUARE, iterations=2)
        hidden = np.zeros_like(unlike)
        cv2.drawContours(
            hidden, [blob[0] for blob in masks.blobs(unlike, grid, LEAST_THING_MM2)], -1, (255,), -1
        )
        bare, showing = picture.copy(), np.zeros(grid.shape, np.uint8)
        showing[grid.board] = cv2.bitwise_not(cv2.min(hidden, unlike))
        if piece:
            showing[piece] = 0
        cv2.copyTo(predicted, cv2.bitwise_not(showing[grid.board]), bare[grid.board])
        rows, columns = (side // BLOCK_CELLS for side in grid.shape)
        return Bare(bare, light.over(grid.box_mm, (columns, rows)), showing)

    def _inks(self, unlit: Array, light: Light) -> Array:
        usual = np.vstack([light.colours[:, :3].T, np.zeros((3, 3)), light.colours[:, 3] / 128])
        terms, inks = self._thinned_terms.reshape(-1, TERMS), usual.astype(np.float32)
        for misfit in MISFITS:
            expected = np.maximum(_printed(self._thinned_terms, inks), 0)
            errors = largest_channel(np.abs(unlit - expected) / (expected + masks.BLACK_LEVEL))
            weights = self._plainness / (1 + np.square(errors / np.float32(misfit))) ** 2
            weighted = (terms * weights.reshape(-1, 1)).T.astype(np.float64)
            prior = 10 * float(weights.sum()) + 1  # A board of one colour leaves the others as they are.
            left, right = weighted @ terms + prior * np.eye(TERMS), weighted @ unlit.reshape(-1, 3)
            inks = np.linalg.solve(left, right + prior * usual).astype(np.float32)
        return inks


def _printed(terms: Array, inks: Array) -> Array:
    return cv2.transform(terms, inks.T.copy())


def _thinned(picture: Array) -> Array:
    return picture[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]


def _outside_range(picture: Array, predicted: Array) -> Array:
    """A mask of the cells that are unlike every predicted cell beside them."""
    low = cv2.erode(predicted, masks.SQUARE)
    high = cv2.dilate(predicted, masks.SQUARE)
    excess = largest_channel(cv2.max(cv2.subtract(low, picture), cv2.subtract(picture, high)))
    grey = cv2.cvtColor(predicted, cv2.COLOR_BGR2GRAY)
    tolerance = cv2.convertScaleAbs(grey, alpha=TOLERANCE_SHARE, beta=TOLERANCE_LEVELS)
    return masks.despeckled(cv2.compare(excess, tolerance, cv2.CMP_GT))


def _tinted(picture: Array, predicted: Array) -> Array:
    """A mask of whole pieces that have only another hue, as a coin that mirrors a lamp may have."""
    seen, expected = (masks.logarithm(cv2.blur(each, PIECE_CELLS.shape)) for each in (picture, predicted))
    ratios = cv2.subtract(seen, expected, dtype=cv2.CV_16S)
    tint = largest_channel(ratios) + largest_channel(-ratios)
    is_tinted = (tint > TOLERANCE_SHARE * masks.LOG_STEPS).view(np.uint8) * np.uint8(255)
    return cv2.morphologyEx(is_tinted, cv2.MORPH_OPEN, PIECE_CELLS)
