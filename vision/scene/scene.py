"""The table as the latest frame shows it, for as long as the board lies where it was found."""

from math import inf

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating import View
from vision.locating.view import Array
from vision.reports import Frame
from vision.scene import masks
from vision.scene.bare import Reference
from vision.scene.flicker import Flicker
from vision.scene.grid import Grid
from vision.scene.hands import find_arms, find_hands, has_still_arm
from vision.scene.landmarks import Landmarks
from vision.scene.rectifier import Rectifier
from vision.scene.trouble import is_dark

CONTRAST_SHARE = 0.045
CONTRAST_LEVELS = 3
NOISE_MULTIPLE = 2.2
"""A cell has changed if it differs by this share of its brightness, these levels, and this much noise."""
SETTLE_S = 0.25
"""What lies still this long, clear of any arm, becomes part of the background."""
LEARN_EVERY_S = 0.1
GLANCE_LEVELS = 5
GLANCE_NOISE = 3.0
EXAMINE_EVERY_S = 0.25
"""For this long, frames are passed over while a glance differs by less than these levels and this noise."""
HOLD_EVERY_S = 0.4
SHAKEN_SHARE = 0.3
"""The landmarks are checked this often, and at once if this share of them moves."""
REFIT_EVERY_S = 8.0
"""How often the picture of the empty board is brought up to date, while things change."""
GHOSTS_EVERY_S = 0.5
YOUNG_S = 8.0
"""The background is checked for ghosts this often, while it is this young or an arm lies still."""
GHOST_SHARE = 0.02
"""It has one if this much more of the board shows in the picture."""
SAME_SHARE = 0.003
"""A still arm that hides no more of the board than this is a young background's shadow or margin."""
GAP_S = 0.35
"""A whole flick fits into a longer gap between frames."""
RELIT_SHARE = 0.25
"""If this share of the landmarks has changed and yet is in place, it is the light that changed."""
DRIFT = 0.03
"""When the mean light has moved this far, the background follows it at the next quiet moment."""
GREAT_DRIFT = 0.6
"""And this far, at once: evening the picture out would crush its colours or swell its noise."""


