"""What a game supplies to be printed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from referee.board import Board
from referee.geometry import Point
from referee.messages import Message
from web.kit import stadium
from web.kit.palette import Colour
from web.kit.pen import Pen

LEAF_MM = (196.0, 260.0)
"""What both A4 and Letter can print. A sheet of A3 holds two leaves, or a whole board."""

Drawing = Callable[[Pen], None]
"""Draws about the origin."""


@dataclass(frozen=True)
class Placed:
    """One face of a piece on a leaf. Faces count as the piece's samples do."""

    kind: str
    face: int
    at_mm: Point
    bleed: Colour | None = None
    """The colour of its edge, to be printed a little past it."""


@dataclass(frozen=True)
class Cuttings:
    """A leaf of pieces, and the lines to cut and fold them by."""

    pieces: list[Placed]
    guides: Drawing


@dataclass(frozen=True)
class Step:
    """A picture that fits a square of 30 units, a heading, and a few sentences."""

    picture: Drawing
    heading: Message
    words: Message


@dataclass(frozen=True)
class SetUp:
    """A picture of the table before kick-off, as wide as a leaf, and the steps that its numbers stand for."""

    picture: Drawing
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class RuleSheet:
    title: Message
    tagline: Message
    rules: tuple[Step, ...]
    under_the_camera: tuple[Step, ...]


class Design(ABC):
    rule_sheet: ClassVar[RuleSheet]
    assembly: ClassVar[tuple[Step, ...]]
    """How to make the pieces."""
    seams_mm: ClassVar[tuple[float, ...]]
    """Where the board is parted for small paper: clear of every marker, spot, hole and square."""

    def __init__(self, board: Board) -> None:
        self.board = board

    def draw_board(self, pen: Pen) -> None:
        self.draw_artwork(pen)
        stadium.markers(pen, self.board)

    def outline(self, kind: str) -> tuple[Point, bool]:
        """A piece's width and height, and whether it is round."""
        piece = next(piece for piece in self.board.pieces if piece.kind == kind)
        diameter = piece.diameter_mm or 0
        return piece.size_mm or (diameter, diameter), bool(diameter)

    def set_up(self) -> SetUp | None:
        """For a game with so many pieces that laying them out takes a page."""
        return None

    @abstractmethod
    def draw_artwork(self, pen: Pen) -> None:
        """Everything on the board but its markers."""

    @abstractmethod
    def faces(self) -> dict[str, list[Drawing]]:
        """For each kind of piece, its faces in the order of its samples."""

    @abstractmethod
    def cuttings(self) -> list[Cuttings]:
        """The first leaf keeps its top right quarter clear for the assembly instructions."""
