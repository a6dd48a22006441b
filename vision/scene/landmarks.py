"""A check, cheap enough for every frame, that the board lies where it was found."""

import cv2
import numpy as np

from vision.locating.view import Array

COUNT = 48
RADIUS_CELLS = 5
SPACING_CELLS = 14
LIKENESS = 0.8
"""The share of a patch's variance that its first look, shifted and relit, must explain."""
SHIFT_CELLS = 0.35
"""About 0.8 mm. A trembling stand moves the picture less."""
IN_PLACE_SHARE = 0.2
"""Two arms and a head leave more than this in view."""


class Landmarks:
    """Small patches of the board's print. Each is fitted, to first order, for gain and shift."""

    def __init__(self, picture: Array, bare: Array) -> None:
        """`bare` masks the cells where `picture` shows the board itself."""
        grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
        self.bare_share = cv2.countNonZero(bare) / bare.size
        allowed = cv2.erode(bare, np.ones((RADIUS_CELLS, RADIUS_CELLS), np.uint8))
        corners = cv2.goodFeaturesToTrack(grey, COUNT, 0.01, SPACING_CELLS, mask=allowed, blockSize=5)
        columns, rows = np.reshape([] if corners is None else corners, (-1, 2)).astype(int).T
        self.cells = rows * grey.shape[1] + columns
        """Each landmark's index in the flattened grid."""
        steps = np.arange(-RADIUS_CELLS, RADIUS_CELLS + 1)
        self._patches = self.cells[:, None] + (steps[:, None] * grey.shape[1] + steps).ravel()
        smooth = cv2.blur(grey, (3, 3)).astype(np.float32)
        down, across = np.array(np.gradient(smooth))
        basis = np.stack([self._centred(plane) for plane in (smooth, across, down)], axis=2)
        self._basis = basis.transpose(0, 2, 1).copy()
        self._solver = np.linalg.pinv(basis)
        self.in_place: Array = np.ones(len(self.cells), bool)
        """Which landmarks the last check saw where they belong."""

    def share_in(self, mask: Array) -> float:
        """The share of the landmarks that a mask touches."""
        return int(np.count_nonzero(mask.take(self._patches).max(axis=1))) / max(len(self.cells), 1)

    def hold(self, picture: Array) -> bool:
        """Whether the board is where it was."""
        patches = self._centred(cv2.blur(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), (3, 3)))[..., None]
        fit = (self._solver @ patches)[..., 0]
        explained = (fit * (self._basis @ patches)[..., 0]).sum(axis=1)
        gain, shift = fit[:, 0], np.hypot(fit[:, 1], fit[:, 2])
        seen = (gain > 0) & (explained > LIKENESS * np.square(patches).sum(axis=(1, 2)))
        self.in_place = seen & (shift < SHIFT_CELLS * gain)
        in_place = int(self.in_place.sum())
        return in_place > IN_PLACE_SHARE * len(seen) and 2 * in_place > int(seen.sum())

    def _centred(self, plane: Array) -> Array:
        patches = plane.take(self._patches).astype(np.float32)
        centred: Array = patches - patches.mean(axis=1, keepdims=True)
        return centred
