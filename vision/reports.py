"""What goes into vision and what comes out of it. Vision proposes; the rules decide."""

from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np
from numpy.typing import NDArray

from referee.geometry import Point
from referee.inputs import Json
from referee.messages import Message

Image = NDArray[np.uint8]
"""Rows of blue, green, red bytes, unless its name says grey or mask."""


@dataclass(frozen=True, eq=False)
class Frame:
    pixels: Image
    t: float
    """Seconds on the camera's own clock. It only rises."""


@dataclass(frozen=True)
class Evidence:
    """When and where a play happened, for its replay."""

    from_t: float
    to_t: float
    at_mm: Point | None = None
    path_mm: tuple[Point, ...] = ()
    error_mm: float = 0.0
    """How far `at_mm` may be from the truth."""


@dataclass(frozen=True)
class Proposal:
    """A play that was seen beyond doubt."""

    action: Json
    evidence: Evidence | None = None

    @property
    def guess(self) -> tuple[Json, ...]:
        """What to play in order to go on, as for a Question."""
        return (self.action,)


@dataclass(frozen=True)
class Answer:
    label: Message
    actions: tuple[Json, ...] = ()
    """Empty where nothing happened, or where the piece is to be put back."""


class Deed(Enum):
    PUT_BACK = auto()
    """A piece is put where the referee has it."""
    PLAY = auto()
    """The play is made, or made again: whatever is seen next takes the question's place."""


@dataclass(frozen=True)
class Question:
    """A doubt. The first answer is the best guess, and watching goes on as if it were right."""

    ask: Message
    answers: tuple[Answer, ...]
    evidence: Evidence | None = None
    answered_by: Deed | None = None
    """If its best guess is that the players do something, they need not touch a screen."""

    @property
    def guess(self) -> tuple[Json, ...]:
        """What to play in order to go on without an answer."""
        return self.answers[0].actions


Event = Proposal | Question


@dataclass(frozen=True)
class Hint:
    """Something to put right on the table, for as long as it is wrong."""

    say: Message
    piece: str | None = None
    to_mm: Point | None = None
    """Where the piece belongs."""
    from_mm: Point | None = None
    """Where it was seen instead."""


@dataclass(frozen=True)
class Report:
    """What one frame gave."""

    events: tuple[Event, ...] = ()
    hint: Hint | None = None
    trouble: Message | None = None
    """Why no call can be made: the board is not in view, it is too dark, the lens is covered."""
    pieces_mm: dict[str, Point] = field(default_factory=dict)
    """The last known places of the pieces that anyone may see, by kind. Never a card."""
    in_order: bool = False
    """The pieces have been seen where the referee has them, and none has since been found out of place."""

    @property
    def actions(self) -> list[Json]:
        """What to play in order to go on: each proposal, and each question's best guess."""
        return [action for event in self.events for action in event.guess]
