"""What is chosen before a match."""

from typing import Annotated

from pydantic import Field, StringConstraints

from referee.geometry import Sides
from referee.inputs import Model, Name
from referee.messages import Message, Translate

COMPUTER = Message("computer", "Computer")
FOR_ONE_MATCH = ("seed", "guided")
"""Rule settings that a rematch does not take over."""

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
    class_id: Annotated[str, Field(max_length=80)] | None = None
    """The class that the names came from. They are then kept off public screens, and deleted with it."""

    @property
    def is_practice(self) -> bool:
        """A drill or a match against the computer. It counts in nobody's record."""
        return bool(self.rules.get("drill") or self.rules.get("computer"))

    def teams_shown(self, translate: Translate = str) -> Sides[Team]:
        """The computer's name is not stored, as it is in the reader's language."""
        if not self.rules.get("computer"):
            return self.teams
        return self.teams.having("away", Team(name=COMPUTER.say(translate)))

    def rematch(self) -> "MatchSetup":
        rules = {name: value for name, value in self.rules.items() if name not in FOR_ONE_MATCH}
        return self.model_copy(update={"fixture": None, "rules": rules})

    def following(self, previous: "MatchSetup") -> "MatchSetup":
        """This set-up, still marked with the class of the one before if it carries any of its names on."""
        inherits = self.class_id is None and self.shares_names_with(previous)
        return self.model_copy(update={"class_id": previous.class_id}) if inherits else self

    def without_the_class(self) -> "MatchSetup":
        return self.without_names() if self.class_id or self.fixture else self

    def without_names(self) -> "MatchSetup":
        return MatchSetup.model_validate(self.model_dump(exclude={"teams", "fixture", "class_id"}))

    def shares_names_with(self, other: "MatchSetup") -> bool:
        """A name counts as shared when it is part of one of the other's, or the other way round."""
        return any(mine in theirs or theirs in mine for mine in self._names() for theirs in other._names())

    def _names(self) -> set[str]:
        teams = (self.teams.home, self.teams.away)
        return {name.casefold() for team in teams for name in (team.name, *team.players) if name}
