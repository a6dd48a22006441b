"""Nudging a rough view until the picture's detail lies on the reference's.

The board is cut into cells. Each says how far it seems shifted, in the directions that its lines can tell,
and counts only as far as it looks like the reference, so hands, pieces and glare drop out. Coarse levels move
the perspective and may bow the picture as a wide lens does; the finest also bends the sheet.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import dist, prod

import cv2
import numpy as np

from vision.locating.view import Array, Averaged, View, bend_nodes_mm

CELL_PX = 12
LEVEL_CELLS = (10, 20, 40)
"""Cells along the board's longer side, coarse to fine."""
MARGIN_CELLS = 1
"""Looked at beyond the board, since its edge tells one square of a grid from the next."""
FAINT = 3.0
"""Grey levels of local contrast that may be mere noise."""
BOLD = 10.0
"""Grey levels of local contrast that any light would show again."""
DETAILED = 0.2
"""The mean square of evened detail that makes a cell worth matching."""
BLANK = 0.02
"""Added to a cell's mean square of detail, so that a blank one matches nothing."""
ALIKE = 0.6
"""The correlation at which a cell counts as seen."""
BENDS = ((0.008, 0.45), (0.002, 0.1))
"""How far a sheet bends and over what distance, as shares of its length: as a whole, then at folds."""
CELL_DOUBT_PX = 0.7
"""How far one well-matched cell's shift may be out."""
INNER, ENOUGH_INNER = 0.4, 0.25
"""Cells within this share of the board's size from its middle must agree too, if they are this many."""
PICTURE_SHARES, MOST_FORESHORTENED = (0.01, 9), 5
"""How much of the picture a board may take, and how many times one side may outsize another."""
SETTLED_PX = 0.15


@dataclass(frozen=True)
class Fit:
    view: View
    likeness: float
    """Mean correlation over the detailed cells. It ranks views that are all plausible."""


def detail_of(grey: Array, faint: float = FAINT) -> Array:
    """Fine detail at even contrast, whatever the light."""
    smooth = cv2.GaussianBlur(grey.astype(np.float32), (5, 5), 0.9)
    detail = smooth - cv2.blur(smooth, (9, 9))
    return np.asarray(detail / cv2.sqrt(cv2.blur(detail * detail, (13, 13)) + faint**2))


def _by_cell(values: Array) -> Array:
    return cv2.resize(values, None, fx=1 / CELL_PX, fy=1 / CELL_PX, interpolation=cv2.INTER_AREA).ravel()


class Level:
    """The reference at one scale."""

    def __init__(self, grey: Array, view: View, cells: int) -> None:
        cell_mm = max(view.size_mm) / cells
        self.px_per_mm = CELL_PX / cell_mm
        size = np.array(view.size_mm)
        counts = np.ceil(size / cell_mm - 1e-6).astype(int) + 2 * MARGIN_CELLS
        start = (size - counts * cell_mm) / 2
        self.box_mm = (*start, *(size - start))
        centres = (np.dstack(np.meshgrid(*map(np.arange, counts))).reshape(-1, 2) + 0.5) * cell_mm + start
        flat = view.rectify(grey, self.px_per_mm, self.box_mm)
        self.detail = detail_of(flat)
        self.slopes = [cv2.Sobel(self.detail, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0)]
        energy = _by_cell(self.detail**2)
        on_board = ((centres > 0) & (centres < size)).all(1)
        self.cells = np.flatnonzero((energy > DETAILED) & view.shows(view.to_px(centres)))
        self.detailed_share = float(on_board[self.cells].sum() / max(1, on_board.sum()))
        self.bold_share = (
            float((_by_cell(detail_of(flat, BOLD) ** 2)[on_board] > DETAILED).mean()) if on_board.any() else 0
        )
        self.on_board, self.centres_mm, self.energy = (a[self.cells] for a in (on_board, centres, energy))
        self.inner = (np.abs(self.centres_mm / size - 0.5) < INNER).all(1)
        across, down = self.slopes
        self.tensor = [
            _by_cell(a * b)[self.cells] for a, b in ((across, across), (across, down), (down, down))
        ]
        self._own_pulls = np.array([_by_cell(slope * self.detail)[self.cells] for slope in self.slopes])
        self.motions = _perspective_motions(self.centres_mm, size)

    def compare(self, grey: Averaged, view: View) -> tuple[Array, Array]:
        """Each cell's correlation with the reference, and its pull across and down."""
        seen = detail_of(grey.at(view.grid_px(self.px_per_mm, self.box_mm)))
        shared, energy = (_by_cell(seen * other)[self.cells] for other in (self.detail, seen))
        likeness = shared / np.sqrt(self.energy * (energy + BLANK)) * view.shows(view.to_px(self.centres_mm))
        gain = np.sqrt(self.energy / (energy + BLANK))
        pulls = np.array([_by_cell(slope * seen)[self.cells] for slope in self.slopes])
        return likeness, self._own_pulls - gain * pulls

    def equations(self, motions: Array, likeness: Array, pull: Array) -> tuple[Array, Array]:
        """Normal equations for the amounts of `motions` (axis, cell, motion), in millimetres."""
        xx, xy, yy = self.tensor
        weight = np.clip(likeness, 0, 1) ** 3 / (xx + yy + 1e-3) * (self.px_per_mm / CELL_DOUBT_PX) ** 2
        x, y = motions
        xx, xy, yy = ((weight * part)[:, None] for part in (xx, xy, yy))
        left = x.T @ (xx * x + xy * y) + y.T @ (xy * x + yy * y)
        return left, (x.T @ (weight * pull[0]) + y.T @ (weight * pull[1])) / self.px_per_mm


