"""Fixtures and their results. A team is known by its place in the tournament's list of teams."""

from collections.abc import Collection, Iterable, Mapping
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


Pairing = tuple[int, int, int]
"""Round, home, away."""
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
    conceded_by: int | None = None
    """A team that has left a knock-out, so that the other goes through without playing."""

    @property
    def key(self) -> str:
        """Names the pairing, so a result stops counting when a correction changes who should have met."""
        return f"{self.round}.{self.home}.{self.away}"

    @property
    def teams(self) -> tuple[int, ...]:
        return tuple(team for team in (self.home, self.away) if team is not None)

    @property
    def playable(self) -> bool:
        return self.result is None and len(self.teams) == 2 and self.conceded_by is None

    @property
    def winner(self) -> int | None:
        if self.bye:
            return self.teams[0]
        if self.conceded_by is not None:
            return self.away if self.conceded_by == self.home else self.home
        side = self.result and self.result.winner
        return self.home if side == "home" else self.away if side == "away" else None


def fixture(round: int, home: int | None, away: int | None, results: Results) -> Fixture:
    return Fixture(round, home, away, results.get(Fixture(round, home, away).key))


def league_fixtures(pairings: Iterable[Pairing], results: Results, gone: Collection[int]) -> list[Fixture]:
    """A team that has `gone` keeps its results, and loses the matches that it has yet to play."""
    fixtures = (fixture(*pairing, results) for pairing in pairings)
    return [each for each in fixtures if each.result or (each.home not in gone and each.away not in gone)]
