"""How brightly each part of the table is lit: lamps, exposure, rolling bands, shadows and patches of sun.

A picture is compared with the empty table, block by block. The ratio of the two is light wherever the print
shows through it, or wherever it carries on from the frame before or from the blocks around. Elsewhere
something lies on the table, and the light there is taken from the blocks around.
"""

from functools import reduce

import cv2
import numpy as np

from vision.lighting.colour import largest_channel
from vision.locating.view import Array

BLACK_LEVELS = 4.0
"""Added before taking ratios, so that noise in black print does not pass for light."""
CLIPPED_LEVEL = 242
"""A channel this bright may be brighter than the camera can say."""
STEP = 0.055
STEP_LEVELS = 2.0
"""Light changes by less than this logarithm, and these levels, from one frame or block to the next."""
BURNT_STEP = 0.25
"""And by this much more where the picture is burnt out, so that its ratio is only a lower bound."""
BOLD_CONTRAST = 0.1
PATTERN = 0.85
"""There, print this bold is recognised by this correlation with what is left of it. Wood grain is not."""
PRINT_CONTRAST = 0.04
SHOWS_THROUGH = 0.3
"""Print of this contrast shows through where the ratio varies by less than this share of it."""
WIPED_OUT = 0.45
"""With less than this share of its contrast, print is covered, even by a thing of the paper's colour."""
TINT = 0.08
TINT_GROWTH = 0.3
"""How far the channels of local light may differ: deep shade and sun have another colour than the room."""
HIDDEN_SAY = 0.02
"""The weight of a hidden block beside a seen one, so that light seeps slowly in under a card."""
NEIGHBOURS = (5, 5)
"""The blocks from which a hidden one takes its light."""
STRIPS = 32
"""Strips of sensor rows, each with its own gain: a rolling shutter shows two to four waves a frame."""
PROBES = 25
LEAST_PROBES = 7
"""Blocks sampled in each strip. With fewer than the least in view, a strip goes by its neighbours."""


