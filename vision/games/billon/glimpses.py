"""The first step in finding a piece: places where something of its size stands out from all round it.

It works on the ratio of the picture to a backdrop, and compares each place with its own surroundings.
So it needs no colour, which a coin does not keep, and a shadow that is wider than the piece cancels out.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array
from vision.scene import Scene, masks
from vision.scene.grid import Cells, padded, part_of

RADIUS_PX = 3.5
"""The picture is shrunk until the piece has this radius, which the sizes below suit."""
INSIDE_PX, OUTSIDE_PX = (5, 5), (3, 3)
AXES_PX = ((6, 0), (4, 4), (0, 6), (-4, 4))
"""From the middle of the piece to patches just outside it. Each has its opposite."""
BORDER_PX = 6
FAINTEST = 10
"""The least contrast, which a change of 10% in brightness gives. Noise and compression stay under it."""
TOUCH_MM = 3.0
"""A hand this near the rim may be touching it."""
TOUCHED = 0.6
"""What is left of a glimpse's quality at a hand, where most are fingertips."""
MOST = 6

_TO_OPPONENTS = np.c_[masks.OPPONENTS * [[0.5], [0.66], [0.6]], (128, 128, 51.2)]
"""From ratios to opponents, with no change at 128 in both."""
_SIZES = np.rint(22 * np.arcsinh(np.maximum(np.abs(np.arange(256) - 128) - 1, 0) / 8)).astype(np.uint8)
"""Compressed, so that bold print under one half of a piece does not outweigh the other half."""
_SUM = np.ones((1, 3))
_PEAK = np.ones((7, 7), np.uint8)


@dataclass(frozen=True)
class Glimpse:
    shown_mm: Point
    """Where it shows on the board's plane, before allowing for its height."""
    contrast: float
    """As a multiple of `FAINTEST`."""
    alone: float
    """Near 1 where nothing round it has changed; under a half for a fingertip or a part of a hand."""
    touched: bool

    @property
    def quality(self) -> float:
        """From 0 to 1."""
        return self.alone * min(self.contrast / 2, 1) * (TOUCHED if self.touched else 1)


def find_glimpses(
    scene: Scene, backdrop: Array, among: Cells, radius_mm: float, least: float = 1
) -> list[Glimpse]:
    """What `backdrop` lacks, in or beside these cells and with the `least` contrast. The best come first."""
    if among[0].start == among[0].stop:
        return []
    grid = scene.grid
    step = float(radius_mm / grid.cell_mm / RADIUS_PX)
    rows, columns = padded(among, round((BORDER_PX + 2) * step))
    seen, behind = (
        masks.logarithm(cv2.resize(whole[rows, columns], None, fx=1 / step, fy=1 / step))
        for whole in (scene.picture, backdrop)
    )
    ratios = cv2.transform(cv2.addWeighted(seen, 1, behind, -1, 128), _TO_OPPONENTS)
    inside, around, most_around = _inside_and_around(cv2.transform(cv2.LUT(ratios, _SIZES), _SUM))
    contrast = cv2.GaussianBlur(cv2.subtract(inside, around, dtype=cv2.CV_32F), (3, 3), 0.6)
    peaks = cv2.findNonZero(
        (contrast >= np.maximum(cv2.dilate(contrast, _PEAK), least * FAINTEST)).view(np.uint8)
    )
    found = []
    for column, row in [] if peaks is None else peaks.reshape(-1, 2).astype(int).tolist():
        across = column + summit(contrast[row], column) + 0.5
        down = row + summit(contrast[:, column], row) + 0.5
        at_mm = grid.to_mm((columns.start + across * step - 0.5, rows.start + down * step - 0.5))
        beside = (int(around[row, column]) + int(most_around[row, column])) / 2
        alone = max(1 - beside / (int(inside[row, column]) + 1), 0)
        touched = is_touched(scene, at_mm, radius_mm)
        found.append(Glimpse(at_mm, float(contrast[row, column]) / FAINTEST, alone, touched))
    return sorted(found, key=lambda one: -one.quality)[:MOST]


def stirred_cells(scene: Scene, things: Array, since_t: float) -> Cells:
    """The box round those of a mask's cells that have moved since then."""
    box = masks.bounds(things)
    if box[0].start == box[0].stop:
        return box
    return part_of(box, masks.bounds((scene.moved_t[box] > since_t).view(np.uint8) & things[box]))


def is_touched(scene: Scene, shown_mm: Point, radius_mm: float) -> bool:
    cells = scene.grid.around(shown_mm, radius_mm + TOUCH_MM)
    return bool(cv2.countNonZero(scene.hands[cells]))


def summit(line: Array, index: int) -> float:
    """Where between its neighbours a peak really lies."""
    if not 0 < index < len(line) - 1:
        return 0.0
    before, peak, after = line[index - 1 : index + 2].tolist()
    bend = 2 * peak - before - after
    return float(min(max((after - before) / (2 * bend), -0.5), 0.5)) if bend > 0 else 0.0


def _inside_and_around(change: Array) -> tuple[Array, Array, Array]:
    """The change in each place; round it, by the worse side of each axis; and on its worst side of all."""
    height, width = change.shape
    edge = BORDER_PX
    outside = cv2.copyMakeBorder(cv2.blur(change, OUTSIDE_PX), edge, edge, edge, edge, cv2.BORDER_REPLICATE)

    def beside(x: int, y: int) -> Array:
        return outside[edge + y : edge + y + height, edge + x : edge + x + width]

    a, b, c, d = (cv2.max(beside(x, y), beside(-x, -y)) for x, y in AXES_PX)
    around = cv2.add(cv2.addWeighted(a, 0.25, b, 0.25, 0), cv2.addWeighted(c, 0.25, d, 0.25, 0))
    return cv2.blur(change, INSIDE_PX), around, cv2.max(cv2.max(a, b), cv2.max(c, d))
