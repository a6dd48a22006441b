"""Small pictures that are laid over the ground, each with its shadow and its motion blur."""

from dataclasses import dataclass
from math import ceil, log2

import cv2
import numpy as np
from cv2.typing import MatLike

from touchline.simulator.picture.lens import Floats

Rect = tuple[int, int, int, int]
"""Left, top, right, bottom, in pixels."""

SOFTNESS_PX = 0.7
"""No lens is perfectly sharp."""
MOST_BLUR_PASSES = 5
STRIP_PX = 96
"""The picture is redrawn in strips of this height, since most of a slanting arm's bounding box is empty."""


@dataclass(frozen=True, eq=False)
class Layer:
    rect: Rect
    colour: MatLike
    lets_through: MatLike

    @staticmethod
    def of(left: int, top: int, paint: MatLike) -> "Layer":
        """From blue, green, red and opacity, the colours already multiplied by the opacity."""
        height, width = paint.shape[:2]
        clear = cv2.bitwise_not(cv2.extractChannel(paint, 3))
        return Layer(
            (left, top, left + width, top + height),
            cv2.cvtColor(paint, cv2.COLOR_BGRA2BGR),
            cv2.cvtColor(clear, cv2.COLOR_GRAY2BGR),
        )

    def lay(self, canvas: MatLike, within: Rect) -> None:
        if shared := overlap(self.rect, within):
            mine = part(shared, self.rect[0], self.rect[1])
            under = canvas[part(shared)]
            cv2.multiply(under, self.lets_through[mine], under, 1 / 255)
            cv2.add(under, self.colour[mine], under)


class Canvas:
    """The ground under its layers. Only what has changed is laid again."""

    def __init__(self, ground: MatLike) -> None:
        self._ground, self.picture = ground, ground.copy()
        self._layers: list[Layer] = []

    def show(self, layers: list[Layer]) -> list[Rect]:
        """`layers` run from the lowest up. Gives the separate parts of `picture` that changed."""
        height, width = self._ground.shape[:2]
        changed = [layer.rect for layer in set(layers) ^ set(self._layers)]
        self._layers, dirty = layers, []
        for top in range(0, height, STRIP_PX) if changed else ():
            strip = 0, top, width, min(top + STRIP_PX, height)
            dirty += _merged(sorted(filter(None, (overlap(rect, strip) for rect in changed))))
        for rect in dirty:
            self.picture[part(rect)] = self._ground[part(rect)]
            for layer in layers:
                layer.lay(self.picture, rect)
        return dirty


def _merged(from_the_left: list[Rect]) -> list[Rect]:
    """Joins the rectangles that share columns."""
    merged: list[Rect] = []
    for left, top, right, bottom in from_the_left:
        if merged and left <= merged[-1][2]:
            last = merged.pop()
            merged.append((last[0], min(top, last[1]), max(right, last[2]), max(bottom, last[3])))
        else:
            merged.append((left, top, right, bottom))
    return merged


def overlap(a: Rect, b: Rect) -> Rect | None:
    if a[0] >= b[2] or b[0] >= a[2] or a[1] >= b[3] or b[1] >= a[3]:
        return None
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def part(rect: Rect, left: int = 0, top: int = 0) -> tuple[slice, slice]:
    """Indexes `rect` in a picture whose own corner is at `left`, `top`."""
    return slice(rect[1] - top, rect[3] - top), slice(rect[0] - left, rect[2] - left)


def bounds(pixels: Floats, margin_px: Floats | float) -> Rect:
    left, top = np.floor(pixels.min(axis=0) - margin_px)
    right, bottom = np.ceil(pixels.max(axis=0) + margin_px)
    return int(left), int(top), int(right), int(bottom)


def smear(paint: MatLike, travel_px: Floats) -> MatLike:
    """Motion blur. Each pass averages two shifted copies, so a streak of n pixels costs log n passes."""
    length_px = float(np.hypot(*travel_px))
    if length_px < 1.5:
        return paint
    height, width = paint.shape[:2]
    for halving in range(1, min(ceil(log2(length_px)), MOST_BLUR_PASSES) + 1):
        dx, dy = (round(along / 2 ** (halving + 1)) for along in travel_px)
        x, y = abs(dx), abs(dy)
        if (x or y) and 2 * x < width and 2 * y < height:
            inner = (x, y, width - x, height - y)
            back, forth = paint[part(inner, dx, dy)], paint[part(inner, -dx, -dy)]
            paint[part(inner)] = cv2.addWeighted(back, 0.5, forth, 0.5, 0)
    return paint
