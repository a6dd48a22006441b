"""The winner goes on."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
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

    @property
    def entrants(self) -> set[int]:
        return {team for team in self.bracket if team is not None}

    def fixtures(self, results: Results, gone: Collection[int] = ()) -> list[Fixture]:
        fixtures: list[Fixture] = []
        teams, round = list(self.bracket), 1
        while len(teams) > 1:
            pairs = zip(teams[::2], teams[1::2], strict=True)
            ties = [replace(fixture(round, a, b, results), bye=round == 1 and b is None) for a, b in pairs]
            ties = [_conceded(tie, gone) for tie in ties]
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

    def standings(
        self, teams: int, fixtures: Sequence[Fixture], gone: Collection[int] = ()
    ) -> list[Standing]:
        """Unbeaten winners first, then by the round reached. A bye counts only for a team that has played."""
        reached = {team: each.round + (team == each.winner) for each in fixtures for team in each.teams}
        out = {team for each in fixtures for team in each.teams if each.winner not in (None, team)}

        def merit(line: Standing) -> tuple[bool, int]:
            unbeaten = line.team not in out
            through = unbeaten and reached[line.team] > fixtures[-1].round
            return through or (unbeaten and line.won > 0), reached[line.team] if line.played or through else 0

        lines = sorted(tally(range(teams), fixtures), key=merit, reverse=True)
        return ranked(list(level) for _, level in groupby(lines, merit))

    def settled(self, fixture: Fixture) -> bool:
        return fixture.winner is not None


def _conceded(tie: Fixture, gone: Collection[int]) -> Fixture:
    absent = [team for team in tie.teams if team in gone]
    undecided = len(tie.teams) == 2 and tie.winner is None
    return replace(tie, conceded_by=absent[-1]) if absent and undecided else tie
