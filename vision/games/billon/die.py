"""Finds the die wherever it stops, and tells a throw from a die that was put down."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from math import dist, inf

import cv2
import numpy as np

from referee.board import Piece
from referee.geometry import Point
from vision.games.billon.glimpses import TOUCH_MM, Glimpse, find_glimpses
from vision.locating.view import Array
from vision.scene import Scene, masks
from vision.scene.hands import FINGERTIP_MM2
from vision.sighting import Sighter, Sighting

PREFIX = "die:"
USUAL_SIDE_MM = 16.0
SETTLE_S = 0.12
"""A die that lies still this long has stopped; a tumbling one rests on a face for less."""
SCAN_EVERY_S = 0.06
SURVEY_EVERY_S = 0.5
MEMORY_S = 1.0
LEAST_MM2 = 10.0
TRIES = 3
TRY_EVERY_S = 0.2
"""Reading is costly: a thing that is no die is given this many tries, until it moves."""
LEAST_ALONE = 0.3
PLAINLY_ALONE = 0.6
"""A glimpse that is less alone than this is a part of a hand."""
SLACK_MM = 9.0
"""How far the die may be from its glimpse, which its sides and its shadow draw aside."""
MOVED_MM = 5.0
LET_GO_S = 0.15
"""A thrown die tumbles clear of every hand for at least this long before it stops."""
SHORTEST_THROW_S = 0.3
"""A die that is knocked by the puck or a sleeve stops sooner."""
SAME_LOOK = 0.85
"""The correlation, in any light, of a thing with itself while nobody has touched it."""


class Arrival(Enum):
    THROWN = auto()
    BY_HAND = auto()
    """A hand was at it when it stopped: it was put down, or it rolled under that hand."""
    UNWATCHED = auto()
    """The camera was blind."""


@dataclass(frozen=True)
class Landing:
    """The die has come to rest anew."""

    sighting: Sighting | None
    """None if it cannot be read, as when it is cocked."""
    at_mm: Point
    arrival: Arrival
    turned: bool
    """It shows another face than before."""
    left_t: float
    stop_t: float


@dataclass
class Newcomer:
    """Something of the die's size that has stopped moving, and is yet to be read."""

    glimpse: Glimpse
    stop_t: float
    arrival: Arrival
    is_new: bool
    tries: int = 0
    tried_t: float = -inf


