"""What the draws that are decided on points have in common."""

from collections.abc import Collection, Sequence

from referee.inputs import Model
from referee.tournament.fixtures import Fixture, Pairing, Results, league_fixtures
from referee.tournament.standings import Standing, league_table


class League(Model):
    pairings: tuple[Pairing, ...] = ()

    @property
    def entrants(self) -> set[int]:
        return {team for _, *teams in self.pairings for team in teams}

    def fixtures(self, results: Results, gone: Collection[int] = ()) -> list[Fixture]:
        return league_fixtures(self.pairings, results, gone)

    def standings(
        self, teams: int, fixtures: Sequence[Fixture], gone: Collection[int] = ()
    ) -> list[Standing]:
        return league_table(teams, fixtures, gone)

    def settled(self, fixture: Fixture) -> bool:
        return fixture.result is not None
