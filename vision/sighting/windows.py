"""A part of the picture from straight above, beside the empty board that lies behind it."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, log2

import cv2
import numpy as np

from referee.geometry import Box, Point
from vision.lighting.light import Light, LightMeter, crop
from vision.locating import View
from vision.locating.view import Array
from vision.reports import Image
from vision.sighting.edge_codes import new_edges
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
        return soften(levels_of(self.raw)) if self.own_light is None else levels_of(self.seen)

    @cached_property
    def seen(self) -> Array:
        """As floats in the reference's light."""
        if self.own_light is not None:
            return soften((self.raw + np.float32(BLACK_LEVEL)) / cv2.exp(self.own_light)) - BLACK_LEVEL
        return soften(self.picture.light.even(self.raw, self._behind_mm))

    def across_a_sunbeam(self) -> "Window | None":
        """With a sharp edge of light taken out, if one runs through it."""
        raw, empty = (each + np.float32(BLACK_LEVEL) for each in (soften(self.raw), self.empty))
        light = light_across_edge(cv2.log(raw), cv2.log(empty))
        return None if light is None else replace(self, own_light=light)

    @cached_property
    def empty(self) -> Array:
        """The same of the board behind it."""
        size_px = self.raw.shape[1], self.raw.shape[0]
        backdrop, is_mono = self.picture.backdrop, self.picture.is_mono
        return soften(backdrop.empty(self.shape.px_per_mm, self._behind_mm, size_px, is_mono))

    @cached_property
    def new_edges(self) -> Array:
        return new_edges(self.seen, self.empty)

    @cached_property
    def _behind_mm(self) -> Box:
        (left, top), (right, bottom) = self.view.behind(self.box_mm, self.shape.height_mm).tolist()
        return left, top, right, bottom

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
        self._reference, self._view = reference, view
        self._meters = {False: LightMeter(reference, view), True: LightMeter(in_grey(reference), view)}
        self._flat: dict[float, Image] = {}

    def is_mono(self, pixels: Image, view: View) -> bool:
        return self._ink.is_mono(pixels, view)

    def light_of(self, pixels: Image, view: View, is_mono: bool) -> Light:
        return self._meters[is_mono].measure(pixels, view)

    def prepare(self, px_per_mm: float) -> float:
        """Rectifies the board at a scale that serves this one, and gives that. A few serve all pieces."""
        width_mm, height_mm = self._view.size_mm
        scale = min(2.0 ** (ceil(2 * log2(px_per_mm)) / 2), 2000 / max(width_mm, height_mm))
        if scale not in self._flat:
            whole = -BEYOND_MM, -BEYOND_MM, width_mm + BEYOND_MM, height_mm + BEYOND_MM
            self._flat[scale] = self._view.rectify(self._reference, scale, whole)
        return scale

    def empty(self, px_per_mm: float, box_mm: Box, size_px: tuple[int, int], is_mono: bool) -> Array:
        scale = self.prepare(px_per_mm)
        height, width = (flat := self._flat[scale]).shape[:2]
        whole = -BEYOND_MM, -BEYOND_MM, width / scale - BEYOND_MM, height / scale - BEYOND_MM
        colours = crop(flat, whole, box_mm, size_px)
        return (in_grey(colours) if is_mono else colours).astype(np.float32)


@dataclass(frozen=True, eq=False)
class LitPicture:
    """A picture in which the board has been located. Its light is measured if and when it is needed."""

    pixels: Image
    view: View
    backdrop: Backdrop
    known_light: Light | None = None

    @cached_property
    def is_mono(self) -> bool:
        return self.backdrop.is_mono(self.pixels, self.view)

    @cached_property
    def light(self) -> Light:
        return self.known_light or self.backdrop.light_of(self.pixels, self.view, self.is_mono)

    def window(self, shape: Shape, centres_mm: Box, slack: float = 1.0) -> Window:
        """A window that holds any piece of this shape, times `slack`, whose centre is in the box."""
        scale = shape.px_per_mm
        margin = (shape.reach_px * slack + SURROUND_PX) / scale
        left, top = centres_mm[0] - margin, centres_mm[1] - margin
        right = left + ceil((centres_mm[2] + margin - left) * scale) / scale
        bottom = top + ceil((centres_mm[3] + margin - top) * scale) / scale
        raw = self.view.rectify(self.pixels, scale, (left, top, right, bottom), shape.height_mm)
        return Window(raw, shape, np.array([(left, top), (right, bottom)]), self)


def levels_of(picture: Array) -> Array:
    """The logarithm of brightness, in a grey in which yellow ink shows as well as any."""
    grey = cv2.transform(picture.astype(np.float32), np.array([[1 / 3, 1 / 3, 1 / 3, BLACK_LEVEL]]))
    return cv2.log(grey)


def soften(picture: Array) -> Array:
    return cv2.GaussianBlur(picture, (5, 5), SOFTEN_PX)
