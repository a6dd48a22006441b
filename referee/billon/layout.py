"""The `[billon]` section of a board file."""

from functools import cached_property
from itertools import combinations
from math import dist
from typing import Annotated, Self

from pydantic import Field, model_validator

from referee.game import Layout
from referee.geometry import SIDES, Box, Length, Point, Side, Sides, inside
from referee.inputs import InputError, Model, Name
from referee.messages import Message

GOAL_COLOUR = "green"


class Hole(Model):
    colour: Name
    at_mm: Point
    diameter_mm: Length

    def holds(self, puck_mm: Point) -> bool:
        return dist(puck_mm, self.at_mm) < self.diameter_mm / 2

    def __str__(self) -> str:
        return f"{self.colour} ({self.at_mm[0]:g}, {self.at_mm[1]:g})"


class End(Model):
    goal_mm: Point
    goal_diameter_mm: Length
    six_metre_mm: Point
    penalty_mm: Point

    @cached_property
    def goal(self) -> Hole:
        return Hole(colour=GOAL_COLOUR, at_mm=self.goal_mm, diameter_mm=self.goal_diameter_mm)


class BillonLayout(Layout):
    pitch_mm: Box
    centre_mm: Point
    die: Annotated[tuple[Name, ...], Field(min_length=1, max_length=20)]
    die_tray_mm: Box | None = None
    """A frame that some boards have for the die. The camera reads the die wherever it stops."""
    pips: Annotated[tuple[Name, ...], Field(min_length=6, max_length=6)] | None = None
    """The colour that an ordinary die's 1 to 6 stand for."""
    ends: Sides[End]
    """By the side that defends the end."""
    holes: Annotated[tuple[Hole, ...], Field(min_length=1, max_length=200)]

    def hole_at(self, puck_mm: Point) -> Hole | None:
        """The coloured hole that holds the puck. The goals are not among them."""
        return next((hole for hole in self.holes if hole.holds(puck_mm)), None)

    def goal_at(self, puck_mm: Point) -> Side | None:
        """The side whose goal holds the puck."""
        return next((side for side in SIDES if self.ends[side].goal.holds(puck_mm)), None)

    def half_at(self, puck_mm: Point) -> Side | None:
        """The side that defends the puck's half. The halfway line is in neither."""
        past_mm = puck_mm[0] - self.centre_mm[0]
        return "away" if past_mm > 0 else "home" if past_mm < 0 else None

    def places(self) -> dict[str, Point]:
        boxes = {"pitch_mm": self.pitch_mm, "die_tray_mm": self.die_tray_mm}
        corners = {name: box for name, box in boxes.items() if box}
        return {
            f"{name} {box[i : i + 2]}": (box[i], box[i + 1]) for name, box in corners.items() for i in (0, 2)
        }

    @model_validator(mode="after")
    def _everything_is_on_the_pitch(self) -> Self:
        spots = {"centre_mm": self.centre_mm} | {str(hole): hole.at_mm for hole in self.holes}
        for side in SIDES:
            for name in ("goal_mm", "six_metre_mm", "penalty_mm"):
                spots[f"ends.{side}.{name}"] = getattr(self.ends[side], name)
        for name, spot in spots.items():
            if not inside(spot, self.pitch_mm):
                raise InputError(Message("off_pitch", "%(name)s lies off the pitch", {"name": name}))
        if not self.ends.home.goal_mm[0] < self.centre_mm[0] < self.ends.away.goal_mm[0]:
            raise InputError(
                Message("ends_swapped", "the home goal must be left of the centre, and the away goal right")
            )
        return self

    @model_validator(mode="after")
    def _holes_are_apart(self) -> Self:
        for a, b in combinations([*self.holes, self.ends.home.goal, self.ends.away.goal], 2):
            if dist(a.at_mm, b.at_mm) < (a.diameter_mm + b.diameter_mm) / 2:
                names = {"first": str(a), "second": str(b)}
                raise InputError(
                    Message("holes_overlap", "the holes %(first)s and %(second)s overlap", names)
                )
        return self

    @model_validator(mode="after")
    def _every_face_has_a_hole(self) -> Self:
        colours = {hole.colour for hole in self.holes} | {GOAL_COLOUR}
        for colour in self.die:
            if colour not in colours:
                values = {"colour": colour}
                raise InputError(Message("no_hole", "the die shows %(colour)s, but no hole does", values))
        for colour in self.pips or ():
            if colour not in self.die:
                values = {"colour": colour}
                raise InputError(Message("no_face", "pips names %(colour)s, which is not on the die", values))
        return self
