"""Fixtures and their results. A team is known by its place in the tournament's list of teams."""

from collections.abc import Mapping
from dataclasses import dataclass

from referee.actions import Goals
from referee.game import leader
from referee.geometry import Side, Sides
from referee.inputs import Model


class Result(Model):
    score: Sides[Goals]
    shootout: Sides[Goals] = Sides[Goals](home=0, away=0)

    @property
    def winner(self) -> Side | None:
        return leader(self.score) or leader(self.shootout)


Results = Mapping[str, Result]
"""By the fixture's key."""


@dataclass(frozen=True)
class Fixture:
    round: int
    home: int | None
    away: int | None
    """None for a team that an earlier fixture has yet to decide, or for the empty side of a bye."""
    result: Result | None = None
    bye: bool = False

    @property
    def key(self) -> str:
        """Names the pairing, so a result stops counting when a correction changes who should have met."""
        return f"{self.round}.{self.home}.{self.away}"

    @property
    def teams(self) -> tuple[int, ...]:
        return tuple(team for team in (self.home, self.away) if team is not None)

    @property
    def playable(self) -> bool:
        return self.result is None and self.home is not None and self.away is not None

    @property
    def winner(self) -> int | None:
        if self.bye:
            return self.teams[0]
        side = self.result and self.result.winner
        return self.home if side == "home" else self.away if side == "away" else None


def fixture(round: int, home: int | None, away: int | None, results: Results) -> Fixture:
    return Fixture(round, home, away, results.get(Fixture(round, home, away).key))
