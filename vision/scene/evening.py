"""Pictures of the grid in one steady light, and how far two of them may differ though nothing has moved."""

import cv2
import numpy as np

from vision.lighting.shading import CLIPPED_LEVEL, Shading
from vision.locating.view import Array
from vision.scene import masks
from vision.scene.bare import Reference
from vision.scene.grid import Cells, Grid, blocks_of, by_block, by_cell
from vision.scene.rectifier import Rectifier

CONTRAST_SHARE = 0.045
CONTRAST_LEVELS = 3
NOISE_MULTIPLE = 2.2
"""A cell has changed if it differs by this share of its brightness, these levels, and this much noise."""
LIGHT_EDGE_SHARE = 0.4
"""A block cannot tell where in it the edge of a patch of sun runs: this share of the step is forgiven."""
CLIPPED_SHARE = 0.08
"""Forgiven besides where the picture is burnt out, and the light can only be guessed."""
USUAL_NOISE = 1.5
"""In levels, until it has been measured."""
_UNIT = 50
"""A gain of one, among the bytes that a picture is multiplied by."""


class Evener:
    """Takes the light out of each frame, so that it can be compared with any earlier one."""

    def __init__(self, grid: Grid, reference: Reference, rectifier: Rectifier, first: Array) -> None:
        """`first` is the first frame on the grid. Its usual brightness and colour are the ones kept."""
        self._noise = USUAL_NOISE
        rows, in_picture = rectifier.blocks_px[..., 1], by_block(rectifier.in_picture.view(np.uint8)) > 0
        self._shading = Shading(by_block(first), rows, in_picture)
        self._shading.gain = np.zeros_like(self._shading.gain)
        self._take(by_block(first))
        # First by brightness alone, since the inks are not known yet; then in the inks that this shows.
        board, grey = blocks_of(grid.board), _grey(first)
        printed = _grey(reference.picture)
        printed = cv2.convertScaleAbs(
            printed, alpha=float(np.median((grey[grid.board] + 1.0) / (printed + 1.0)))
        )
        flat = first.copy()
        for seen in (grey, first):
            expected = seen.copy()
            expected[grid.board] = printed
            shading = Shading(by_block(expected)[board], rows[board], in_picture[board])
            shading.settle_on(by_block(seen)[board])
            self._shading.gain[board] = shading.gain
            self._take(by_block(first))
            flat = self.evened(first, grid.all, expected)
            printed = reference.printed_like(flat[grid.board])
        self.first = flat
        self._shading.start_from(self._shading.gain)

    def expect(self, empty: Array) -> None:
        self._shading.expect(by_block(empty))

    def follow(self, blocks: Array) -> None:
        self._shading.follow(blocks)
        self._take(blocks)

    def evened(self, raw: Array, cells: Cells, behind: Array) -> Array:
        """These cells of the latest frame. Where it is burnt out, the picture `behind` is believed."""
        picture = cv2.multiply(raw, by_cell(self._factors[blocks_of(cells)]), scale=1 / _UNIT)
        if self._is_burnt:
            burnt = cv2.threshold(raw, CLIPPED_LEVEL, 255, cv2.THRESH_BINARY)[1]
            picture = cv2.max(picture, cv2.min(burnt, behind[cells]))
        return picture

    def tolerance(self, cells: Cells) -> Array:
        return by_cell(self.block_tolerance[blocks_of(cells)])

    def hear_noise(self, picture: Array, before: Array) -> None:
        """Measures the camera's noise on two evened pictures, most of which show the same."""
        jitter = np.sort(masks.largest_channel(cv2.absdiff(picture[::8, ::8], before[::8, ::8])), axis=None)
        levels = float(jitter[: len(jitter) * 3 // 4].mean()) * _UNIT / cv2.mean(self._factors)[1]
        self._noise += 0.4 * (levels - self._noise)

    @property
    def noise_levels(self) -> float:
        return self._noise

    def _take(self, blocks: Array) -> None:
        gain = self._shading.gain
        self._factors = cv2.convertScaleAbs(cv2.exp(-gain), alpha=_UNIT)
        self.blocks: Array = cv2.multiply(blocks, self._factors, scale=1 / _UNIT)
        """The latest frame, evened."""
        burnt = cv2.dilate((masks.largest_channel(blocks) > CLIPPED_LEVEL).view(np.uint8), masks.SQUARE)
        self._is_burnt = bool(burnt.any())
        edges = cv2.morphologyEx(cv2.extractChannel(gain, 1), cv2.MORPH_GRADIENT, masks.SQUARE)
        share = CONTRAST_SHARE + LIGHT_EDGE_SHARE * edges + np.float32(CLIPPED_SHARE) * burnt
        least = np.float32(NOISE_MULTIPLE * self._noise / _UNIT) * masks.largest_channel(self._factors)
        grey = cv2.cvtColor(self.blocks, cv2.COLOR_BGR2GRAY)
        self.block_tolerance: Array = cv2.convertScaleAbs(share * grey + least, beta=CONTRAST_LEVELS)


def _grey(picture: Array) -> Array:
    return cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
