"""The table as the latest frame shows it: held still, in one steady light, with what has changed on it."""

from collections.abc import Callable
from functools import cached_property
from math import hypot, inf

import cv2
import numpy as np

from referee.geometry import Point
from vision.lighting.light import Light
from vision.locating import View
from vision.locating.view import Array, corners_of, project
from vision.reports import Frame
from vision.scene import masks
from vision.scene.background import Background
from vision.scene.bare import Reference
from vision.scene.evening import Evener
from vision.scene.grid import Cells, Grid, blocks_of, cells_of
from vision.scene.hands import find_arms, find_hands
from vision.scene.landmarks import Landmarks
from vision.scene.rectifier import Rectifier
from vision.scene.trouble import is_dark

PRINT_EDGE_SHARE = 0.1
"""This share of a printed edge is forgiven, and as much again for each cell that a sway smears it over."""
BLOCK_SHARE = 0.6
"""A block is redrawn if it has changed by this share of what counts in a cell: its mean has less noise."""
BOX_COST_BLOCKS = 1000
"""Redrawing one more box, however small, takes as long as redrawing this many more blocks."""
SETTLE_EVERY_S = 0.1
CHANGING_LIGHT_EVERY_S = 0.09
STEADY_LIGHT_EVERY_S = 0.18
LIGHT_SHARE = 0.1
"""The light is measured this often, and at once if more of the blocks change than an arm would change."""
REDRAW_EVERY_S = 0.8
"""The whole grid is redrawn this often. In between, only the blocks that change are."""
CLEAR_SHARE = 0.6
"""With fewer of the landmarks in view, a head or a book might be learnt as the board's own colour."""
GLANCE_CELLS = 3
GLANCE_LEVELS = 5
GLANCE_NOISE = 3.0
"""On a quiet table, a frame is passed over if samples this far apart differ by less than these levels."""
TINT_CELLS = 20
"""Between the hundred places at which the tint is measured."""
GAP_S = 0.35
"""A whole flick fits into a longer gap between frames."""
REPEAT_S = 0.075
"""A camera that sends each picture two or three times holds it for less than this."""


