"""The light of one picture, measured against the reference so that the two compare colour for colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.geometry import Box
from vision.lighting.colour import ColourMeter
from vision.lighting.glare import UNEXPLAINED, WHITE, fit_glare
from vision.lighting.shading import BLACK_LEVELS, Shading
from vision.locating import View
from vision.locating.view import Array
from vision.reports import Image

PATCHES = 44
"""Colour and glare are fitted on this many patches along the board's longer side."""
SHADING_BLOCKS = 64
"""And shading, which may have a sharp edge, on this many blocks."""
SHADE_PERCENT = 30
"""Colours are judged in the light of this percentile of the board, as its brightest part may be burnt out."""
CLEARLY_BETTER = 0.75
"""Sharp shading can also mimic glare, badly. It is used where it leaves less than this of the misfit."""
LEAST_GAIN = 0.3
"""Of the gain elsewhere. Evening out deeper shade or glare would only magnify noise."""


@dataclass(frozen=True, eq=False)
class Light:
    """What is seen is the reference's colour through `colours`, times `gain`, plus `glare`."""

    colours: Array
    """An affine map, three rows by four."""
    gain: Array
    glare: Array
    box_mm: Box
    """What the fields `gain` and `glare` cover. Beyond it, their edges go on."""

    def fields(self, box_mm: Box, size: tuple[int, int]) -> tuple[Array, Array]:
        """Gain and glare over a box, as pictures of this width and height."""
        if box_mm == self.box_mm and size == self.gain.shape[1::-1]:
            return self.gain, self.glare
        return crop(self.gain, self.box_mm, box_mm, size), crop(self.glare, self.box_mm, box_mm, size)

    def over(self, box_mm: Box, size: tuple[int, int]) -> "Light":
        """The same light, with its fields resampled."""
        return Light(self.colours, *self.fields(box_mm, size), box_mm)

    def even(self, flat: Image, box_mm: Box) -> Array:
        """A rectified box of the picture, as floats in the reference's light."""
        gain, glare = self.fields(box_mm, (flat.shape[1], flat.shape[0]))
        unmix = cv2.invert(np.concatenate([self.colours, [(0, 0, 0, 1)]]))[1][:3]
        return cv2.transform((flat - glare) / np.maximum(gain, LEAST_GAIN), unmix)

    def shaded_by(self, shading: Array, box_mm: Box) -> "Light":
        """This light, times a field of factors that covers a box."""
        gain, glare = self.fields(box_mm, (shading.shape[1], shading.shape[0]))
        return Light(self.colours, gain * shading, glare * shading, box_mm)


def crop(picture: Array, whole: Box, part: Box, size: tuple[int, int]) -> Array:
    """Resamples a part of a picture that covers the `whole` box, to this width and height."""
    to_source = np.zeros((2, 3))
    for axis in (0, 1):
        scale = picture.shape[1 - axis] / (whole[axis + 2] - whole[axis])
        step = scale * (part[axis + 2] - part[axis]) / size[axis]
        to_source[axis, axis], to_source[axis, 2] = step, scale * (part[axis] - whole[axis]) + step / 2 - 0.5
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, to_source, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


class LightMeter:
    """Measures the light on one board."""

    def __init__(self, reference: Image, view: View) -> None:
        self._size_mm = np.array(view.size_mm)
        self._box_mm: Box = (0, 0, *view.size_mm)
        self._px_per_mm = 4 * SHADING_BLOCKS / self._size_mm.max()
        flat = view.rectify(reference, self._px_per_mm)
        self._blocks, self._patches = self._coarse(flat, SHADING_BLOCKS), self._coarse(flat, PATCHES)
        self._colours = ColourMeter(self._patches)

    def measure(self, pixels: Image, view: View) -> Light:
        """The light of a picture that stands alone."""
        blocks = self._coarse(view.rectify(pixels, self._px_per_mm), SHADING_BLOCKS)
        smooth = self.without_shading(blocks)
        rows = cv2.resize(view.grid_px(self._px_per_mm)[..., 1], blocks.shape[1::-1])
        sharp, levels = smooth, cv2.convertScaleAbs(blocks)
        ratios = np.log((blocks + BLACK_LEVELS) / (self._blocks + BLACK_LEVELS)).reshape(-1, 3)
        # The colours are not known yet: those fitted to sun and shade together are neither's.
        expected = self._blocks * np.exp(np.percentile(ratios, SHADE_PERCENT, axis=0))
        for _ in range(2):
            shading = Shading(cv2.convertScaleAbs(expected), rows, np.ones(rows.shape, bool))
            shading.settle_on(levels)
            usual = np.percentile(shading.gain.reshape(-1, 3), SHADE_PERCENT, axis=0).astype(np.float32)
            factors = np.exp(shading.gain - usual)
            sharp = self.without_shading(blocks / factors).shaded_by(factors, self._box_mm)
            expected = np.maximum(cv2.transform(self._blocks, sharp.colours), 0)
        is_sharp = self._misfit(sharp, blocks) < CLEARLY_BETTER * self._misfit(smooth, blocks)
        return sharp if is_sharp else smooth

    def without_shading(self, flat: Array) -> Light:
        """The light of a rectified picture of the board whose shading has been taken out."""
        seen = self._coarse(flat, PATCHES)
        colours = np.c_[self._colours.fit(seen)]
        return Light(colours, *fit_glare(seen, cv2.transform(self._patches, colours)), self._box_mm)

    def _misfit(self, light: Light, blocks: Array) -> float:
        gain, glare = light.fields(self._box_mm, (blocks.shape[1], blocks.shape[0]))
        expected = np.minimum(cv2.transform(self._blocks, light.colours) * gain + glare, WHITE)
        return float(np.minimum(np.abs(blocks - expected), UNEXPLAINED * expected.mean()).mean())

    def _coarse(self, flat: Array, count: int) -> Array:
        size = np.maximum(np.round(count * self._size_mm / self._size_mm.max()), 2).astype(int).tolist()
        return cv2.resize(flat, size, interpolation=cv2.INTER_AREA).astype(np.float32)
