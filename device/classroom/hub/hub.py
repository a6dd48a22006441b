"""The hub: the one lock and the one thread around the room's tables, the lesson and its classes."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from device.classroom.hub.classes import Classes
from device.classroom.hub.commanding import Commander, Delivery
from device.classroom.hub.competition import Competition
from device.classroom.hub.dispatch import REST_S, Dispatcher
from device.classroom.hub.hosting import HostedTable
from device.classroom.hub.lesson import Lesson
from device.classroom.hub.records import KeptLesson, SchoolClass, Scoring
from device.classroom.hub.roster import Presence, Roster
from device.classroom.hub.set_ups import SetUps
from device.classroom.hub.sheet import Sheet
from device.classroom.hub.store import FILE_NAME, Store
from device.classroom.hub.tables import Source, Tables
from device.classroom.protocol.messages import (
    HubStatus,
    MatchRules,
    Note,
    Receipt,
    ResultNote,
    TableState,
    Verb,
    class_of,
)
from referee.messages import Message
from referee.tournament.tournament import Tournament

log = logging.getLogger(__name__)

TICK_S = 0.08
"""Screens are told at most this often, so their cost does not grow with the rate of messages."""
RETRY_S = 2.0
"""How often a disk that refuses is tried again."""
CLOSE_S = 1.0


@dataclass(frozen=True)
class Overview:
    now: float
    tables: list[Presence]
    sheet: Sheet | None
    saved_classes: list[SchoolClass]
    lesson: KeptLesson
    left_s: float | None
    warning: Message | None
    not_paused: list[str]
    erased_here: bool
    """Whether the hub's own files are rid of every deleted class."""

    @property
    def yet_to_erase(self) -> list[str]:
        """The tables that may still hold a deleted class's names."""
        return [t.name for t in self.tables if not t.kept.classes.isdisjoint(self.lesson.deleted_classes)]


