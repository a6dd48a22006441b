"""Everyone plays everyone."""

from collections.abc import Sequence
from itertools import count
from typing import Literal, Self

from referee.inputs import Model
from referee.tournament.fixtures import Fixture, Results, fixture
from referee.tournament.standings import Standing, league_table


class RoundRobin(Model):
    kind: Literal["round_robin"] = "round_robin"
    pairings: tuple[tuple[int, int, int], ...]
    """Round, home, away."""

    @classmethod
    def of(cls, teams: int) -> Self:
        """The circle method. With an odd number of teams, one rests in each round."""
        circle = teams - 1 + teams % 2
        pairings = []
        for turn in range(circle):
            if teams % 2 == 0:
                pairings.append((turn + 1, turn, circle) if turn % 2 == 0 else (turn + 1, circle, turn))
            for step in range(1, (circle + 1) // 2):
                ahead, behind = (turn + step) % circle, (turn - step) % circle
                pairings.append((turn + 1, ahead, behind) if step % 2 else (turn + 1, behind, ahead))
        return cls(pairings=tuple(pairings))

    def fixtures(self, results: Results) -> list[Fixture]:
        return [fixture(*pairing, results) for pairing in self.pairings]

    def joined_by(self, late: int, begun: Sequence[Fixture]) -> Self:
        """The late team meets each of the others in the first round that both have free."""
        busy = {(round, team) for round, *teams in self.pairings for team in teams}
        pairings = list(self.pairings)
        for rival in range(late):
            round = next(n for n in count(1) if (n, rival) not in busy and (n, late) not in busy)
            busy.add((round, late))
            pairings.append((round, late, rival) if rival % 2 else (round, rival, late))
        return self.model_copy(update={"pairings": tuple(sorted(pairings, key=lambda pairing: pairing[0]))})

    def standings(self, teams: int, fixtures: Sequence[Fixture]) -> list[Standing]:
        return league_table(teams, fixtures)

    def settled(self, fixture: Fixture) -> bool:
        return fixture.result is not None
