"""The table as the latest frame shows it: held still, in one steady light, with what has changed on it."""

import cv2
import numpy as np

from referee.geometry import Point
from vision.lighting.light import Light
from vision.locating import View
from vision.locating.view import Array
from vision.reports import Frame
from vision.scene import masks
from vision.scene.bare import Reference
from vision.scene.evening import Evener
from vision.scene.grid import BOARD_CELLS, Cells, Grid, blocks_of, by_block, cells_of
from vision.scene.hands import FINGERTIP_MM2, find_arms, find_hands
from vision.scene.landmarks import Landmarks
from vision.scene.rectifier import Rectifier
from vision.scene.trouble import is_dark

PRINT_EDGE_SHARE = 0.1
"""This share of a printed edge is forgiven, and as much again for each cell that a sway smears it over."""
BLOCK_SHARE = 0.6
"""A block is redrawn if it has changed by this share of what counts in a cell: its mean has less noise."""
SETTLE_S = 0.25
"""What lies still this long, clear of any arm, becomes part of the background."""
LEARN_EVERY_S = 0.1
LIGHT_EVERY_S = 0.06
LIGHT_SHARE = 0.1
"""The light is measured this often, and at once if more of the blocks change than an arm would change."""
REDRAW_EVERY_S = 0.5
"""The whole grid is redrawn this often. In between, only the blocks that change are."""
GLANCE_CELLS = 3
GLANCE_LEVELS = 5
GLANCE_NOISE = 3.0
"""On a quiet table, a frame is passed over if samples this far apart differ by less than these levels."""
REFIT_EVERY_S = 8.0
REFIT_SOONEST_S = 0.5
REFIT_SHARE = 0.03
"""The empty board is fitted again now and then, and soon once this share of it has settled in a new look."""
GAP_S = 0.35
"""A whole flick fits into a longer gap between frames."""
REPEAT_S = 0.075
"""A camera that sends each picture two or three times holds it for less than this."""


