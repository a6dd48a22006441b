"""Keeps each table set up with the fixture, teams and rules that it should have.

Nothing is sent once and hoped for. The hub compares what each table reports with what it should have,
and says it again until they agree, so nothing is ever queued for a table that is away.
"""

import hashlib
import secrets
from collections.abc import Iterator

from device.classroom.hub.classes import Classes
from device.classroom.hub.lesson import Lesson
from device.classroom.hub.roster import Presence, Roster
from device.classroom.hub.sheet import Sheet
from device.classroom.protocol.messages import Command, MatchRules, TableState, class_of
from device.storage.match_setup import MatchSetup, Team
from referee.geometry import Sides
from referee.tournament.fixtures import Fixture

REPEAT_S = 2.0
NO_TEAMS = MatchSetup().teams


class SetUps:
    def __init__(self, roster: Roster, lesson: Lesson, classes: Classes) -> None:
        self._roster, self._lesson, self._classes = roster, lesson, classes
        self._salt = secrets.token_bytes()
        """Anyone may hear a serial, and must not be able to try pupils' names against it."""
        self._said: dict[str, tuple[Command, float]] = {}

    def due(self, now: float, bell: bool) -> Iterator[tuple[str, Command]]:
        """What has to be said now, and to which table. At the `bell`, fixtures under way are finished."""
        for table in list(self._roster.values()):
            if table.state and table.reachable and (command := self._lacking(table, table.state, bell)):
                said, said_at = self._said.get(table.name, (None, now))
                if command != said or now - said_at >= REPEAT_S:
                    self._said[table.name] = command, now
                    yield table.name, command

    def wanted(self, table: Presence, state: TableState) -> Command | None:
        """The set-up that a table should have. None leaves it to itself."""
        sheet = self._classes.open.sheet if self._classes.open else None
        fixture = sheet.at_tables.get(table.name) if sheet else None
        withdrawn = state.fixture if self._is_withdrawn(table.name, state, sheet) else None
        if not (fixture or withdrawn or self._lesson.rules):
            return None
        command = Command(do="set_up", session=state.session, match=state.match, withdraws=withdrawn)
        changes: dict[str, object] = {
            "match_rules": self._rules(state, sheet, fixture),
            "board": self._lesson.kept.board if table.hosted else None,
        }
        if sheet and fixture:
            changes |= {"teams": _teams(sheet, fixture), "fixture": sheet.ticket(fixture.key)}
        serial = hashlib.blake2s(repr(changes).encode(), digest_size=6, key=self._salt).hexdigest()
        return command.model_copy(
            update={"teams": NO_TEAMS if withdrawn else None, "serial": serial} | changes
        )

    def _lacking(self, table: Presence, state: TableState, bell: bool) -> Command | None:
        if not (state.fixture or state.state.awaiting == "start" or self._is_booked(table)):
            return None
        if (command := self.wanted(table, state)) is None or command.withdraws:
            return command
        its_fixture = bool(command.fixture) and command.fixture == state.fixture
        if its_fixture and state.in_play and bell:
            return Command(do="finish", session=state.session, match=state.match)
        if state.unsent_results or (state.in_play and not its_fixture):
            return None
        if command.fixture and not its_fixture:
            return command
        if state.set_up_as is None:  # A table that reports no serial, which the documented messages allow.
            return (
                command
                if state.state.awaiting == "start" and state.match_rules != command.match_rules
                else None
            )
        may_change = its_fixture or (state.state.awaiting == "start" and not state.fixture)
        return command if may_change and state.set_up_as != command.serial else None

    def _is_booked(self, table: Presence) -> bool:
        return self._classes.open is not None and table.name in self._classes.open.sheet.at_tables

    def _is_withdrawn(self, name: str, state: TableState, sheet: Sheet | None) -> bool:
        """Whether the table shows an unfinished fixture that it is no longer to play."""
        if not state.fixture or state.state.winner:
            return False
        if sheet is None or class_of(state.fixture) != sheet.school_class.id:
            return not state.in_play or class_of(state.fixture) in self._classes
        booking = sheet.bookings.get(sheet.key_of(state.fixture) or "")
        if booking is None or booking.table != name or (booking.entered and not booking.played):
            return True
        return not state.in_play and name not in sheet.at_tables

    def _rules(self, state: TableState, sheet: Sheet | None, fixture: Fixture | None) -> MatchRules:
        chosen, scoring = self._lesson.rules or MatchRules(), self._lesson.kept.scoring
        more: dict[str, bool] = {}
        if scoring == "score_only" or (scoring == "by_camera" and state.camera == "none"):
            more["score_only"] = True
        if sheet and fixture and sheet.tournament.draw.kind == "knock_out":
            more["shootout_when_level"] = True
        limits = [chosen.time_limit_s, sheet.booking(fixture).limit_s if sheet and fixture else None]
        rules = chosen.rules if state.set_up_as is None else chosen.rules | more
        return chosen.model_copy(
            update={"rules": rules, "time_limit_s": min(filter(None, limits), default=None)}
        )


def _teams(sheet: Sheet, fixture: Fixture) -> Sides[Team]:
    tournament = sheet.tournament
    home, away = (
        Team(name=tournament.public_name(n), players=tournament.teams[n].pupils) for n in fixture.teams
    )
    return Sides[Team](home=home, away=away)
