"""Gets fixtures and the teacher's rules to the tables.

Neither is sent once and hoped for. The hub compares what each table shows with what it should have,
and says it again until they agree, so nothing is ever queued for a table that is away.
"""

from collections.abc import Iterator
from math import inf

from device.classroom.hub.competition import Competition, Sheet
from device.classroom.hub.roster import Presence, Roster
from device.classroom.protocol.messages import Command, MatchRules, TableState
from device.table.setup import Team
from referee.geometry import Sides
from referee.tournament.fixtures import Fixture

REST_S = 20.0
"""Between a result and the next match, sent automatically: time to cheer, or to undo the last call."""
REPEAT_S = 2.0


class Dispatcher:
    def __init__(self, roster: Roster, rest_s: float = REST_S) -> None:
        self._roster, self._rest_s = roster, rest_s
        self._finished_at: dict[str | int, float] = {}
        """By a table's name or a team's number."""
        self._said: dict[str, tuple[Command, float]] = {}

    def note_result(self, table: str, fixture: Fixture, now: float) -> None:
        self._finished_at |= dict.fromkeys((table, *fixture.teams), now)

    def send_out(self, competition: Competition, now: float = inf) -> int:
        """Books fixtures, first on the tables that have waited longest. Without `now`, nobody rests."""
        resting = {who for who, at in self._finished_at.items() if now - at < self._rest_s}
        taken = competition.sheet.at_tables
        free = [t.name for t in self._roster.values() if _ready(t) and t.name not in taken]
        if not (free := [name for name in free if name not in resting]):
            return 0
        order = {table.name: place for place, table in enumerate(self._roster.in_order())}
        free.sort(key=lambda name: (self._finished_at.get(name, -inf), order[name]))
        return competition.send_out(free, {who for who in resting if isinstance(who, int)})

    def commands(
        self, sheet: Sheet | None, rules: MatchRules | None, now: float
    ) -> Iterator[tuple[str, Command]]:
        """What has to be said now, and to which table."""
        for table in list(self._roster.values()):
            if table.state and _ready(table) and (command := self._wanted(table, table.state, sheet, rules)):
                said, said_at = self._said.get(table.name, (None, now))
                if command != said or now - said_at >= REPEAT_S:
                    self._said[table.name] = command, now
                    yield table.name, command

    def _wanted(
        self, table: Presence, state: TableState, sheet: Sheet | None, rules: MatchRules | None
    ) -> Command | None:
        def set_up(teams: Sides[Team] | None = None, fixture: str | None = None) -> Command:
            seen = {"session": state.session, "match": state.match}
            return Command(
                do="set_up", match_rules=rules or MatchRules(), teams=teams, fixture=fixture, **seen
            )

        fixture = sheet.at_tables.get(table.name) if sheet else None
        if sheet and fixture and state.fixture != sheet.ticket(fixture.key):
            home, away = (sheet.tournament.teams[number] for number in fixture.teams)
            teams = Sides[Team](
                home=Team(name=home.name, players=home.pupils), away=Team(name=away.name, players=away.pupils)
            )
            return set_up(teams, sheet.ticket(fixture.key))
        if rules and table.needs_rules:
            if state.match_rules == rules:
                self._roster.amend(table.name, needs_rules=False)
            elif state.state.awaiting == "start":
                return set_up()
        return None


def _ready(table: Presence) -> bool:
    """Between matches, and with no result still on its way: that could be the very fixture's."""
    state = table.state
    return bool(table.online and state and not (state.in_play or state.unsent_results or table.clashes))
