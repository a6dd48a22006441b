"""The hub: what every table is doing, the teacher's commands, the lesson and the tournament."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal, Protocol, Self

from device.addresses import table_name
from device.classroom.hub.competition import Competition, Sheet
from device.classroom.hub.dispatch import REST_S, Dispatcher
from device.classroom.hub.hosting import MOST_HOSTED, HostedTable
from device.classroom.hub.lesson import Lesson
from device.classroom.hub.roster import TOO_MANY_TABLES, Presence, Roster
from device.classroom.hub.store import FILE_NAME, SchoolClass, Store
from device.classroom.protocol.messages import (
    Command,
    HubStatus,
    MatchRules,
    Note,
    Receipt,
    ResultNote,
    Status,
    TableState,
    Verb,
)
from device.classroom.protocol.topics import FromTable
from referee.inputs import InputError
from referee.messages import Message
from referee.tournament.tournament import Tournament

log = logging.getLogger(__name__)

TICK_S = 0.08
"""Screens are told at most this often, so their cost does not grow with the rate of messages."""
CLOSE_S = 1.0

NO_CLASS = Message("no_class", "There is no tournament yet. Begin with the class list.")


class Wire(Protocol):
    """The way to the tables that have their own box. No method may block."""

    def tell(self, name: str, note: Command | Receipt) -> None: ...

    def announce(self) -> None:
        """Publishes `Hub.status` again."""

    def wipe(self, name: str, channels: Iterable[FromTable]) -> None:
        """Clears what the broker retains of a table."""

    def mirror(self, name: str, channel: FromTable, note: Note) -> None:
        """Publishes a hosted table's news for other listeners."""


@dataclass(frozen=True)
class Overview:
    now: float
    tables: list[Presence]
    sheet: Sheet | None
    match_rules: MatchRules | None
    left_s: float | None
    warning: Message | None


