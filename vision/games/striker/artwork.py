"""The last few seconds of the table, as the fine detail by which printed cards stand out.

Detail is each cell's brightness against its neighbours'. Light, shadows and bare skin have hardly any.
"""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from math import dist, inf, radians, sqrt

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.striker.timing import SETTLE_S
from vision.locating.view import Array, sample
from vision.scene import Scene, masks
from vision.scene.grid import Grid
from vision.sighting import Sighting
from vision.sighting.shapes import turning

KEPT_S = 5.0
"""Longer than a card can lie unread under a hovering hand."""
REFRESH_S = 0.5
"""Where the scene reports no movement, the last view stands for this long."""
DETAIL_CELLS = 5
"""The width of the neighbourhood, about 8 mm, against which a cell's brightness is taken."""
PLAIN = 128
"""The detail of a cell that is like its neighbours. Each step from it is 1% of brightness."""
INKED = 7
"""Steps of detail from which a cell shows print, or has changed. Noise in a dim picture makes about 3."""
TREMOR = 0.25
"""The share of a bold edge's contrast by which its detail changes when it trembles by half a cell."""
PROBE_MM = 2.5
"""The spacing at which a card's detail is compared: about a cell."""
SAME_DETAIL = 0.65
"""Two views of one card correlate better, even with a finger on it. Two cards in one place seldom do."""
IN_PLAIN_SIGHT = 0.35
"""A place is in plain sight while hands and movement cover less than this share of it."""
BARE = 0.13
"""No piece lies on a place if less than this share of it is unlike the table. A card's print takes 0.6."""
RIM_MM = 4.0
"""How far beyond a card its edge and shadow show as detail."""


def detail_of(picture: Array) -> Array:
    levels = _levels(picture)
    return cv2.addWeighted(levels, 1, cv2.blur(levels, (DETAIL_CELLS, DETAIL_CELLS)), -1, PLAIN)


def fine_lines(picture: Array) -> Array:
    """A mask of the detail that is more than the edge of something plain."""
    levels = _levels(picture)
    return unlike(levels, cv2.medianBlur(levels, DETAIL_CELLS))


def _levels(picture: Array) -> Array:
    """With red and blue exchanged, so that yellow ink, which is all but white in plain grey, shows too."""
    return masks.logarithm(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY))


def unlike(detail: Array, other: Array) -> Array:
    """A mask of the cells whose detail differs."""
    return cv2.threshold(cv2.absdiff(detail, other), INKED, 255, cv2.THRESH_BINARY)[1]


class FamiliarPrint:
    """Detail that is no news. Its bold edges are forgiven for trembling by half a cell."""

    def __init__(self, detail: Array) -> None:
        self.detail = detail.copy()
        self._leeway = self._leeway_of(detail)

    def learn(self, detail: Array, mask: Array) -> None:
        cv2.copyTo(detail, mask, self.detail)
        self._leeway = self._leeway_of(self.detail)

    def unlike(self, detail: Array) -> Array:
        return cv2.compare(cv2.absdiff(detail, self.detail), self._leeway, cv2.CMP_GT)

    @staticmethod
    def _leeway_of(detail: Array) -> Array:
        tremor = cv2.morphologyEx(detail, cv2.MORPH_GRADIENT, masks.SQUARE)
        return cv2.convertScaleAbs(tremor, None, TREMOR, INKED)


def inked(detail: Array) -> Array:
    """A mask of the cells that show print."""
    return unlike(detail, np.full(detail.shape, PLAIN, np.uint8))


def correlation(first: Array, second: Array) -> float:
    a, b = (np.ravel(values) - cv2.mean(values)[0] for values in (first, second))
    return float(a @ b) / (sqrt(float(a @ a) * float(b @ b)) + 1e-6)


def to_cells(grid: Grid, points_mm: Array) -> Array:
    return np.asarray(points_mm / grid.cell_mm + grid.to_cell((0, 0)), np.float32)