class Scene:
    """Pictures and masks (0 or 255) are on `grid`. They are replaced or rewritten by the next frame."""

    def __init__(self, reference: Reference, view: View, frame: Frame) -> None:
        self.grid = grid = Grid(view)
        self.view = self._found_view = view
        """Where the board lies in this frame."""
        self.frame = frame
        self.interrupted = True
        """Frames were missed before this one, so anything may have happened."""
        self.relit = True
        """The board has been found anew: earlier pictures, and their grid, are not comparable with these."""
        self.repeated = False
        """The frame is the last one over again, in the middle of a movement. It shows no rest."""
        self._reference = reference
        self._rectifier = Rectifier(grid, view)
        self._rectifier.take(frame.pixels)
        self._motion: Array = np.eye(2, 3)
        first_light = reference.meter.measure(frame.pixels, view)
        self._evener = Evener(grid, self._rectifier, self._rectifier.blocks(self._motion), first_light)
        raw = self._rectifier.cells(self._motion, grid.all)
        self.picture = self._evener.evened(raw, grid.all, np.zeros_like(raw))
        """The frame, with the light taken out."""
        self.settled = self.picture.copy()
        """The table as it lies under the arms, with its pieces."""
        self.empty = self.picture.copy()
        """The table with nothing on it. Off the board, what lay there from the start is part of it."""
        self._nothing = np.zeros(grid.shape, np.uint8)
        self.moving = self._nothing
        """What differs from the frame before."""
        self.differs = self._nothing.copy()
        """What is unlike the empty table."""
        self.changed = self._nothing
        """What has newly come to stand between the camera and the table."""
        self.arms = self._nothing
        """Hands and arms with their sharp shadows, and whatever these touch."""
        self.hands = self._nothing
        self.moved_t = np.full(grid.shape, frame.t, float)
        self._in_picture = self.in_picture * np.uint8(255)
        self._unsettled, self._solid = self._nothing.copy(), self._nothing.copy()
        self._tolerance = self._evener.tolerance(grid.all)
        self._drawn_blocks, self._block_tolerance = self._evener.blocks, self._evener.block_tolerance
        self._edges, self._block_edges = self._nothing.copy(), by_block(self._nothing)
        self._stirred_t = self._learnt_t = self._lit_t = frame.t
        self._redrawn_t = frame.t - REDRAW_EVERY_S
        self._glance: Array | None = None
        self._fresh = True
        self._refit()
        self.picture = self._evener.evened(raw, grid.all, self.empty)
        self.settled = self.picture.copy()
        self._compare(grid.all)
        self._landmarks = Landmarks(self._rectifier, self._motion, self.picture, self._bare.showing)

    @property
    def t(self) -> float:
        return self.frame.t

    @property
    def lighting(self) -> Light:
        """The light of the frame itself, for a close look at the camera's own pixels."""
        return self._bare.light.shaded_by(self._evener.factors, self.grid.box_mm)

    @property
    def in_picture(self) -> Array:
        return self._rectifier.in_picture

    def unlike(self, other: Array, cells: Cells | None = None) -> Array:
        """A mask of where the picture, or these cells of it, differs from another picture of the grid."""
        cells = cells or self.grid.all
        return masks.despeckled(masks.unlike(self.picture[cells], other[cells], self._tolerance[cells]))

    def covered(self, at_mm: Point, radius_mm: float) -> bool:
        return bool(self.hands[self.grid.around(at_mm, radius_mm)].any())

    def still_s(self, at_mm: Point, radius_mm: float) -> float:
        return self.t - float(self.moved_t[self.grid.around(at_mm, radius_mm)].max())

    def occupied(self, at_mm: Point, radius_mm: float) -> float:
        """The share of a place that is unlike the empty table."""
        return float(self.differs[self.grid.around(at_mm, radius_mm)].mean()) / 255

    def advance(self, frame: Frame) -> bool:
        """Takes in the next frame, unless it is too dark or the board cannot be followed into it."""
        if frame.pixels.shape[1::-1] != self.view.size_px:
            return False
        was_stirred, stirred_t = self._stirred_t == self.t or self.repeated, self._stirred_t
        if not self._is_as_it_was(frame) and not self._examine(frame):
            return False
        self.interrupted = self._fresh or frame.t - self.t > GAP_S
        self.repeated = was_stirred and not self._fresh and 0 < frame.t - self._stirred_t < REPEAT_S
        self.repeated &= stirred_t == self._stirred_t
        self.frame, self.relit, self._fresh = frame, self._fresh, False
        if self.t - self._learnt_t >= LEARN_EVERY_S:
            self._learn()
        return True

    def _is_as_it_was(self, frame: Frame) -> bool:
        """On a quiet table most frames show nothing new, and cost no more than this."""
        if self._fresh or self._stirred_t == self.t or frame.t - self._redrawn_t >= REDRAW_EVERY_S:
            self._glance = None
            return False
        scale = min(1, 1 / (GLANCE_CELLS * self._rectifier.cell_px))
        glance = cv2.blur(cv2.resize(frame.pixels, None, fx=scale, fy=scale), (2, 2))
        least = GLANCE_LEVELS + GLANCE_NOISE * self._evener.noise_levels
        if self._glance is not None and cv2.norm(glance, self._glance, cv2.NORM_INF) < least:
            return True
        self._glance = glance
        return False

    def _examine(self, frame: Frame) -> bool:
        self._rectifier.take(frame.pixels)
        motion = self._landmarks.follow(self._motion)
        if motion is None or is_dark((blocks := self._rectifier.blocks(motion))[blocks_of(self.grid.board)]):
            self._glance = None
            return False
        sway_cells = self._move_to(motion)
        stale = self._stale_blocks(blocks, frame.t)
        self.moving = np.zeros_like(self.moving)
        if frame.t - self._redrawn_t >= REDRAW_EVERY_S:
            self._redrawn_t, before = frame.t, self.picture.copy()
            self._redraw(self.grid.all, sway_cells, frame.t)
            self._evener.hear_noise(self.picture, before)
            self._follow_slow_changes(frame.t)
        else:
            for box in masks.boxes_round(stale):
                self._redraw(cells_of(box), sway_cells, frame.t)
        if self._stirred_t == frame.t or self._redrawn_t == frame.t:
            self._find_hands(frame.t)
        return True

    def _move_to(self, motion: Array) -> float:
        """Gives how many cells the board has moved since the last frame."""
        if motion is self._motion:
            return 0.0
        shift_px = (motion - self._motion) @ (*np.divide(self.view.size_px, 2), 1)
        self._motion, self.view = motion, self._found_view.moved(motion)
        return float(np.hypot(*shift_px)) / self._rectifier.cell_px

    def _stale_blocks(self, blocks: Array, t: float) -> Array:
        """Evens out the light, and gives a mask of the blocks that are no longer as they were drawn."""
        if t - self._lit_t < LIGHT_EVERY_S:
            self._evener.keep_light(blocks)
            stale = masks.unlike(self._evener.blocks, self._drawn_blocks, self._block_tolerance)
            if cv2.countNonZero(stale) < LIGHT_SHARE * stale.size:
                return stale
        self._lit_t = t
        self._evener.follow(blocks)
        self._block_tolerance = cv2.addWeighted(
            self._evener.block_tolerance, BLOCK_SHARE, self._block_edges, 1, 0
        )
        return masks.unlike(self._evener.blocks, self._drawn_blocks, self._block_tolerance)

    def _redraw(self, cells: Cells, sway_cells: float, t: float) -> None:
        picture = self._evener.evened(self._rectifier.cells(self._motion, cells), cells, self.empty)
        forgiven = PRINT_EDGE_SHARE * (1 + sway_cells)
        tolerance = cv2.addWeighted(self._evener.tolerance(cells), 1, self._edges[cells], forgiven, 0)
        moving = masks.despeckled(masks.unlike(picture, self.picture[cells], tolerance))
        moving &= self._in_picture[cells]
        self.picture[cells], self._tolerance[cells] = picture, tolerance
        self._drawn_blocks[blocks_of(cells)] = self._evener.blocks[blocks_of(cells)]
        if cv2.countNonZero(moving):
            self.moving[cells] |= moving
            np.copyto(self.moved_t[cells], t, where=moving > 0)
            self._stirred_t = t
        self._compare(cells)

    def _compare(self, cells: Cells) -> None:
        self._unsettled[cells] = self.unlike(self.settled, cells)
        self.differs[cells] = self.unlike(self.empty, cells)
        self._solid[cells] = changed = self._unsettled[cells] & self.differs[cells]
        if cv2.countNonZero(changed):
            box = masks.bounds(changed)
            solid = cv2.subtract(
                changed[box], masks.shaded(self.picture[cells][box], self.settled[cells][box])
            )
            self._solid[cells][box] = cv2.morphologyEx(masks.despeckled(solid), cv2.MORPH_CLOSE, masks.SQUARE)

    def _find_hands(self, t: float) -> None:
        self.changed = self._unsettled & self.differs
        self.arms = self.hands = self._nothing
        if cv2.countNonZero(self.changed):
            self.arms = find_arms(self.changed, self._in_picture, self.moved_t, t, self.grid)
            self.hands = find_hands(self.arms, self._solid, self.grid)

    def _at_rest(self, cells: Cells, t: float) -> Array:
        """A mask of the cells that have lain still, clear of any arm."""
        still = (self.moved_t[cells] < t - SETTLE_S).view(np.uint8) * np.uint8(255)
        return cv2.subtract(still, cv2.dilate(self.arms[cells], masks.SQUARE, iterations=2))

    def _learn(self) -> None:
        """What has come to rest joins the background."""
        self._learnt_t = self.t
        if not cv2.countNonZero(self._unsettled):
            return
        if self._stirred_t < self.t:
            self._find_hands(self.t)
        unsettled = cv2.dilate(self._unsettled, masks.SQUARE)
        cells = masks.bounds(unsettled)
        settling = unsettled[cells] & self._at_rest(cells, self.t)
        if count := cv2.countNonZero(settling):
            cv2.copyTo(self.picture[cells], settling, self.settled[cells])
            self._unsettled[cells] &= ~settling
            self._solid[cells] &= ~settling
            self.changed = self._unsettled & self.differs
            self._settled_cells += count
            self._trace_edges(cells_of(blocks_of(cells)))

    def _follow_slow_changes(self, t: float) -> None:
        """Averages the background's noise away, and keeps the empty table up to date."""
        same = cv2.subtract(self._at_rest(self.grid.all, t), cv2.dilate(self._unsettled, masks.SQUARE))
        cv2.copyTo(cv2.addWeighted(self.settled, 0.5, self.picture, 0.5, 0), same, self.settled)
        self._drop_ghosts(t)
        is_new = self._settled_cells > REFIT_SHARE * BOARD_CELLS
        if t - self._refitted_t >= (REFIT_SOONEST_S if is_new else REFIT_EVERY_S):
            self._refit()
            bare = cv2.subtract(self._bare.showing, cv2.dilate(self.differs, masks.SQUARE))
            if cv2.countNonZero(bare) > 1.1 * self._landmarks.bare_cells:
                self._landmarks = Landmarks(self._rectifier, self._motion, self.picture, bare)

    def _drop_ghosts(self, t: float) -> None:
        """Off the board, the empty table is only what was seen at first, and may have had an arm on it.

        A thing has its outline in the picture. Where something has left, the outline is in the old table.
        """
        beside = cv2.dilate(self.differs, masks.SQUARE)
        beside[self.grid.board] = 0
        for _, cells, _ in masks.blobs(beside, self.grid, FINGERTIP_MM2):
            if t - self.moved_t[cells].max() < SETTLE_S:
                continue
            rim = cv2.morphologyEx(self.differs[cells], cv2.MORPH_GRADIENT, masks.SQUARE) & beside[cells]
            now, before = (cv2.mean(masks.edges(p[cells]), rim)[0] for p in (self.picture, self.empty))
            if now < before + self._tolerance[cells].mean() / 4:
                for background in (self.empty, self.settled):
                    cv2.copyTo(self.picture[cells], beside[cells], background[cells])
                self._compare(cells)
                self._evener.expect(self.empty)

    def _refit(self) -> None:
        self._bare = self._reference.fitted_to(self.settled, self.grid)
        self._refitted_t, self._settled_cells = self.t, 0
        things = cv2.dilate(self.differs | self._unsettled, masks.SQUARE, iterations=2)
        things[self.grid.board] = 0
        self.empty = cv2.copyTo(self.empty, things, self._bare.picture)
        self._evener.expect(self.empty)
        self._trace_edges(self.grid.all)
        self._compare(self.grid.all)

    def _trace_edges(self, cells: Cells) -> None:
        """Those of the print and of the pieces at rest, which every tremor makes flicker."""
        edges = self._edges[cells] = cv2.max(masks.edges(self.empty[cells]), masks.edges(self.settled[cells]))
        self._block_edges[blocks_of(cells)] = cv2.convertScaleAbs(by_block(edges), alpha=PRINT_EDGE_SHARE)
