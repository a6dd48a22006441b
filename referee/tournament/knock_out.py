"""The winner goes on."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, Self

from referee.inputs import InputError, Model
from referee.messages import Message
from referee.tournament.fixtures import Fixture, Results, fixture
from referee.tournament.standings import Standing, ranked, tally

NO_PLACE = Message("no_place_in_draw", "The draw has no free place left. Add the pupil to a team instead.")


class KnockOut(Model):
    kind: Literal["knock_out"] = "knock_out"
    bracket: tuple[int | None, ...]
    """Neighbours meet in the first round. None gives its neighbour a bye."""

    @classmethod
    def of(cls, teams: int) -> Self:
        """Byes are all in the first round, and spread evenly through the bracket."""
        seeds = [0, 1]
        while len(seeds) < teams:
            seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) - 1 - seed)]
        return cls(bracket=tuple(seed if seed < teams else None for seed in seeds))

    def fixtures(self, results: Results) -> list[Fixture]:
        fixtures: list[Fixture] = []
        teams, round = list(self.bracket), 1
        while len(teams) > 1:
            pairs = zip(teams[::2], teams[1::2], strict=True)
            ties = [replace(fixture(round, a, b, results), bye=round == 1 and b is None) for a, b in pairs]
            fixtures += ties
            teams, round = [tie.winner for tie in ties], round + 1
        return fixtures

    def joined_by(self, late: int, begun: Sequence[Fixture]) -> Self:
        """The late team takes a bye whose holder has not begun to play. Until play begins, the draw grows."""
        playing = {team for each in begun for team in each.teams}
        for place, team in enumerate(self.bracket):
            if team is None and self.bracket[place - 1] not in playing:
                return self.model_copy(
                    update={"bracket": (*self.bracket[:place], late, *self.bracket[place + 1 :])}
                )
        if begun:
            raise InputError(NO_PLACE)
        return self.of(late + 1)

    def standings(self, teams: int, fixtures: Sequence[Fixture]) -> list[Standing]:
        """By the round reached; teams that went out in the same round share a place."""
        reached = {team: each.round + (team == each.winner) for each in fixtures for team in each.teams}
        lines = tally(range(teams), fixtures)
        rounds = sorted(set(reached.values()), reverse=True)
        return ranked([[line for line in lines if reached[line.team] == round] for round in rounds])

    def settled(self, fixture: Fixture) -> bool:
        return fixture.winner is not None
