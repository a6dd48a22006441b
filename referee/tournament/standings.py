"""The league table and its tie-breaks."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from referee.geometry import SIDES, other
from referee.tournament.fixtures import Fixture

WIN_POINTS = 3
DRAW_POINTS = 1


@dataclass
class Standing:
    team: int
    place: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    scored: int = 0
    conceded: int = 0

    @property
    def played(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def points(self) -> int:
        return WIN_POINTS * self.won + DRAW_POINTS * self.drawn

    @property
    def points_a_match(self) -> float:
        return self.points / (self.played or 1)

    @property
    def difference(self) -> int:
        return self.scored - self.conceded


def tally(teams: Iterable[int], fixtures: Iterable[Fixture]) -> list[Standing]:
    """Counts the matches among `teams`. A shoot-out wins a match, but its goals are not counted."""
    lines = {team: Standing(team) for team in teams}
    for fixture in fixtures:
        result = fixture.result
        if result is None or fixture.home not in lines or fixture.away not in lines:
            continue
        winner = result.winner
        for side, team in zip(SIDES, fixture.teams, strict=True):
            line = lines[team]
            line.scored += result.score[side]
            line.conceded += result.score[other(side)]
            line.won += winner == side
            line.drawn += winner is None
            line.lost += winner == other(side)
    return list(lines.values())


def league_table(teams: int, fixtures: Sequence[Fixture], gone: Collection[int] = ()) -> list[Standing]:
    """By points a match, since teams need not have played equally often; then by `_merit`.

    Behind the rest come teams with under half as many matches as the busiest, and those `gone` early.
    """
    played = [fixture for fixture in fixtures if fixture.result]
    lines = tally(range(teams), played)
    most = max(line.played for line in lines)

    def form(line: Standing) -> tuple[object, ...]:
        full_part = line.played >= (most if line.team in gone else most / 2)
        return line.played > 0, full_part, line.points_a_match, _merit(line)

    tied = groupby(sorted(lines, key=form, reverse=True), form)
    levels = (level for _, group in tied for level in _levels([line.team for line in group], played))
    return ranked([lines[team] for team in level] for level in levels)


def ranked(levels: Iterable[list[Standing]]) -> list[Standing]:
    """Numbers groups of level teams, best first: 1, 2, 2, 4."""
    table: list[Standing] = []
    for level in levels:
        table += [replace(line, place=len(table) + 1) for line in level]
    return table


def _levels(teams: Sequence[int], played: Sequence[Fixture]) -> list[list[int]]:
    """Parts level teams by the matches among themselves, as far as those go."""
    if len(teams) == 1:
        return [list(teams)]
    lines = sorted(tally(teams, played), key=_merit, reverse=True)
    levels = [[line.team for line in level] for _, level in groupby(lines, _merit)]
    if len(levels) == 1:
        return levels
    return [part for level in levels for part in _levels(level, played)]


def _merit(line: Standing) -> tuple[int, int, int]:
    return line.points, line.difference, line.scored
