"""Everyone plays everyone."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, Self

from referee.tournament.fixtures import Fixture
from referee.tournament.league import League


class RoundRobin(League):
    kind: Literal["round_robin"] = "round_robin"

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

    def joined_by(self, late: int, begun: Sequence[Fixture]) -> Self:
        """The rounds that have not begun are drawn again, with the late team in them from the first."""
        if not begun:
            return self.of(late + 1)
        held = {(each.round, each.home, each.away) for each in begun}
        round = min((pairing[0] for pairing in self.pairings if pairing not in held), default=0)
        round = round - (not any(each.round == round for each in begun)) if round else begun[-1].round
        pairings = [pairing for pairing in self.pairings if pairing in held or pairing[0] <= round]
        to_play = {(home, away) for _, home, away in set(self.pairings) - set(pairings)}
        to_play |= {(late, rival) if rival % 2 else (rival, late) for rival in range(late)}
        while to_play:
            rested = set(range(late + 1)) - {
                t for number, *teams in pairings if number == round for t in teams
            }
            round += 1
            busy = {team for number, *teams in pairings if number == round for team in teams}
            chosen = _one_round(to_play, rested, busy)
            pairings += [(round, home, away) for home, away in chosen]
            to_play -= set(chosen)
        return self.model_copy(update={"pairings": tuple(sorted(pairings, key=lambda pairing: pairing[0]))})


def _one_round(to_play: set[tuple[int, int]], rested: set[int], busy: set[int]) -> list[tuple[int, int]]:
    """Teams that have just rested choose first, and then those with the most matches left."""
    left = Counter(team for pair in to_play for team in pair)

    def need(pair: tuple[int, int]) -> tuple[object, ...]:
        return bool(rested & set(pair)), sorted((left[team] for team in pair), reverse=True), pair

    chosen, taken = [], set(busy)
    for pair in sorted(to_play, key=need, reverse=True):
        if taken.isdisjoint(pair):
            chosen.append(pair)
            taken.update(pair)
    return chosen
