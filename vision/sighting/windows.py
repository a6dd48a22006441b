"""A part of the picture from straight above, beside the empty board that lies behind it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from referee.geometry import Box, Point
from vision.lighting.glare import WHITE
from vision.lighting.light import Light, LightMeter, crop
from vision.locating import View
from vision.locating.view import Array
from vision.reports import Image
from vision.sighting.ink import InkMeter, in_grey
from vision.sighting.shapes import Shape, WindowPose

SURROUND_PX = 8
"""Kept round a piece, to see its outline against."""
SOFTEN_PX = 0.8
"""Blur that hides the difference between a sharp reference and a soft camera."""
DETAIL_PX = 2.0
"""What a blur this wide wipes out is fine detail: about a tenth of a piece's width."""
PRINT_PX = 9
"""A dark mark that is narrower than this, a quarter of a card's width, is print. A wider one may be shade."""
UNEVEN = 1.6
"""Where the light varies by this factor within a window, it cannot be known well on the piece itself."""
DARK = 60.0
"""Grey levels added before taking ratios, so that noise in dark print does not pass for detail."""
BEYOND_MM = 60
"""How far the empty board's picture runs past its edge."""


@dataclass(frozen=True, eq=False)
class Window:
    """Both pictures are floats in the reference's light, true to scale at the height of `shape`'s top."""

    seen: Array
    empty: Array
    raw: Array
    """What is seen, in its own light."""
    shape: Shape
    corner_mm: Array
    view: View

    @cached_property
    def detail(self) -> Array:
        return fine_detail(self.seen)

    def flattened(self) -> "Window":
        """Without its colour and its light, for a face that the edge of a sunbeam or a shadow crosses."""
        seen = flatten(_soften(self.raw.astype(np.float32)))
        return replace(self, seen=seen, empty=flatten(self.empty), raw=seen)

    def has_uneven_light(self) -> bool:
        gains = (self.raw[::4, ::4, 1] + np.float32(DARK)) / (np.maximum(self.seen[::4, ::4, 1], 0) + DARK)
        return bool(gains.max() > UNEVEN * gains.min())

    def to_mm(self, points_px: Array) -> Array:
        return np.asarray((points_px + 0.5) / self.shape.px_per_mm + self.corner_mm)

    def to_px(self, points_mm: Array) -> Array:
        return np.asarray((points_mm - self.corner_mm) * self.shape.px_per_mm - 0.5)

    def pose_at(self, at_mm: Point) -> WindowPose:
        return WindowPose(*self.to_px(np.array(at_mm)).tolist())


class Backdrop:
    """The empty board that pictures are compared with, in colour and in black and white."""

    def __init__(self, reference: Image, view: View) -> None:
        self._ink = InkMeter(reference, view)
        self._printings = {False: Printing(reference, view), True: Printing(in_grey(reference), view)}

    def picture(self, pixels: Image, view: View, light: Light | None = None) -> "LitPicture":
        is_mono = self._ink.is_mono(pixels, view)
        printing = self._printings[is_mono]
        return LitPicture(pixels, view, light or printing.meter.measure(pixels, view), printing, is_mono)


class Printing:
    """The empty board in one kind of ink."""

    def __init__(self, reference: Image, view: View) -> None:
        self._reference, self._view = reference, view
        self.meter = LightMeter(reference, view)
        self._empties: dict[float, Image] = {}

    def empty(self, px_per_mm: float, box_mm: Array, size_px: tuple[int, int]) -> Array:
        # A few scales serve all pieces, however many sizes are learnt.
        scale = min(float(2 ** (np.ceil(2 * np.log2(px_per_mm)) / 2)), 2000 / max(self._view.size_mm))
        if scale not in self._empties:
            whole = (
                -BEYOND_MM,
                -BEYOND_MM,
                self._view.size_mm[0] + BEYOND_MM,
                self._view.size_mm[1] + BEYOND_MM,
            )
            self._empties[scale] = self._view.rectify(self._reference, scale, whole)
        start, end = (box_mm + BEYOND_MM) * scale
        return crop(self._empties[scale], start, (end - start) / size_px, size_px).astype(np.float32)


@dataclass(frozen=True, eq=False)
class LitPicture:
    """A picture in which the board has been located and the light measured."""

    pixels: Image
    view: View
    light: Light
    printing: Printing
    is_mono: bool

    def window(self, shape: Shape, centres_mm: Box, slack: float = 1.0) -> Window:
        """A window that holds any piece of this shape, times `slack`, whose centre is in the box."""
        scale = shape.px_per_mm
        margin = (shape.reach_px * slack + SURROUND_PX) / scale
        start = np.array(centres_mm[:2]) - margin
        width, height = np.ceil((np.array(centres_mm[2:]) + margin - start) * scale).astype(int).tolist()
        box = np.array([start, start + np.array([width, height]) / scale])
        behind = self.view.behind(box, shape.height_mm)
        flat = self.view.rectify(self.pixels, scale, tuple(box.ravel()), shape.height_mm)
        seen = self.light.even(flat, tuple(behind.ravel()))
        empty = self.printing.empty(scale, behind, (width, height))
        return Window(_soften(seen), _soften(empty), flat, shape, start, self.view)


def fine_detail(picture: Array) -> Array:
    """Lines and small shapes alone, each against its surroundings, whatever the ink and the light."""
    levels = cv2.log(np.maximum(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 0) + np.float32(DARK))
    return cv2.subtract(levels, cv2.GaussianBlur(levels, (9, 9), DETAIL_PX))


def flatten(picture: Array) -> Array:
    """In grey, each pixel against the brightest around it. That takes out even a sharp edge of light."""
    grey = np.maximum(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), 0) + np.float32(DARK / 6)
    paper = cv2.morphologyEx(
        grey, cv2.MORPH_CLOSE, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (PRINT_PX,) * 2)
    )
    return cv2.merge([cv2.divide(grey, paper, scale=WHITE)] * 3)


def _soften(picture: Array) -> Array:
    return cv2.GaussianBlur(picture, (5, 5), SOFTEN_PX)
