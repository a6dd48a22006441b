"""Swiss rounds: as many as there is time for, each pairing teams that have done about as well."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Annotated, Literal, Self

from pydantic import Field

from referee.tournament.fixtures import Fixture
from referee.tournament.league import League

MOST_ROUNDS = 200
REMATCH_COST = 100_000
"""More than any difference in places, so that teams meet again only when they have to."""


class Swiss(League):
    """A round is paired when the one before is over, and a later correction does not pair it again."""

    kind: Literal["swiss"] = "swiss"
    rounds: Annotated[int, Field(ge=0, le=MOST_ROUNDS)]

    @classmethod
    def of(cls, teams: int) -> Self:
        """Enough rounds to leave one team unbeaten, and one more."""
        return cls(rounds=min(teams - 1 + teams % 2, (teams - 1).bit_length() + 1))

    @property
    def rounds_paired(self) -> int:
        return self.pairings[-1][0] if self.pairings else 0

    def with_pairs(
        self, round: int, ranking: Sequence[int], fixtures: Sequence[Fixture], tables: int
    ) -> Self:
        """`ranking` has the teams to pair, best first. Those that waited longest get the tables."""
        last_round = {team: each.round for each in fixtures for team in each.teams}
        played = Counter(team for each in fixtures for team in each.teams)
        by_need = sorted(ranking, key=lambda team: (last_round.get(team, 0), played[team]))
        seated = set(by_need[: 2 * min(tables, len(ranking) // 2)])
        at_home = Counter(each.home for each in fixtures)
        pairs = _pair_up([team for team in ranking if team in seated], fixtures)
        sides = (sorted(pair, key=lambda team: 2 * at_home[team] - played[team]) for pair in pairs)
        new = ((round, home, away) for home, away in sides)
        return self.model_copy(update={"pairings": (*self.pairings, *new)})

    def joined_by(self, late: int, begun: Sequence[Fixture]) -> Self:
        """The late team has waited longest, so the next round seats it."""
        return self


def _pair_up(teams: list[int], fixtures: Sequence[Fixture]) -> list[tuple[int, int]]:
    """Pairs neighbours in the ranking, then swaps opponents for as long as that lowers the cost."""
    met = Counter(frozenset(each.teams) for each in fixtures)
    place = {team: number for number, team in enumerate(teams)}

    def cost(pairs: Sequence[tuple[int, int]]) -> int:
        return sum(REMATCH_COST * met[frozenset((a, b))] ** 2 + (place[a] - place[b]) ** 2 for a, b in pairs)

    pairs = list(zip(teams[::2], teams[1::2], strict=True))
    improved = True
    while improved:
        improved = False
        for one, other in combinations(range(len(pairs)), 2):
            (a, b), (c, d) = now = pairs[one], pairs[other]
            best = min(now, ((a, c), (b, d)), ((a, d), (b, c)), key=cost)
            improved |= best != now
            pairs[one], pairs[other] = best
    return pairs
