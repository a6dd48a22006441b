"""A tournament is its teams and its draw. Fixtures, standings and champion follow from the results."""

from collections.abc import Collection, Iterator, Sequence
from math import ceil
from typing import Annotated, Self

from pydantic import Field

from referee.inputs import InputError, Model
from referee.messages import Message, Translate
from referee.tournament import class_list, teams
from referee.tournament.fixtures import Fixture, Results
from referee.tournament.knock_out import KnockOut
from referee.tournament.round_robin import RoundRobin
from referee.tournament.standings import Standing
from referee.tournament.teams import LARGEST_TEAM, Team, new_team

DRAWS: dict[str, type[RoundRobin] | type[KnockOut]] = {"round_robin": RoundRobin, "knock_out": KnockOut}

TEAM_FULL = Message("team_full", "A team has at most %(most)s players.", {"most": LARGEST_TEAM})
NO_SUCH_TEAM = Message("no_such_team", "That team is not in the tournament.")


class Tournament(Model):
    teams: tuple[Team, ...]
    draw: Annotated[RoundRobin | KnockOut, Field(discriminator="kind")]
    ended: bool = False
    """Stopped early: the standings are final as they are."""

    @classmethod
    def of(cls, teams: Sequence[Team], kind: str) -> Self:
        return cls(teams=tuple(teams), draw=DRAWS[kind].of(len(teams)))

    def fixtures(self, results: Results) -> list[Fixture]:
        return self.draw.fixtures(results)

    def standings(self, fixtures: Sequence[Fixture]) -> list[Standing]:
        return self.draw.standings(len(self.teams), fixtures)

    def finished(self, fixtures: Sequence[Fixture]) -> bool:
        return self.ended or all(map(self.draw.settled, fixtures))

    def champions(self, fixtures: Sequence[Fixture]) -> list[int]:
        """Nobody until the end; several teams where no tie-break parts them."""
        if not self.finished(fixtures) or not any(fixture.result for fixture in fixtures):
            return []
        return [line.team for line in self.standings(fixtures) if line.place == 1]

    def next_fixtures(self, fixtures: Sequence[Fixture], busy: Collection[int]) -> Iterator[Fixture]:
        """Fixtures that can all be played now, earliest round first, with no team at two tables.

        A team with nobody in it has gone home, and its fixtures wait for the teacher.
        """
        away = {*busy, *(number for number, team in enumerate(self.teams) if not team.pupils)}
        for fixture in () if self.ended else fixtures:
            if fixture.playable and fixture.home not in away and fixture.away not in away:
                away.update(fixture.teams)
                yield fixture

    def matches_in_a_row(self, fixtures: Sequence[Fixture], tables: int) -> int:
        """About how many matches' time the rest will take on this many tables."""
        rounds = [fixture.round for fixture in fixtures if not self.draw.settled(fixture)]
        return max(len(set(rounds)), ceil(len(rounds) / tables))

    def with_team(self, number: int, name: str, pupils: Sequence[str]) -> Self:
        """Renames a team or changes who is in it. Its fixtures and results stay."""
        if not 0 <= number < len(self.teams):
            raise InputError(NO_SUCH_TEAM)
        if len(pupils) > LARGEST_TEAM:
            raise InputError(TEAM_FULL)
        team = Team(name=class_list.pupil_name(name), pupils=tuple(map(class_list.pupil_name, pupils)))
        before, after = self.teams[:number], self.teams[number + 1 :]
        if any(rival.name == team.name for rival in (*before, *after)):
            raise InputError(Message("team_name_taken", "Another team already has that name."))
        return self.model_copy(update={"teams": (*before, team, *after)})

    def with_late_pupil(self, pupil: str) -> Self:
        """The pupil joins the smallest team."""
        number, team = min(enumerate(self.teams), key=lambda each: len(each[1].pupils))
        if len(team.pupils) >= LARGEST_TEAM:
            raise InputError(Message("teams_full", "Every team is full. Add the pupil as a new team."))
        return self.with_team(number, team.name, (*team.pupils, pupil))

    def with_late_team(
        self, pupils: Sequence[str], begun: Sequence[Fixture], translate: Translate = str
    ) -> Self:
        """Adds a team without disturbing the `begun` fixtures: those played or now at a table."""
        if len(pupils) > LARGEST_TEAM:
            raise InputError(TEAM_FULL)
        teams.require_room_for(len(self.teams) + 1)
        team = new_team([class_list.pupil_name(pupil) for pupil in pupils], self.teams, translate)
        draw = self.draw.joined_by(len(self.teams), begun)
        return self.model_copy(update={"teams": (*self.teams, team), "draw": draw})