class Hub:
    """Safe to call from any thread. Without a folder it keeps nothing."""

    def __init__(self, data: Path | None, now: Callable[[], float] = time.monotonic, rest_s: float = REST_S):
        self.data, self._now = data, now
        self._lock = threading.RLock()
        self._store = Store(data / FILE_NAME if data else None)
        self._roster, self._lesson = Roster(self._store), Lesson(self._store, now)
        self._classes = Classes(self._store, self._lesson)
        self.tables = Tables(self._roster, data, self.hear, now)
        self._dispatcher = Dispatcher(self._roster, self._lesson, rest_s)
        self._set_ups = SetUps(self._roster, self._lesson, self._classes)
        self._commander = Commander(self._roster, self.tables, self._set_ups)
        self._listeners: list[Callable[[], None]] = []
        self._changed, self._erased, self._retried_at = False, self._classes.erased(), now()
        self._shown: object = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="hub", daemon=True)

    def __enter__(self) -> Self:
        with self._lock:
            self.tables.host(self.status)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join(CLOSE_S)
        for hosted in self.hosted.values():
            hosted.close()
        with self._lock:
            self._store.close()

    def subscribe(self, listener: Callable[[], None]) -> None:
        """The listener hears that something has changed, and must not block."""
        self._listeners.append(listener)

    @property
    def overview(self) -> Overview:
        with self._lock:
            return Overview(
                now=self._now(),
                tables=self._roster.in_order(),
                sheet=self.sheet,
                saved_classes=self._classes.put_away,
                lesson=self._lesson.kept,
                left_s=self._lesson.left_s,
                warning=self._store.warning,
                not_paused=self._commander.not_paused(self._now()),
                erased_here=self._erased,
            )

    @property
    def hosted(self) -> dict[str, HostedTable]:
        return self.tables.hosted

    @property
    def sheet(self) -> Sheet | None:
        competition = self._classes.open
        return competition.sheet if competition else None

    @property
    def status(self) -> HubStatus:
        return HubStatus(online=True, deleted_classes=self._lesson.kept.deleted_classes)

    # What the tables say.

    def hear(self, name: str, note: Note, source: Source = "box", signer: str | None = None) -> None:
        with self._changing():
            if isinstance(note, TableState) and note.unsent_results and not self._store.saved():
                # Its results are counted but get no receipt, and it must still be given matches.
                note = note.model_copy(update={"unsent_results": 0})
            if self.tables.admit(name, note, source, signer) and isinstance(note, ResultNote):
                competition = self._classes.get(class_of(note.fixture))
                if competition and (fixture := competition.report(name, note)):
                    self._dispatcher.note_result(name, fixture, self._now())
                if self._store.saved():  # Otherwise the table keeps the result, and offers it again.
                    self.tables.tell(name, Receipt(match=note.match, revision=note.revision))

    def lose_boxes(self) -> None:
        """The broker has come or gone, so no box is online until it says so."""
        with self._changing():
            for box in self._roster.boxes():
                self._roster.amend(box.name, online=False)

    # What the teacher does.

    def command(self, verb: Verb, name: str | None = None) -> Delivery:
        """Starting a room in which no table has a fixture first sends it the next ones."""
        with self._changing():
            competition = self._classes.open
            if verb == "start" and name is None and competition and not competition.sheet.at_tables:
                self._dispatcher.send_now(competition)
            return self._commander.command(verb, name, self.sheet, self._now())

    def set_rules(self, rules: MatchRules, scoring: Scoring | None = None, board: str | None = None) -> None:
        with self._changing():
            self._lesson.set_rules(rules, scoring or self._lesson.kept.scoring, board)

    def set_countdown(self, left_s: float | None) -> None:
        with self._changing():
            self._lesson.count_down(left_s)

    def add_tables(
        self, count: int, named: Callable[[int], str], kind: Literal["hosted", "paper"] = "hosted"
    ) -> None:
        with self._changing():
            self.tables.add(count, named, kind)
            self.tables.host(self.status)

    def remove_table(self, name: str) -> bool:
        """A box comes back by itself if it is switched on. False if a hosted table's files would not go."""
        with self._changing():
            for competition in self._classes.values():
                competition.withdraw(name)
            hosted = self.tables.remove(name)
        return hosted.delete() if hosted else True

    def draw(
        self, tournament: Tournament, readings: Mapping[str, str] | None = None, lesson_s: int | None = None
    ) -> None:
        with self._changing():
            self._classes.draw(tournament, readings or {}, lesson_s)

    @contextmanager
    def classes(self) -> Iterator[Classes]:
        with self._changing():
            yield self._classes

    @contextmanager
    def competition(self) -> Iterator[Competition]:
        with self._changing():
            yield self._classes.require_open()

    def send_out(self) -> int:
        with self.competition() as competition:
            return self._dispatcher.send_now(competition)

    def delete_class(self, class_id: str | None = None) -> bool:
        """Erases a class, by default the open one: here, on the broker, and at each table once it hears.

        False while the hub's own disk refuses.
        """
        with self._changing():
            class_id = class_id or self._classes.require_open().sheet.school_class.id
            self._classes.delete(class_id, {each for t in self._roster.values() for each in t.kept.classes})
            self.tables.announce_deletion(class_id, self.status)
            self._erased = self._classes.erased()
            return self._erased

    def tick(self) -> None:
        """One turn of the hub's own thread."""
        for hosted in self.hosted.values():
            hosted.table.tick()
        with self._lock:
            now = self._now()
            self._changed |= self.tables.take_the_register() | self._lesson.tick()
            if now - self._retried_at >= RETRY_S:
                self._retried_at = now
                self._store.saved()
                self._erased = self._classes.erased()
            if competition := self._classes.open:
                self._dispatcher.tick(competition, now)
            sheet = self.sheet
            for name, command in self._set_ups.due(now, bool(sheet and self._dispatcher.bell_is_due(sheet))):
                self.tables.tell(name, command)
            shown = sheet and sheet.serial, self._store.warning, self._erased, self._commander.not_paused(now)
            changed, self._changed, self._shown = self._changed or shown != self._shown, False, shown
        for listener in self._listeners if changed else ():
            listener()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            self._changed = True
            yield

    def _run(self) -> None:
        while not self._stop.wait(TICK_S):
            try:
                self.tick()
            except Exception:  # The lesson must go on.
                log.exception("The hub's loop failed")
