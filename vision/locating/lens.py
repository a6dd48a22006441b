"""The view of a reference photo, with the lens's bow taken out."""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.geometry import Point
from vision.locating.view import Array, View, bend_nodes_mm
from vision.reports import Image

BARRELS = np.linspace(-0.06, 0.2, 14)
"""The distortions tried, as the share by which a picture's corner is drawn in."""
WORKING_PX = 640
MARGIN = 0.02
"""Of the board's length, taken in to see its edges."""
FAINT_LINES = 5.0
"""The straightness that noise may add."""
CLEARLY_STRAIGHTER = 1.04
"""Below this gain the board has no straight lines to go by, and the lens is taken as perfect."""


def view_of_photo(pixels: Image, corners_px: ArrayLike, size_mm: Point) -> View:
    """Four corners fix a perspective. The lens is the one that makes the board's edges and lines straight."""
    corners = np.asarray(corners_px, float)
    size_px = (pixels.shape[1], pixels.shape[0])
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    is_cropped = ((corners < 0.01 * max(size_px)) | (corners > np.multiply(size_px, 0.99))).any(1).sum() > 2
    if is_cropped:
        return View.from_corners(corners, size_mm, size_px)

    def straightness(barrel: float) -> float:
        return _straightness(grey, _through_lens(barrel, corners, size_mm, size_px))

    scores = [straightness(barrel) for barrel in BARRELS]
    step = BARRELS[1] - BARRELS[0]
    best = max(BARRELS[np.argmax(scores)] + step * np.linspace(-0.5, 0.5, 5), key=straightness)
    if straightness(best) <= CLEARLY_STRAIGHTER * straightness(0) + FAINT_LINES:
        return View.from_corners(corners, size_mm, size_px)
    return _through_lens(best, corners, size_mm, size_px)


def _through_lens(barrel: float, corners_px: Array, size_mm: Point, size_px: tuple[int, int]) -> View:
    centre = (np.array(size_px) - 1) / 2

    def spread(offsets: Array) -> Array:
        return np.asarray(1 + barrel * np.minimum((offsets**2).sum(-1, keepdims=True) / (centre @ centre), 2))

    corners = corners_px - centre
    perfect = View.from_corners(corners * spread(corners), size_mm, size_px)
    nodes = ideal = perfect.to_px(bend_nodes_mm(size_mm))
    for _ in range(8):
        nodes = ideal / spread(nodes)
    return View.from_nodes(nodes + centre, size_mm, size_px) or View.from_corners(
        corners_px, size_mm, size_px
    )


def _straightness(grey: Array, view: View) -> float:
    """How sharply edges line up along whole rows and columns of the rectified board."""
    width, height = view.size_mm
    margin = MARGIN * max(view.size_mm)
    box = (-margin, -margin, width + margin, height + margin)
    flat = view.rectify(grey, WORKING_PX / max(view.size_mm), box)
    profiles = (cv2.reduce(flat, axis, cv2.REDUCE_AVG, dtype=cv2.CV_32F) for axis in (0, 1))
    return float(sum((np.diff(cv2.GaussianBlur(line, (0, 0), 0.8).ravel()) ** 2).sum() for line in profiles))
