"""Billon's own actions and settings."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from referee.actions import Correction
from referee.geometry import Point, Side
from referee.house_rules import HouseRules
from referee.inputs import AnyCase, Model, Name

Flicks = Annotated[int, Field(ge=1, le=5)]


class RuleSettings(HouseRules):
    flicks: Flicks = 2
    """Flicks for each roll: 2 is easy, 3 very easy."""
    flicks_home: Flicks | None = None
    flicks_away: Flicks | None = None
    cross_by_colour: bool = True
    """A shot needs the puck to have lain in the opposing half at the roll, unless the roll was green."""
    goal_needs_green: bool = False
    golden_goal_in_pairs: bool = False
    """The side that shoots second may answer a golden goal."""
    shootout_stops_early: bool = False
    """The shoot-out ends as soon as one side cannot be caught."""
    drill: Annotated[Literal["ring", "fingers", "fewest"], AnyCase] | None = None
    """Played by one player, in place of a match."""

    @property
    def alone(self) -> bool:
        return self.drill is not None

    def flicks_for(self, side: Side) -> int:
        return (self.flicks_home if side == "home" else self.flicks_away) or self.flicks


class Roll(Model):
    colour: Name


class Flick(Model):
    rest_mm: Point | None = None
    out_mm: Point | None = None

    @model_validator(mode="after")
    def _rests_or_leaves(self) -> Self:
        if (self.rest_mm is None) == (self.out_mm is None):
            raise ValueError("a flick has either rest_mm or out_mm")
        return self


class Correct(Correction):
    ball: Point | None = None
    colour: Name | None = None
    """In place of the one that was rolled."""