Correction = Callable[[Level, View, Array, Array], Array]
"""From each cell's likeness and pull, how far each node of the view should move."""


class Aligner:
    def __init__(self, grey: Array, view: View) -> None:
        self.levels = [Level(grey, view, cells) for cells in LEVEL_CELLS]
        self._size_mm = np.array(view.size_mm)
        self._nodes_mm = bend_nodes_mm(view.size_mm)
        self._usual_bend_mm = view.bend_mm
        nodes = self._nodes_mm.reshape(-1, 2)
        self._node_motions = _perspective_motions(nodes, self._size_mm)
        self._shapes = _bend_shapes(nodes, max(view.size_mm))
        self._to_shapes = np.linalg.pinv(self._shapes)
        fine = self.levels[-1]
        at_cells = _interpolation(fine.centres_mm, self._nodes_mm) @ self._shapes
        self._fine_motions = np.concatenate([fine.motions, _each_axis(at_cells)], 2).astype(np.float32)
        self._fine_node_motions = np.concatenate([self._node_motions, _each_axis(self._shapes)], 2)

    def measure(self, grey: Array, view: View, level: int = -1) -> Fit:
        scale = self.levels[level]
        return self._fit(scale, view, scale.compare(view.averaged(grey, scale.px_per_mm), view)[0])

    def shift(self, grey: Array, view: View, level: int, steps: int = 5) -> Fit:
        """Corrects the perspective, by up to about two of this level's pixels."""
        return self._settle(grey, view, self.levels[level], steps, self._shifting)

    def bow(self, grey: Array, view: View, steps: int = 8) -> Fit:
        """Corrects perspective and the lens's barrel together, from the coarsest level to the middle one."""
        coarse = self._settle(grey, view, self.levels[0], steps, self._bowing)
        return self._settle(grey, coarse.view, self.levels[1], steps, self._bowing)

    def bend(self, grey: Array, view: View, steps: int = 4) -> Fit:
        """Corrects perspective and bend together at the finest level."""
        return self._settle(grey, view, self.levels[-1], steps, self._bending)

    def _settle(self, grey: Array, view: View, level: Level, steps: int, correct: Correction) -> Fit:
        likeness, averaged = np.zeros(len(level.cells)), view.averaged(grey, level.px_per_mm)
        for _ in range(steps):
            likeness, pull = level.compare(averaged, view)
            moves = correct(level, view, likeness, pull)
            nodes_px = view.to_px(self._nodes_mm + moves.T.reshape(self._nodes_mm.shape))
            moved = View.from_nodes(nodes_px, view.size_mm, view.size_px)
            if not moved or not is_plausible(moved):
                break
            view = moved
            if np.abs(moves).mean() * level.px_per_mm < SETTLED_PX / 2:
                break
        return self._fit(level, view, likeness)

    def _shifting(self, level: Level, _view: View, likeness: Array, pull: Array) -> Array:
        left, right = level.equations(level.motions, likeness, pull)
        restraint = np.eye(8) * (level.px_per_mm / 4) ** 2
        return np.asarray(self._node_motions @ np.linalg.solve(left + restraint, right))

    def _bowing(self, level: Level, view: View, likeness: Array, pull: Array) -> Array:
        motions = np.dstack([level.motions, _barrel_motion(level.centres_mm, view)])
        left, right = level.equations(motions, likeness, pull)
        amounts = np.linalg.solve(left + np.diag([1] * 8 + [0.05]) * (level.px_per_mm / 4) ** 2, right)
        return np.asarray(self._rigid_motions(view) @ amounts)

    def _rigid_motions(self, view: View) -> Array:
        """The ways in which a flat board's nodes can seem to move: perspective, and the lens's barrel."""
        return np.dstack([self._node_motions, _barrel_motion(self._nodes_mm.reshape(-1, 2), view)])

    def _bending(self, level: Level, view: View, likeness: Array, pull: Array) -> Array:
        left, right = level.equations(self._fine_motions, likeness.astype(np.float32), pull)
        rigid = self._rigid_motions(view).reshape(-1, 9)
        unusual = (view.bend_mm - self._usual_bend_mm).reshape(-1, 2).T.ravel()
        unusual -= rigid @ np.linalg.lstsq(rigid, unusual, rcond=None)[0]
        bent = (unusual.reshape(2, -1) @ self._to_shapes.T).ravel()
        restraint = np.diag(np.r_[np.full(8, (level.px_per_mm / 4) ** 2), np.ones(len(bent))])
        amounts = np.linalg.solve(left + restraint, right - np.r_[np.zeros(8), bent])
        return np.asarray(self._fine_node_motions @ amounts)

    @staticmethod
    def _fit(level: Level, view: View, likeness: Array) -> Fit:
        if not level.on_board.any():
            return Fit(replace(view, agreement=0.0), 0.0)
        agreement = float((likeness[level.on_board] > ALIKE).mean())
        if level.inner.mean() > ENOUGH_INNER:
            # Any sheet of the same shape has the same edges.
            agreement = min(agreement, 2 * float((likeness[level.inner] > ALIKE).mean()))
        return Fit(replace(view, agreement=agreement), float(np.clip(likeness, 0, 1).mean()))


