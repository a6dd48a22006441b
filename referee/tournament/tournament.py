"""A tournament is its teams and its draw. Fixtures, standings and champion follow from the results."""

import re
from collections.abc import Collection, Iterator, Sequence
from math import ceil
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from referee.inputs import InputError, Model
from referee.messages import Message, Translate
from referee.tournament.fixtures import Fixture, Results
from referee.tournament.knock_out import KnockOut
from referee.tournament.names import typed_name
from referee.tournament.round_robin import RoundRobin
from referee.tournament.standings import Standing
from referee.tournament.swiss import MOST_ROUNDS, Swiss
from referee.tournament.teams import LARGEST_TEAM, MOST_TEAMS, Entrant, new_team, require_room_for

DrawKind = Literal["round_robin", "swiss", "knock_out"]
Draw = RoundRobin | Swiss | KnockOut
DRAWS: dict[str, type[Draw]] = {"round_robin": RoundRobin, "swiss": Swiss, "knock_out": KnockOut}

TEAM_FULL = Message("team_full", "A team has at most %(most)s players.", {"most": LARGEST_TEAM})
NO_SUCH_TEAM = Message("no_such_team", "That team is not in the tournament.")


class Tournament(Model):
    teams: Annotated[tuple[Entrant, ...], Field(min_length=2)]
    draw: Annotated[Draw, Field(discriminator="kind")]
    ended: bool = False
    """Stopped early: the standings are final as they are."""

    @model_validator(mode="after")
    def _draws_its_own_teams(self) -> Self:
        everyone, drawn = set(range(len(self.teams))), self.draw.entrants
        if not (drawn <= everyone if isinstance(self.draw, Swiss) else drawn == everyone):
            raise InputError(NO_SUCH_TEAM)
        return self

    @classmethod
    def of(cls, teams: Sequence[Entrant], kind: str) -> Self:
        """Swiss rounds have no fixtures until `with_next_round` pairs the first."""
        return cls(teams=tuple(teams), draw=DRAWS[kind].of(len(teams)))

    @property
    def gone(self) -> set[int]:
        """The teams that have dropped out."""
        return {number for number, team in enumerate(self.teams) if not team.pupils}

    def public_name(self, number: int) -> str:
        """The team's name for anyone to see: its number, if it is called after one of its pupils."""
        team = self.teams[number]
        personal = {team.name, re.sub(r" \d+$", "", team.name)} & set(team.pupils)
        return f"#{number + 1}" if personal else team.name

    def fixtures(self, results: Results) -> list[Fixture]:
        return self.draw.fixtures(results, self.gone)

    def standings(self, fixtures: Sequence[Fixture]) -> list[Standing]:
        return self.draw.standings(len(self.teams), fixtures, self.gone)

    def finished(self, fixtures: Sequence[Fixture]) -> bool:
        return self.ended or (all(map(self.draw.settled, fixtures)) and not self.rounds_to_pair)

    def champions(self, fixtures: Sequence[Fixture]) -> list[int]:
        """Nobody until the end; several teams where no tie-break parts them."""
        if not self.finished(fixtures) or not any(fixture.result for fixture in fixtures):
            return []
        return [line.team for line in self.standings(fixtures) if line.place == 1]

    def next_fixtures(self, fixtures: Sequence[Fixture], busy: Collection[int]) -> Iterator[Fixture]:
        """Fixtures that can all be played now, earliest round first, with no team at two tables."""
        away = set(busy)
        for fixture in () if self.ended else fixtures:
            if fixture.playable and fixture.home not in away and fixture.away not in away:
                away.update(fixture.teams)
                yield fixture

    def matches_in_a_row(self, fixtures: Sequence[Fixture], tables: int) -> int:
        """About how many matches' time the rest will take on this many tables."""
        rounds = [fixture.round for fixture in fixtures if not self.draw.settled(fixture)]
        return max(len(set(rounds)), ceil(len(rounds) / tables)) + self.rounds_to_pair

    @property
    def rounds_to_pair(self) -> int:
        """The Swiss rounds that have no fixtures yet."""
        if not isinstance(self.draw, Swiss) or len(self.teams) - len(self.gone) < 2:
            return 0
        return max(0, self.draw.rounds - self.draw.rounds_paired)

    def round_is_due(self, fixtures: Sequence[Fixture]) -> bool:
        return bool(self.rounds_to_pair) and not self.ended and all(map(self.draw.settled, fixtures))

    def with_spare_teams_paired(self, fixtures: Sequence[Fixture], tables: int) -> Self:
        """Fills up a Swiss round that has no result yet, if it has left both teams and tables spare."""
        if not isinstance(self.draw, Swiss) or not self.draw.pairings or self.ended:
            return self
        current = [each for each in fixtures if each.round == self.draw.rounds_paired]
        taken = self.gone | {team for each in current for team in each.teams}
        spare = [team for team in range(len(self.teams)) if team not in taken]
        if len(spare) < 2 or len(current) >= tables or any(each.result for each in current):
            return self
        draw = self.draw.with_pairs(self.draw.rounds_paired, spare, fixtures, tables - len(current))
        return self.model_copy(update={"draw": draw})

    def with_next_round(self, fixtures: Sequence[Fixture], tables: int = MOST_TEAMS) -> Self:
        """Pairs a Swiss round for that many tables, if one is due. Any other tournament stays as it is."""
        if not (self.round_is_due(fixtures) and isinstance(self.draw, Swiss)):
            return self
        gone = self.gone
        ranking = [line.team for line in self.standings(fixtures) if line.team not in gone]
        draw = self.draw.with_pairs(self.draw.rounds_paired + 1, ranking, fixtures, max(1, tables))
        return self.model_copy(update={"draw": draw})

    def with_rounds_to_pair(self, count: int) -> Self:
        """Lengthens or shortens Swiss rounds. Any other tournament stays as it is."""
        if not isinstance(self.draw, Swiss):
            return self
        rounds = min(MOST_ROUNDS, self.draw.rounds_paired + count)
        return self.model_copy(update={"draw": self.draw.model_copy(update={"rounds": rounds})})

    def with_team(self, number: int, name: str, pupils: Sequence[str]) -> Self:
        """Renames a team or changes who is in it. Its results stay. Without pupils, it drops out."""
        if not 0 <= number < len(self.teams):
            raise InputError(NO_SUCH_TEAM)
        if len(pupils) > LARGEST_TEAM:
            raise InputError(TEAM_FULL)
        team = Entrant(name=typed_name(name), pupils=tuple(map(typed_name, pupils)))
        if team.name == self.teams[number].name and not set(team.pupils) >= set(self.teams[number].pupils):
            team = team.model_copy(update={"name": self.public_name(number)})  # Not a leaver's own name.
        before, after = self.teams[:number], self.teams[number + 1 :]
        if any(rival.name == team.name for rival in (*before, *after)):
            raise InputError(Message("team_name_taken", "Another team already has that name."))
        return self.model_copy(update={"teams": (*before, team, *after)})

    def team_with_room(self) -> int:
        """Where a late pupil goes: the smallest team that is still in the tournament."""
        sizes = {number: len(team.pupils) for number, team in enumerate(self.teams)}
        number = min(sizes, key=lambda number: sizes[number] or LARGEST_TEAM)
        if sizes[number] >= LARGEST_TEAM:
            raise InputError(Message("teams_full", "Every team is full. Add the pupil as a new team."))
        return number

    def with_late_pupil(self, pupil: str) -> Self:
        number = self.team_with_room()
        return self.with_team(number, self.teams[number].name, (*self.teams[number].pupils, pupil))

    def with_late_team(
        self, pupils: Sequence[str], begun: Sequence[Fixture], translate: Translate = str
    ) -> Self:
        """Adds a team without disturbing the `begun` fixtures: those played or now at a table."""
        if len(pupils) > LARGEST_TEAM:
            raise InputError(TEAM_FULL)
        require_room_for(len(self.teams) + 1)
        team = new_team([typed_name(pupil) for pupil in pupils], self.teams, translate)
        draw = self.draw.joined_by(len(self.teams), begun)
        return self.model_copy(update={"teams": (*self.teams, team), "draw": draw})
