"""Pictures of the grid in one steady light, and how far two of them may differ though nothing has moved."""

from functools import cached_property

import cv2
import numpy as np

from vision.lighting.colour import dot, largest_channel
from vision.lighting.light import LEAST_GAIN, SHADE_PERCENT, Light
from vision.lighting.shading import CLIPPED_LEVEL, Shading
from vision.locating.view import Array
from vision.scene import masks
from vision.scene.grid import BLOCK_CELLS, Cells, Grid, blocks_of, by_block, by_cell
from vision.scene.rectifier import Rectifier

CONTRAST_SHARE = 0.045
CONTRAST_LEVELS = 3
NOISE_MULTIPLE = 2.2
"""A cell has changed if it differs by this share of its brightness, these levels, and this much noise."""
SHARP_EDGE = 0.25
"""A step in the light, as a logarithm, that no soft shadow makes within three blocks."""
BURNT_GAIN = 0.7
"""How much brighter than it seems, as a logarithm, a burnt-out patch of sun may be."""
SUN_SHARE = 0.07
"""Under such uncertain light, a cell is the table if it can come within this share of its colour."""
LIGHT_EDGE_SHARE = 0.3
"""A block cannot tell where in it the edge of a patch of sun runs: this share of the step is forgiven."""
CLIPPED_SHARE = 0.08
"""Forgiven besides where the picture is burnt out, and the light can only be guessed."""
STEADY_CHANGE = 0.005
"""The mean change in the light that noise and an arm's shadow make. A cloud or a leaning child makes more."""
NOISE_LEARNING = 0.4
"""The weight of each new measure of the noise, since a hand may spoil one."""
USUAL_NOISE = 1.5
"""In levels, until it has been measured."""
SPREAD_BLOCKS = 9
"""Off the board, the first light is that at its edge, blurred over this width."""
_UNIT = 50
"""A gain of one, among the bytes that a picture is multiplied by."""


