"""Rough views from the board's four-sided outline, for a board that is plain or all one grid."""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from vision.locating.view import Array, View, corners_of
from vision.reports import Image

WORKING_PX = 480
LEAST_SHARE, MOST_SHARE = 0.03, 0.95
"""Of the picture. A larger outline is its own edge."""
FOUR_SIDED = 0.93
"""The share of a region's hull that its four corners must span."""
LEAST_STEP = 6
"""Grey levels across most of an outline. Less is the gradual fall of the light."""
SAME_CORNER_PX, SAME_EDGE = 6, 0.01
"""Outlines this near are one: in the working picture, and as a share of the board's length."""
MOST_OUTLINES = 4
MOVED = 0.015
"""The share of the picture by which an outline may seem to shift though nothing has moved."""
ZOOMS = (0.6, 1.6)
"""A blank outline that shows smaller or larger than in the reference by more than this is another thing."""
NEAR_CORNER = 0.14
"""An outline in the reference is the board's if its corners are within this share of the board's length."""


class SheetFinder:
    def __init__(self, reference: Image, view: View) -> None:
        self._reference, self._view = reference, view

    def views(self, pixels: Image) -> Iterator[View]:
        """Each outline each way round, the way that the reference lay first."""
        size_px = (pixels.shape[1], pixels.shape[0])
        for quad in _outlines(pixels)[:MOST_OUTLINES]:
            for known_mm in self._known_mm:
                usual = self._view.to_px(known_mm)
                turns = [np.roll(quad, n, 0) for n in range(4)]
                for corners in sorted(turns, key=lambda c: -float(((c - c.mean(0)) * usual).sum())):
                    homography = cv2.getPerspectiveTransform(known_mm.astype(np.float32), corners)
                    yield View.from_homography(homography, self._view.size_mm, size_px)

    def moved(self, pixels: Image) -> View | None:
        """A blank board by its outline alone, if the reference shows that and it has clearly moved."""
        if not self._seen_mm:
            return None
        view = next(self.views(pixels), None)
        zoom = (
            view.px_per_mm / view.size_px[0] / (self._view.px_per_mm / self._view.size_px[0]) if view else 0
        )
        if not (view and ZOOMS[0] < zoom < ZOOMS[1]):
            return None
        shift = view.outline_px() / view.size_px - self._view.outline_px() / self._view.size_px
        return view if np.abs(shift).max() > MOVED else None

    @cached_property
    def _seen_mm(self) -> list[Array]:
        """The outlines in the reference that run near the board's edge."""
        own, length = corners_of((0, 0, *self._view.size_mm)), max(self._view.size_mm)
        seen = (
            np.roll(self._view.to_mm(quad), n, 0) for quad in _outlines(self._reference) for n in range(4)
        )
        return [quad for quad in seen if np.abs(quad - own).max() < NEAR_CORNER * length]

    @cached_property
    def _known_mm(self) -> list[Array]:
        """The board's real edge, if that lies a little way off, and the board as its file bounds it."""
        own, length = corners_of((0, 0, *self._view.size_mm)), max(self._view.size_mm)
        return [*(quad for quad in self._seen_mm[:1] if np.abs(quad - own).max() > SAME_EDGE * length), own]


def _outlines(pixels: Image) -> list[Array]:
    """The corners, clockwise, of the four-sided regions of one brightness or tint; the most exact first."""
    scale = WORKING_PX / max(pixels.shape)
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found: list[tuple[float, Array]] = []
    for channel in cv2.split(cv2.cvtColor(cv2.medianBlur(small, 5), cv2.COLOR_BGR2Lab)):
        steps = cv2.morphologyEx(channel, cv2.MORPH_GRADIENT, np.ones((5, 5)))
        darkest, lightest = np.percentile(channel, (2, 98)).tolist()
        for level in np.linspace(darkest, lightest, 9)[1:-1]:
            for mask in (channel > level, channel <= level):
                solid = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5)))
                contours = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
                found += filter(None, (_four_sided(contour, steps) for contour in contours))
    distinct: list[Array] = []
    for _, quad in sorted(found, key=lambda entry: -entry[0]):
        if all(
            np.linalg.norm(quad[:, None] - other, axis=2).min(1).max() > SAME_CORNER_PX for other in distinct
        ):
            distinct.append(quad)
    return [(quad + 0.5) / scale - 0.5 for quad in distinct]


def _four_sided(contour: Array, steps: Array) -> tuple[float, Array] | None:
    """How exactly a contour is four-sided, and its corners."""
    area = cv2.contourArea(contour)
    if (
        not LEAST_SHARE < area / steps.size < MOST_SHARE
        or np.percentile(steps[contour[:, 0, 1], contour[:, 0, 0]], 30) < LEAST_STEP
    ):
        return None
    hull = cv2.convexHull(contour)
    quad = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
    spanned = cv2.contourArea(quad, oriented=True)
    if len(quad) != 4 or cv2.contourArea(hull) < FOUR_SIDED * abs(spanned):
        return None
    return area / abs(spanned), quad if spanned > 0 else quad[::-1].copy()
