"""What a game supplies to be printed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from referee.board import Board
from referee.geometry import Point
from referee.messages import Message
from vision.kit.pen import Pen

Drawing = Callable[[Pen], None]
"""Draws about the origin."""


@dataclass(frozen=True)
class Placed:
    """A face of a piece on a sheet. `face` counts as the piece's samples do."""

    kind: str
    face: int
    at_mm: Point


@dataclass(frozen=True)
class Step:
    """A picture that fits a 30 mm square, with its heading and a few sentences."""

    picture: Drawing
    heading: Message
    words: Message


@dataclass(frozen=True)
class Cuttings:
    """A sheet of pieces to cut out, and the lines to draw under them."""

    heading: Message
    pieces: list[Placed]
    guides: Drawing


class Design(ABC):
    title: ClassVar[Message]
    tagline: ClassVar[Message]

    def __init__(self, board: Board) -> None:
        self.board = board

    @abstractmethod
    def draw_board(self, pen: Pen) -> None:
        """Everything on the board but its markers."""

    @abstractmethod
    def faces(self) -> dict[str, list[Drawing]]:
        """For each kind of piece, its faces in the order of its samples."""
