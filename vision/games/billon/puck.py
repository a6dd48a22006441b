"""What the puck looks like, and where in a scene something looks like it."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array
from vision.scene import Scene, masks
from vision.scene.grid import Cells

SIZES = np.geomspace(0.62, 1.5, 10)
"""The sizes tried for a puck, as shares of the board's stated one: from a small coin to a large button."""
RING_CELLS = (1.0, 3.0)
"""How far beyond the rim the ring lies that has to be unlike the puck."""
BRIGHTNESS_WEIGHT = 0.55
"""Shadows change brightness, so it counts for less than hue."""
COLOUR_NOISE = 4.0
"""In steps of `masks.logarithm`. Colours nearer than this say little."""
CONTRAST = 7.0
"""What an unknown puck is expected to stand out by, in the same steps."""
LEARNABLE = 0.42
CANDIDATES = 3
ROUGHLY = 0.08
"""The rough score that earns a place a close look."""

_TO_OPPONENTS = np.array([[BRIGHTNESS_WEIGHT / 3] * 3, [0.5, 0, -0.5], [-0.33, 0.66, -0.33]], np.float32)
_SUM = np.ones((1, 3), np.float32)


@dataclass(frozen=True)
class Spot:
    at_mm: Point
    """As the board's plane shows it, before allowing for the puck's height."""
    score: float
    """From 0 for no likeness to nearly 1."""
    blurred: bool = False


class Puck:
    def __init__(self, colour: Array, radius_mm: float) -> None:
        self.colour = colour
        """With the light divided out."""
        self.radius_mm = radius_mm
        self._lit_by: Array | None = None
        self._lit: Array

    @classmethod
    def learn(cls, scene: Scene, near_mm: Point, reach_mm: float, diameter_mm: float) -> Self | None:
        """Takes a lone disc of about that size, if one lies there, for the puck."""
        radii_mm = [float(size * diameter_mm / 2) for size in SIZES]
        cells = _window(scene, near_mm, reach_mm + radii_mm[-1])
        contrast = _distance(masks.logarithm(scene.picture[cells]), masks.logarithm(scene.empty[cells]))
        evidence = np.minimum(contrast / CONTRAST - 1, 1)
        for _ in range(2):  # Its outline gives its colour, and its colour a better outline, less its shadow.
            spots = {r: _best_disc(scene, evidence, cells, r, near_mm, reach_mm) for r in radii_mm}
            radius_mm = max(spots, key=lambda r: spots[r].score * r**0.25)
            puck = cls(colour_at(scene, spots[radius_mm].at_mm, radius_mm), radius_mm)
            evidence = puck._evidence(scene, scene.empty, cells)
        return puck if puck.near(scene, scene.empty, near_mm, reach_mm).score > LEARNABLE else None

    def seen_again(self, scene: Scene, at_mm: Point) -> "Puck":
        """The same puck, in the colour that it shows there."""
        return Puck(colour_at(scene, at_mm, self.radius_mm), self.radius_mm)

    def near(self, scene: Scene, backdrop: Array, at_mm: Point, reach_mm: float) -> Spot:
        """The likeliest place within reach. `backdrop` is the table without the puck."""
        cells = _window(scene, at_mm, reach_mm + self.radius_mm)
        return _best_disc(
            scene, self._evidence(scene, backdrop, cells), cells, self.radius_mm, at_mm, reach_mm
        )

    def anywhere(self, scene: Scene, backdrop: Array, new: Array) -> list[Spot]:
        """A few likely places in the mask `new`, found on every other cell and then looked at closely."""
        left, top, width, height = cv2.boundingRect(new)
        if min(width, height) < 3:
            return []
        pad = round(self.radius_mm / scene.grid.cell_mm)
        left, top, right, bottom = (
            max(left - pad, 0),
            max(top - pad, 0),
            left + width + pad,
            top + height + pad,
        )
        parts = (each[top:bottom, left:right] for each in (scene.picture, backdrop, self._look(scene)))
        sparse = (cv2.resize(part, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST) for part in parts)
        likeness = np.maximum(_evidence(*sparse), 0)
        inner = 2 * round(0.42 * self.radius_mm / scene.grid.cell_mm - 0.5) + 1
        outer = 2 * inner + 1
        rough = cv2.blur(likeness, (inner, inner)) - 1.3 * cv2.blur(likeness, (outer, outer))
        spots = []
        least = ROUGHLY
        for _ in range(CANDIDATES):
            _, peak, _, (column, row) = cv2.minMaxLoc(rough)
            least = max(least, peak / 2)
            if peak < least:
                break
            spots.append(
                self.near(
                    scene, backdrop, scene.grid.to_mm((left + 2 * column, top + 2 * row)), self.radius_mm / 2
                )
            )
            cv2.circle(rough, (column, row), inner, (0,), cv2.FILLED)
        return spots

    def _evidence(self, scene: Scene, backdrop: Array, cells: Cells) -> Array:
        return _evidence(scene.picture[cells], backdrop[cells], self._look(scene)[cells])

    def _look(self, scene: Scene) -> Array:
        """The logarithm of the colour that the puck would show in each cell."""
        if self._lit_by is not scene.light:
            self._lit_by = scene.light
            self._lit = masks.logarithm(cv2.convertScaleAbs(cv2.transform(scene.light, np.diag(self.colour))))
        return self._lit