class Hub:
    """Safe to call from any thread. Without a folder it keeps nothing."""

    def __init__(self, data: Path | None, now: Callable[[], float] = time.monotonic, rest_s: float = REST_S):
        self.wire: Wire | None = None
        self.hosted: dict[str, HostedTable] = {}
        """By name. Replaced, never changed, so it can be read without the lock."""
        self._data, self._now = data, now
        self._lock = threading.RLock()
        self._store = Store(data / FILE_NAME if data else None)
        self._roster, self._lesson = Roster(self._store), Lesson(self._store, now)
        self._dispatcher = Dispatcher(self._roster, rest_s)
        school_class = self._store.school_class()
        self._competition = Competition(self._store, school_class) if school_class else None
        self._listeners: list[Callable[[], None]] = []
        self._changed = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="hub", daemon=True)

    def __enter__(self) -> Self:
        for table in list(self._roster.values()):
            if table.key:
                self._host(table.name, table.key)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join(CLOSE_S)
        for hosted in self.hosted.values():
            hosted.close()
        self._store.close()

    def subscribe(self, listener: Callable[[], None]) -> None:
        """The listener hears that something has changed, and must not block."""
        self._listeners.append(listener)

    @property
    def overview(self) -> Overview:
        with self._lock:
            lesson, tables = self._lesson, self._roster.in_order()
            return Overview(self._now(), tables, self.sheet, lesson.rules, lesson.left_s, self._store.warning)

    @property
    def sheet(self) -> Sheet | None:
        return self._competition.sheet if self._competition else None

    @property
    def status(self) -> HubStatus:
        return HubStatus(online=True, deleted_classes=self._lesson.deleted_classes)

    # What the tables say.

    def hear(self, name: str, note: Note, source: Literal["box", "retained", "hosted"] = "box") -> None:
        """Only a box that speaks now is online: what the broker retains may have outlived it."""
        hosted = source == "hosted"
        with self._changing():
            if hosted and name not in self._roster:
                return  # Removed a moment ago.
            if self._roster.enrol(name).hosted != hosted:  # A box with a hosted table's name, or an echo.
                if isinstance(note, Status):
                    self._roster.amend(name, name_in_use=note.online)
            elif isinstance(note, Status):
                if not note.online:
                    self._roster.amend(name, online=False)
            elif isinstance(note, TableState):
                self._hear_state(name, note)
                if source == "box":
                    self._roster.amend(name, online=True)
            elif isinstance(note, ResultNote):
                self._count(name, note)

    def lose_boxes(self) -> None:
        """The broker has come or gone, so no box is online until it says so."""
        with self._changing():
            for name in self._roster.keys() - self.hosted.keys():
                self._roster.amend(name, online=False)

    # What the teacher does.

    def command(self, verb: Verb, name: str | None = None) -> int:
        """Tells one table, or all, at once or never. Gives how many were told."""
        with self._lock:
            sheet = self.sheet
            booked = sheet.at_tables if sheet and sheet.under_way else None
            told = 0
            for table in self._roster.values():
                if name not in (None, table.name) or not table.state or not (table.online or table.hosted):
                    continue
                # "Start all" must not tie up a table that has no tablet, or that awaits its next fixture.
                spare = not table.online or (booked is not None and table.name not in booked)
                if verb == "start" and name is None and spare and not table.state.in_play:
                    continue
                self._tell(table.name, Command(do=verb, session=table.state.session, match=table.state.match))
                told += 1
            return told

    def set_rules(self, rules: MatchRules) -> None:
        with self._changing():
            self._lesson.set_rules(rules)
            for name in self._roster:
                self._roster.amend(name, needs_rules=True)

    def set_countdown(self, left_s: float | None) -> None:
        with self._changing():
            self._lesson.count_down(left_s)

    def host_tables(self, count: int, named: Callable[[int], str]) -> None:
        """Adds tap-only tables, each with the lowest number whose name is free."""
        with self._changing():
            if len(self.hosted) + count > MOST_HOSTED:
                raise InputError(TOO_MANY_TABLES)
            names = (table_name(named(number)) for number in range(1, len(self._roster) + count + 1))
            for name in [name for name in names if name not in self._roster][:count]:
                key = secrets.token_urlsafe(12)
                self._roster.enrol(name, key)
                self._host(name, key)

    def remove_table(self, name: str) -> None:
        """A hosted table is deleted. A box comes back by itself if it is switched on."""
        with self._changing():
            if self._competition and (fixture := self._competition.sheet.at_tables.get(name)):
                self._competition.play_again(fixture.key)
            self._roster.drop(name)
            hosted = self.hosted.get(name)
            self.hosted = {other: table for other, table in self.hosted.items() if other != name}
        if hosted:
            hosted.delete()
        elif self.wire:
            self.wire.wipe(name, ("status", "state"))

    def draw(self, tournament: Tournament) -> None:
        """Begins a tournament for the class, in place of any earlier one."""
        with self._changing():
            before = self.sheet.school_class if self.sheet else None
            known_as, edition = (before.id, before.edition + 1) if before else (secrets.token_hex(6), 1)
            school_class = SchoolClass(id=known_as, edition=edition, tournament=tournament)
            self._store.replace_class(school_class)
            self._competition = Competition(self._store, school_class)

    @contextmanager
    def competition(self) -> Iterator[Competition]:
        with self._changing():
            if self._competition is None:
                raise InputError(NO_CLASS)
            yield self._competition

    def send_out(self) -> int:
        with self.competition() as competition:
            return self._dispatcher.send_out(competition)

    def delete_class(self) -> None:
        """Removes the pupils' names here and from the broker, and from each table when it next hears."""
        with self.competition() as competition:
            self._lesson.note_deleted(competition.sheet.school_class.id)
            self._store.replace_class(None)
            self._competition = None
            for hosted in self.hosted.values():
                hosted.member.receive(self.status)
            for name in self._roster.keys() - self.hosted.keys():
                self._roster.amend(name, state=None)
                if self.wire:
                    self.wire.wipe(name, ("state",))
            if self.wire:
                self.wire.announce()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            self._changed = True
            yield

    def _host(self, name: str, key: str) -> None:
        hosted = HostedTable(name, key, self._data, partial(self._hear_hosted, name))
        hosted.member.receive(self.status)
        self.hosted = self.hosted | {name: hosted}

    def _hear_hosted(self, name: str, channel: FromTable, note: Note) -> None:
        self.hear(name, note, "hosted")
        if self.wire and channel != "results":
            self.wire.mirror(name, channel, note)

    def _tell(self, name: str, note: Command | Receipt) -> None:
        if name in self.hosted:
            self.hosted[name].member.receive(note)
        elif self.wire:
            self.wire.tell(name, note)

    def _hear_state(self, name: str, state: TableState) -> None:
        if (
            not self._store.saved()
        ):  # Its results are counted but get no receipt. It must still be given matches.
            state = state.model_copy(update={"unsent_results": 0})
        self._roster.amend(name, state=state, heard_at=self._now())

    def _count(self, name: str, note: ResultNote) -> None:
        if self._competition and (fixture := self._competition.report(name, note)):
            self._dispatcher.note_result(name, fixture, self._now())
        if self._store.saved():  # Otherwise the table keeps the result, and offers it again.
            self._tell(name, Receipt(match=note.match, revision=note.revision))

    def _run(self) -> None:
        while not self._stop.wait(TICK_S):
            try:
                self.tick()
            except Exception:  # The lesson must go on.
                log.exception("The hub's loop failed")

    def tick(self) -> None:
        """One turn of the hub's own thread."""
        for hosted in self.hosted.values():
            hosted.table.tick()
        with self._lock:
            now = self._now()
            self._take_the_register(now)
            self._changed |= self._lesson.tick()
            competition = self._competition
            if competition and competition.sheet.school_class.automatic and self._lesson.left_s != 0:
                self._changed |= self._dispatcher.send_out(competition, now) > 0
            for name, command in self._dispatcher.commands(self.sheet, self._lesson.rules, now):
                self._tell(name, command)
            changed, self._changed = self._changed, False
        for listener in self._listeners if changed else ():
            listener()

    def _take_the_register(self, now: float) -> None:
        found = dict.fromkeys(self._roster.silent(now), False)
        found |= {name: hosted.attended() for name, hosted in self.hosted.items()}
        for name, online in found.items():
            if self._roster[name].online != online:
                self._roster.amend(name, online=online)
                self._changed = True
