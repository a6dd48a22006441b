"""What a table does when the hub says so."""

from contextlib import suppress

from device.classroom.protocol.messages import Command, MatchRules, class_of
from device.storage.match_setup import MatchSetup
from device.table.snapshot import Snapshot
from device.table.table import Table
from referee.inputs import InputError

RECENT_MATCHES = 50
"""How far back to look for the board on which this table last played a game."""


def obey(command: Command, table: Table) -> bool:
    """Says whether the table now has the command's set-up. Raises Stale if the players got in first.

    A command that makes no sense just now does nothing.
    """
    now = table.snapshot
    if command.match not in (None, now.match_id):
        return False
    has_set_up = command.do in ("set_up", "start") and _take_set_up(command, now, table)
    if command.hold or command.do in ("start", "resume", "finish"):
        table.hold(command.hold)
    now = table.snapshot
    match command.do:
        case "start" | "resume" if now.in_play:
            table.resume()
        case "start" if not (now.match.over and command.fixture):
            if now.match.over:
                table.new_match(now.setup.rematch(), now.version)
            table.kick_off(source="hub")
        case "pause":
            table.pause()
        case "finish":
            table.finish()
        case "mute" | "unmute":
            table.mute(command.do == "mute")
    return has_set_up


def set_up(table: Table, setup: MatchSetup, game: str, version: int | None = None) -> None:
    """On the game's own kit if the board has been deleted since."""
    with suppress(InputError):
        return table.new_match(setup, version)
    return table.new_match(setup.model_copy(update={"board": game}), version)


def _take_set_up(command: Command, now: Snapshot, table: Table) -> bool:
    if command.match_rules is None:
        return False
    its_fixture = bool(command.fixture) and command.fixture == now.setup.fixture
    withdrawn = bool(command.withdraws) and command.withdraws == now.setup.fixture
    if its_fixture and (now.in_play or now.match.over):
        if command.teams and command.teams != now.setup.teams:
            table.rename(command.teams)
    elif now.in_play and not withdrawn:
        return False
    elif (setup := _wanted(command, command.match_rules, now, table)) != now.setup or now.match.depth:
        set_up(table, setup, command.match_rules.game, now.version)
    return True


def _wanted(command: Command, chosen: MatchRules, now: Snapshot, table: Table) -> MatchSetup:
    """Without teams in the command, the table keeps its own."""
    kept = now.setup.rematch() if now.match.over else now.setup
    whose = kept.model_dump(include={"teams", "fixture", "class_id"})
    if command.teams:
        class_id = class_of(command.fixture or "") or None
        whose = {"teams": command.teams, "fixture": command.fixture, "class_id": class_id}
    board = command.board or _board_for(chosen.game, now, table)
    return MatchSetup(board=board, **whose, **chosen.model_dump(exclude={"game"}))


def _board_for(game: str, now: Snapshot, table: Table) -> str:
    if now.board.game == game:
        return now.setup.board
    recent = table.journal.matches(RECENT_MATCHES)
    return next((each.setup.board for each in recent if each.board.get("game") == game), game)
