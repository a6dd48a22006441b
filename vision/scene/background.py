"""The table behind the hands: as it is when empty, and with the pieces that have come to rest on it."""

import cv2
import numpy as np

from vision.locating.view import Array
from vision.scene import masks
from vision.scene.bare import Reference
from vision.scene.grid import BOARD_CELLS, Cells, Grid, blocks_of, by_block, cells_of, part_of
from vision.scene.hands import FINGERTIP_MM2

SETTLE_S = 0.25
"""What lies still this long, clear of any arm, becomes part of the background."""
REFIT_EVERY_S = 12.0
REFIT_SHARE = 0.12
"""The empty board is fitted again this often, and as soon as more of it than two cards has a new look."""
GHOST_EDGE = 0.25
"""A thing's outline is sharper than the table's was there, by this share of what counts as a change."""


class Background:
    """Compares the scene's picture with both backgrounds. It shares the arrays that it is made with."""

    def __init__(
        self, reference: Reference, grid: Grid, picture: Array, tolerance: Array, moved_t: Array
    ) -> None:
        self._reference, self._grid = reference, grid
        self._picture, self._tolerance, self._moved_t = picture, tolerance, moved_t
        self.settled, self.empty = picture.copy(), picture.copy()
        self.unsettled, self.differs, self.solid, self.edges = np.zeros((4, *grid.shape), np.uint8)
        """Masks of what is unlike `settled`, unlike `empty`, and unlike both without being a shadow; and the
        edges of the print and of resting pieces, which every tremor makes flicker."""
        self.block_edges = by_block(self.edges)
        self.piece: Cells | None = None
        """Where one is known or expected to lie. What shows there is not learnt as the board."""
        self.refit(float(moved_t.max()))

    def _unlike(self, other: Array, cells: Cells) -> Array:
        return masks.despeckled(masks.unlike(self._picture[cells], other[cells], self._tolerance[cells]))

    def compare(self, cells: Cells) -> None:
        """Call it once these cells of the picture have been redrawn."""
        self.unsettled[cells] = self._unlike(self.settled, cells)
        self.differs[cells] = self._unlike(self.empty, cells)
        self.solid[cells] = changed = self.unsettled[cells] & self.differs[cells]
        if cv2.countNonZero(changed):
            box = masks.bounds(changed)
            shadows = masks.shaded(
                self._picture[cells][box], self.settled[cells][box], self.edges[cells][box]
            )
            solid = masks.despeckled(cv2.subtract(changed[box], shadows))
            self.solid[cells][box] = cv2.morphologyEx(solid, cv2.MORPH_CLOSE, masks.SQUARE)

    def settle(self, arms: Array, t: float) -> None:
        """Takes in what has come to rest."""
        unsettled = cv2.subtract(cv2.dilate(self.unsettled, masks.SQUARE), _beside(arms))
        cells = masks.bounds(unsettled)
        settling: Array = unsettled[cells] * self._is_still(cells, t)
        if settling.any():
            cv2.copyTo(self._picture[cells], settling, self.settled[cells])
            self.unsettled[cells] &= ~settling
            self.solid[cells] &= ~settling
            self._trace_edges(cells_of(blocks_of(part_of(cells, masks.bounds(settling)))))

    def follow_slow_changes(self, arms: Array, t: float) -> bool:
        """Averages noise away and keeps the empty table up to date. Tells whether that has been redrawn."""
        busy = cv2.dilate(self.unsettled, masks.SQUARE) | _beside(arms)
        same = cv2.subtract(self._is_still(self._grid.all, t).view(np.uint8), busy)
        cv2.copyTo(cv2.addWeighted(self.settled, 0.5, self._picture, 0.5, 0), same, self.settled)
        had_ghosts = self._drop_ghosts(t)
        is_new = self._covered_share() > self._refitted_share + REFIT_SHARE
        if is_due := is_new or t - self._refitted_t >= REFIT_EVERY_S:
            self.refit(t)
        return is_due or had_ghosts

    def _is_still(self, cells: Cells, t: float) -> Array:
        return self._moved_t[cells] < t - SETTLE_S

    def _drop_ghosts(self, t: float) -> bool:
        """Off the board, the empty table is only what was seen at first, and may have had an arm on it.

        A thing has its outline in the picture. Where something has left, the outline is in the old table.
        """
        beside: Array = cv2.dilate(self.differs, masks.SQUARE)
        found = False
        beside[self._grid.board] = 0
        for _, cells, _ in masks.blobs(beside, self._grid, FINGERTIP_MM2):
            if t - self._moved_t[cells].max() < SETTLE_S:
                continue
            rim = cv2.morphologyEx(self.differs[cells], cv2.MORPH_GRADIENT, masks.SQUARE) & beside[cells]
            now, before = (cv2.mean(masks.edges(each[cells]), rim)[0] for each in (self._picture, self.empty))
            if now < before + GHOST_EDGE * self._tolerance[cells].mean():
                for background in (self.empty, self.settled):
                    cv2.copyTo(self._picture[cells], beside[cells], background[cells])
                self._empty_edges[cells] = masks.edges(self.empty[cells])
                self.compare(cells)
                found = True
        return found

    def refit(self, t: float) -> None:
        """Draws the empty table anew."""
        self.bare = self._reference.fitted_to(self.settled, self._grid, self.piece)
        things = cv2.dilate(self.differs | self.unsettled, masks.SQUARE, iterations=2)
        things[self._grid.board] = 0
        self.empty = cv2.copyTo(self.empty, things, self.bare.picture)
        self._empty_edges = masks.edges(self.empty)
        self._trace_edges(self._grid.all)
        self.compare(self._grid.all)
        self._refitted_t, self._refitted_share = t, self._covered_share()

    def _covered_share(self) -> float:
        """Of the board, what has settled and is unlike the empty board."""
        board = self._grid.board
        return cv2.countNonZero(cv2.subtract(self.differs[board], self.unsettled[board])) / BOARD_CELLS

    def _trace_edges(self, cells: Cells) -> None:
        self.edges[cells] = cv2.max(self._empty_edges[cells], masks.edges(self.settled[cells]))
        self.block_edges[blocks_of(cells)] = by_block(self.edges[cells])


def _beside(arms: Array) -> Array:
    return cv2.dilate(arms, masks.SQUARE, iterations=2)
