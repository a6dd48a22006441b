"""What the board would look like now with nothing on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.locating import Locator
from vision.locating.view import Array
from vision.scene import masks
from vision.scene.grid import Grid, cell_mm_of
from vision.sighting.light import local_light

STRIDE = 4
"""The light is fitted on every fourth cell each way."""
ROUNDS = ((14.0, 0.3), (14.0, 0.12), (6.0, 0.08), (3.0, 0.06))
"""Coarse to fine: the blur of the light in strides, and the misfit at which a cell stops counting.
Cards and arms lose their weight in the coarse rounds, before the light could bend to them."""
TERMS = 7
"""Ink and camera bend the reference's colours: each is fitted from its channels, their squares and one."""
LENS_BLUR_CELLS = 0.45
TOLERANCE_SHARE = 0.06
TOLERANCE_LEVELS = 5
"""Within this of the prediction, a cell shows the board."""


@dataclass(frozen=True)
class Bare:
    picture: Array
    light: Array
    """How much brighter each cell is lit, channel by channel, than in the reference."""
    showing: Array
    """A mask of the cells of the board with nothing on them."""

    @property
    def share(self) -> float:
        """Of all cells, those that are `showing`."""
        return cv2.countNonZero(self.showing) / self.showing.size


class Reference:
    """The board's reference picture on the grid."""

    def __init__(self, locator: Locator) -> None:
        size_mm = locator.reference_view.size_mm
        shrunk = cv2.GaussianBlur(locator.empty(1 / cell_mm_of(size_mm)), (3, 3), LENS_BLUR_CELLS)
        self.picture = shrunk
        edges = masks.largest_channel(cv2.morphologyEx(shrunk, cv2.MORPH_GRADIENT, masks.SQUARE))
        self._plainness = (1 / (1 + (_thinned(edges) / np.float32(20)) ** 2))[..., None]
        colours = shrunk.astype(np.float32)
        self._terms = np.dstack(
            [colours, np.square(colours - 128) / 128, np.full(edges.shape, 128, np.float32)]
        )
        self._thinned_terms = _thinned(self._terms).copy()

    def fitted_to(self, picture: Array, grid: Grid) -> Bare:
        """Keeps `picture` where it shows the board, and paints the reference, lit alike, over the rest."""
        board = grid.board
        seen, size = _thinned(picture[board]).astype(np.float32), self._terms.shape[1::-1]
        inks, coarse_light = self._fit(seen)
        light = cv2.resize(coarse_light, size)
        gain, glare = local_light(seen, _printed(self._thinned_terms, inks) * coarse_light)
        lit = _printed(self._terms, inks) * cv2.resize(coarse_light * gain, size)
        predicted = cv2.add(lit, cv2.resize(glare, size), dtype=cv2.CV_8U)
        hidden = cv2.dilate(_outside_range(picture[board], predicted), masks.SQUARE, iterations=2)
        bare, showing = picture.copy(), np.zeros(grid.shape, np.uint8)
        bare[board] = cv2.copyTo(predicted, hidden, picture[board].copy())
        showing[board] = cv2.bitwise_not(hidden)
        margins = (side for span, count in zip(board, grid.shape) for side in (span.start, count - span.stop))
        light = cv2.copyMakeBorder(light, *margins, cv2.BORDER_REPLICATE)
        return Bare(bare, light, showing)

    def printed_like(self, board: Array) -> Array:
        """The reference in the inks of this picture of the board, evenly lit."""
        inks, light = self._fit(_thinned(board).astype(np.float32))
        mean_light = np.median(light.reshape(-1, 3), axis=0)
        return cv2.convertScaleAbs(np.maximum(_printed(self._terms, inks * mean_light), 0))

    def _fit(self, seen: Array) -> tuple[Array, Array]:
        """A map of the reference's colours, for ink and camera, and a smooth field of light."""
        seen = seen + 1
        colours = self._thinned_terms[..., :3] + 1
        light = np.median((seen / colours).reshape(-1, 3), axis=0) * np.ones_like(seen)
        for blur, misfit in ROUNDS:
            expected = colours * light
            errors = masks.largest_channel(np.abs(seen - expected) / (expected + masks.BLACK_LEVEL))
            weights = self._plainness / (1 + np.square(errors[..., None] / np.float32(misfit))) ** 2
            pull = np.float32(0.02) * (weights * colours).mean() + np.float32(1e-6)
            light = (_blurred(weights * seen, blur) + pull * light) / (
                _blurred(weights * colours, blur) + pull
            )
            inks = self._inks(seen / light, weights)
            colours = np.maximum(_printed(self._thinned_terms, inks), 1)
        return inks, light

    def _inks(self, unlit: Array, weights: Array) -> Array:
        terms = self._thinned_terms.reshape(-1, TERMS).astype(np.float64)
        weighted = terms * weights.reshape(-1, 1)
        prior = 10 * float(weights.sum()) + 1  # A board of one colour leaves the others as they are.
        left = weighted.T @ terms + prior * np.eye(TERMS)
        right = weighted.T @ unlit.reshape(-1, 3) + prior * np.eye(TERMS, 3)
        return np.linalg.solve(left, right).astype(np.float32)


def _printed(terms: Array, inks: Array) -> Array:
    return cv2.transform(terms, inks.T.copy())


def _thinned(picture: Array) -> Array:
    return picture[STRIDE // 2 :: STRIDE, STRIDE // 2 :: STRIDE]


def _blurred(field: Array, sigma: float) -> Array:
    side = 2 * round(1.2 * sigma) + 1
    return cv2.blur(cv2.blur(field, (side, side)), (side, side))


def _outside_range(picture: Array, predicted: Array) -> Array:
    """A mask of the cells that are unlike every predicted cell beside them."""
    low = cv2.erode(predicted, masks.SQUARE)
    high = cv2.dilate(predicted, masks.SQUARE)
    excess = masks.largest_channel(cv2.max(cv2.subtract(low, picture), cv2.subtract(picture, high)))
    grey = cv2.cvtColor(predicted, cv2.COLOR_BGR2GRAY)
    tolerance = cv2.convertScaleAbs(grey, alpha=TOLERANCE_SHARE, beta=TOLERANCE_LEVELS)
    return masks.despeckled(cv2.compare(excess, tolerance, cv2.CMP_GT))
