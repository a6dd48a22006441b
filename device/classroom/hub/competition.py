"""A tournament under way: which fixture is at which table, and which results count."""

import secrets
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from device.classroom.hub.store import Booking, SchoolClass, Store
from device.classroom.protocol.messages import ResultNote
from referee.inputs import InputError
from referee.messages import Message
from referee.tournament.fixtures import Fixture, Result
from referee.tournament.standings import Standing
from referee.tournament.tournament import Tournament

NO_SUCH_FIXTURE = Message("no_such_fixture", "That match is no longer in the tournament.")
UNBOOKED = Booking()
MOST_MATCHES_A_FIXTURE = 10
"""One is usual. The limit keeps a faulty table from filling the disk."""


@dataclass(frozen=True)
class Sheet:
    """The tournament at one moment. Safe to read from any thread."""

    school_class: SchoolClass
    fixtures: list[Fixture]
    bookings: dict[str, Booking]
    serial: str = field(default_factory=lambda: secrets.token_hex(4))
    """Tells a screen that the sheet has changed."""

    @property
    def tournament(self) -> Tournament:
        return self.school_class.tournament

    @cached_property
    def standings(self) -> list[Standing]:
        return self.tournament.standings(self.fixtures)

    @cached_property
    def any_played(self) -> bool:
        return any(fixture.result for fixture in self.fixtures)

    @cached_property
    def needs_a_winner(self) -> bool:
        """A knock-out match has ended level."""
        level = (each for each in self.fixtures if each.result and not self.tournament.draw.settled(each))
        return not self.tournament.ended and any(level)

    @cached_property
    def under_way(self) -> bool:
        return bool(self.begun) and not self.finished

    @cached_property
    def finished(self) -> bool:
        return self.tournament.finished(self.fixtures)

    @cached_property
    def champions(self) -> list[int]:
        return self.tournament.champions(self.fixtures)

    @cached_property
    def at_tables(self) -> dict[str, Fixture]:
        """The fixture that each table has been given and has yet to finish."""
        sent = ((self.booking(fixture).table, fixture) for fixture in self.fixtures if fixture.playable)
        return {} if self.tournament.ended else {table: fixture for table, fixture in sent if table}

    @property
    def begun(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.result or self.booking(fixture).table]

    def booking(self, fixture: Fixture) -> Booking:
        return self.bookings.get(fixture.key, UNBOOKED)

    def fixture(self, key: str) -> Fixture:
        """One whose teams are known."""
        for fixture in self.fixtures:
            if fixture.key == key and len(fixture.teams) == 2:
                return fixture
        raise InputError(NO_SUCH_FIXTURE)

    def ticket(self, key: str) -> str:
        """The id under which a table plays a fixture. Only the newest ticket's result counts."""
        attempt = self.bookings.get(key, UNBOOKED).attempt
        return f"{self.school_class.id}:{self.school_class.edition}:{key}:{attempt}"


class Competition:
    """Every change is stored before it shows. The hub calls it from one thread at a time."""

    def __init__(self, store: Store, school_class: SchoolClass) -> None:
        self._store = store
        self._reported: dict[str, dict[str, ResultNote]] = {}
        """By ticket, then by match."""
        self._results: dict[str, Result] = {}
        self.sheet = Sheet(school_class, [], store.bookings())
        for note in store.results():
            self._reported.setdefault(note.fixture, {})[note.match] = note
        self._count(self.sheet.bookings)

    def change(self, **changes: object) -> None:
        """Changes fields of the class."""
        school_class = self.sheet.school_class.model_copy(update=changes)
        self._store.keep_class(school_class)
        self.sheet = Sheet(school_class, [], self.sheet.bookings)
        self._count(())

    def report(self, table: str, note: ResultNote) -> Fixture | None:
        """Counts a result once, however often and in whatever order its revisions come.

        Gives the fixture if this was news.
        """
        key = next(iter(note.fixture.split(":")[2:]), "")
        if key not in self.sheet.bookings or note.fixture != self.sheet.ticket(key):
            return None
        matches = self._reported.setdefault(note.fixture, {})
        known = matches.get(note.match)
        if (known.revision >= note.revision) if known else len(matches) >= MOST_MATCHES_A_FIXTURE:
            return None
        self._store.keep_result(note)
        matches[note.match] = note
        reopened = note.winner is None and self.sheet.bookings[key].entered is None
        overtaken = self.sheet.at_tables.get(table)
        if reopened and overtaken and overtaken.key != key:  # The table will not take that one now.
            self._book({overtaken.key: self.sheet.booking(overtaken).model_copy(update={"table": None})})
        self._count([key])
        return next((fixture for fixture in self.sheet.fixtures if fixture.key == key), None)

    def enter(self, key: str, result: Result) -> None:
        booking = self.sheet.booking(self.sheet.fixture(key))
        self._book({key: booking.model_copy(update={"entered": result})})

    def play_again(self, key: str) -> None:
        """Takes a fixture back from its table, and drops its result."""
        booking = self.sheet.booking(self.sheet.fixture(key))
        self._book({key: Booking(attempt=booking.attempt + 1)})

    def send_out(self, tables: Sequence[str], resting: Collection[int] = ()) -> int:
        """Gives a fixture to as many of the free `tables` as it can, and says how many."""
        sheet = self.sheet
        busy = {*resting, *(team for fixture in sheet.at_tables.values() for team in fixture.teams)}
        booked = {
            fixture.key: sheet.booking(fixture).model_copy(update={"table": table})
            for table, fixture in zip(
                tables, sheet.tournament.next_fixtures(sheet.fixtures, busy), strict=False
            )
        }
        if booked:
            self._book(booked)
        return len(booked)

    def _book(self, changed: dict[str, Booking]) -> None:
        self._store.keep_bookings(changed)
        self.sheet = Sheet(self.sheet.school_class, self.sheet.fixtures, self.sheet.bookings | changed)
        self._count(changed)

    def _count(self, keys: Iterable[str]) -> None:
        """Decides the result of these fixtures: the teacher's, or else the first finished match's."""
        sheet = self.sheet
        for key in keys:
            notes = self._reported.get(sheet.ticket(key), {}).values()
            played = (Result(score=note.score, shootout=note.shootout) for note in notes if note.winner)
            self._results.pop(key, None)
            if result := sheet.bookings[key].entered or next(played, None):
                self._results[key] = result
        self.sheet = Sheet(sheet.school_class, sheet.tournament.fixtures(self._results), sheet.bookings)
        self._release_lapsed()

    def _release_lapsed(self) -> None:
        """A pairing that a correction has undone gives up its table, in case another brings it back."""
        sheet = self.sheet
        waiting = [
            key for key, booking in sheet.bookings.items() if booking.table and key not in self._results
        ]
        held = {fixture.key for fixture in sheet.at_tables.values()}
        if not sheet.tournament.ended and (lapsed := [key for key in waiting if key not in held]):
            self._book({key: sheet.bookings[key].model_copy(update={"table": None}) for key in lapsed})
