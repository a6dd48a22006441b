"""A tournament under way: which fixture is at which table, and which results count."""

from collections.abc import Collection, Sequence

from device.classroom.hub.records import Booking, SchoolClass
from device.classroom.hub.sheet import Sheet
from device.classroom.hub.store import Store
from device.classroom.protocol.messages import ResultNote
from referee.tournament.fixtures import Fixture, Result


class Competition:
    """Every change is stored before it shows. The hub calls it from one thread at a time."""

    def __init__(self, store: Store, school_class: SchoolClass) -> None:
        self._store = store
        self.sheet = Sheet(school_class, store.bookings(school_class.id))

    def change(self, **changes: object) -> None:
        """Changes fields of the class."""
        school_class = self.sheet.school_class.model_copy(update=changes)
        pupils = {pupil for team in school_class.tournament.teams for pupil in team.pupils}
        readings = {pupil: reading for pupil, reading in school_class.readings.items() if pupil in pupils}
        school_class = school_class.model_copy(update={"readings": readings})
        self._store.keep_class(school_class)
        self.sheet = Sheet(school_class, self.sheet.bookings)
        self._withdraw_lapsed()

    def end(self, ended: bool) -> None:
        """Results that come after the end are put by, and count only if the tournament is reopened."""
        self.change(tournament=self.sheet.tournament.model_copy(update={"ended": ended}))
        for key, booking in self.sheet.bookings.items():
            if not ended and booking.latest and not booking.played:
                self._book({key: _counting(booking, booking.latest)})

    def report(self, table: str, note: ResultNote) -> Fixture | None:
        """Counts a match as it first ended, however often and in whatever order its revisions come.

        Gives the fixture if it has just got its result.
        """
        key = self.sheet.key_of(note.fixture)
        if key is None or (booking := self.sheet.bookings[key]).table != table:
            return None
        if booking.latest and booking.latest.match == note.match and booking.latest.revision >= note.revision:
            return None
        if self.sheet.tournament.ended and not booking.played:
            self._book({key: booking.model_copy(update={"latest": note})})
            return None
        self._book({key: _counting(booking, note)})
        fixture = self.sheet.by_key.get(key)
        return fixture if fixture and fixture.result and not booking.result else None

    def settle(self, key: str, accepted: bool) -> None:
        """The teacher's answer to a table that has changed a finished result."""
        booking = self.sheet.booking(self.sheet.fixture(key))
        if booking.disputed and booking.latest:
            played = booking.latest.result.model_copy(update={"corrected": True})
            changes = {"played": played, "entered": None} if accepted else {}
            self._book({key: booking.model_copy(update={**changes, "disputed": False})})

    def enter(self, key: str, result: Result) -> None:
        booking = self.sheet.booking(self.sheet.fixture(key))
        self._book({key: booking.model_copy(update={"entered": result, "disputed": False})})

    def play_again(self, key: str) -> None:
        """Takes a fixture back from its table, and drops its result."""
        booking = self.sheet.booking(self.sheet.fixture(key))
        self._book({key: Booking(attempt=booking.attempt + 1)})

    def withdraw(self, table: str | None = None) -> None:
        """Takes back the unfinished fixture of one table, or of all."""
        bookings = self.sheet.bookings.items()
        held = {
            key: b
            for key, b in bookings
            if b.table and table in (None, b.table) and not (b.result or b.latest)
        }
        self._book({key: Booking(attempt=booking.attempt + 1) for key, booking in held.items()})

    def send_out(
        self, tables: Sequence[str], resting: Collection[int] = (), limit_s: int | None = None
    ) -> int:
        """Gives a fixture to as many of the free `tables` as it can, and says how many."""
        sheet = self.sheet
        busy = {*resting, *(team for fixture in sheet.at_tables.values() for team in fixture.teams)}
        playable = sheet.tournament.next_fixtures(sheet.fixtures, busy)
        booked = {
            fixture.key: sheet.booking(fixture).model_copy(update={"table": table, "limit_s": limit_s})
            for table, fixture in zip(tables, playable, strict=False)
        }
        self._book(booked)
        return len(booked)

    def _book(self, changed: dict[str, Booking]) -> None:
        if changed:
            self._store.keep_bookings(self.sheet.school_class.id, changed)
            self.sheet = Sheet(self.sheet.school_class, self.sheet.bookings | changed)
            self._withdraw_lapsed()

    def _withdraw_lapsed(self) -> None:
        """A pairing that a correction or a drop-out has undone gives up its table."""
        sheet = self.sheet
        playable = {fixture.key for fixture in sheet.fixtures if fixture.playable}
        waiting = {
            key: booking for key, booking in sheet.bookings.items() if booking.table and not booking.result
        }
        self._book({key: Booking(attempt=b.attempt + 1) for key, b in waiting.items() if key not in playable})


def _counting(booking: Booking, note: ResultNote) -> Booking:
    played = booking.played or note.first or (note.result if note.winner else None)
    stands = booking.entered or played
    changed = stands is not None and (note.score, note.shootout) != (stands.score, stands.shootout)
    overruled = booking.entered is not None and booking.played is None
    disputed = note.winner is not None and changed and not overruled
    return booking.model_copy(update={"played": played, "latest": note, "disputed": disputed})
