"""Decides when the next fixtures are played, where and for how long, so that the lesson ends on time."""

from math import inf

from device.classroom.hub.competition import Competition
from device.classroom.hub.lesson import Lesson
from device.classroom.hub.roster import Presence, Roster
from device.classroom.hub.sheet import Sheet
from referee.tournament.fixtures import Fixture
from referee.tournament.planning import CLOSING_S, USUAL_MATCH_S, refit
from referee.tournament.teams import MOST_TEAMS

REST_S = 20.0
"""Between a result and the next match, sent automatically: time to cheer, and to see the score."""


class Dispatcher:
    def __init__(self, roster: Roster, lesson: Lesson, rest_s: float = REST_S) -> None:
        self._roster, self._lesson, self._rest_s = roster, lesson, rest_s
        self._finished_at: dict[str | int, float] = {}
        """By a table's name or a team's number."""

    def note_result(self, table: str, fixture: Fixture, now: float) -> None:
        self._finished_at |= dict.fromkeys((table, *fixture.teams), now)

    def send_now(self, competition: Competition) -> int:
        """The teacher's order, so nobody rests. The first one begins a planned lesson."""
        school_class = competition.sheet.school_class
        if school_class.lesson_s and not school_class.lesson_begun and not competition.sheet.finished:
            if not self._lesson.left_s:
                self._lesson.count_down(school_class.lesson_s)
            competition.change(lesson_begun=True, automatic=True)
        self._pair(competition)
        return self._book(competition, inf)

    def tick(self, competition: Competition, now: float) -> None:
        sheet = competition.sheet
        if sheet.finished:
            return
        if self._fit(sheet)[0] == 0 and sheet.any_played:
            self._wind_up(competition)
            return
        if sheet.fixtures:
            self._pair(competition)
        if sheet.school_class.automatic and self._lesson.left_s != 0:
            self._pair(competition)
            self._book(competition, now)

    def bell_is_due(self, sheet: Sheet) -> bool:
        """Whether the matches under way must end now for a planned lesson to have its champion in time."""
        left_s = self._left_s(sheet)
        return left_s is not None and left_s <= CLOSING_S and sheet.tournament.draw.kind != "knock_out"

    def _left_s(self, sheet: Sheet) -> float | None:
        school_class = sheet.school_class
        return self._lesson.left_s if school_class.lesson_s and school_class.lesson_begun else None

    def _tables(self) -> int:
        """With none at all, the teacher enters the results, and every team can play at once."""
        return sum(table.online for table in self._roster.values()) or MOST_TEAMS

    def _fit(self, sheet: Sheet) -> tuple[int | None, int | None]:
        """How many more rounds there is time for, and their length if it is under the rules'."""
        if (left_s := self._left_s(sheet)) is None:
            return None, None
        planned_s = self._lesson.rules.time_limit_s if self._lesson.rules else None
        wanted = sheet.tournament.matches_in_a_row(sheet.fixtures, self._tables())
        rounds, match_s = refit(left_s, wanted, planned_s or USUAL_MATCH_S)
        must_go_on = sheet.tournament.draw.kind == "knock_out"
        return None if must_go_on else rounds, None if match_s == planned_s else match_s

    def _pair(self, competition: Competition) -> None:
        sheet = competition.sheet
        if sheet.tournament.round_is_due(sheet.fixtures):
            rounds, tournament = self._fit(sheet)[0], sheet.tournament
            tournament = tournament if rounds is None else tournament.with_rounds_to_pair(max(1, rounds))
            competition.change(tournament=tournament.with_next_round(sheet.fixtures, self._tables()))

    def _book(self, competition: Competition, now: float) -> int:
        """First on the tables that have waited longest."""
        resting = {who for who, at in self._finished_at.items() if now - at < self._rest_s}
        taken = competition.sheet.at_tables.keys() | resting
        if not (free := [t.name for t in self._roster.values() if is_free(t) and t.name not in taken]):
            return 0
        order = {table.name: place for place, table in enumerate(self._roster.in_order())}
        free.sort(key=lambda name: (self._finished_at.get(name, -inf), order[name]))
        teams = {who for who in resting if isinstance(who, int)}
        return competition.send_out(free, teams, self._fit(competition.sheet)[1])

    def _wind_up(self, competition: Competition) -> None:
        """No time is left for another match: ends the tournament once those under way have their results."""
        if self.bell_is_due(competition.sheet):
            for name in competition.sheet.at_tables:
                if not self._roster[name].paper and is_free(self._roster[name]):
                    competition.withdraw(name)
        if not competition.sheet.at_tables:
            competition.end(True)


def is_free(table: Presence) -> bool:
    """Between matches, and with no result still on its way: that could be the very fixture's."""
    state = table.state
    return table.paper or bool(table.online and state and not (state.in_play or state.unsent_results))
