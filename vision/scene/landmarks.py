"""Following the board from frame to frame, to a fraction of a pixel, while stands sway and paper creeps."""

import cv2
import numpy as np

from vision.locating.view import Array, sample
from vision.scene.rectifier import Rectifier

COUNT = 32
SPACING_CELLS = 14
RADIUS = 4
"""Of a patch, in samples."""
LIKENESS = 0.7
"""The share of a patch's variance that its first look, shifted and relit, must explain."""
STRAY_CELLS = 0.25
"""A landmark that disagrees with the others by more than this is partly covered, or is a shadow's edge."""
IN_PLACE_SHARE = 0.2
"""Two arms and a head leave more than this in view."""
CLEARLY_MORE = 1.1
"""Landmarks are chosen anew once this many times as much of the board shows."""
STEPS = 4
STILL_PX = 0.12
"""A smaller correction is noise, so a steady camera keeps one view."""
SETTLED_CELLS = 0.5
"""After a smaller correction than this, another would change nothing."""
STIFFNESS = np.diag([1.0, 1.0, 0.01])
"""In landmarks: holds stretch and turn back where few are seen, and leaves the shift free."""

_SIDE = 2 * RADIUS + 1
_BLUR = sum(np.eye(_SIDE + 2, _SIDE, -offset) for offset in range(3)) / 3
_SMOOTHING = (np.kron(_BLUR, _BLUR) @ (np.eye(_SIDE**2) - 1 / _SIDE**2)).astype(np.float32)
"""From a row of samples with a margin of one to its patch: blurred over three by three, less its mean."""


class Landmarks:
    """Small patches of the board's print, as one frame showed them."""

    def __init__(self, rectifier: Rectifier, motion: Array, picture: Array, bare: Array) -> None:
        """`bare` masks the cells where `picture`, the rectifier's frame, shows the board itself."""
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        allowed = cv2.erode(bare & rectifier.in_picture * np.uint8(255), np.ones((RADIUS + 1,) * 2, np.uint8))
        corners = cv2.goodFeaturesToTrack(grey, COUNT, 0.01, SPACING_CELLS, mask=allowed, blockSize=5)
        self._bare_cells = cv2.countNonZero(bare)
        self._scales = (
            []
            if corners is None
            else [_Patches(rectifier, motion, corners.reshape(-1, 2), coarse) for coarse in (False, True)]
        )

    def would_gain_from(self, bare: Array) -> bool:
        """Whether clearly more of the board shows than when these were chosen, perhaps round an arm."""
        return cv2.countNonZero(bare) > CLEARLY_MORE * self._bare_cells

    @property
    def seen_share(self) -> float:
        """Of the landmarks, those that the latest frame showed."""
        return self._scales[0].seen_share if self._scales else 1.0

    def follow(self, motion: Array) -> Array | None:
        """The affine map of pixels that has moved the board since it was found, or None if it is lost."""
        if not self._scales:
            return motion
        fine, coarse = self._scales
        moved, is_in_place = fine.align(motion)
        if not is_in_place:
            moved, is_in_place = fine.align(coarse.align(motion)[0])
        return moved if is_in_place else None


class _Patches:
    """The landmarks at one scale. Each is fitted, to first order, for gain and shift."""

    def __init__(self, rectifier: Rectifier, motion: Array, cells: Array, coarse: bool) -> None:
        self.seen_share = 1.0
        self._rectifier, self._coarse = rectifier, coarse
        self._step_px = rectifier.cell_px * (1 + coarse)
        centres_px = sample(rectifier.cells_px, cells)
        steps = np.arange(-RADIUS - 1, RADIUS + 2) * self._step_px
        square = np.dstack(np.meshgrid(steps, steps))
        self._points_px = (centres_px[:, None, None] + square).reshape(len(cells), -1, 2).astype(np.float32)
        middle, spread = centres_px.mean(axis=0), centres_px.std() + 1
        self._to_terms = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, spread]]) / spread
        self._terms = np.c_[centres_px, np.ones(len(cells))] @ self._to_terms.T
        looks = self._looks(motion)
        down, across = np.array(np.gradient(looks.reshape(-1, _SIDE, _SIDE), self._step_px, axis=(1, 2)))
        basis = np.stack([looks, -_centred(across), -_centred(down)], axis=1)
        self._fitting = np.hstack([np.linalg.pinv(basis @ basis.transpose(0, 2, 1)) @ basis, basis]).astype(
            np.float32
        )
        """From a patch to the amounts of its first look and two slopes, then to its product with each."""

    def align(self, motion: Array) -> tuple[Array, bool]:
        """A better `motion`, and whether enough landmarks agree on it."""
        for _ in range(STEPS):
            shifts_px, seen = self._shifts(motion)
            count = int(np.count_nonzero(seen))
            self.seen_share = count / len(seen)
            correction, strays_px = self._consensus(shifts_px, seen)
            size_px = sum((seen @ np.abs(self._terms @ correction)).tolist()) / max(2 * count, 1)
            if size_px > STILL_PX:
                motion = motion + motion[:, :2] @ correction.T @ self._to_terms
            if size_px < SETTLED_CELLS * self._step_px:
                agreeing = np.count_nonzero(seen & (strays_px < 2 * STRAY_CELLS * self._step_px))
                return motion, bool(agreeing > max(IN_PLACE_SHARE * len(seen), count / 2))
        return motion, False

    def _looks(self, motion: Array) -> Array:
        return self._rectifier.grey_at(motion, self._points_px, self._coarse).astype(np.float32) @ _SMOOTHING

    def _shifts(self, motion: Array) -> tuple[Array, Array]:
        """How far each landmark seems to have moved, and whether it is seen at all."""
        patches = self._looks(motion)
        gain, *_ = fit = np.einsum("lap,lp->al", self._fitting, patches)
        explained, variance = np.einsum("al,al->l", fit[:3], fit[3:]), np.einsum("lp,lp->l", patches, patches)
        seen, reach_px = (gain > 0) & (explained > LIKENESS * variance), 2 * self._step_px
        shifts_px = (fit[1:3] / np.maximum(gain, 1e-3)).T
        return np.minimum(np.maximum(shifts_px, -reach_px), reach_px), seen

    def _consensus(self, shifts_px: Array, seen: Array) -> tuple[Array, Array]:
        """The affine map that most shifts agree on, and how far each strays from it."""
        weights = seen.astype(float)
        for _ in range(2):
            weighted = self._terms.T * weights
            correction = cv2.solve(weighted @ self._terms + STIFFNESS, weighted @ shifts_px)[1]
            strays_px = np.hypot(*(shifts_px - self._terms @ correction).T)
            weights = seen / (1 + (strays_px / (STRAY_CELLS * self._step_px)) ** 2) ** 2
        return correction, strays_px


def _centred(patches: Array) -> Array:
    rows = patches.reshape(len(patches), -1)
    return np.asarray(rows - rows.mean(axis=1, keepdims=True))
