"""The lens's bow: taken out of a reference photo, and followed past the board's edge in a camera's view."""

from math import inf, sqrt

import cv2
import numpy as np
from numpy.typing import ArrayLike

from referee.geometry import Point
from vision.locating.view import BEND_CELLS, Array, View, bend_nodes_mm, camera_of, project
from vision.reports import Image

BARRELS = np.linspace(-0.06, 0.2, 14)
"""The distortions tried, as the share by which a picture's corner is drawn in."""
WORKING_PX = 640
MARGIN = 0.02
"""Of the board's length, taken in to see its edges."""
AT_THE_EDGE = 0.01
"""Corners within this share of the photo's edge show that it was cropped, which hides where its axis was."""
FAINT_LINES = 5.0
"""The straightness that noise may add."""
CLEARLY_STRAIGHTER = 1.04
"""Below this gain the board has no straight lines to go by, and the lens is taken as perfect."""
BOWS = np.linspace(-0.1, 0.6, 29)
"""The lenses tried for a camera: a point r half-diagonals from the middle belongs at r / (1 - bow r²)."""
AGREED = 0.017
"""In half-diagonals: a point this near to where a view puts it agrees with that view."""
PX_A_BOW = 2.0
"""A lens with more bow has to fit the board this much better, since a creased sheet can feign a little."""


def view_of_photo(pixels: Image, corners_px: ArrayLike, size_mm: Point) -> View:
    """Four corners fix a perspective. The lens is the one that makes the board's edges and lines straight."""
    corners = np.asarray(corners_px, float)
    size_px = (pixels.shape[1], pixels.shape[0])
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    at_the_edge = (corners < AT_THE_EDGE * max(size_px)) | (corners > np.multiply(size_px, 1 - AT_THE_EDGE))
    if at_the_edge.any(1).sum() > 2:
        return View.from_corners(corners, size_mm, size_px)

    def straightness(barrel: float) -> float:
        return _straightness(grey, _through_lens(barrel, corners, size_mm, size_px))

    scores = [straightness(barrel) for barrel in BARRELS]
    step = BARRELS[1] - BARRELS[0]
    best = max(BARRELS[np.argmax(scores)] + step * np.linspace(-0.5, 0.5, 5), key=straightness)
    if straightness(best) <= CLEARLY_STRAIGHTER * straightness(0) + FAINT_LINES:
        return View.from_corners(corners, size_mm, size_px)
    return _through_lens(best, corners, size_mm, size_px)


def view_of_points(
    places_mm: Array, points_px: Array, size_mm: Point, size_px: tuple[int, int]
) -> tuple[View, Array] | None:
    """The view that shows most of the places at these points, and which those are. Some may be false."""
    centre = (np.array(size_px) - 1) / 2
    reach_px = float(np.hypot(*centre))
    shown = (points_px - centre) / reach_px
    fits = []
    for bow in sorted(BOWS[::2], key=abs):
        straight = _straightened(shown, bow)
        homography, agreed = cv2.findHomography(places_mm, straight, cv2.RANSAC, AGREED)
        if homography is not None:
            misses = np.minimum(np.hypot(*(project(homography, places_mm) - straight).T), AGREED)
            fits.append((float(misses.mean()) * reach_px + abs(bow) * PX_A_BOW, bow, homography, agreed))
            if agreed.all() and len(fits) == 1:
                break
    if not fits:
        return None
    _, bow, homography, agreed = min(fits, key=lambda fit: fit[0])
    nodes = _bowed(project(homography, bend_nodes_mm(size_mm)), bow)
    view = View.from_nodes(nodes * reach_px + centre, size_mm, size_px)
    return (view, agreed.ravel() > 0) if view else None


def over_the_table(view: View) -> View:
    """The view with its lens's bow carried on for half the board's length, where dice and cards land too."""
    nodes_mm, margin = bend_nodes_mm(view.size_mm), BEND_CELLS // 2
    centre = (np.array(view.size_px) - 1) / 2
    reach_px = float(np.hypot(*centre))
    shown = (view.to_px(nodes_mm) - centre) / reach_px

    flat = (nodes_mm.reshape(-1, 2) - nodes_mm.mean((0, 1))) / max(view.size_mm)
    points, bows = shown.reshape(-1, 2), BOWS[:, None, None]
    misses = _bowed(_by_perspective(flat, _straightened(points, bows)), bows) - points
    bow = BOWS[np.hypot(misses.std((1, 2)) * reach_px, BOWS * PX_A_BOW).argmin()]
    perfect = cv2.findHomography(nodes_mm.reshape(-1, 2), _straightened(points, bow))[0]

    def through(places_mm: Array) -> Array:
        return _bowed(project(perfect, places_mm), bow)

    pads = (margin, margin), (margin, margin), (0, 0)
    places_mm = np.pad(nodes_mm, pads, "reflect", reflect_type="odd")
    table = through(places_mm) + np.pad(shown - through(nodes_mm), pads, "edge")
    bend_mm = project(np.linalg.inv(view.homography), table * reach_px + centre) - places_mm
    to_px = np.array([[reach_px, 0, centre[0]], [0, reach_px, centre[1]], [0, 0, 1]]) @ perfect
    # Seen from straight above, only its bow tells how wide a lens is. None bows more than a fisheye.
    fisheye_focal_px = reach_px / sqrt(3 * bow) if bow > 0 else inf
    camera_mm = camera_of(to_px, view.size_px, fisheye_focal_px)
    return view.seen_from(camera_mm, table_bend_mm=bend_mm.clip(-max(view.size_mm), max(view.size_mm)))


def _by_perspective(places: Array, point_sets: Array) -> Array:
    """For each set of points, where the homography that fits it shows the places. All are fitted at once."""
    terms = np.c_[places, np.ones(len(places))]
    fitting = np.linalg.pinv(terms)
    # A point times its depth is linear in the place, and the depth is 1 + slope . place.
    products = point_sets[..., None] * terms[:, None]
    rows = products.reshape(len(point_sets), len(places), -1)
    unexplained = (rows - terms @ (fitting @ rows)).reshape(len(point_sets), -1, 3)
    normal = unexplained.transpose(0, 2, 1) @ unexplained
    depths = 1 - places @ np.linalg.solve(normal[:, :2, :2], normal[:, :2, 2:])
    return np.asarray(terms @ (fitting @ (point_sets * depths)) / depths)


def _straightened(shown: Array, bow: float | Array) -> Array:
    """Where a perfect lens would show these points, in half-diagonals from the middle."""
    return np.asarray(shown / (1 - bow * np.minimum((shown**2).sum(-1, keepdims=True), 1)))


def _bowed(straight: Array, bow: float | Array) -> Array:
    """The reverse of `_straightened`."""
    squares = (straight**2).sum(-1, keepdims=True)
    return np.asarray(2 * straight / (1 + np.sqrt(np.maximum(1 + 4 * bow * squares, 0))))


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
