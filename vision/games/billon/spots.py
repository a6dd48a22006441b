"""Finds a die by its pips or its symbol alone: it may be the table's colour, or lie at a hand."""

from collections.abc import Iterable

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array
from vision.scene import Scene, masks
from vision.scene.grid import Cells, padded

FAINTEST_SPOTS = 3.0
"""In steps of `masks.logarithm` for each cell: the least slope that a face has in every direction. The edge
of a shadow or a sunbeam has next to none along itself."""
MOST_PLACES = 2


def spotted_places(
    scene: Scene, side_mm: float, since_t: float, until_t: float, known_mm: Iterable[Point]
) -> list[Point]:
    """Where small marks may have come to rest between those times, clear of known things. Plainest first.

    In the sun, a die of the table's colour can come without seeming to move or to change anything.
    """
    grid, side = scene.grid, round(side_mm / scene.grid.cell_mm)
    astir = cv2.dilate((scene.moved_t > until_t).view(np.uint8), masks.SQUARE, iterations=side // 2)
    stirred = cv2.copyTo(scene.differs, (scene.moved_t > since_t).view(np.uint8))
    doubtful = cv2.subtract(scene.may_hide_a_hand, scene.arms)
    fresh: Array = cv2.copyTo(cv2.max(stirred, doubtful), 1 - astir)
    for at_mm in known_mm:
        fresh[grid.around(at_mm, side_mm)] = 0
    if not cv2.countNonZero(fresh):
        return []
    rows, columns = padded(masks.bounds(fresh), side)
    marks, among = marks_in(scene, (rows, columns), side_mm), cv2.dilate(fresh[rows, columns], masks.SQUARE)
    places = []
    for _ in range(MOST_PLACES):
        _, most, _, (column, row) = cv2.minMaxLoc(marks, among)
        if most < FAINTEST_SPOTS**2:
            break
        places.append(grid.to_mm((columns.start + column, rows.start + row)))
        cv2.circle(among, (column, row), 2 * side, (0,), cv2.FILLED)
    return places


def marks_in(scene: Scene, cells: Cells, width_mm: float) -> Array:
    """For a square this wide round each cell: the mean square of new slopes, in their flattest direction."""
    now, empty = (
        masks.logarithm(cv2.cvtColor(whole[cells], cv2.COLOR_BGR2GRAY))
        for whole in (scene.picture, scene.empty)
    )
    change = cv2.subtract(now, empty, dtype=cv2.CV_32F)
    # For floats, OpenCV gives four times as much.
    return np.asarray(cv2.cornerMinEigenVal(change, round(width_mm / scene.grid.cell_mm)) / 4)
