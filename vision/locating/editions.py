"""Telling which edition of a printed board lies on the table, from the ids of its markers."""

import cv2

from referee.board import Board
from vision.locating.markers import find_markers
from vision.reports import Frame, Image

LEAST_LEAD = 2
"""Markers by which an edition must lead all others. One alone may be a chance pattern, and is gone by only
until an edition has first been seen for sure."""
LOOK_EVERY_S = 1.0
"""A look costs as much as several frames' refereeing."""


class EditionSpotter:
    """Looks until it has seen which edition is in use, and again only after the board has been lost."""

    def __init__(self, board: Board) -> None:
        self._editions = [*board.editions().values(), board]
        self._edition = board
        self._is_sure = self._was_ever_sure = False
        self._looked_t: float | None = None

    def edition(self, frame: Frame, board_in_sight: bool) -> Board:
        """The board to learn the pictures of. It is the same object until another edition is seen."""
        self._is_sure &= board_in_sight
        is_due = self._looked_t is None or abs(frame.t - self._looked_t) >= LOOK_EVERY_S
        if is_due and not self._is_sure:
            self._looked_t = frame.t
            shown, lead = _leader(self._editions, frame.pixels)
            self._is_sure = lead >= LEAST_LEAD
            if self._is_sure or (lead and not self._was_ever_sure):
                self._edition = shown
            self._was_ever_sure |= self._is_sure
        return self._edition


def edition_shown(board: Board, pixels: Image) -> Board:
    """The edition in one picture; `board` itself if the picture does not tell."""
    return _leader([*board.editions().values(), board], pixels)[0]


def _leader(editions: list[Board], pixels: Image) -> tuple[Board, int]:
    """The edition with most of its markers in the picture, and by how many it leads. The last wins a tie."""
    # A match stored by an earlier release lists the markers of what is now an edition, which comes first.
    by_ids = {frozenset(marker.id for marker in edition.markers): edition for edition in reversed(editions)}
    best = editions[-1], 0
    if len(by_ids) == 1:
        return best
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    for picture in (grey, cv2.flip(grey, 1)):
        seen = set(find_markers(picture, editions[-1].marker_dictionary))
        first, second, *_ = sorted(by_ids, key=lambda ids: -len(ids & seen))
        if (lead := len(first & seen) - len(second & seen)) > best[1]:
            best = by_ids[first], lead
        if lead >= LEAST_LEAD:
            break
    return best
