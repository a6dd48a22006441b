"""Each game's story. A game without one has its goals told, and nothing else."""

from collections.abc import Iterable
from pathlib import Path

from device.storage.journal import Entry, MatchRecord
from referee.board import parse_board
from web.history.billon import BillonStory
from web.history.story import Story
from web.history.striker import StrikerStory

STORIES: dict[str, type[Story]] = {"billon": BillonStory, "striker": StrikerStory}


def story_of(record: MatchRecord, entries: Iterable[Entry]) -> Story:
    """On the board as it was then. Raises InputError if damage has spoilt that."""
    board = parse_board(record.board, Path(record.id))
    return STORIES.get(record.board["game"], Story)(board.layout, board.size_mm, entries)
