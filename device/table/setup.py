"""What is chosen before a match."""

from typing import Annotated

from pydantic import Field, StringConstraints

from referee.geometry import Sides
from referee.inputs import Model, Name

Label = Annotated[str, StringConstraints(strip_whitespace=True, max_length=40)]


class Team(Model):
    name: Label = ""
    """Empty for the side's own name, in the reader's language."""
    players: Annotated[tuple[Label, ...], Field(max_length=6)] = ()
    """In the order in which they take possessions."""


class MatchSetup(Model):
    board: Annotated[str, Field(max_length=80)] = "billon"
    """Its id on the shelf."""
    teams: Sides[Team] = Sides[Team](home=Team(), away=Team())
    rules: Annotated[dict[Name, bool | int | Label], Field(max_length=20)] = Field(default_factory=dict)
    """The game's rule settings."""
    time_limit_s: Annotated[int, Field(ge=1, le=4 * 3600)] | None = None
    coach: bool = False
    """Remind the players before a foul."""
    fixture: Annotated[str, Field(max_length=80)] | None = None
    """The tournament fixture that this match decides."""

    def rematch(self) -> "MatchSetup":
        return self.model_copy(update={"fixture": None})
