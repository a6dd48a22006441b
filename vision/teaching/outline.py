"""The edge of a board in a picture, and the edge of the pitch on the board."""

from collections.abc import Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.board import Photo
from referee.geometry import Box, Point
from referee.inputs import InputError
from referee.messages import Message
from vision.locating import View, view_of_photo
from vision.locating.aligning import is_plausible
from vision.reports import Image

WORKING_WIDTH_PX = 640
LEAST_SHARE, MOST_SHARE = 0.12, 0.97
"""Of the picture. Anything smaller is something on the board, and anything larger the picture's own edge."""
EDGE_STRENGTHS = (14, 24, 40, 70)
"""A pale board on a pale table needs the first; a grained table needs the last."""
STRAIGHT = 0.02
"""A side of the board strays from a straight line by less than this share of the whole outline."""
LINE_SHARE = 0.55
"""A touchline runs along at least this much of the board."""
LINE_MM = 6
USUAL_MARGIN = 0.05
"""With no line to go by, the pitch is taken to begin this share of the board from its edge."""
CLEAR_OF_HOLE_MM = 22

CROSSED_CORNERS = Message("crossed_corners", "Put the corners 1, 2, 3 and 4 clockwise round the board.")


def outline_view(photo: Photo, size_mm: Point, pixels: Image) -> View:
    """The view that a person has marked. Raises InputError for corners that no camera could have seen."""
    marked = View.from_corners(photo.corners_px, size_mm, (pixels.shape[1], pixels.shape[0]))
    if marked.mirrored or not is_plausible(marked):
        raise InputError(CROSSED_CORNERS)
    return view_of_photo(pixels, photo.corners_px, size_mm)


def edges(pixels: Image, strength: float) -> NDArray[Any]:
    """Where lightness or colour changes. Colour counts double, as yellow on wood differs in little else."""
    lab = cv2.cvtColor(cv2.GaussianBlur(pixels, (0, 0), 1.2), cv2.COLOR_BGR2Lab)
    stretched = cv2.transform(lab, np.array([[1, 0, 0, 0], [0, 2, 0, -128], [0, 0, 2, -128]], np.float32))
    return cv2.Canny(stretched, strength * 0.6, strength, L2gradient=True)


def suggest_corners(pixels: Image) -> list[Point]:
    """The largest four-sided thing, clockwise from the top left; failing that, a frame to drag."""
    scale = WORKING_WIDTH_PX / pixels.shape[1]
    small = np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
    quads = [quad for strength in EDGE_STRENGTHS for quad in _quadrilaterals(edges(small, strength))]
    if quads:
        corners = (max(quads, key=cv2.contourArea) + 0.5) / scale
    else:
        corners = np.array([(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)]) * pixels.shape[1::-1]
    offsets = corners - corners.mean(axis=0)
    return [(round(x, 1), round(y, 1)) for x, y in corners[np.argsort(np.arctan2(*offsets.T[::-1]))].tolist()]


def _quadrilaterals(edge_mask: NDArray[Any]) -> list[NDArray[Any]]:
    joined = cv2.morphologyEx(edge_mask, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    quads = []
    for contour in cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if not LEAST_SHARE < cv2.contourArea(contour) / edge_mask.size < MOST_SHARE:
            continue
        filled = cv2.drawContours(np.zeros_like(edge_mask), [contour], -1, 255, cv2.FILLED)
        shaved = cv2.morphologyEx(filled, cv2.MORPH_OPEN, np.ones((9, 9), np.uint8))  # Of the table's grain.
        for shape in cv2.findContours(shaved, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
            quad = cv2.approxPolyDP(shape, STRAIGHT * cv2.arcLength(shape, True), True).reshape(-1, 2)
            in_picture = (quad > 1).all() and (quad < np.subtract(edge_mask.shape[::-1], 2)).all()
            large = cv2.contourArea(quad) > LEAST_SHARE * edge_mask.size
            if len(quad) == 4 and in_picture and large and cv2.isContourConvex(quad):
                quads.append(quad)
    return quads


def suggest_pitch(flat: Image, px_per_mm: float, holes_mm: Sequence[Point]) -> Box:
    """The first long lines outside the holes, on a board seen from above."""
    lines = edges(flat, EDGE_STRENGTHS[-1])
    holes = np.array(holes_mm or [(flat.shape[1] / 2 / px_per_mm, flat.shape[0] / 2 / px_per_mm)])
    left, right = _lines_around(lines.T, px_per_mm, holes[:, 0])
    top, bottom = _lines_around(lines, px_per_mm, holes[:, 1])
    return left, top, right, bottom


def _lines_around(edge_mask: NDArray[Any], px_per_mm: float, holes_mm: NDArray[Any]) -> tuple[float, float]:
    band = np.ones((round(3 * px_per_mm) | 1, 1), np.uint8)
    covered = (cv2.dilate(np.ascontiguousarray(edge_mask), band) > 0).mean(axis=1)
    length_mm = len(covered) / px_per_mm
    rows_mm = np.flatnonzero(covered > LINE_SHARE) / px_per_mm
    near = rows_mm[rows_mm < min(holes_mm.min() - CLEAR_OF_HOLE_MM, length_mm / 3)]
    far = rows_mm[rows_mm > max(holes_mm.max() + CLEAR_OF_HOLE_MM, length_mm * 2 / 3)]
    first = near[near > near[-1] - LINE_MM].mean() if len(near) else length_mm * USUAL_MARGIN
    last = far[far < far[0] + LINE_MM].mean() if len(far) else length_mm * (1 - USUAL_MARGIN)
    return round(float(first), 1), round(float(last), 1)