def _evidence(picture: Array, backdrop: Array, look: Array) -> Array:
    """For each cell: 1 if it has the puck's colour, -1 if the backdrop's, 0 if both or neither."""
    seen = masks.logarithm(picture)
    from_backdrop, from_puck = _distance(seen, masks.logarithm(backdrop)), _distance(seen, look)
    evidence: Array = (from_backdrop - from_puck) / (from_backdrop + from_puck + COLOUR_NOISE)
    return evidence


def _distance(logarithm: Array, other: Array) -> Array:
    ratios = cv2.subtract(logarithm, other, dtype=cv2.CV_32F)
    opponents = cv2.transform(ratios, _TO_OPPONENTS)
    return np.sqrt(cv2.transform(opponents * opponents, _SUM))


def colour_at(scene: Scene, at_mm: Point, radius_mm: float) -> Array:
    """The colour of a disc, with the light divided out."""
    cells = scene.grid.around(at_mm, radius_mm)
    face = scene.picture[cells][scene.grid.distances_mm(cells, at_mm) < 0.8 * radius_mm]
    if not len(face):
        face = scene.picture[cells][0]  # Just off the grid.
    colour: Array = (np.median(face, axis=0) / scene.light[cells][0, 0]).astype(np.float32)
    return colour


def _window(scene: Scene, at_mm: Point, radius_mm: float) -> Cells:
    return scene.grid.around(at_mm, radius_mm + (RING_CELLS[1] + 2) * scene.grid.cell_mm)


def _best_disc(
    scene: Scene, evidence: Array, cells: Cells, radius_mm: float, near_mm: Point, reach_mm: float
) -> Spot:
    grid = scene.grid
    disc, outline, sectors = _stencils(round(radius_mm / grid.cell_mm, 1))
    fit = cv2.filter2D(evidence, -1, outline, borderType=cv2.BORDER_CONSTANT)
    within_reach = grid.distances_mm(cells, near_mm) <= reach_mm + grid.cell_mm
    if not within_reach.any():
        return Spot(near_mm, 0)
    _, _, _, (column, row) = cv2.minMaxLoc(fit, within_reach.view(np.uint8))
    column_row = column + _summit(fit[row], column), row + _summit(fit[:, column], row)
    patch = cv2.getRectSubPix(evidence, disc.shape, column_row)
    # A finger, or its shadow, runs on through one side of the ring.
    spill = sectors @ np.maximum(patch, 0).ravel()
    score = float((patch * disc).sum() - (spill.mean() + spill.max()) / 2)
    return Spot(grid.to_mm((cells[1].start + column_row[0], cells[0].start + column_row[1])), score)


def _summit(line: Array, index: int) -> float:
    """Where between its neighbours a peak really lies."""
    if not 0 < index < len(line) - 1:
        return 0.0
    before, peak, after = line[index - 1 : index + 2].tolist()
    bend = 2 * peak - before - after
    return float(min(max((after - before) / (2 * bend), -0.5), 0.5)) if bend > 0 else 0.0


@cache
def _stencils(radius_cells: float) -> tuple[Array, Array, Array]:
    """Weights for the disc, for the disc against its surroundings, and for each eighth of the ring."""
    reach = int(radius_cells + RING_CELLS[1] + 0.5)
    down, across = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    beyond_rim = np.hypot(across, down) - radius_cells
    disc = np.clip(0.2 - beyond_rim, 0, 1)
    outline = np.clip(-2 * beyond_rim, -0.5, 1) * np.clip(RING_CELLS[1] - beyond_rim, 0, 1)
    ring = (beyond_rim > RING_CELLS[0]) & (beyond_rim <= RING_CELLS[1])
    eighth = np.floor(np.arctan2(down, across) * 4 / np.pi + 0.5) % 8
    sectors = np.array([(ring & (eighth == n)).ravel() for n in range(8)], float)
    sectors /= sectors.sum(axis=1, keepdims=True)
    return (disc / disc.sum()).astype(np.float32), outline.astype(np.float32), sectors.astype(np.float32)
