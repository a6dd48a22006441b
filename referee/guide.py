"""The guide to a first match: how to set the pieces out, and each rule when it first arises."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import dist
from typing import Any

from referee.game import Call
from referee.geometry import Point
from referee.messages import Message

IN_PLACE_MM = 12
"""About a chip's radius: it then covers the middle of its place."""


@dataclass(frozen=True)
class Placing:
    """One step of setting out. The code of `say` names its picture."""

    say: Message
    piece: str | None = None
    """Its kind, if the camera follows it. Otherwise the players tick the step off."""
    places_mm: tuple[Point, ...] = ()
    """Any of these will do. With none, anywhere in sight will."""

    def is_seen(self, pieces_mm: Mapping[str, Point]) -> bool:
        if self.piece is None or self.piece not in pieces_mm:
            return False
        at_mm = pieces_mm[self.piece]
        return not self.places_mm or any(dist(at_mm, place) < IN_PLACE_MM for place in self.places_mm)


class Guide(ABC):
    """One game's guide, on one board with its settings."""

    def __init__(self, rules: Any) -> None:
        self.rules = rules

    @abstractmethod
    def set_out(self) -> list[Placing]: ...

    @abstractmethod
    def lessons(self, state: Any, calls: Sequence[Call]) -> Iterator[Message]:
        """The rules behind the calls just made, then those needed next. Each code names a picture."""