def is_plausible(view: View) -> bool:
    """Whether a camera could see a board so: in front of it, and neither a speck nor a sliver."""
    width, height = view.size_mm
    corners = np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)]) @ view.homography.T
    depths = (corners[:, 2] * np.sign(corners[0, 2])).tolist()
    if not np.isfinite(corners).all() or min(depths) <= max(depths) / MOST_FORESHORTENED:
        return False
    outline = (corners[:, :2] / corners[:, 2:]).astype(np.float32)
    share = cv2.contourArea(outline) / prod(view.size_px)
    points = outline.tolist()
    scales = [dist(points[n], points[(n + 1) % 4]) / view.size_mm[n % 2] for n in range(4)]
    least, most = PICTURE_SHARES
    return least < share < most and min(scales) > max(scales) / MOST_FORESHORTENED


def _perspective_motions(points_mm: Array, size_mm: Array) -> Array:
    """The eight ways in which a small change of perspective moves points: (axis, point, motion)."""
    x, y = ((points_mm - size_mm / 2) / (size_mm.max() / 2)).T
    one, none = np.ones_like(x), np.zeros_like(x)
    across = [one, x, y, none, none, none, x * x, x * y]
    down = [none, none, none, one, x, y, x * y, y * y]
    return np.array([across, down]).transpose(0, 2, 1)


def _barrel_motion(points_mm: Array, view: View) -> Array:
    """How points seem to move, as (axis, point), as the lens draws the picture's corners in by 1 mm."""
    centre = np.array(view.size_px) / 2
    offsets = view.to_px(points_mm) - centre
    outward = offsets * (offsets**2).sum(1, keepdims=True) * view.px_per_mm / (centre @ centre) ** 1.5
    return np.asarray(view.to_mm(centre + offsets - outward) - view.to_mm(centre + offsets)).T


def _bend_shapes(nodes_mm: Array, length_mm: float, count: int = 48) -> Array:
    """The likeliest smooth bends, as (node, shape), each as large as it usually is."""
    apart = np.linalg.norm(nodes_mm[:, None] - nodes_mm, axis=2) / length_mm
    together = sum((far * length_mm) ** 2 * np.exp(-((apart / over) ** 2) / 2) for far, over in BENDS)
    sizes, shapes = np.linalg.eigh(together)
    return np.asarray(shapes[:, -count:] * np.sqrt(np.maximum(sizes[-count:], 1e-6)))


def _interpolation(points_mm: Array, nodes_mm: Array) -> Array:
    """Each node's share in each point, as (point, node)."""
    spacing = nodes_mm[1, 1] - nodes_mm[0, 0]
    apart = np.abs(np.clip(points_mm, 0, nodes_mm[-1, -1])[:, None] - nodes_mm.reshape(-1, 2)) / spacing
    return np.asarray(np.clip(1 - apart, 0, 1).prod(2))


def _each_axis(shapes: Array) -> Array:
    none = np.zeros_like(shapes)
    return np.array([np.hstack([shapes, none]), np.hstack([none, shapes])])