class Evener:
    """Takes the light out of each frame, so that it can be compared with any earlier one."""

    def __init__(self, grid: Grid, rectifier: Rectifier, blocks: Array, light: Light) -> None:
        """`blocks` and `light` are of the first frame, whose usual brightness and colour are kept."""
        self.noise_levels = USUAL_NOISE
        self.is_steady = False
        """The light was much the same when it was last measured as the time before."""
        gain = np.log(
            np.maximum(light.fields(grid.box_mm, (blocks.shape[1], blocks.shape[0]))[0], LEAST_GAIN)
        )
        board = blocks_of(grid.board)
        start = cv2.blur(gain, (SPREAD_BLOCKS, SPREAD_BLOCKS))
        start[board] = gain[board]
        start -= np.percentile(gain[board].reshape(-1, 3), SHADE_PERCENT, axis=0)
        in_picture = by_block(rectifier.in_picture.view(np.uint8)) > 0
        self._shading = Shading(blocks, rectifier.blocks_px[..., 1], in_picture)
        self._shading.start_from(start)
        self._take(blocks)

    @property
    def factors(self) -> Array:
        """How much brighter each block of the latest frame is than it is once evened."""
        return cv2.exp(self._shading.gain)

    @cached_property
    def unclear(self) -> Array:
        """A mask of the cells where a thing may be drawn as the table: dazzled, or beside vanished print."""
        return by_cell((self.dazzled | self.covered).view(np.uint8)) * np.uint8(255)

    @cached_property
    def dazzled_cells(self) -> Array:
        return by_cell(self.dazzled.view(np.uint8)) * np.uint8(255)

    @property
    def covered(self) -> Array:
        """The blocks at or beside print that has vanished."""
        return self._shading.covered

    def expect(self, empty: Array) -> None:
        self._shading.expect(by_block(empty))

    def follow(self, blocks: Array) -> None:
        before = self._dimming
        self._shading.follow(blocks)
        self._take(blocks)
        self.is_steady = cv2.norm(before, self._dimming, cv2.NORM_L1) < STEADY_CHANGE * _UNIT * before.size

    def keep_light(self, blocks: Array) -> None:
        """Takes a frame to be lit like the last, which costs next to nothing."""
        self.blocks: Array = cv2.multiply(blocks, self._dimming, scale=1 / _UNIT)
        """The latest frame, evened."""

    def evened(self, raw: Array, cells: Cells, empty: Array) -> Array:
        """These cells of the latest frame. Where its light is uncertain, the `empty` table is believed."""
        blocks = blocks_of(cells)
        picture = cv2.multiply(raw, by_cell(self._dimming[blocks]), scale=1 / _UNIT)
        if self._is_burnt:
            burnt = cv2.threshold(raw, CLIPPED_LEVEL, 255, cv2.THRESH_BINARY)[1]
            picture = cv2.max(picture, cv2.min(burnt, empty[cells]))
        if np.count_nonzero(self._is_uncertain[blocks]):
            self._fit_each_cell(picture, raw, blocks, empty[cells])
        return picture

    def _fit_each_cell(self, picture: Array, raw: Array, blocks: Cells, empty: Array) -> None:
        """At the edge of a patch of sun, a cell may have any light between that on either side.

        Where some such light makes it the empty table, it is drawn so. A piece has another colour.
        """
        uncertain = by_cell(self._is_uncertain[blocks].view(np.uint8))
        cells = np.flatnonzero(uncertain.view(bool))
        rows, columns = np.divmod(cells, uncertain.shape[1])
        of_block = rows // BLOCK_CELLS * (uncertain.shape[1] // BLOCK_CELLS) + columns // BLOCK_CELLS
        seen, expected = (_colours_at(each, cells).astype(np.float32) for each in (raw, empty))
        darkest, brightest = (
            seen * cv2.exp(-_colours_at(each[blocks], of_block)) for each in self._gain_range
        )
        span, is_known = brightest - darkest, seen <= CLIPPED_LEVEL
        known_span = span * is_known
        share = dot(expected - darkest, known_span) / (dot(span, known_span) + 1)
        lit = darkest + np.minimum(np.maximum(share, 0), 1)[:, None] * span
        np.maximum(darkest, expected, out=lit, where=~is_known)
        misses = lit - expected
        fits = dot(misses, misses) < 3 * (SUN_SHARE * expected[:, 1] + CONTRAST_LEVELS) ** 2
        picture.reshape(-1, 3)[cells[fits]] = np.minimum(lit.compress(fits, 0), 255)

    def tolerance(self, cells: Cells) -> Array:
        return by_cell(self.block_tolerance[blocks_of(cells)])

    def measure_noise(self, picture: Array, before: Array) -> None:
        """Measures the camera's noise on two evened pictures, most of which show the same."""
        jitter = largest_channel(cv2.absdiff(picture[::8, ::8], before[::8, ::8])).astype(np.float32).ravel()
        jitter.sort()
        levels = float(jitter[: len(jitter) * 3 // 4].mean()) * _UNIT / cv2.mean(self._dimming)[1]
        self.noise_levels += NOISE_LEARNING * (levels - self.noise_levels)

    def _take(self, blocks: Array) -> None:
        gain = self._shading.gain
        self._dimming = cv2.convertScaleAbs(cv2.exp(-gain), alpha=_UNIT)
        self.keep_light(blocks)
        burnt = cv2.dilate((largest_channel(blocks) > CLIPPED_LEVEL).view(np.uint8), masks.SQUARE)
        self.burnt: Array = burnt
        """A mask of the blocks that are too bright for the camera, or beside one."""
        self._is_burnt = cv2.countNonZero(burnt) > 0
        brightness = cv2.extractChannel(gain, 1)
        edges = cv2.morphologyEx(brightness, cv2.MORPH_GRADIENT, masks.SQUARE)
        self._find_uncertain_light(blocks, brightness, edges)
        self.dazzled: Array = self._is_uncertain | (blocks[..., 1] > CLIPPED_LEVEL)
        """Blocks that are burnt out, or at a sharp edge of the light."""
        for of_one_light in ("unclear", "dazzled_cells"):
            vars(self).pop(of_one_light, None)
        share = CONTRAST_SHARE + LIGHT_EDGE_SHARE * edges + np.float32(CLIPPED_SHARE) * burnt
        noise = np.float32(NOISE_MULTIPLE * self.noise_levels / _UNIT) * largest_channel(self._dimming)
        grey = cv2.cvtColor(self.blocks, cv2.COLOR_BGR2GRAY)
        self.block_tolerance: Array = cv2.convertScaleAbs(share * grey + noise, beta=CONTRAST_LEVELS)

    def _find_uncertain_light(self, blocks: Array, brightness: Array, edges: Array) -> None:
        """At a sharp edge of the light, and where the sun burns the picture out."""
        gain = self._shading.gain
        burnt_by_sun: Array = self.burnt & (brightness > SHARP_EDGE)
        uncertain = cv2.dilate((edges > SHARP_EDGE).view(np.uint8) | burnt_by_sun, masks.SQUARE)
        self._is_uncertain = uncertain.view(bool)
        if not cv2.countNonZero(uncertain):
            return
        most, least = (bound(gain, masks.SQUARE, iterations=3) for bound in (cv2.dilate, cv2.erode))
        if cv2.countNonZero(burnt_by_sun):
            # A channel still tells its own light if it is burnt out in a spot alone, as by a white puck.
            widely = cv2.erode((blocks > CLIPPED_LEVEL).view(np.uint8), masks.SQUARE)
            channels = cv2.dilate(widely, masks.SQUARE, iterations=3)
            most += np.float32(BURNT_GAIN) * channels * cv2.dilate(burnt_by_sun, masks.SQUARE)[..., None]
        self._gain_range = most, least


def _colours_at(picture: Array, places: Array) -> Array:
    """The places are counted row by row."""
    return picture.reshape(-1, 3).take(places, 0)
