"""The teacher's start, pause, finish and mute, for one table or the whole room."""

from dataclasses import dataclass, field

from device.classroom.hub.roster import PaperClock, Presence, Roster
from device.classroom.hub.set_ups import SetUps
from device.classroom.hub.sheet import Sheet
from device.classroom.hub.tables import Tables
from device.classroom.protocol.messages import Command, TableState, Verb

ANSWER_S = 2.0
"""A table that has not reported its pause by then has missed it."""


@dataclass
class Delivery:
    told: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    """The tables that could not be reached."""


class Commander:
    def __init__(self, roster: Roster, tables: Tables, set_ups: SetUps) -> None:
        self._roster, self._tables, self._set_ups = roster, tables, set_ups
        self._paused_at: dict[str, float] = {}
        """When each table was told to pause, until it is told to go on."""

    def command(self, verb: Verb, name: str | None, sheet: Sheet | None, now: float) -> Delivery:
        """Tells one table, or all, at once or never."""
        delivery = Delivery()
        for table in self._roster.in_order():
            if name not in (None, table.name):
                continue
            if verb == "pause" and not table.paper:
                self._paused_at[table.name] = now
            elif verb in ("start", "finish"):
                self._paused_at.pop(table.name, None)
            if table.paper:
                delivery.told += [table.name] * self._work_paper_clock(verb, table, sheet, now)
            elif table.state and table.reachable:
                command = self._worded(verb, table, table.state, sheet, to_all=name is None)
                self._tables.tell(table.name, command)
                spare = command.do == "resume" and not (table.state.in_play or table.state.held)
                delivery.told += [] if spare else [table.name]
            else:
                delivery.missed.append(table.name)
        return delivery

    def not_paused(self, now: float) -> list[str]:
        """The tables that may be playing on although the teacher has paused them."""
        return [
            name
            for name, at in self._paused_at.items()
            if (table := self._roster.get(name))
            and not (table.reachable and table.state and (table.state.held or now - at < ANSWER_S))
        ]

    def _worded(
        self, verb: Verb, table: Presence, state: TableState, sheet: Sheet | None, to_all: bool
    ) -> Command:
        if verb != "start":
            # The table's state arrives with a lag. A finish for a match in play must not end the next one;
            # where none is known to be in play, it is for any that has just begun.
            match = state.match if verb == "finish" and state.in_play else None
            return Command(do=verb, session=state.session, match=match, hold=verb == "pause")
        # "Start all" must not tie up a table that has no tablet, or that awaits its next fixture.
        unbooked = sheet is not None and not sheet.finished and table.name not in sheet.at_tables
        if state.in_play or (to_all and (unbooked or not table.online)):
            # A table that reports no serial may not know `resume`.
            return Command(
                do="start" if state.in_play and state.set_up_as is None else "resume", session=state.session
            )
        # The set-up goes with the start, in case the table has yet to hear of the newest rules.
        if set_up := self._set_ups.wanted(table, state):
            return set_up.model_copy(update={"do": "start", "match": None})
        return Command(do="start", session=state.session, match=state.match)

    def _work_paper_clock(self, verb: Verb, table: Presence, sheet: Sheet | None, now: float) -> bool:
        if verb not in ("start", "pause", "finish") or not sheet or table.name not in sheet.at_tables:
            return False
        ticket = sheet.ticket(sheet.at_tables[table.name].key)
        elapsed_s = table.clock_s(now) if table.paper_clock and table.paper_clock.ticket == ticket else 0.0
        self._roster.amend(
            table.name, paper_clock=PaperClock(ticket, elapsed_s, verb == "start"), heard_at=now
        )
        return True