class DieWatcher:
    def __init__(self, sighter: Sighter, faces: list[Piece], colours: set[str]) -> None:
        self._sighter = sighter
        self._kinds = sorted(PREFIX + colour for colour in colours)
        sighter.prepare(self._kinds)
        sides_mm = (face.diameter_mm or max(face.size_mm or ()) for face in faces)
        self._side_mm = max(sides_mm, default=USUAL_SIDE_MM)
        self._lying: Sighting | None = None
        """The die as it was last read."""
        self.taken_t: float | None = None
        """When it was seen to have left that place."""
        self._look: Array
        self._there_t = self._scanned_t = self._surveyed_t = self._woke_t = -inf
        self._hands: deque[tuple[float, Array]] = deque()
        self._tables: deque[tuple[float, Array]] = deque()
        """The last moments' masks of hands, and pictures of the settled table."""
        self._newcomers: list[Newcomer] = []
        self._tried: list[Newcomer] = []

    def watch(self, scene: Scene, is_puck: Callable[[Point], bool]) -> Landing | None:
        """The landing that is read in this frame, if any."""
        if scene.interrupted:
            self._woke_t, self._newcomers, self._tried = scene.t, [], []
            self._scanned_t = self._surveyed_t = -inf
            self._hands.clear()
            self._tables.clear()
        _remember(self._hands, scene.t, scene.hands)
        if scene.t - self._scanned_t >= SCAN_EVERY_S and scene.t - self._woke_t >= SETTLE_S:
            if not self._tables or scene.t - self._tables[-1][0] > MEMORY_S / 4:
                _remember(self._tables, scene.t, scene.settled.copy())
            self._check_place(scene)
            found = self._just_stopped(scene)
            self._tried += found
            self._newcomers += [one for one in found if not is_puck(one.glimpse.shown_mm)]
            self._scanned_t = scene.t
        self._newcomers = [one for one in self._newcomers if self._is_unmoved(scene, one)]
        due = [one for one in self._newcomers if scene.t - one.tried_t >= TRY_EVERY_S]
        return self._read(scene, max(due, key=self._promise)) if due else None

    def forget(self) -> None:
        """However the die lies when it is next seen, that is no roll."""
        self._lying = self.taken_t = None

    def _promise(self, newcomer: Newcomer) -> float:
        near = self._lying and dist(newcomer.glimpse.shown_mm, self._lying.at_mm) < self._side_mm
        return newcomer.glimpse.quality + bool(near)

    def _is_unmoved(self, scene: Scene, newcomer: Newcomer) -> bool:
        return self._stop_t(scene, newcomer.glimpse.shown_mm) <= newcomer.stop_t

    def _check_place(self, scene: Scene) -> None:
        """Notes whether the die still lies where it was read."""
        if self._lying is None or self.taken_t is not None:
            return
        shown_mm = _shown_at(scene, self._lying)
        if self._stop_t(scene, shown_mm) <= self._there_t or self._is_like(self._look, scene, shown_mm):
            self._there_t = scene.t
        elif not scene.covered(shown_mm, 0):
            now, empty = (self._patch(each, scene, shown_mm) for each in (scene.picture, scene.empty))
            # Off the board, the empty table may have the die on it.
            if (
                _unlike(now, empty) < _unlike(self._look, empty) / 3
                or _busyness(now) < _busyness(self._look) / 4
            ):
                self.taken_t = scene.t

    def _just_stopped(self, scene: Scene) -> list[Newcomer]:
        """While the die is away, the whole table is also gone over now and then."""
        is_away = self._lying is None or self._there_t < scene.t
        since_t, until_t = self._scanned_t - SETTLE_S, scene.t - SETTLE_S
        if is_away and scene.t - self._surveyed_t > SURVEY_EVERY_S:
            since_t, self._surveyed_t = self._surveyed_t - SURVEY_EVERY_S, scene.t
        things = scene.differs if is_away else scene.changed
        rows, columns = box = masks.bounds(things)
        moved_t = scene.moved_t[box]
        stopped = (
            ((moved_t > since_t) & (moved_t <= until_t)).view(np.uint8) & things[box] & ~scene.hands[box]
        )
        if not stopped.size or np.count_nonzero(stopped) * scene.grid.cell_mm**2 < LEAST_MM2:
            return []
        down, across = masks.bounds(stopped)
        cells = (
            slice(rows.start + down.start, rows.start + down.stop),
            slice(columns.start + across.start, columns.start + across.stop),
        )
        self._tried = [one for one in self._tried if self._is_unmoved(scene, one)]
        known_mm = [one.glimpse.shown_mm for one in self._tried]
        known_mm += [_shown_at(scene, self._lying)] if self._lying and not is_away else []
        found = []
        for glimpse in find_glimpses(scene, scene.empty, cells, 0.7 * self._side_mm):
            at_mm = glimpse.shown_mm
            stop_t = self._stop_t(scene, at_mm)
            is_known = any(dist(at_mm, other) < 0.7 * self._side_mm for other in known_mm)
            if glimpse.alone < (LEAST_ALONE if is_away else PLAINLY_ALONE) or stop_t > until_t or is_known:
                continue
            is_new = not self._is_like(self._patch(self._tables[0][1], scene, at_mm), scene, at_mm)
            if is_new or is_away:
                found.append(Newcomer(glimpse, stop_t, self._arrival(scene, at_mm, stop_t, is_new), is_new))
        return found

    def _arrival(self, scene: Scene, at_mm: Point, stop_t: float, is_new: bool) -> Arrival:
        if stop_t <= self._woke_t + SETTLE_S and not is_new:
            return Arrival.UNWATCHED
        lately = (hands for t, hands in self._hands if stop_t - LET_GO_S <= t <= stop_t)
        held = any(self._is_held(scene, hands, at_mm) for hands in lately)
        return Arrival.BY_HAND if held or not is_new else Arrival.THROWN

    def _is_held(self, scene: Scene, hands: Array, at_mm: Point) -> bool:
        """A die and its shadow can pass for a fingertip. A real one runs on into a finger."""
        grid = scene.grid
        if not hands[grid.around(at_mm, self._side_mm / 2 + TOUCH_MM)].any():
            return False
        cells = grid.around(at_mm, 3 * self._side_mm)
        beyond = hands[cells][grid.distances_mm(cells, at_mm) > 2 * self._side_mm]
        return np.count_nonzero(beyond) * grid.cell_mm**2 > FINGERTIP_MM2

    def _read(self, scene: Scene, newcomer: Newcomer) -> Landing | None:
        newcomer.tries, newcomer.tried_t = newcomer.tries + 1, scene.t
        x, y = scene.view.to_mm(scene.view.to_px(newcomer.glimpse.shown_mm), 0.6 * self._side_mm).tolist()
        box_mm = x - SLACK_MM, y - SLACK_MM, x + SLACK_MM, y + SLACK_MM
        sightings = self._sighter.within(scene.frame.pixels, scene.view, box_mm, self._kinds)
        if sightings or newcomer.tries >= (TRIES if newcomer.glimpse.alone > PLAINLY_ALONE else 1):
            self._newcomers.remove(newcomer)
            if sightings:
                self._newcomers = [one for one in self._newcomers if one.is_new]
                return self._landed(scene, sightings[0], newcomer)
            if (
                newcomer.arrival is Arrival.THROWN
                and self.taken_t is not None
                and self._is_a_thing(scene, newcomer)
            ):
                return Landing(None, (x, y), Arrival.THROWN, True, self.taken_t, newcomer.stop_t)
        return None

    def _is_a_thing(self, scene: Scene, newcomer: Newcomer) -> bool:
        """Not the place that something has left, nor a patch of light."""
        glimpse = newcomer.glimpse
        now, before = (self._patch(each, scene, glimpse.shown_mm) for each in (scene.picture, scene.empty))
        return glimpse.quality > 0.6 and _busyness(now) > _busyness(before) / 2

    def _landed(self, scene: Scene, sighting: Sighting, newcomer: Newcomer) -> Landing | None:
        before, arrival, left_t = self._lying, newcomer.arrival, max(self._there_t, newcomer.stop_t - 3)
        turned = before is not None and sighting.kind != before.kind
        moved = before is None or self.taken_t is not None or dist(sighting.at_mm, before.at_mm) > MOVED_MM
        knocked = not turned and newcomer.stop_t - left_t < SHORTEST_THROW_S and arrival is Arrival.THROWN
        self._lying, self.taken_t, self._there_t = sighting, None, scene.t
        self._look = self._patch(scene.picture, scene, _shown_at(scene, sighting)).copy()
        if (
            knocked
            or not (moved or turned)
            or (before is None and (arrival is Arrival.UNWATCHED or not newcomer.is_new))
        ):
            return None
        arrival = Arrival.BY_HAND if arrival is Arrival.THROWN and not moved else arrival
        return Landing(sighting, sighting.at_mm, arrival, turned, left_t, newcomer.stop_t)

    def _stop_t(self, scene: Scene, shown_mm: Point) -> float:
        return float(scene.moved_t[scene.grid.around(shown_mm, self._side_mm / 2)].max())

    def _patch(self, picture: Array, scene: Scene, shown_mm: Point) -> Array:
        side = round(self._side_mm / scene.grid.cell_mm) + 1
        return cv2.getRectSubPix(picture, (side, side), scene.grid.to_cell(shown_mm))

    def _is_like(self, look: Array, scene: Scene, shown_mm: Point) -> bool:
        """Give or take a cell."""
        place = cv2.getRectSubPix(scene.picture, (len(look) + 2, len(look) + 2), scene.grid.to_cell(shown_mm))
        return bool(cv2.matchTemplate(place, look, cv2.TM_CCOEFF_NORMED).max() > SAME_LOOK)


def _remember(past: deque[tuple[float, Array]], t: float, picture: Array) -> None:
    past.append((t, picture))
    while past[0][0] < t - MEMORY_S:
        past.popleft()


def _busyness(patch: Array) -> float:
    return float(cv2.meanStdDev(patch)[1].sum())


def _unlike(patch: Array, other: Array) -> float:
    """How far two patches differ, apart from their light."""
    ratios = cv2.subtract(masks.logarithm(patch), masks.logarithm(other), dtype=cv2.CV_32F)
    return float(np.abs(ratios - ratios.mean()).mean())


def _shown_at(scene: Scene, sighting: Sighting) -> Point:
    """Where the top face shows on the board's plane."""
    x, y = scene.view.to_mm(sighting.at_px).tolist()
    return x, y
