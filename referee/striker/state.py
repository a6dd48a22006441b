"""Where a match of Card Striker stands."""

from dataclasses import dataclass

from referee.game import State
from referee.geometry import Side, Sides, other
from referee.inputs import Model
from referee.striker.layout import Card


class Keepers(Model):
    """A side's keepers. A flipped one still saves."""

    count: int = 2
    flipped: bool = False

    def after_feint(self, fewest: int) -> "Keepers":
        if self.count <= fewest:
            return self
        return Keepers(count=self.count - 1) if self.flipped else Keepers(count=self.count, flipped=True)

    def dropped(self, fewest: int) -> "Keepers":
        """Left with one. The flipped keeper goes first, and none is ever added."""
        return Keepers(count=1) if self.count > max(1, fewest) else self


FRESH_KEEPERS = Sides[Keepers](home=Keepers(), away=Keepers())


@dataclass(frozen=True, kw_only=True)
class StrikerState(State):
    period: str = "first_half"
    ball: str
    hands: Sides[tuple[Card, ...]]
    first_attacker: Side = "home"
    turn: int = 0
    """Turns whose cards have been shown in this half."""
    time_chip: int = 0
    added_time: bool = False
    added_time_spent: bool = False
    """This half has had its added time, or the shoot-out has begun."""
    keepers: Sides[Keepers] = FRESH_KEEPERS
    super_shot: Side | None = None
    """Who holds the card."""
    card: Card | None = None
    """The attacker's card, while the ball is still to be moved with it."""

    @property
    def defender(self) -> Side:
        return other(self.attacker)

    @property
    def clock_is_behind(self) -> bool:
        return not self.added_time and self.time_chip < self.turn