class Shading:
    """Follows the light on one table. All its pictures are of blocks, and all its gains are logarithms."""

    def __init__(self, empty: Array, camera_rows: Array, in_picture: Array) -> None:
        """`camera_rows` is the row of the sensor that sees each block."""
        span = camera_rows - camera_rows.min()
        levels = (span * (256 / (float(span.max()) + 1))).astype(np.uint8)
        self._levels = cv2.merge([levels] * 3)
        strip_of = np.where(in_picture, levels // (256 // STRIPS), STRIPS).ravel()
        strips = [np.flatnonzero(strip_of == strip) for strip in range(STRIPS)]
        self._probes = np.array(
            [s[np.arange(PROBES) * (len(s) - 1) // (PROBES - 1)] if len(s) else [0] * PROBES for s in strips]
        )
        self._has_probes = np.array([len(strip) > 0 for strip in strips])[:, None]
        self._local: Array = np.zeros(empty.shape, np.float32)
        self.gain: Array = self._local
        """How much brighter each block is lit, channel by channel, than in the empty table's picture."""
        self.showing: Array = np.ones(empty.shape[:2], bool)
        """The blocks that show the table itself."""
        self.covered: Array = np.zeros(empty.shape[:2], bool)
        """The blocks at or beside print that has vanished, unless their own print shows."""
        self.expect(empty)

    def expect(self, empty: Array) -> None:
        """Takes a newer picture of the empty table, in much the same light as the last."""
        self._empty = _logarithm(empty)
        contrast = _variance(self._empty[..., 1])
        self._flat_below = np.where(contrast > PRINT_CONTRAST**2, SHOWS_THROUGH**2 * contrast, -1)
        self._wiped_below = np.where(contrast > (2 * PRINT_CONTRAST) ** 2, WIPED_OUT**2 * contrast, -1)
        self._empty_blue = cv2.extractChannel(self._empty, 0)
        self._blue_spread = _variance(self._empty_blue)
        self._is_bold = self._blue_spread > BOLD_CONTRAST**2

    def start_from(self, gain: Array) -> None:
        self.gain, self._local = gain, gain

    def settle_on(self, seen: Array) -> None:
        """Finds the light of a picture that has no frames before it."""
        for _ in range(max(seen.shape[:2]) // 8):
            self.follow(seen)

    def follow(self, seen: Array) -> None:
        logarithms = _logarithm(seen)
        ratio = logarithms - self._empty
        _, green, _ = channels = cv2.split(seen)
        burnt = reduce(np.maximum, channels) >= CLIPPED_LEVEL
        if is_burnt := np.count_nonzero(burnt):
            cv2.copyTo(cv2.max(ratio, self.gain), (seen >= CLIPPED_LEVEL).view(np.uint8), ratio)
        shows_through = _variance(cv2.extractChannel(ratio, 1)) < self._flat_below
        overall = self._overall(ratio, shows_through)
        local = ratio - overall
        blue, brightness, red = cv2.split(local)
        step: Array = cv2.LUT(green, _STEPS)
        if is_burnt:
            step += np.float32(BURNT_STEP) * burnt
            if (bold := burnt & self._is_bold).any():
                shows_through |= bold & self._has_the_pattern(logarithms)
        carries_on = largest_channel(cv2.absdiff(local, self._local)) < step
        tint = cv2.max(cv2.max(blue, red), brightness) - cv2.min(cv2.min(blue, red), brightness)
        could_be_light = tint < TINT + TINT_GROWTH * np.abs(brightness)
        wiped = (_variance(_logarithm(green)) < self._wiped_below) & ~burnt
        self.covered = (
            cv2.dilate(wiped.view(np.uint8), np.ones(NEIGHBOURS, np.uint8)).view(bool) & ~shows_through
        )
        self.showing = (carries_on & could_be_light & ~self.covered) | shows_through
        self._local = cv2.medianBlur(self._filled(local), 3)  # Keeps the edge of a patch of sun.
        self.gain = self._local + overall

    def _has_the_pattern(self, logarithms: Array) -> Array:
        now, spread_before = cv2.extractChannel(logarithms, 0), self._blue_spread
        spread_now = _variance(now)
        shared = (_variance(now + self._empty_blue) - spread_now - spread_before) / 2
        least = PATTERN * np.sqrt(np.maximum(spread_now, PRINT_CONTRAST**2) * np.abs(spread_before))
        return np.asarray(shared > least)

    def _overall(self, ratio: Array, shows_through: Array) -> Array:
        """What exposure, white balance and a flickering lamp do: one tint, and a gain for each strip."""
        usable = self.showing.take(self._probes) & self._has_probes
        counts = usable.sum(axis=1)
        if not len(known := (counts >= LEAST_PROBES).nonzero()[0]):
            usable = np.broadcast_to(self._has_probes, usable.shape)
            counts = usable.sum(axis=1)
            if not len(known := counts.nonzero()[0]):
                return np.zeros_like(ratio)
        misses = np.subtract(*(each.reshape(-1, 3).take(self._probes, 0) for each in (ratio, self._local)))
        ranked = np.where(usable, misses[..., 1], np.inf)
        ranked.sort()
        sure = misses[usable & shows_through.take(self._probes)]
        some = sure if len(sure) >= LEAST_PROBES else misses[usable][::3]
        tints = some - some[:, 1:2]
        tints.sort(axis=0)
        gains = np.interp(_STRIP_OF_LEVEL, known, ranked[known, counts[known] // 2]).astype(np.float32)
        return np.asarray(cv2.LUT(self._levels, gains[None, :, None] + tints[len(tints) // 2]))

    def _filled(self, local: Array) -> Array:
        """`local` where the table shows, and elsewhere the mean of the light around."""
        showing = self.showing.view(np.uint8)
        known = cv2.copyTo(local, showing, self._local.copy())
        say = showing + np.float32(HIDDEN_SAY)
        around = cv2.blur(known * cv2.merge([say] * 3), NEIGHBOURS) / cv2.merge(
            [cv2.blur(say, NEIGHBOURS)] * 3
        )
        return cv2.copyTo(local, showing, np.asarray(around, np.float32))


_STRIP_OF_LEVEL = np.linspace(-0.5, STRIPS - 0.5, 256)
_LOGARITHMS = np.log(np.arange(256) + BLACK_LEVELS).astype(np.float32)
_STEPS = (STEP + STEP_LEVELS / (np.arange(256) + BLACK_LEVELS)).astype(np.float32)


def _logarithm(picture: Array) -> Array:
    return cv2.LUT(picture, _LOGARITHMS)


def _variance(plane: Array) -> Array:
    """Over each block and the eight around it."""
    mean = cv2.blur(plane, (3, 3))
    return np.asarray(cv2.blur(plane * plane, (3, 3)) - mean * mean)
