"""Billon's fold-up die and its pucks."""

from vision.kit import symbols
from vision.kit.palette import INK, Colour
from vision.kit.pen import Pen


def draw_puck(pen: Pen, diameter_mm: float, colour: Colour) -> None:
    pen.disc((0, 0), diameter_mm / 2, INK)
    pen.disc((0, 0), diameter_mm / 2 - 1.2, colour)
    symbols.football(pen, (0, 0), 0.32 * diameter_mm)
