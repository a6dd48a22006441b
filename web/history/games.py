"""Each game's story. A game without one has its goals told, and nothing else."""

from collections.abc import Iterable
from pathlib import Path

from device.storage.journal import Entry, MatchRecord
from device.storage.schema import UNUSABLE_ROW
from referee.board import parse_board
from web.history.billon import BillonStory
from web.history.story import Story
from web.history.striker import StrikerStory

STORIES: dict[str, type[Story]] = {"billon": BillonStory, "striker": StrikerStory}


def story_of(record: MatchRecord, entries: Iterable[Entry]) -> Story:
    """On the board as it was then. Damage to a match stored without checksums leaves a story of no plays."""
    try:
        board = parse_board(record.board, Path(record.id))
        story = STORIES.get(record.board["game"], Story)(board.layout, board.size_mm, entries)
        story.read_through()
    except (*UNUSABLE_ROW, StopIteration):
        return Story(None, (1, 1), [])
    return story