class Scene:
    """Pictures and masks (0 or 255) are on `grid`. They are replaced or rewritten by the next frame."""

    def __init__(self, grid: Grid, reference: Reference, view: View, frame: Frame) -> None:
        self.grid = grid
        self.view = view
        self.frame = frame
        self.interrupted = True
        """Frames were missed before this one, so anything may have happened."""
        self.relit = True
        """The light has changed: earlier pictures cannot be compared with this one."""
        self._reference = reference
        self._rectify = Rectifier(grid, view, frame.pixels.shape)
        self._flicker = Flicker(self._rectify.camera_rows)
        self._nothing = np.zeros(grid.shape, np.uint8)
        self.picture = self._rectify(frame.pixels)
        """The frame, with flicker and changes of light taken out."""
        self.settled = self.picture.copy()
        """The table as it lies under the arms, with its pieces."""
        self.moving = self._nothing
        """What differs from the frame before."""
        self.changed = self._nothing
        """What has newly come to stand between the camera and the board."""
        self.arms = self._nothing
        """Hands and arms with their shadows, and whatever these touch."""
        self.hands = self._nothing
        self.moved_t = np.full(grid.shape, frame.t)
        self._differs: Array | None = None
        self._noise = 2.0
        self._stirred_t = self._learnt_t = self._taken_t = frame.t
        self._examined_t = frame.t
        self._held_t = self._ghosts_sought_t = -inf
        self._glance = self._rectify.glance(frame.pixels)
        self._fresh = self._relit = True
        self._refit()
        self._landmarks = Landmarks(self.settled, self._bare.showing)

    @property
    def t(self) -> float:
        return self.frame.t

    @property
    def empty(self) -> Array:
        """The board with nothing on it, in the light of `picture`."""
        return self._bare.picture

    @property
    def differs(self) -> Array:
        """What is unlike the empty board."""
        if self._differs is None:
            self._differs = self.unlike(self.empty)
        return self._differs

    def unlike(self, other: Array) -> Array:
        return masks.despeckled(masks.unlike(self.picture, other, self._tolerance))

    def covered(self, at_mm: Point, radius_mm: float) -> bool:
        return bool(self.hands[self.grid.around(at_mm, radius_mm)].any())

    def still_s(self, at_mm: Point, radius_mm: float) -> float:
        return self.t - float(self.moved_t[self.grid.around(at_mm, radius_mm)].max())

    def occupied(self, at_mm: Point, radius_mm: float) -> float:
        """The share of a place that is unlike the empty board."""
        return float(self.differs[self.grid.around(at_mm, radius_mm)].mean()) / 255

    @property
    def light(self) -> Array:
        """A colour divided by this is the same anywhere on the board, in any light."""
        return self._bare.light

    @property
    def in_picture(self) -> Array:
        return self._rectify.in_picture

    def advance(self, frame: Frame) -> bool:
        """Takes in the next frame, unless it is too dark or the board is not where it was found."""
        if frame.pixels.shape != self._rectify.frame_shape:
            return False
        glance = self._rectify.glance(frame.pixels)
        if self._is_as_it_was(frame, glance):
            self.frame, self.interrupted, self.relit = frame, False, False
            return True
        raw = self._rectify(frame.pixels)
        if is_dark(raw[self.grid.board]):
            return False
        self._keep_house()
        picture = self._flicker.evened(raw, self.settled, self.arms)
        moving = masks.despeckled(masks.unlike(picture, self.picture, self._tolerance))
        if not self._is_in_place(frame, raw, moving):
            return False
        self.interrupted = self._fresh or frame.t - self.t > GAP_S
        self.relit, self._fresh, self._relit = self._fresh or self._relit, False, False
        before, self.picture, self.frame = self.picture, picture, frame
        self._glance, self._examined_t = glance, frame.t
        self._find_changes(moving)
        if self._light_has_moved(raw):
            self._relight(raw)
        self._find_hands()
        if self.t - self._learnt_t >= LEARN_EVERY_S:
            self._learn(before)
            if self._has_a_ghost(raw):
                self._start_afresh(raw)
        return True

    def _is_as_it_was(self, frame: Frame, glance: Array) -> bool:
        """Most frames show nothing new, and cost no more than this."""
        if self._fresh or self._stirred_t == self._examined_t or frame.t - self._examined_t > EXAMINE_EVERY_S:
            return False
        return cv2.norm(glance, self._glance, cv2.NORM_INF) < GLANCE_LEVELS + GLANCE_NOISE * self._noise

    def _is_in_place(self, frame: Frame, raw: Array, moving: Array) -> bool:
        if frame.t - self._held_t < HOLD_EVERY_S and self._landmarks.share_in(moving) < SHAKEN_SHARE:
            return True
        held = self._landmarks.hold(raw)
        self._held_t = frame.t if held else -inf
        return held

    def _keep_house(self) -> None:
        """The costlier upkeep, which waits until nothing moves."""
        if self.t - self._stirred_t < 2 * SETTLE_S:
            return
        if self._flicker.drift > DRIFT and not self.arms.any():
            self.settled = self._flicker.catch_up(self.settled)
            self.picture, self._relit = self.settled.copy(), True
            self._refit()
        elif self._stirred_t >= self._refitted_t and self.t - self._refitted_t > REFIT_EVERY_S:
            self._refit()
            if self._bare.share > 1.1 * self._landmarks.bare_share:
                self._landmarks = Landmarks(self.settled, self._bare.showing)

    def _refit(self) -> None:
        self._bare = self._reference.fitted_to(self.settled)
        self._refitted_t = self.t
        self._differs = None
        self._set_tolerance()

    def _set_tolerance(self) -> None:
        grey = cv2.cvtColor(self.settled, cv2.COLOR_BGR2GRAY)
        least = CONTRAST_LEVELS + NOISE_MULTIPLE * self._noise
        self._tolerance: Array = cv2.convertScaleAbs(grey, alpha=CONTRAST_SHARE, beta=least)

    def _find_changes(self, moving: Array) -> None:
        self.moving, self._differs = moving, None
        if cv2.countNonZero(self.moving):
            np.copyto(self.moved_t, self.t, where=self.moving > 0)
            self._stirred_t = self.t
        self._unsettled = self.changed = self.unlike(self.settled)
        if cv2.countNonZero(self.changed):
            self.changed = self.changed & self.differs

    def _light_has_moved(self, raw: Array) -> bool:
        if self._flicker.drift > GREAT_DRIFT:
            return True
        landmarks = self._landmarks
        changed = self._unsettled.take(landmarks.cells) > 0
        if np.count_nonzero(changed) <= RELIT_SHARE * len(changed) or self.t - self._refitted_t < SETTLE_S:
            return False
        return landmarks.hold(raw) and bool((changed & landmarks.in_place).mean() > RELIT_SHARE)

    def _relight(self, raw: Array) -> None:
        self.picture, self.settled, self.relit = raw, raw.copy(), True
        self._taken_t = self.t
        self._flicker.forget()
        self._refit()
        cv2.copyTo(self.empty, self.hands, self.settled)
        self._find_changes(self._nothing)

    def _find_hands(self) -> None:
        self.arms = self.hands = self._nothing
        if cv2.countNonZero(self.changed):
            cell_mm = self.grid.cell_mm
            self.arms = find_arms(self.changed, self.moved_t, self.t, cell_mm)
            self.hands = find_hands(self.arms, self.changed, self.picture, self.settled, cell_mm)

    def _has_a_ghost(self, raw: Array) -> bool:
        """An arm that was taken into the background, and has since left, would pass for one that stays."""
        if self.t - self._ghosts_sought_t < GHOSTS_EVERY_S:
            return False
        young = self.t - self._taken_t < YOUNG_S
        still = has_still_arm(self.arms, self.moved_t, self.t - SETTLE_S, self.grid.cell_mm)
        if not (still or (young and self._stirred_t > self._ghosts_sought_t)):
            return False
        self._ghosts_sought_t = self.t
        uncovered = self._reference.fitted_to(raw).share - self._bare.share
        nothing_moves = still and self.t - self._stirred_t > SETTLE_S
        return uncovered > (-SAME_SHARE if young and nothing_moves else GHOST_SHARE)

    def _start_afresh(self, raw: Array) -> None:
        self.arms = self.hands = self._nothing
        self._relight(raw)
        self._landmarks = Landmarks(self.settled, self._bare.showing)

    def _learn(self, before: Array) -> None:
        """Settled things join the background at once; the rest follows slowly, which averages its noise."""
        self._learnt_t = self.t
        still = (self.moved_t < self.t - SETTLE_S).view(np.uint8)
        free = cv2.subtract(still, cv2.dilate(self.arms, masks.SQUARE, iterations=2))
        blend = cv2.addWeighted(self.settled, 0.7, self.picture, 0.3, 0)
        cv2.copyTo(self.picture, cv2.dilate(self._unsettled, masks.SQUARE), blend)
        cv2.copyTo(blend, free, self.settled)
        sample = np.s_[::8, ::8]
        jitter = np.sort(masks.largest_channel(cv2.absdiff(self.picture[sample], before[sample])), axis=None)
        self._noise += 0.3 * (float(jitter[: len(jitter) * 3 // 4].mean()) - self._noise)
        self._set_tolerance()
