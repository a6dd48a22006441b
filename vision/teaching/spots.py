"""The holes, squares and boxes on a board seen from above."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist, pi, sqrt

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array, sample
from vision.reports import Image
from vision.teaching.outline import EDGE_STRENGTHS, edges

SMALLEST_MM, LARGEST_MM = 14, 110
WALL_PX = 3
"""Edges are thickened to this, to close small gaps."""
ROUND = 0.76
"""The share of its enclosing circle that a shape fills: a square 0.64, a child's circle about 0.8."""
BOXY = 0.9
"""The share of its enclosing rectangle."""
NESTED = 0.6
"""A shape inside another is a spot of its own below this share of its size, as in a centre circle."""
FAINTEST_SLOPE = 1.0
"""Lab units a pixel: an edge that is too faint to trace, yet above a camera's noise."""
SAME_RIM = 0.7
"""The correlation of two spots' rims at which they are of one kind."""
OUTLINED = 0.45
"""The share of its outline that must show, for a spot to be taken for one more of a kind."""
ARC_OUTLINED = 0.37
"""The same for each third of it. Wood grain inside a centre circle has reached 0.34."""
SOLID, LONGEST_BOX = 0.8, 1.6
"""A spot fills this share of its hull, and is at most this many times as long as it is wide."""
SAME_SIZE, SAME_HOLES = (0.85, 1.18), (0.8, 1.25)
"""The ratios between the diameters of spots that share a rim, and of holes drawn by hand."""
GREY, DARK_GREY = 0.25, (0.55, 0.4)
"""Ink has no hue below this saturation; nor below the second, if it has less than that share of the ground's
brightness."""
WHITE = 0.8
"""Grey ink with this share of the ground's brightness is white, and darker ink black."""
RING_FIRST = 1.3
"""A round spot counts as this much larger, so that a ring goes before the box round it."""
RIM_BAND, SHARED_EDGE = 0.3, 0.6
"""The rim of a kind of spot lies within this share of its radius, where their edges agree this well."""
SMALLER, MUCH_LARGER = 0.97, 1.4
"""Of a traced spot to a lookalike: under the first it may be a part of that, and over the second hold it."""
BOXES_TOUCH = 0.85
"""Boxes that touch are this much nearer than circles of their area could be."""
INK_SHARE = 0.4
"""A spot's ink is what differs from its ground by this share of what its boldest part does."""
SAME_PLACE_MM = 2.5
HUES = (
    (14, "red"),
    (36, "orange"),
    (72, "yellow"),
    (175, "green"),
    (250, "blue"),
    (305, "purple"),
    (338, "pink"),
)
"""Where each name ends, in degrees; then red begins again."""


@dataclass(frozen=True)
class Spot:
    """A printed, drilled or drawn shape that may be a hole, a square or a place for a piece."""

    at_mm: Point
    diameter_mm: float
    """Of a circle with its area."""
    round: bool
    colour: str


Outlined = tuple[Point, float, bool]
"""A spot without its colour."""


def find_spots(flat: Image, px_per_mm: float) -> list[Spot]:
    """Every round or boxy shape. Of two nested ones of about one size, such as a rim's edges, the outer."""
    shapes = [shape for strength in EDGE_STRENGTHS[1:] for shape in _closed_shapes(flat, px_per_mm, strength)]
    shapes.sort(key=lambda shape: -shape[1] * (RING_FIRST if shape[2] else 1))
    kept = _distinct([*shapes, *_broken_circles(flat, px_per_mm)])
    kept = _distinct([*_lookalikes(flat, px_per_mm, kept), *kept])  # A whole spot goes before a part of it.
    return [Spot(*shape, _colour(flat, px_per_mm, *shape[:2])) for shape in sorted(kept)]


def _distinct(shapes: list[Outlined]) -> list[Outlined]:
    kept: list[Outlined] = []
    for at_mm, diameter_mm, is_round in shapes:
        # A box may hold a round hole, as a penalty area holds a goal.
        rivals = [s for s in kept if (s[2] or not is_round) and NESTED < diameter_mm / s[1] < 1 / NESTED]
        if all(dist(at_mm, other_mm) > across_mm / 2 for other_mm, across_mm, _ in rivals):
            kept.append((at_mm, diameter_mm, is_round))
    return kept


