"""Sides and places. Millimetres run from the board's top left corner, x right and y down."""

from typing import Annotated, Generic, Literal, Self, TypeVar

from pydantic import Field

from referee.inputs import AnyCase, InputError, Model
from referee.messages import Message

Side = Annotated[Literal["home", "away"], AnyCase]
SIDES: tuple[Side, Side] = ("home", "away")

Point = tuple[float, float]
Box = tuple[float, float, float, float]
"""Left, top, right, bottom."""
Length = Annotated[float, Field(gt=0, le=5000)]

T = TypeVar("T")


def other(side: Side) -> Side:
    return "away" if side == "home" else "home"


def inside(point: Point, box: Box) -> bool:
    return box[0] <= point[0] <= box[2] and box[1] <= point[1] <= box[3]


def box_round(at_mm: Point, reach_mm: float) -> Box:
    x, y = at_mm
    return x - reach_mm, y - reach_mm, x + reach_mm, y + reach_mm


def require_on_board(places: dict[str, Point], size_mm: Point) -> None:
    for name, place in places.items():
        if not inside(place, (0, 0, *size_mm)):
            raise InputError(Message("off_board", "%(name)s lies off the board", {"name": name}))


class Sides(Model, Generic[T]):
    """One value for each side, looked up by side."""

    home: T
    away: T

    def __getitem__(self, side: Side) -> T:
        return self.home if side == "home" else self.away

    def having(self, side: Side, value: T) -> Self:
        return self.model_copy(update={side: value})