def spread_over(at_mm: Point, size_mm: Point, angle_deg: float = 0) -> Array:
    """Points all over a rectangle."""
    across, down = (np.linspace(-side / 2, side / 2, round(side / PROBE_MM)) for side in size_mm)
    points = np.dstack(np.meshgrid(across, down)).reshape(-1, 2)
    return np.asarray(points @ turning(radians(angle_deg)) + at_mm)


def outline_mm(card: Sighting, margin_mm: float = 0) -> Array:
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (np.divide(card.size_mm, 2) + margin_mm)
    return np.asarray(corners @ turning(radians(card.angle_deg)) + card.at_mm)


def paint(mask: Array, grid: Grid, card: Sighting, value: int) -> Array:
    return cv2.fillConvexPoly(mask, _corner_cells(grid, card), (value,))


@lru_cache(maxsize=64)
def _corner_cells(grid: Grid, card: Sighting) -> Array:
    return np.rint(to_cells(grid, outline_mm(card, RIM_MM))).astype(np.int32)


def share_a_place(card: Sighting, other: Sighting) -> bool:
    """Whether the upper of two cards hides most of the other."""
    return dist(card.at_mm, other.at_mm) < min(card.size_mm) / 2


@dataclass(frozen=True, eq=False)
class DetailView:
    """One moment. Its pictures are on `grid`."""

    t: float
    grid: Grid
    detail: Array
    hands: Array
    unsettled: Array
    """A mask of the cells whose detail has changed within `SETTLE_S`."""
    things: Array
    """A mask of all that is neither the bare table nor a counted card."""
    unclear: Array
    """A mask of where the table may only seem bare."""


class Imprint:
    """The detail of a patch of the table, by which it is known again for as long as nothing there moves."""

    def __init__(self, view: DetailView, points_mm: Array) -> None:
        self.points_mm = points_mm
        self._grid, self._cells = view.grid, to_cells(view.grid, points_mm)
        self._detail = self._of(view, view.detail).astype(np.float32)

    def shows_in(self, view: DetailView) -> bool:
        return correlation(self._of(view, view.detail).astype(np.float32), self._detail) > SAME_DETAIL

    def share_of(self, view: DetailView, mask: Array) -> float:
        """How much of the patch a mask on that view's grid covers."""
        return cv2.mean(self._of(view, mask))[0] / 255

    def _of(self, view: DetailView, picture: Array) -> Array:
        if view.grid is not self._grid:
            self._grid, self._cells = view.grid, to_cells(view.grid, self.points_mm)
        return sample(picture, self._cells)


def is_in_plain_sight(imprint: Imprint, view: DetailView) -> bool:
    return imprint.share_of(view, view.hands) + imprint.share_of(view, view.unsettled) < IN_PLAIN_SIGHT


def is_seen_bare(imprint: Imprint, view: DetailView) -> bool:
    """Whether most of the place is in clear view, and nothing but counted cards shows on any of it."""
    return imprint.share_of(view, view.things) < BARE and imprint.share_of(view, view.unclear) < 0.5


class DetailHistory:
    def __init__(self) -> None:
        self.views: deque[DetailView] = deque()
        self.began_t = -inf
        """When watching began."""
        self._drawn_t = self._stirred_t = -inf

    def add(self, scene: Scene) -> DetailView:
        views, t = self.views, scene.t
        if not views:
            self.began_t = t
        if scene.interrupted or cv2.countNonZero(scene.moving):
            self._stirred_t = t
        if self._stirred_t > self._drawn_t or t - self._drawn_t > REFRESH_S:
            detail, self._drawn_t = detail_of(scene.picture), t
        else:
            detail = views[-1].detail
        before = next((view for view in reversed(views) if t - view.t >= SETTLE_S), None)
        if before is None or before.grid is not scene.grid:
            unsettled = np.full_like(detail, 255)
        else:
            unsettled = unlike(detail, before.detail)
        things, unclear = scene.differs | unsettled, scene.may_hide_a_hand.copy()
        views.append(DetailView(t, scene.grid, detail, scene.hands.copy(), unsettled, things, unclear))
        while t - views[0].t > KEPT_S and len(views) > 2:
            views.popleft()
        return views[-1]
