"""Draws a piece: its shadow, its sides and its top face."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from cv2.typing import MatLike

from referee.geometry import Point
from touchline.simulator.picture.layers import SOFTNESS_PX, Layer, bounds, overlap, smear
from touchline.simulator.picture.lens import Floats, Lens, corners, turning
from touchline.simulator.picture.light import RoomLight
from touchline.simulator.picture.sprites import Colour, Sprite

SIDE_SHADE = 0.65
PRINTED_SIDE_SHADE = 0.8
EDGE_ON = 0.08
"""A side that shows less than this share of its height is drawn plain."""
SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Placement:
    sprite: Sprite
    at_mm: Point
    angle_deg: float = 0
    lift_mm: float = 0
    squash: float = 1
    """The share of its width that shows while it is turned over."""
    present: bool = True
    sheen: Colour = (1, 1, 1)
    """What its blue, green and red are multiplied by, where it mirrors its surroundings."""

    @property
    def top_mm(self) -> float:
        return self.lift_mm + self.sprite.height_mm

    def place(self, points_mm: Floats) -> Floats:
        return np.asarray(points_mm * (self.squash, 1) @ turning(self.angle_deg) + self.at_mm)


def draw_piece(pose: Placement, travel_mm: Point, lens: Lens, light: RoomLight) -> list[Layer]:
    """`travel_mm` is how far it moves during the exposure."""
    sprite, outline = pose.sprite, pose.place(pose.sprite.outline_mm)
    heights = np.repeat((pose.lift_mm, pose.top_mm), len(outline))
    solid = np.vstack([outline, outline])
    body = lens.project(solid, heights)
    shadow = lens.project(solid + np.outer(heights, light.shadow_mm(lens)))
    middle, moved = lens.project(np.add(pose.at_mm, [(0, 0), travel_mm]), pose.top_mm)
    penumbra_px = 1 + 2 * round(0.1 * pose.top_mm * lens.px_per_mm)
    rect = bounds(np.vstack([body, shadow]), abs(moved - middle) + penumbra_px + 3)
    too_near_the_lens = max(rect[2] - rect[0], rect[3] - rect[1]) > max(lens.size_px)
    if too_near_the_lens or not overlap(rect, (0, 0, *lens.size_px)):
        return []
    corner, shape = np.array(rect[:2]), (rect[3] - rect[1], rect[2] - rect[0])

    paint: MatLike = np.zeros((*shape, 4), np.uint8)
    shade = np.zeros(shape, np.uint8)
    _fill(shade, shadow - corner, [255 * light.shadow_depth])
    paint[..., 3] = cv2.blur(shade, (penumbra_px, penumbra_px))
    if not sprite.see_through:
        _fill(paint, body - corner, [*sprite.edge_colour * SIDE_SHADE, 255])
    for face, quad_px, shade_by in _faces_in_view(pose, lens):
        flat = _warped(face, quad_px - corner, shape, lens)
        clear = cv2.bitwise_not(cv2.extractChannel(flat, 3))
        if shade_by != (1, 1, 1):
            flat = cv2.transform(flat, np.diag([*shade_by, 1.0]))
        paint = cv2.add(cv2.multiply(paint, cv2.merge([clear] * 4), scale=1 / 255), flat)
    paint = cv2.GaussianBlur(paint, (3, 3), SOFTNESS_PX)
    return [Layer.of(rect[0], rect[1], smear(paint, moved - middle))]


def _faces_in_view(pose: Placement, lens: Lens) -> Iterator[tuple[Sprite, Floats, Colour]]:
    """Each with its corners' pixels and its shading: the printed sides that face the camera, then the top."""
    box = pose.place(pose.sprite.box_mm)
    for n, side in enumerate(pose.sprite.sides):
        ends = box[[(n + 1) % 4, n]]
        middle = ends.mean(axis=0)
        outwards = (middle - pose.at_mm) / np.hypot(*(middle - pose.at_mm))
        if outwards @ (lens.eye_mm[:2] - middle) > EDGE_ON * lens.eye_mm[2]:
            quad_px = lens.project(np.vstack([ends, ends[::-1]]), np.repeat((pose.top_mm, pose.lift_mm), 2))
            yield side, quad_px, (PRINTED_SIDE_SHADE,) * 3
    yield pose.sprite, lens.project(box, pose.top_mm), pose.sheen


def _warped(sprite: Sprite, box_px: Floats, shape: tuple[int, int], lens: Lens) -> MatLike:
    face = _cut_out(sprite, round(1.3 * lens.px_per_mm, 1))
    box = corners(face.shape[1], face.shape[0]) - 0.5
    warp = cv2.getPerspectiveTransform(box.astype(np.float32), box_px.astype(np.float32))
    return cv2.warpPerspective(face, warp, shape[::-1])


@lru_cache(maxsize=64)
def _cut_out(sprite: Sprite, px_per_mm: float) -> MatLike:
    """The face with its opacity, just finer than the camera resolves so that it does not alias."""
    face = sprite.face.copy() if sprite.see_through else cv2.cvtColor(sprite.face, cv2.COLOR_BGR2BGRA)
    if sprite.round:
        y, x = ((np.arange(n) + 0.5) / n - 0.5 for n in face.shape[:2])
        face[np.hypot(x, y[:, None]) > 0.5] = 0
    width, height = (max(round(side * px_per_mm), 2) for side in sprite.size_mm)
    return cv2.resize(face, (width, height), interpolation=cv2.INTER_AREA)


def _fill(picture: MatLike, pixels: Floats, colour: list[float]) -> None:
    """Fills the points' hull. OpenCV's smooth edge adds most of a pixel, which is taken off first."""
    outwards = pixels - pixels.mean(axis=0)
    pixels = pixels - 0.7 * outwards / np.maximum(np.hypot(*outwards.T), 1)[:, None]
    hull = cv2.convexHull(np.round(pixels * 2**SUBPIXEL_BITS).astype(np.int32))
    cv2.fillConvexPoly(picture, hull, colour, cv2.LINE_AA, SUBPIXEL_BITS)
