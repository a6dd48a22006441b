"""The solid and the dotted lines that join the spots of a board seen from above."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import dist

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array, sample
from vision.reports import Image

STEP_MM = 0.5
REACH_MM = 5
"""How far to the side of the straight way between two spots a line may run."""
WOBBLE_MM = 1
HALF_WIDTH_MM = 3.5
"""A line is narrower than twice this, so the ground shows at this distance on both sides of it."""
RIM_MM = 2.5
SHORTEST_MM = 6
"""Spots that are closer are neighbours in a row, and what lies between them is their own rims."""
LEAST_CONTRAST = 14
"""In Lab units. Mown stripes, wood grain and noise stay below it."""
SOLID_SHARE = 0.85
INKED = 0.6
"""A line is there wherever it has this share of its bolder parts' contrast."""
EVEN_WITHIN = 0.2
"""The share by which a step between dots may differ from the usual one."""
LEAST_DOTS = 3
LONGEST_STEP_MM = 12
"""From one dot or dash to the next."""
EVEN_SHARE = 0.7
"""Of a dotted line's length. The rest may be where other lines cross it."""
LEAST_INKED = 0.25
"""Of a dotted line. Less is a row of thin lines that the course only crosses."""
UNLIKE = 1.35
"""The ratio of sizes past which two spots are not of one network, as a centre circle and a square are not."""

Disc = tuple[Point, float]
"""A spot's centre and diameter."""


@dataclass(frozen=True)
class Line:
    ends: tuple[int, int]
    """Indices of the two spots."""
    dotted: bool


def find_lines(flat: Image, px_per_mm: float, discs: Sequence[Disc]) -> list[Line]:
    """Straight lines between two spots that have no third in the way. A pair may have one of each kind."""
    lab = cv2.cvtColor(flat, cv2.COLOR_BGR2Lab).astype(np.float32)
    longest_mm = max(flat.shape) / px_per_mm / 2
    lines = []
    for (first, a), (second, b) in combinations(enumerate(discs), 2):
        gap_mm = dist(a[0], b[0]) - (a[1] + b[1]) / 2 - 2 * RIM_MM
        if SHORTEST_MM < gap_mm < longest_mm and _alike(a, b) and not _is_blocked(a, b, discs):
            lines += [Line((first, second), dotted) for dotted in _kinds(_ridges(lab, px_per_mm, a, b))]
    return lines


def _alike(a: Disc, b: Disc) -> bool:
    return 1 / UNLIKE < a[1] / b[1] < UNLIKE


def _is_blocked(a: Disc, b: Disc, discs: Sequence[Disc]) -> bool:
    start, way = complex(*a[0]), complex(*b[0]) - complex(*a[0])
    others = (disc for disc in discs if disc not in (a, b) and _alike(a, disc))
    places = (((complex(*at) - start) / way, diameter) for at, diameter in others)
    return any(0 < place.real < 1 and abs(place.imag * way) < diameter / 2 for place, diameter in places)


def _ridges(lab: Array, px_per_mm: float, a: Disc, b: Disc) -> Array:
    """How far each place stands out from the ground on both its sides: a row for each lane from a to b."""
    length_mm = dist(a[0], b[0])
    forward = np.subtract(b[0], a[0]) / length_mm
    along = np.arange(a[1] / 2 + RIM_MM, length_mm - b[1] / 2 - RIM_MM, STEP_MM)
    across = np.arange(-REACH_MM - HALF_WIDTH_MM, REACH_MM + HALF_WIDTH_MM + STEP_MM / 2, STEP_MM)
    places_mm = a[0] + along[:, None] * forward + across[:, None, None] * (forward[::-1] * (-1, 1))
    strip, side = sample(lab, places_mm * px_per_mm - 0.5), round(HALF_WIDTH_MM / STEP_MM)
    left, right = (strip[side:-side] - ground for ground in (strip[: -2 * side], strip[2 * side :]))
    ridges = np.sqrt(np.minimum(_dot(left, left), _dot(right, right)))
    wobble = np.ones((2 * round(WOBBLE_MM / STEP_MM) + 1, 1), np.uint8)
    return cv2.dilate(ridges * (_dot(left, right) > 0), wobble)


def _dot(a: Array, b: Array) -> Array:
    return np.asarray(np.einsum("ijk,ijk->ij", a, b))


def _kinds(ridges: Array) -> list[bool]:
    """Whether each line is dotted. Courses are tried from each lane at one end to the nearby at the other."""
    lanes, steps = ridges.shape
    if (
        np.diff(np.flatnonzero(np.r_[True, ridges.max(0) > LEAST_CONTRAST, True])).max()
        > LONGEST_STEP_MM / STEP_MM
    ):
        return []
    ends = np.array([(i, j) for i, j in product(range(0, lanes, 2), repeat=2) if abs(i - j) <= lanes / 3])
    courses = np.linspace(ends[:, 0], ends[:, 1], steps, axis=1).round().astype(int)
    profiles = ridges[courses, np.arange(steps)]
    bold = np.percentile(profiles, 80, axis=1)
    inked = profiles > np.maximum(INKED * bold, LEAST_CONTRAST)[:, None]
    is_solid = inked.mean(1) >= SOLID_SHARE
    # A course that grazes a solid line is inked on and off too.
    apart_mm = np.abs(ends[:, None] - ends[is_solid]).min(axis=(1, 2), initial=lanes) * STEP_MM
    is_dotted = any(_is_dotted(row) for row in inked[apart_mm >= HALF_WIDTH_MM])
    return [False] * bool(is_solid.any()) + [True] * is_dotted


def _is_dotted(inked: Array) -> bool:
    """Dots come at even steps from end to end, which the edges of lettering and pictures do not."""
    starts = np.flatnonzero(inked[1:] & ~inked[:-1])
    if len(starts) < LEAST_DOTS:
        return False
    steps = np.diff(starts)
    usual = np.median(steps)
    longest_gap = np.diff(np.flatnonzero(np.r_[True, inked, True])).max()
    even = steps[np.abs(steps - usual) <= max(1, EVEN_WITHIN * usual)]
    is_close = usual * STEP_MM <= LONGEST_STEP_MM and longest_gap <= 2 * usual
    is_even = even.sum() + usual >= EVEN_SHARE * (starts[-1] - starts[0] + usual)
    return bool(is_close and is_even and inked.mean() > LEAST_INKED)
