"""Rough views from the board's four-sided outline, for a board that is plain or all one grid."""

from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np

from vision.locating.view import Array, View, corners_of
from vision.reports import Image

WORKING_PX = 480
LEAST_SHARE = 0.03
"""Of the picture."""
FOUR_SIDED = 0.93
"""The share of a region's hull that its four corners must span."""
MOST_OUTLINES = 4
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

    @cached_property
    def _known_mm(self) -> list[Array]:
        """The board as its file bounds it, and its real edge if that lies a little way off."""
        own, length = corners_of((0, 0, *self._view.size_mm)), max(self._view.size_mm)
        seen = (
            np.roll(self._view.to_mm(quad), n, 0) for quad in _outlines(self._reference) for n in range(4)
        )
        return [*[quad for quad in seen if 0.01 < np.abs(quad - own).max() / length < NEAR_CORNER][:1], own]


def _outlines(pixels: Image) -> list[Array]:
    """The corners, clockwise, of the four-sided regions of one brightness or tint; the most exact first."""
    scale = WORKING_PX / max(pixels.shape)
    small = cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found = []
    for channel in cv2.split(cv2.cvtColor(cv2.medianBlur(small, 5), cv2.COLOR_BGR2Lab)):
        for level in np.linspace(*np.percentile(channel, (2, 98)), 9)[1:-1]:
            for mask in (channel > level, channel <= level):
                solid = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5)))
                contours = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
                found += filter(None, (_four_sided(contour, channel.shape) for contour in contours))
    distinct: list[Array] = []
    for _, quad in sorted(found, key=lambda entry: -entry[0]):
        if all(np.linalg.norm(quad[:, None] - other, axis=2).min(1).max() > 6 for other in distinct):
            distinct.append(quad)
    return [(quad + 0.5) / scale - 0.5 for quad in distinct]


def _four_sided(contour: Array, shape: tuple[int, ...]) -> tuple[float, Array] | None:
    """How exactly a contour is four-sided, and its corners."""
    area = cv2.contourArea(contour)
    if not LEAST_SHARE < area / np.prod(shape) < 0.95:
        return None
    hull = cv2.convexHull(contour)
    quad = cv2.approxPolyN(hull, 4).reshape(-1, 2).astype(np.float32)
    spanned = cv2.contourArea(quad, oriented=True)
    if len(quad) != 4 or cv2.contourArea(hull) < FOUR_SIDED * abs(spanned):
        return None
    return area / abs(spanned), quad if spanned > 0 else quad[::-1].copy()
