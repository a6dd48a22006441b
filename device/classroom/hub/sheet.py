"""A class's tournament at one moment."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property

from device.classroom.hub.records import Booking, SchoolClass
from referee.inputs import InputError
from referee.messages import Message
from referee.tournament.fixtures import Fixture, Result
from referee.tournament.standings import Standing
from referee.tournament.tournament import Tournament

NO_SUCH_FIXTURE = Message("no_such_fixture", "That match is no longer in the tournament.")
UNBOOKED = Booking()


@dataclass(frozen=True)
class Sheet:
    """Never changed, so it is safe to read from any thread."""

    school_class: SchoolClass
    bookings: dict[str, Booking]
    """By the fixture's key."""
    serial: str = field(default_factory=lambda: secrets.token_hex(4))
    """Tells a screen that the sheet has changed."""

    @property
    def tournament(self) -> Tournament:
        return self.school_class.tournament

    @cached_property
    def results(self) -> dict[str, Result]:
        return {key: booking.result for key, booking in self.bookings.items() if booking.result}

    @cached_property
    def fixtures(self) -> list[Fixture]:
        return self.tournament.fixtures(self.results)

    @cached_property
    def by_key(self) -> dict[str, Fixture]:
        return {fixture.key: fixture for fixture in self.fixtures}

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

    @cached_property
    def disputed(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if self.booking(fixture).disputed]

    @cached_property
    def corrected(self) -> set[str]:
        """The keys of the fixtures whose score the players changed by hand."""
        return {key for key, b in self.bookings.items() if b.played and b.played.corrected and not b.entered}

    @cached_property
    def uneven(self) -> bool:
        """The teams have not all played equally often."""
        return len({line.played for line in self.standings if line.played}) > 1

    @property
    def begun(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.result or self.booking(fixture).table]

    def booking(self, fixture: Fixture) -> Booking:
        return self.bookings.get(fixture.key, UNBOOKED)

    def fixture(self, key: str) -> Fixture:
        """One whose teams are known."""
        if key not in self.by_key or len(self.by_key[key].teams) < 2:
            raise InputError(NO_SUCH_FIXTURE)
        return self.by_key[key]

    def ticket(self, key: str) -> str:
        return self.school_class.ticket(key, self.bookings.get(key, UNBOOKED).attempt)

    def key_of(self, ticket: str) -> str | None:
        """The fixture that a ticket is for, unless it has been withdrawn."""
        key = next(iter(ticket.split(":")[2:]), "")
        return key if key in self.bookings and ticket == self.ticket(key) else None

    def undone_by(self, key: str, result: Result | None) -> list[Fixture]:
        """The later matches, played or begun, that another result for this fixture would cancel."""
        results = {other: each for other, each in (self.results | {key: result}).items() if each}
        still = {fixture.key for fixture in self.tournament.fixtures(results)}
        return [fixture for fixture in self.begun if fixture.key not in still and fixture.key != key]
