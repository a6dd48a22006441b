"""The tournament as rows for a spreadsheet."""

from collections.abc import Iterator

from device.classroom.hub.records import Booking
from device.classroom.hub.sheet import Sheet
from referee.messages import Message, Translate

STANDINGS_HEADINGS = (
    Message("heading", "Place"),
    Message("heading", "Team"),
    Message("heading", "Pupils"),
    Message("heading", "Played"),
    Message("heading", "Won"),
    Message("heading", "Drawn"),
    Message("heading", "Lost"),
    Message("heading", "Goals for"),
    Message("heading", "Goals against"),
    Message("heading", "Goal difference"),
    Message("heading", "Points"),
)
RESULTS_HEADINGS = (
    Message("heading", "Round"),
    Message("heading", "Blue team"),
    Message("heading", "Yellow team"),
    Message("heading", "Blue goals"),
    Message("heading", "Yellow goals"),
    Message("heading", "Blue shoot-out goals"),
    Message("heading", "Yellow shoot-out goals"),
    Message("heading", "Winner"),
    Message("heading", "Table"),
    Message("heading", "Note"),
)

Rows = Iterator[list[object]]


def mark_of(booking: Booking) -> Message | None:
    """How a result came about, unless it was simply played."""
    if booking.entered:
        return Message("entered", "Entered by you")
    return Message("corrected_result", "Corrected") if booking.played and booking.played.corrected else None


def standings(sheet: Sheet, translate: Translate) -> Rows:
    yield [heading.say(translate) for heading in STANDINGS_HEADINGS]
    for line in sheet.standings:
        team = sheet.tournament.teams[line.team]
        matches = [line.played, line.won, line.drawn, line.lost]
        goals = [line.scored, line.conceded, line.difference]
        yield [line.place, team.name, " / ".join(team.pupils), *matches, *goals, line.points]


def results(sheet: Sheet, translate: Translate) -> Rows:
    """Each number has its own cell, since a spreadsheet reads 2-1 as a date."""

    def name(team: int | None) -> str:
        return "" if team is None else sheet.tournament.teams[team].name

    yield [heading.say(translate) for heading in RESULTS_HEADINGS]
    for fixture in sheet.fixtures:
        if not fixture.bye:
            result, table = fixture.result, sheet.booking(fixture).table
            mark = mark_of(sheet.booking(fixture))
            note = mark.say(translate) if mark else ""
            tallies = (result.score, result.shootout) if result else ()
            goals = tuple(each for tally in tallies for each in (tally.home, tally.away)) or ("",) * 4
            yield [
                fixture.round,
                name(fixture.home),
                name(fixture.away),
                *goals,
                name(fixture.winner),
                table,
                note,
            ]
