"""What a table does when the hub says so."""

from collections.abc import Collection
from contextlib import suppress

from device.classroom.protocol.messages import Command, MatchRules, class_of
from device.storage.journal import Journal
from device.table.setup import MatchSetup
from device.table.snapshot import Snapshot
from device.table.table import Table
from referee.inputs import InputError

RECENT_MATCHES = 50
"""How far back to look for the board on which this table last played a game."""


def obey(command: Command, table: Table, journal: Journal) -> None:
    """A command that makes no sense just now does nothing. Raises Stale if the players got in first."""
    now = table.snapshot
    if command.match not in (None, now.match_id):
        return
    in_play = now.match.depth > 0 and not now.match.over
    match command.do:
        case "start" if in_play:
            table.resume()
        case "start" if now.match.over:
            table.new_match(now.setup.rematch(), now.version)
            table.roll(source="hub")
        case "start":
            table.roll(now.version, "hub")
        case "pause":
            table.pause()
        case "finish" if in_play:
            table.tap({"do": "time_up"}, source="hub")
        case "mute" | "unmute":
            table.mute(command.do == "mute")
        case "set_up" if command.match_rules and not in_play:
            _set_up(command, command.match_rules, now, table, journal)


def _set_up(command: Command, chosen: MatchRules, now: Snapshot, table: Table, journal: Journal) -> None:
    if command.fixture and command.fixture == now.setup.fixture and now.match.over:
        return  # Said twice: this fixture has been played.
    waiting = now.setup.rematch() if now.match.over else now.setup
    teams, fixture = (command.teams, command.fixture) if command.teams else (waiting.teams, waiting.fixture)
    setup = MatchSetup(board=chosen.game, teams=teams, fixture=fixture, **chosen.model_dump(exclude={"game"}))
    with suppress(InputError):  # The board has since been deleted, which leaves the kit's.
        table.new_match(
            setup.model_copy(update={"board": _board_for(chosen.game, now, journal)}), now.version
        )
        return
    table.new_match(setup, now.version)


def _board_for(game: str, now: Snapshot, journal: Journal) -> str:
    if now.board.game == game:
        return now.setup.board
    played = (each.setup.board for each in journal.matches(RECENT_MATCHES) if each.board.get("game") == game)
    return next(played, game)


def forget_classes(classes: Collection[str], table: Table, journal: Journal) -> None:
    """Deletes the classes' matches, and rematches between the same teams, since they hold pupils' names."""
    now = table.snapshot
    setups = {now.match_id: now.setup} | {record.id: record.setup for record in journal.matches()}
    theirs = {key for key, setup in setups.items() if setup.fixture and class_of(setup.fixture) in classes}
    teams = {setups[key].teams for key in theirs}
    theirs |= {key for key, setup in setups.items() if not setup.fixture and setup.teams in teams}
    for match_id in theirs:
        table.delete_match(match_id)
