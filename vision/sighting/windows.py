"""A part of the picture from straight above, beside the empty board that lies behind it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from referee.geometry import Box, Point
from vision.lighting.light import Light, LightMeter, crop
from vision.locating import View
from vision.locating.view import Array
from vision.reports import Image
from vision.sighting.ink import InkMeter, in_grey
from vision.sighting.shapes import Shape, WindowPose
from vision.sighting.sunbeams import light_across_edge

SURROUND_PX = 8
"""Kept round a piece, to see its outline against."""
SOFTEN_PX = 0.8
"""Blur that hides the difference between a sharp reference and a soft camera."""
BLACK_LEVEL = 12.0
"""Added before taking logarithms, so that noise in dark print does not pass for a pattern."""
BEYOND_MM = 60
"""How far the empty board's picture runs past its edge."""


@dataclass(frozen=True, eq=False)
class Window:
    """True to scale at the height of `shape`'s top. Only `seen` and `empty` need the light to be known."""

    raw: Array
    """What is seen, in its own light."""
    shape: Shape
    box_mm: Array
    picture: "LitPicture"
    own_light: Array | None = None
    """The logarithm of the light at each pixel, if that is better known than the picture's."""

    @property
    def view(self) -> View:
        return self.picture.view

    @cached_property
    def levels(self) -> Array:
        return _soften(levels_of(self.raw)) if self.own_light is None else levels_of(self.seen)

    @cached_property
    def seen(self) -> Array:
        """As floats in the reference's light."""
        if self.own_light is not None:
            return _soften((self.raw + np.float32(BLACK_LEVEL)) / cv2.exp(self.own_light)) - BLACK_LEVEL
        return _soften(self.picture.light.even(self.raw, tuple(self._behind_mm.ravel())))

    def across_a_sunbeam(self) -> "Window | None":
        """With a sharp edge of light taken out, if one runs through it."""
        raw, empty = (each + np.float32(BLACK_LEVEL) for each in (_soften(self.raw), self.empty))
        light = light_across_edge(cv2.log(raw / empty))
        return None if light is None else replace(self, own_light=light)

    @cached_property
    def empty(self) -> Array:
        """The same of the board behind it."""
        size_px = self.raw.shape[1], self.raw.shape[0]
        return _soften(self.picture.printing.empty(self.shape.px_per_mm, self._behind_mm, size_px))

    @cached_property
    def _behind_mm(self) -> Array:
        return self.view.behind(self.box_mm, self.shape.height_mm)

    def to_mm(self, points_px: Array) -> Array:
        return np.asarray((points_px + 0.5) / self.shape.px_per_mm + self.box_mm[0])

    def to_px(self, points_mm: Array) -> Array:
        return np.asarray((points_mm - self.box_mm[0]) * self.shape.px_per_mm - 0.5)

    def pose_at(self, at_mm: Point) -> WindowPose:
        return WindowPose(*self.to_px(np.array(at_mm)).tolist())


class Backdrop:
    """The empty board that pictures are compared with, in colour and in black and white."""

    def __init__(self, reference: Image, view: View) -> None:
        self._ink = InkMeter(reference, view)
        self._printings = {False: Printing(reference, view), True: Printing(in_grey(reference), view)}

    def printing_in(self, pixels: Image, view: View) -> "Printing":
        return self._printings[self._ink.is_mono(pixels, view)]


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
    """A picture in which the board has been located. Its light is measured if and when it is needed."""

    pixels: Image
    view: View
    backdrop: Backdrop
    known_light: Light | None = None

    @cached_property
    def printing(self) -> Printing:
        return self.backdrop.printing_in(self.pixels, self.view)

    @cached_property
    def light(self) -> Light:
        return self.known_light or self.printing.meter.measure(self.pixels, self.view)

    def window(self, shape: Shape, centres_mm: Box, slack: float = 1.0) -> Window:
        """A window that holds any piece of this shape, times `slack`, whose centre is in the box."""
        scale = shape.px_per_mm
        margin = (shape.reach_px * slack + SURROUND_PX) / scale
        start = np.array(centres_mm[:2]) - margin
        width, height = np.ceil((np.array(centres_mm[2:]) + margin - start) * scale).astype(int).tolist()
        box = np.array([start, start + np.array([width, height]) / scale])
        return Window(
            self.view.rectify(self.pixels, scale, tuple(box.ravel()), shape.height_mm), shape, box, self
        )


def levels_of(picture: Array) -> Array:
    """The logarithm of brightness, in a grey in which yellow ink shows as well as any."""
    grey = cv2.transform(picture.astype(np.float32), np.array([[1 / 3, 1 / 3, 1 / 3, BLACK_LEVEL]]))
    return cv2.log(grey)


def _soften(picture: Array) -> Array:
    return cv2.GaussianBlur(picture, (5, 5), SOFTEN_PX)
