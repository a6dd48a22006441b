"""Telling which edition of a printed board lies on the table, from the ids of its markers."""

import cv2

from referee.board import Board
from vision.locating.markers import find_markers
from vision.reports import Frame, Image

LEAST_LEAD = 2
"""Markers by which an edition must lead all others. One alone may be a chance pattern."""
LOOK_EVERY_S = 1.0
"""A look costs as much as several frames' refereeing."""


class EditionSpotter:
    """Looks until it has seen which edition is in use, and again only after the board has been lost."""

    def __init__(self, board: Board) -> None:
        self._editions = [*board.editions().values(), board]
        self._edition = board
        self._is_sure = False
        self._looked_t: float | None = None

    def edition(self, frame: Frame, board_in_sight: bool) -> Board:
        """The board to learn the pictures of. It is the same object until another edition is seen."""
        self._is_sure &= board_in_sight
        is_due = self._looked_t is None or abs(frame.t - self._looked_t) >= LOOK_EVERY_S
        if is_due and not self._is_sure:
            self._looked_t = frame.t
            if shown := _shown(self._editions, frame.pixels):
                self._edition, self._is_sure = shown, True
        return self._edition


def edition_shown(board: Board, pixels: Image) -> Board:
    """The edition in one picture; `board` itself if the picture does not tell."""
    return _shown([*board.editions().values(), board], pixels) or board


def _shown(editions: list[Board], pixels: Image) -> Board | None:
    # A match stored by an earlier release lists the markers of what is now an edition, which comes first.
    by_ids = {frozenset(marker.id for marker in edition.markers): edition for edition in reversed(editions)}
    if len(by_ids) == 1:
        return None
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    for picture in (grey, cv2.flip(grey, 1)):
        seen = set(find_markers(picture, editions[-1].marker_dictionary))
        first, second, *_ = sorted(by_ids, key=lambda ids: -len(ids & seen))
        if len(first & seen) - len(second & seen) >= LEAST_LEAD:
            return by_ids[first]
    return None
