"""Decides when the next fixtures are played, where and for how long, so that the lesson ends on time."""

from math import inf

from device.classroom.hub.competition import Competition
from device.classroom.hub.lesson import Lesson
from device.classroom.hub.roster import Presence, Roster
from device.classroom.hub.sheet import Sheet
from referee.tournament.fixtures import Fixture
from referee.tournament.planning import CHANGEOVER_S, CLOSING_S, USUAL_MATCH_S, refit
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
        """The teacher's order, so nobody rests. The first that reaches a table begins a planned lesson."""
        sheet, school_class = competition.sheet, competition.sheet.school_class
        # Fixtures sent the day before, to try things out, must not have used up the lesson.
        unspent = not school_class.lesson_begun or (self._lesson.left_s == 0 and not sheet.any_played)
        ready = not self._roster or any(table.online for table in self._roster.values())
        if school_class.lesson_s and unspent and ready and not sheet.finished:
            if not self._lesson.left_s:
                self._lesson.count_down(school_class.lesson_s)
            competition.change(lesson_begun=True, automatic=True)
        self._pair(competition)
        return self._book(competition, inf)

    def tick(self, competition: Competition, now: float) -> None:
        sheet = competition.sheet
        if sheet.finished:
            return
        if sheet.any_played and self._fit(sheet)[0] == 0:
            self._wind_up(competition)
            return
        sending = sheet.school_class.automatic and self._lesson.left_s != 0
        if sheet.fixtures or sending:
            self._pair(competition)
        if sending:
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
        return sum(table.online for table in self._roster.values()) or len(self._roster) or MOST_TEAMS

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
        """Pairs a Swiss round that is due, or fills up a young one as teams and tables come and go."""
        sheet = competition.sheet
        tournament = sheet.tournament
        if tournament.round_is_due(sheet.fixtures):
            if (rounds := self._fit(sheet)[0]) is not None:
                tournament = tournament.with_rounds_to_pair(max(1, rounds))
            tournament = tournament.with_next_round(sheet.fixtures, self._tables())
        elif not any(self._well_under_way(name) for name in sheet.at_tables):
            tournament = tournament.with_spare_teams_paired(sheet.fixtures, self._tables())
        if tournament is not sheet.tournament:
            competition.change(tournament=tournament)

    def _well_under_way(self, name: str) -> bool:
        state = self._roster[name].state if name in self._roster else None
        return state is not None and state.in_play and state.clock_s > CHANGEOVER_S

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
                if (table := self._roster.get(name)) and not table.paper and is_free(table):
                    competition.withdraw(name)
        if not competition.sheet.at_tables:
            competition.end(True)


def is_free(table: Presence) -> bool:
    """Between matches, and with no result still on its way: that could be the very fixture's."""
    state = table.state
    return table.paper or bool(table.online and state and not (state.in_play or state.unsent_results))