def _lookalikes(flat: Image, px_per_mm: float, shapes: list[Outlined]) -> Iterator[Outlined]:
    """Spots whose outline is faint, broken or crossed, by the outline that several found ones share."""
    lab = cv2.cvtColor(cv2.GaussianBlur(flat, (0, 0), 1), cv2.COLOR_BGR2Lab).astype(np.float32)
    across, down = (cv2.Sobel(lab, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    # An edge's direction at twice its angle, so that dark on light and light on dark are the same.
    doubled = np.dstack([(across**2 - down**2).sum(2), 2 * (across * down).sum(2)])
    directions = doubled / (np.linalg.norm(doubled, axis=2, keepdims=True) + FAINTEST_SLOPE**2)
    for rim, diameter_mm, is_round in _shared_rims(directions, px_per_mm, shapes):
        power, side = float((rim**2).sum()), len(rim)
        score = np.add(*(cv2.filter2D(directions[..., n], -1, rim[..., n] / power) for n in (0, 1)))
        peaks = (score > OUTLINED) & (score == cv2.dilate(score, np.ones((side // 2, side // 2))))
        for y, x in ((np.argwhere(peaks) + 0.5) / px_per_mm).round(1).tolist():
            found = (x, y), diameter_mm, is_round
            is_new = not any(_rules_out(shape, found) for shape in shapes)
            if is_new and _weakest_arc(directions, rim, (x * px_per_mm, y * px_per_mm)) > ARC_OUTLINED:
                yield found


def _weakest_arc(directions: Array, rim: Array, at_px: Point) -> float:
    """How well the worst third of the rim shows. Part of a larger circle fits on one side only."""
    offsets = np.dstack(np.meshgrid(np.arange(len(rim)), np.arange(len(rim)))) - len(rim) // 2
    fit = (sample(directions, offsets + at_px - 0.5) * rim).sum(2)
    angles = np.arctan2(offsets[..., 1], offsets[..., 0])
    arcs = (np.cos(angles - middle) > 0.5 for middle in np.linspace(0, 2 * pi, 12, endpoint=False))
    return min(float(fit[arc].sum() / ((rim[arc] ** 2).sum() + 1e-6)) for arc in arcs)


def _rules_out(traced: Outlined, found: Outlined) -> bool:
    """Whether a traced spot is the same one, or lies in its way. A smaller one inside may be a part of it."""
    apart_mm, ratio = dist(traced[0], found[0]), traced[1] / found[1]
    touching_mm = (traced[1] + found[1]) / 2 * (1 if found[2] else BOXES_TOUCH)
    is_part = ratio < SMALLER and SAME_PLACE_MM < apart_mm < found[1] / 2
    return NESTED < ratio < MUCH_LARGER and apart_mm < touching_mm and not is_part


def _shared_rims(
    directions: Array, px_per_mm: float, shapes: list[Outlined]
) -> Iterator[tuple[Array, float, bool]]:
    """For each kind of spot found three times or more: its rim's directions, diameter and roundness."""
    left = list(shapes)
    while left:
        diameter_mm = sorted(shape[1] for shape in left)[len(left) // 2]
        sized = [shape for shape in left if SAME_SIZE[0] < shape[1] / diameter_mm < SAME_SIZE[1]]
        side = round(1.5 * diameter_mm * px_per_mm) | 1
        offsets = np.dstack(np.meshgrid(np.arange(side), np.arange(side))) - side // 2
        radii = np.linalg.norm(offsets, axis=2, keepdims=True) / (diameter_mm * px_per_mm / 2)
        on_rim = np.abs(radii - 1) < RIM_BAND
        rims = np.array(
            [sample(directions, offsets + np.multiply(s[0], px_per_mm) - 0.5) * on_rim for s in sized]
        )
        units = rims.reshape(len(rims), -1) / (
            np.linalg.norm(rims.reshape(len(rims), -1), axis=1)[:, None] + 1e-6
        )
        alike = (units @ units.T > SAME_RIM) | np.eye(len(rims), dtype=bool)
        members = np.flatnonzero(alike[alike.sum(1).argmax()])
        kind = [sized[n] for n in members]
        left = [shape for shape in left if shape not in kind]
        shared = np.median(rims[members], axis=0)
        rim = shared * (np.linalg.norm(shared, axis=2, keepdims=True) > SHARED_EDGE)
        if len(kind) >= 3 and (rim**2).sum() > side:
            yield rim, float(np.median([shape[1] for shape in kind])), kind[0][2]


def likely_holes(spots: list[Spot]) -> list[Point]:
    """The round spots of the size that takes up the most room: not letters, and not one centre circle."""
    discs, (least, most) = [spot for spot in spots if spot.round], SAME_HOLES
    groups = [[spot for spot in discs if least < spot.diameter_mm / one.diameter_mm < most] for one in discs]
    best = max(groups, key=lambda group: sum(spot.diameter_mm**2 for spot in group), default=[])
    return [spot.at_mm for spot in best]


def _closed_shapes(flat: Image, px_per_mm: float, strength: float) -> Iterator[Outlined]:
    walls = cv2.dilate(edges(flat, strength), np.ones((WALL_PX, WALL_PX), np.uint8))
    for contour in cv2.findContours(cv2.bitwise_not(walls), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        hull = cv2.convexHull(contour)
        area = cv2.contourArea(hull)
        seen_from_outside = cv2.contourArea(contour, oriented=True) > 0
        diameter_mm = (2 * sqrt(area / pi) + (WALL_PX + 1) * (-1 if seen_from_outside else 1)) / px_per_mm
        if not SMALLEST_MM <= diameter_mm <= LARGEST_MM or cv2.contourArea(contour) < SOLID * area:
            continue
        moments, sides = cv2.moments(hull), cv2.minAreaRect(hull)[1]
        x, y = moments["m10"] / area, moments["m01"] / area
        is_boxy = area > BOXY * sides[0] * sides[1] and max(sides) < LONGEST_BOX * min(sides)
        if is_boxy or area > ROUND * pi * cv2.minEnclosingCircle(hull)[1] ** 2:
            at_mm = round((x + 0.5) / px_per_mm, 1), round((y + 0.5) / px_per_mm, 1)
            yield at_mm, round(diameter_mm, 1), not is_boxy


def _broken_circles(flat: Image, px_per_mm: float) -> Iterator[Outlined]:
    """Circles whose rim is pale in places, or crossed by a line."""
    least_px, most_px = round(SMALLEST_MM * px_per_mm / 2), round(LARGEST_MM * px_per_mm / 4)
    for channel in cv2.split(cv2.GaussianBlur(flat, (0, 0), 1)):
        found = cv2.HoughCircles(
            channel, cv2.HOUGH_GRADIENT_ALT, 1.5, least_px, None, 150, 0.85, least_px, most_px
        )
        for x, y, radius in [] if found is None else (found.reshape(-1, 3) / px_per_mm).tolist():
            yield (round(x, 1), round(y, 1)), round(2 * radius, 1), True


def _colour(flat: Image, px_per_mm: float, at_mm: Point, diameter_mm: float) -> str:
    """The name of the ink that sets the spot off from its ground, be it a filled disc or only a ring."""
    side = round(1.5 * diameter_mm * px_per_mm)
    patch = cv2.getRectSubPix(flat, (side, side), (at_mm[0] * px_per_mm, at_mm[1] * px_per_mm)).astype(float)
    radius = np.hypot(*(np.indices((side, side)) - side / 2)) / (side / 3)
    ground, spot = np.median(patch[radius > 1.3], axis=0), patch[radius < 1.1]
    difference = np.linalg.norm(spot - ground, axis=1)
    ink = np.median(spot[difference >= INK_SHARE * np.percentile(difference, 90)], axis=0)
    hue, saturation, value = cv2.cvtColor(np.array([[ink / 255]], np.float32), cv2.COLOR_BGR2HSV)[0, 0]
    lightness = value * 255 / max(ground.max(), 1)
    if saturation < GREY or (saturation < DARK_GREY[0] and lightness < DARK_GREY[1]):
        return "white" if lightness > WHITE else "black"
    return next((name for end, name in HUES if hue < end), "red")
