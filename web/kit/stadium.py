"""What both boards have: markers, grass, nets and the two sides' badges."""

import cv2

from referee.board import Board
from referee.geometry import Box, Point, Side
from web.kit import symbols
from web.kit.palette import GRASS, MOWN_GRASS, PITCH_LINE, TEAM_LINE, WHITE, Colour
from web.kit.pen import Pen

BADGES = {"home": symbols.drop, "away": symbols.moon}
LINE_MM = 0.9
STRIPES = 11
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
    pen.box(pitch, pen.ink.wash(GRASS))
    for n in range(1, STRIPES, 2):
        pen.box((left + n * stripe, top, left + (n + 1) * stripe, bottom), pen.ink.wash(MOWN_GRASS))
    middle = (left + right) / 2
    pen.line([(middle, top), (middle, bottom)], PITCH_LINE, LINE_MM)
    pen.disc((middle, (top + bottom) / 2), circle_radius, edge=PITCH_LINE, width=LINE_MM)
    with pen.within(pitch):
        for corner in ((left, top), (right, top), (left, bottom), (right, bottom)):
            pen.disc(corner, 6, edge=PITCH_LINE, width=LINE_MM)
    pen.box(pitch, edge=PITCH_LINE, width=LINE_MM)


def mesh(pen: Pen, box: Box, colour: Colour, radius: float = 0) -> None:
    left, top, right, bottom = box
    height = bottom - top
    with pen.within(box, radius):
        for n in range(round((right - left + height) / MESH_MM)):
            x = left - height + n * MESH_MM
            pen.line([(x, top), (x + height, bottom)], colour, 0.2)
            pen.line([(x + height, top), (x, bottom)], colour, 0.2)


def net(pen: Pen, box: Box, strings: Colour, frame: Colour, width: float = 1.4) -> None:
    pen.box(box, WHITE, radius=width)
    mesh(pen, box, strings)
    pen.box(box, edge=frame, width=width, radius=width)


def badge(pen: Pen, at: Point, radius: float, side: Side, colour: Colour | None = None) -> None:
    """The shape that stands for a side's colour, for black-and-white prints and colour-blind players."""
    BADGES[side](pen, at, radius, colour or TEAM_LINE[side])
