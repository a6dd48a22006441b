"""The settings that every game has."""

from typing import Annotated

from pydantic import Field

from referee.geometry import Sides
from referee.inputs import Model

HeadStart = Annotated[int, Field(ge=0, le=9)]


class HouseRules(Model):
    """Each game's settings add to these."""

    first_to: Annotated[int, Field(ge=1, le=20)] | None = None
    """The side that reaches this score wins, whatever the game says of scores."""
    head_start_home: HeadStart = 0
    head_start_away: HeadStart = 0
    shootout_when_level: bool = False
    """A match that is level when time is up goes to a shoot-out, so that none is drawn."""
    score_only: bool = False
    """The players referee themselves, and only the goals and the time are kept."""
    guided: bool = False
    """A first match: the screen helps to set the pieces out, and explains each rule when it first arises."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Of the computer's choices. The box draws one for each match that is given none."""

    @property
    def alone(self) -> bool:
        """Whether these settings are for one player."""
        return False

    @property
    def head_start(self) -> Sides[int]:
        return Sides[int](home=self.head_start_home, away=self.head_start_away)
