"""Card Striker's own actions and settings."""

from typing import Annotated, Literal

from pydantic import Field

from referee.actions import Correction
from referee.house_rules import HouseRules
from referee.inputs import AnyCase, Model, Name
from referee.striker.layout import Bonus, Card, Zone


class RuleSettings(HouseRules):
    turns: Annotated[int, Field(ge=1, le=60)] | None = None
    """Turns a half; by default the board's."""
    super_shot: Annotated[Literal["one_fewer", "ask"], AnyCase] = "one_fewer"
    """`ask` leaves its effect to the players: the keepers count as they place them."""
    min_keepers: Annotated[int, Field(ge=0, le=2)] = 0
    """Feints, bonuses and the Super Shot never leave the defence with fewer."""
    clock_foul: bool = True
    """Off, a forgotten clock is only a reminder."""
    fouls_for: Annotated[Literal["both", "home", "away"], AnyCase] = "both"
    """The other side is only reminded of a forgotten clock or a late card."""
    computer: Annotated[Literal["easy", "normal", "hard"], AnyCase] | None = None
    """The level at which the computer plays the away side."""

    @property
    def alone(self) -> bool:
        return self.computer is not None


class Time(Model):
    to: int


class Cards(Model):
    home: Card
    away: Card
    late: bool = False


class Ball(Model):
    to: Name


class Pick(Model):
    pick: Bonus


class Shoot(Model):
    aim: Zone
    keepers: Annotated[tuple[Zone, ...], Field(max_length=8)]
    super: bool = False


class PlayOn(Model):
    pass


class Correct(Correction):
    ball: Name | None = None
    refill: bool | None = None
    """Both take all their cards back, as when the referee has missed some."""
