"""Tells the die's top from its sides, which a slanting camera sees as well."""

from collections.abc import Callable
from math import dist

import numpy as np

from referee.geometry import Box, Point, box_round, inside
from vision.games.billon.spots import marks_in
from vision.locating import View
from vision.locating.view import sample
from vision.scene import Scene
from vision.sighting import Sighting

ONLY_A_TOP = 0.88
"""A side is mostly foreshortened, and does not fit a sample this well."""
BROAD_SIDE = 0.5
"""A side can pass for the top once it shows this share of its height."""
CLEAR_OF_IT = 0.25
"""Marks behind a face are looked for this share of its side further off, as its own corners count too."""


def top_among(faces_in: Callable[[Box], list[Sighting]], box_mm: Box, view: View) -> Sighting | None:
    """The farthest face of a die that was glimpsed in the box, if any can be read."""
    faces, foot_mm = faces_in(box_mm), view.camera_mm[:2]
    top = max(faces, key=lambda face: dist(face.at_mm, foot_mm), default=None)
    if top and (behind_mm := _top_if_a_side(top, view)) and not inside(behind_mm, box_mm):
        # What was glimpsed may be a finger beside the die, so that the box holds a side alone.
        faces += faces_in(box_round(behind_mm, max(top.size_mm) / 2))
    return max(faces, key=lambda face: dist(face.at_mm, foot_mm), default=None)


def may_be_a_side(face: Sighting, scene: Scene) -> bool:
    """The top has the marks of a side before it, and the table behind. A side has those of the top behind.

    At steep slants this told 13 of 15 simulated sides, and took 3 of 1,500 tops for sides.
    """
    top_mm, grid = _top_if_a_side(face, scene.view), scene.grid
    if top_mm is None or face.confidence >= ONLY_A_TOP:
        return False
    side_mm, step_mm = max(face.size_mm), np.subtract(top_mm, face.at_mm)
    length_mm = float(np.hypot(*step_mm))
    x, y = scene.view.to_mm(face.at_px).tolist()
    rows, columns = grid.around((x, y), length_mm + side_mm)
    places_mm = np.add((x, y), np.outer((-1, 1 + CLEAR_OF_IT * side_mm / length_mm), step_mm))
    cells = np.array([grid.to_cell(at_mm) for at_mm in places_mm]) - (columns.start, rows.start)
    before, behind = sample(marks_in(scene, (rows, columns), side_mm), cells).tolist()
    return bool(behind > before)


def _top_if_a_side(face: Sighting, view: View) -> Point | None:
    """Where the top would show if this face were a side. None where the camera looks too steeply down."""
    side_mm, at_mm = max(face.size_mm), np.array(face.at_mm)
    lean_mm = view.behind(at_mm, side_mm) - at_mm
    shown_mm = float(np.hypot(*lean_mm))
    if shown_mm < BROAD_SIDE * side_mm:
        return None
    x, y = (at_mm + lean_mm / shown_mm * (shown_mm + side_mm) / 2).tolist()
    return x, y
