"""What both boards have: markers, grass, nets, and names in every language at once."""

import cv2

from referee.board import Board
from referee.geometry import Box, Point
from web.kit.palette import GRASS, INK, MOWN_GRASS, PITCH_LINE, WHITE, Colour
from web.kit.pen import PLAIN, Pen

Names = tuple[str, str, str]
"""English, Japanese and French. Boards and pieces carry all three, so one reference picture serves."""

LINE_MM = 0.9
STRIPES = 11
"""Odd, so that the join between two sheets falls in the middle of a stripe."""
MESH_MM = 3.0


def markers(pen: Pen, board: Board) -> None:
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, board.marker_dictionary))
    cells = dictionary.markerSize + 2
    for marker in board.markers:
        image = cv2.aruco.generateImageMarker(dictionary, marker.id, cells)
        corner = (marker.at_mm[0] - marker.size_mm / 2, marker.at_mm[1] - marker.size_mm / 2)
        with pen.at(corner, marker.size_mm / cells):
            pen.box((0, 0, cells, cells), (0, 0, 0))
            pen.tiles([(x, y) for y in range(cells) for x in range(cells) if image[y, x]], WHITE)


def grass(pen: Pen, pitch: Box, circle_radius: float) -> None:
    """A mown pitch with its outline, halfway line and centre circle."""
    left, top, right, bottom = pitch
    stripe = (right - left) / STRIPES
    pen.box(pitch, GRASS)
    for n in range(1, STRIPES, 2):
        pen.box((left + n * stripe, top, left + (n + 1) * stripe, bottom), MOWN_GRASS)
    middle = (left + right) / 2
    pen.line([(middle, top), (middle, bottom)], PITCH_LINE, LINE_MM)
    pen.disc((middle, (top + bottom) / 2), circle_radius, edge=PITCH_LINE, width=LINE_MM)
    with pen.within(pitch):
        for corner in ((left, top), (right, top), (left, bottom), (right, bottom)):
            pen.disc(corner, 6, edge=PITCH_LINE, width=LINE_MM)
    pen.box(pitch, edge=PITCH_LINE, width=LINE_MM)


def net(pen: Pen, box: Box, mesh: Colour, frame: Colour, width: float = 1.4) -> None:
    left, top, right, bottom = box
    height = bottom - top
    pen.box(box, WHITE, radius=width)
    with pen.within(box):
        for n in range(round((right - left + height) / MESH_MM)):
            x = left - height + n * MESH_MM
            pen.line([(x, top), (x + height, bottom)], mesh, 0.2)
            pen.line([(x + height, top), (x, bottom)], mesh, 0.2)
    pen.box(box, edge=frame, width=width, radius=width)


def label(
    pen: Pen, at: Point, names: Names, size: float, colour: Colour = INK, fit: float = 60, align: float = 0.5
) -> None:
    """Three lines, the middle one level with `at`."""
    for row, name in enumerate(names, -1):
        pen.text((at[0], at[1] + 1.25 * size * row), name, size, colour, align=align, fit=fit)


def caption(pen: Pen, at: Point, names: Names, size: float, colour: Colour = INK, fit: float = 120) -> None:
    """All three on one line."""
    pen.text(at, " · ".join(names), size, colour, PLAIN, fit=fit)
