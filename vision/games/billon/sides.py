"""Tells the die's top from its sides, which a slanting camera sees as well."""

from collections.abc import Callable
from math import dist

import numpy as np

from referee.geometry import Box, Point, box_round, inside
from vision.locating import View
from vision.sighting import Sighting

SIDE_NEARER_MM = (9.0, 14.0)
"""A face that is nearer the camera than the die's middle by the first may be a side, and by the second is."""
ONLY_A_TOP = 0.88
"""A side is mostly foreshortened, and does not fit a sample this well."""
BROAD_SIDE = 0.5
"""A side can pass for the top once it shows this share of its height."""


def top_among(
    faces_in: Callable[[Box], list[Sighting]], box_mm: Box, middle_mm: Point, view: View
) -> tuple[Sighting | None, bool]:
    """The top of a die whose middle was glimpsed in the box, if it can be read; and whether it surely is."""
    faces, foot_mm = faces_in(box_mm), view.camera_mm[:2]
    top = max(faces, key=lambda face: dist(face.at_mm, foot_mm), default=None)
    if top and (behind_mm := _top_if_a_side(top, view)) and not inside(behind_mm, box_mm):
        # What was glimpsed may be a finger beside the die, so that the box holds a side alone.
        faces += faces_in(box_round(behind_mm, max(top.size_mm) / 2))
        top = max(faces, key=lambda face: dist(face.at_mm, foot_mm))
    if not top or (nearer_mm := dist(middle_mm, foot_mm) - dist(top.at_mm, foot_mm)) >= SIDE_NEARER_MM[1]:
        return None, False
    return top, nearer_mm <= SIDE_NEARER_MM[0] or len(faces) > 1 or top.confidence >= ONLY_A_TOP


def _top_if_a_side(face: Sighting, view: View) -> Point | None:
    """Where the top would show if this face were a side. None where the camera looks too steeply down."""
    side_mm, at_mm = max(face.size_mm), np.array(face.at_mm)
    lean_mm = view.behind(at_mm, side_mm) - at_mm
    shown_mm = float(np.hypot(*lean_mm))
    if shown_mm < BROAD_SIDE * side_mm:
        return None
    x, y = (at_mm + lean_mm / shown_mm * (shown_mm + side_mm) / 2).tolist()
    return x, y