class Scene:
    """Pictures and masks (0 or 255) are on `grid`. They are replaced or rewritten by the next frame."""

    def __init__(self, reference: Reference, view: View, frame: Frame, piece_mm2: float) -> None:
        """`piece_mm2` is the area of the game's largest piece."""
        self._piece_mm2 = piece_mm2
        self.reference = reference
        self.grid = grid = Grid(view)
        self.frame = frame
        self.interrupted = True
        """Frames were missed before this one, so anything may have happened."""
        self.is_new = True
        """The board has been found anew: earlier pictures, and their grid, are not comparable with these."""
        self.repeated = False
        """The frame is the last one over again, in the middle of a movement. It shows no rest."""
        self._nothing = np.zeros(grid.shape, np.uint8)
        self.moving = self._nothing
        """What differs from the frame before."""
        self.changed = self._nothing
        """What has newly come to stand between the camera and the table."""
        self.arms = self._nothing
        """Hands and arms with their sharp shadows, and whatever these touch."""
        self.hands = self._nothing
        self.moved_t = np.full(grid.shape, frame.t, float)

        self._measured_as(view)
        rectifier = self._rectifier
        light = reference.meter.measure(frame.pixels, view)
        self._evener = evener = Evener(grid, rectifier, rectifier.blocks(self._motion), light)
        self._drawn_blocks, self._tolerance = evener.blocks, evener.tolerance(grid.all)
        self._burnt_t = np.full(evener.burnt.shape, -inf)
        raw = rectifier.cells(self._motion, grid.all)
        rough = evener.evened(raw, grid.all, np.zeros_like(raw))
        self.picture = evener.evened(raw, grid.all, reference.fitted_to(rough, grid).picture)
        """The frame, with the light taken out."""
        self._background = Background(reference, grid, self.picture, self._tolerance, self.moved_t)
        evener.expect(self.empty)
        self._landmarks = Landmarks(rectifier, self._motion, self.picture, self._background.bare.showing)
        self._stirred_t = self._lit_t = self._redrawn_t = self._settled_t = -inf
        self._glance: Array | None = None
        self._is_first = True
        self._chores: dict[Callable[[Scene], None], float] = {}
        """With the time since which each has waited."""

    def _measured_as(self, view: View) -> None:
        self.view = self._measured_view = view
        """Where the board lies in this frame."""
        self._rectifier = Rectifier(self.grid, view)
        self._rectifier.take(self.frame.pixels)
        self._in_picture = self._rectifier.in_picture * np.uint8(255)
        self._motion: Array = np.eye(2, 3)
        self._corners_px = project(view.homography, corners_of((0, 0, *view.size_mm))).tolist()

    @property
    def slid_mm(self) -> float:
        """How far any corner of the board has moved since it was last measured."""
        (a, b, x), (c, d, y) = self._motion.tolist()
        shifts_px = (hypot((a - 1) * u + b * v + x, c * u + (d - 1) * v + y) for u, v in self._corners_px)
        return max(shifts_px) / self._measured_view.px_per_mm

    def correct(self, followed: View, measured: View) -> None:
        """Takes a new measure of a board that has slid, made on the frame in which it was `followed` so."""
        since = self.view.homography @ np.linalg.inv(followed.homography)
        self._measured_as(measured.moved(since[:2]))
        self._landmarks = Landmarks(self._rectifier, self._motion, self.picture, self._bare())
        self._redrawn_t = -inf

    @property
    def t(self) -> float:
        return self.frame.t

    @property
    def settled(self) -> Array:
        """The table as it lies under the arms, with its pieces."""
        return self._background.settled

    @property
    def empty(self) -> Array:
        """The table with nothing on it. Off the board, what lay there from the start is part of it."""
        return self._background.empty

    @property
    def differs(self) -> Array:
        """What is unlike the empty table."""
        return self._background.differs

    @property
    def lighting(self) -> Light:
        """The light of the frame itself, for a close look at the camera's own pixels."""
        return self._background.bare.light.shaded_by(self._evener.factors, self.grid.box_mm)

    @cached_property
    def tint(self) -> Array:
        """The board's usual colour in the camera's own pixels, in steps of `masks.logarithm`."""
        some_px = self._rectifier.cells_px[self.grid.board][::TINT_CELLS, ::TINT_CELLS]
        colours = masks.logarithm(self._rectifier.at(self._motion, some_px, coarse=True))
        ranked = np.sort(colours.reshape(-1, 3).astype(np.float32), axis=0)
        return np.asarray(ranked[len(ranked) // 2])

    @property
    def in_picture(self) -> Array:
        return self._rectifier.in_picture

    @cached_property
    def may_hide_a_hand(self) -> Array:
        """A mask of the arms with their shadows, and of where a hand could not be told from the table."""
        return np.asarray(self.arms | self._evener.unclear)

    @property
    def may_hide_a_finger(self) -> Array:
        """A mask of the arms with their shadows and, while there is an arm, of where the light dazzles."""
        if not cv2.countNonZero(self.arms):
            return self.arms
        return np.asarray(self.arms | self._evener.dazzled_cells)

    def covered(self, at_mm: Point, radius_mm: float) -> bool:
        return cv2.countNonZero(self.hands[self.grid.around(at_mm, radius_mm)]) > 0

    def is_unclear(self, at_mm: Point) -> bool:
        """Whether a place is in `may_hide_a_hand`."""
        return cv2.countNonZero(self.may_hide_a_hand[self.grid.around(at_mm, 0)]) > 0

    def has_lost_its_print(self, at_mm: Point) -> bool:
        """Then something lies at that place or beside it, if only a hand of the paper's colour."""
        return bool(self._evener.covered[blocks_of(self.grid.around(at_mm, 0))].any())

    def still_s(self, at_mm: Point, radius_mm: float) -> float:
        return self.t - float(self.moved_t[self.grid.around(at_mm, radius_mm)].max())

    def burnt_out_t(self, at_mm: Point, radius_mm: float) -> float:
        """When a place was last too bright for the camera. A pale hand there is drawn as the empty table."""
        return float(self._burnt_t[blocks_of(self.grid.around(at_mm, radius_mm))].max())

    def occupied(self, at_mm: Point, radius_mm: float) -> float:
        """The share of a place that is unlike the empty table."""
        place = self.differs[self.grid.around(at_mm, radius_mm)]
        return cv2.countNonZero(place) / place.size

    def expect_a_piece(self, at_mm: Point, radius_mm: float) -> None:
        """Keeps what lies there out of the `empty` table from now on. It holds for one place at a time."""
        self._background.piece = self.grid.around(at_mm, radius_mm)

    def unlearn(self, at_mm: Point, radius_mm: float) -> None:
        """The same for a piece that may have been taken for the board already. It costs two frames, once."""
        self.expect_a_piece(at_mm, radius_mm)
        if cv2.countNonZero(self._background.bare.showing[self.grid.around(at_mm, 0)]):
            self._background.refit(self.t)

    def advance(self, frame: Frame) -> bool:
        """Takes in the next frame, unless it is too dark or the board cannot be followed into it."""
        if frame.pixels.shape[1::-1] != self.view.size_px:
            return False
        while self._chores and frame.t - min(self._chores.values()) > REDRAW_EVERY_S / 2:
            self.keep_up()
        for of_one_frame in ("may_hide_a_hand", "tint"):
            vars(self).pop(of_one_frame, None)
        if not self._is_as_it_was(frame) and not self._examine(frame):
            self._chores.clear()
            return False
        self.interrupted = self._is_first or frame.t - self.t > GAP_S
        self.repeated = not self._is_first and 0 < frame.t - self._stirred_t < REPEAT_S
        self.frame, self.is_new, self._is_first = frame, self._is_first, False
        if self.t - self._settled_t >= SETTLE_EVERY_S and cv2.countNonZero(self._background.unsettled):
            self._settled_t = self.t
            if self._stirred_t < self.t:
                self._find_hands(self.t)  # One that has lain still for long is a hand no more.
            self._background.settle(self.arms, self.t)
            self.changed = self._background.unsettled & self.differs
        return True

    def _is_as_it_was(self, frame: Frame) -> bool:
        """On a quiet table most frames show nothing new, and cost no more than this."""
        if self._stirred_t == self.t or frame.t - self._redrawn_t >= REDRAW_EVERY_S:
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
        sway_cells, stale = self._move_to(motion), self._stale_blocks(blocks, frame.t)
        self.moving = np.zeros(self.grid.shape, np.uint8)
        if frame.t - self._redrawn_t >= REDRAW_EVERY_S:
            self._redraw_all(sway_cells, frame.t)
        else:
            for box in masks.boxes_round(stale, BOX_COST_BLOCKS):
                self._redraw(cells_of(box), sway_cells, frame.t)
        if frame.t in (self._stirred_t, self._redrawn_t):
            self._find_hands(frame.t)
        return True

    def _move_to(self, motion: Array) -> float:
        """Gives how many cells the board has moved since the last frame."""
        if motion is self._motion:
            return 0.0
        shift_px = (motion - self._motion) @ (*np.divide(self.view.size_px, 2), 1)
        self._motion, self.view = motion, self._measured_view.moved(motion)
        return float(np.hypot(*shift_px)) / self._rectifier.cell_px

    def _stale_blocks(self, blocks: Array, t: float) -> Array:
        """Evens out the light, and gives a mask of the blocks that are no longer as they were drawn."""

        def stale() -> Array:
            lenience, edges = self._evener.block_tolerance, self._background.block_edges
            tolerance = cv2.addWeighted(lenience, BLOCK_SHARE, edges, PRINT_EDGE_SHARE, 0)
            return masks.unlike(self._evener.blocks, self._drawn_blocks, tolerance)

        every_s = STEADY_LIGHT_EVERY_S if self._evener.is_steady else CHANGING_LIGHT_EVERY_S
        is_due = t - self._lit_t >= every_s
        # Each measurement shifts the light round a hand, so a repeated frame would seem to show movement.
        if not is_due or t - self._stirred_t < REPEAT_S:
            self._evener.keep_light(blocks)
            if cv2.countNonZero(mask := stale()) <= (0 if is_due else LIGHT_SHARE * mask.size):
                return mask
        self._lit_t = t
        self._evener.follow(blocks)
        self._burnt_t[self._evener.burnt > 0] = t
        return stale()

    def _redraw_all(self, sway_cells: float, t: float) -> None:
        self._redrawn_t, before = t, self.picture.copy()
        self._redraw(self.grid.all, sway_cells, t)
        if not self._is_first:
            self._evener.measure_noise(self.picture, before)
            self.put_off(Scene._follow_slow_changes)

    def put_off(self, chore: Callable[["Scene"], None]) -> None:
        """Leaves work for a frame that is passed over, if one comes soon. Losing the board cancels it."""
        self._chores.setdefault(chore, self.t)

    def keep_up(self) -> None:
        """Does the oldest chore. Call it when a frame is passed over."""
        if chore := next(iter(self._chores), None):
            del self._chores[chore]
            chore(self)

    def _follow_slow_changes(self) -> None:
        if self._landmarks.seen_share >= CLEAR_SHARE and self._background.follow_slow_changes(
            self.arms, self.t
        ):
            self._evener.expect(self.empty)
            self.put_off(Scene._choose_landmarks)

    def _choose_landmarks(self) -> None:
        if self._landmarks.would_gain_from(bare := self._bare()):
            self._landmarks = Landmarks(self._rectifier, self._motion, self.picture, bare)

    def _bare(self) -> Array:
        return cv2.subtract(self._background.bare.showing, cv2.dilate(self.differs, masks.SQUARE))

    def _redraw(self, cells: Cells, sway_cells: float, t: float) -> None:
        picture = self._evener.evened(self._rectifier.cells(self._motion, cells), cells, self.empty)
        edges, forgiven = self._background.edges[cells], PRINT_EDGE_SHARE * (1 + sway_cells)
        tolerance = cv2.addWeighted(self._evener.tolerance(cells), 1, edges, forgiven, 0)
        moving = masks.despeckled(masks.unlike(picture, self.picture[cells], tolerance))
        moving &= self._in_picture[cells]
        self.picture[cells], self._tolerance[cells] = picture, tolerance
        self._drawn_blocks[blocks_of(cells)] = self._evener.blocks[blocks_of(cells)]
        if cv2.countNonZero(moving):
            self.moving[cells] |= moving
            np.copyto(self.moved_t[cells], t, where=moving > 0)
            self._stirred_t = t
        self._background.compare(cells)

    def _find_hands(self, t: float) -> None:
        self.changed = self._background.unsettled & self.differs
        self.arms = self.hands = self._nothing
        if cv2.countNonZero(self.changed):
            seen = self.changed, self._in_picture, self._evener.dazzled, self.moved_t
            self.arms = find_arms(*seen, t, self.grid, self._piece_mm2)
            self.hands = find_hands(self.arms, self._background.solid, self.grid)
