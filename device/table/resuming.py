"""Bringing the last match back from the journal."""

import logging
from dataclasses import dataclass
from typing import Any

from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal, MatchRecord, is_whole
from device.table.snapshot import Play
from referee.board import Board, parse_board
from referee.match import Match

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Resumed:
    record: MatchRecord
    board: Board
    match: Match[Any]
    entries: int
    last: Play | None


def resume_latest(journal: Journal, shelf: Shelf) -> Resumed | None:
    """None if there is no match, or it cannot go on. It then stays in the history as it was called."""
    match_id = journal.latest_id()
    try:
        record = journal.match(match_id) if match_id else None
        return _replay(record, journal, shelf) if record else None
    except (ValueError, KeyError, TypeError) as error:
        log.warning("Match %s cannot be resumed: %s", match_id, error)
        return None


def _replay(record: MatchRecord, journal: Journal, shelf: Shelf) -> Resumed:
    board = parse_board(record.board, shelf.path(record.setup.board))
    match, last = Match.on(board, record.setup.rules), None
    entries = journal.entries(record.id)
    if not is_whole(record, entries):
        journal.report_damage()
        raise ValueError("some of its rulings are lost")
    for entry in entries:
        if not entry.refused:
            ruling = match.play(entry.ruling["action"])
            if ruling.refused:
                raise ValueError("today's rules refuse one of its plays")
            match = ruling.match
            last = Play(entry.number, entry.source, ruling) if ruling.calls else last
    replayed = match.public_state()
    if record.state and any(replayed[key] != record.state[key] for key in ("score", "shootout", "winner")):
        raise ValueError("today's rules give it another score")
    return Resumed(record, board, match, entries[-1].number if entries else 0, last)
