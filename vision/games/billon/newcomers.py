"""Notices things of the die's size as they come to rest anywhere in the picture, and how they came."""

from collections import deque
from dataclasses import dataclass, replace
from math import dist, inf, radians, tan

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.billon.glimpses import Glimpse, find_glimpses, stirred_cells
from vision.games.billon.hindsight import GRIP_MM, GRIP_SHARES
from vision.games.billon.patches import SAME_THING, UNMOVED, Thing
from vision.games.billon.spots import spotted_places
from vision.games.billon.throws import Arrival
from vision.locating.view import Array, View
from vision.scene import Scene
from vision.scene.hands import FINGERTIP_MM2

STOPPED_S, SETTLE_S = 0.06, 0.09
"""A die that lies still for the former has stopped. Within the latter, a hand that put it down moves on."""
SCAN_EVERY_S = (0.18, 0.09)
"""How often what has moved clear of hands is looked over: with the die in place, and with it away."""
SURVEY_EVERY_S = 0.4
"""And how often, while it is away, what lies at a hand is too."""
MEMORY_S = 1.0
"""Longer than a throw."""
AROUND = (1.6, 3.0)
"""In sides of the die, from its axis: past its own last tumble, and where a hand that lets go is seen."""
HANDS_KEPT = 16
"""Frames: those since a newcomer stopped, and a few before."""
BESIDE_A_HAND, ALONE = 0.3, 0.6
"""The least `Glimpse.alone` of a die that lies against a hand, and of one that does not."""
STANDS_OUT = (3.0, 0.6)
"""The least `alone` times `contrast` while the die is thought to lie elsewhere, and while it is away. A
white die on a white table has about 0.8."""
FLYING = 2.0
"""The least `alone` times `contrast` of a die on its way. Most stray fingertips have less."""
LAST_TUMBLES_S, LAST_TUMBLES_MM = 0.25, 50.0
"""A thrown die covers no more than this way in this time before it stops."""
GLIMPSE_RADIUS = 0.7
"""As a share of the die's side: its top with a little of its shadow. A slanting camera sees its walls too."""
_FLAT_FACE = np.ones((7, 7), np.uint8)
"""In cells. The middle of a white die on white paper does not seem to move."""


@dataclass(eq=False)
class Newcomer:
    patch: Thing
    stands_out: float
    """Its glimpse's `alone` times its `contrast`."""
    stop_t: float
    is_new: bool
    """False if it lay there a second ago."""
    arrival: Arrival
    has_flown: bool
    """Something like it was seen on its way there, clear of any hand."""
    tries: int
    """At reading it. What is unlikely to be a thrown die starts as if the first had failed, or two."""

    @property
    def is_surely_thrown(self) -> bool:
        return self.has_flown and self.arrival is Arrival.ALONE

    def is_at_rest(self, scene: Scene) -> bool:
        wait_s = STOPPED_S if self.is_surely_thrown and not scene.repeated else SETTLE_S
        return scene.t - self.stop_t >= wait_s


class Newcomers:
    def __init__(self, side_mm: float) -> None:
        self.side_mm = side_mm
        self._known: list[Newcomer] = []
        self._thrown: list[Newcomer] = []
        """Those lately seen clear of any hand. One may be hidden again before it can be read."""
        self._flights: deque[tuple[float, Point]] = deque(maxlen=4 * HANDS_KEPT)
        """When and where something like the die was lately glimpsed clear of hands, while it was away."""
        self._hands: deque[tuple[float, Array]] = deque(maxlen=HANDS_KEPT)
        self._tables: deque[tuple[float, Array, View]] = deque()
        """The last moments' masks of hands, and pictures of the settled table with where the board lay."""
        self._t = self._woke_t = self._scanned_t = self._surveyed_t = -inf
        self._in_place_t = -inf
        """When the die was last thought to lie where it was read."""

    def flew_t(self, since_t: float) -> float:
        """When, since then, something was first glimpsed that may have been the die on its way."""
        return next((t for t, _ in self._flights if t > since_t), inf)

    def is_the_last_to_fly(self, newcomer: Newcomer) -> bool:
        """Not if something like the die has been on its way elsewhere since this one stopped."""
        since = (at_mm for t, at_mm in self._flights if t > newcomer.stop_t)
        return all(dist(at_mm, newcomer.patch.shown_mm) < LAST_TUMBLES_MM for at_mm in since)

    def remember(self, scene: Scene) -> None:
        """Call it for every frame."""
        if scene.interrupted:
            self._known, self._woke_t, self._scanned_t, self._surveyed_t = [], scene.t, -inf, -inf
            self._hands.clear()
            self._tables.clear()
        self._hands.append((scene.t, scene.hands))
        if not self._tables or scene.t - self._tables[-1][0] > MEMORY_S / 4:
            self._tables.append((scene.t, scene.settled.copy(), scene.view))
            while self._tables[0][0] < scene.t - MEMORY_S:
                self._tables.popleft()

    def at_rest(self, scene: Scene, die_is_away: bool) -> list[Newcomer]:
        """A thing stays the same Newcomer until it moves."""
        self._known = [one for one in self._known if self._is_unmoved(scene, one)]
        self._in_place_t = self._in_place_t if die_is_away else scene.t
        if scene.t - self._scanned_t >= SCAN_EVERY_S[die_is_away]:
            self._scan(scene, die_is_away)
        for one in self._known:
            if one.is_new and self._t < one.stop_t + SETTLE_S:
                one.arrival = self._arrival(scene, one.patch.shown_mm, one.stop_t, one.is_new)
        self._thrown = [
            one
            for one in dict.fromkeys([*self._thrown, *self._known])
            if one.arrival is Arrival.ALONE and scene.t - one.stop_t < MEMORY_S
        ]
        self._t = scene.t
        return [one for one in self._known if one.is_at_rest(scene)]

    def _arrival(self, scene: Scene, at_mm: Point, stop_t: float, is_new: bool) -> Arrival:
        if not is_new:
            return Arrival.UNWATCHED if stop_t < self._woke_t + MEMORY_S else Arrival.AT_FINGERTIPS
        lay_there = (
            one.patch
            for one in self._thrown
            if 0 < stop_t - one.stop_t < MEMORY_S and dist(one.patch.shown_mm, at_mm) < self.side_mm / 2
        )
        if any(patch.shows_in(scene.picture, scene) for patch in lay_there):
            return Arrival.ALONE
        return self._by_what_moved(scene, at_mm, stop_t)

    def _is_unmoved(self, scene: Scene, newcomer: Newcomer) -> bool:
        """A flickering lamp or a trembling stand makes a still thing's edges seem to move."""
        patch = newcomer.patch
        return patch.stirred_t(scene) <= self._t or patch.likeness(scene.picture, scene) > UNMOVED

    def _scan(self, scene: Scene, die_is_away: bool) -> None:
        things, behind, since_t = scene.changed & ~scene.hands, scene.settled, self._scanned_t
        if is_survey := die_is_away and scene.t - self._surveyed_t >= SURVEY_EVERY_S:
            things, behind, since_t, self._surveyed_t = scene.differs, scene.empty, self._surveyed_t, scene.t
        self._scanned_t = scene.t
        least, least_alone = STANDS_OUT[die_is_away], BESIDE_A_HAND if die_is_away else ALONE
        for glimpse in self._glimpses(scene, things, behind, since_t, least):
            stands_out = glimpse.alone * glimpse.contrast
            if die_is_away and stands_out > FLYING and glimpse.alone >= ALONE and not glimpse.touched:
                self._flights.append((scene.t, glimpse.shown_mm))
            if stands_out > least and glimpse.alone >= least_alone:
                patch = self._unknown_at(scene, glimpse.shown_mm)
                if patch and patch.like_the_table < SAME_THING:
                    self._note(scene, patch, patch.stirred_t(scene), stands_out, glimpse.alone >= ALONE)
        if is_survey and self._is_missed(scene.t):
            # A glimpse comes first, as it finds the middle of the die. The spots may be those of a side.
            since_t, until_t = max(self._in_place_t, scene.t - 2 * MEMORY_S), scene.t - 2 * SETTLE_S
            known_mm = [one.patch.shown_mm for one in self._known]
            for at_mm in spotted_places(scene, self.side_mm, since_t, until_t, known_mm):
                if patch := self._unknown_at(scene, at_mm):
                    stop_t = stirred_t if (stirred_t := patch.stirred_t(scene)) > since_t else until_t
                    self._note(scene, patch, stop_t, least, is_alone=False)

    def _glimpses(
        self, scene: Scene, things: Array, behind: Array, since_t: float, least: float
    ) -> list[Glimpse]:
        """Of those in the mask `things` that have moved since then."""
        cells = stirred_cells(scene, things, since_t)
        if cells[0].start == cells[0].stop:
            return []
        radius_mm = self.side_mm * (GLIMPSE_RADIUS + tan(radians(scene.view.tilt_deg)) / 2)
        # A hand or the puck that has lain beside it all along must not keep the die from standing out.
        is_old = cv2.erode((scene.moved_t < since_t - SCAN_EVERY_S[False]).view(np.uint8), _FLAT_FACE)
        return find_glimpses(scene, cv2.copyTo(scene.picture, is_old, behind.copy()), cells, radius_mm, least)

    def _is_missed(self, t: float) -> bool:
        """Whether the die has been away for so long that less likely things are worth reading."""
        return t - self._in_place_t > MEMORY_S

    def _unknown_at(self, scene: Scene, at_mm: Point) -> Thing | None:
        is_known = any(dist(at_mm, one.patch.shown_mm) < self.side_mm for one in self._known)
        if is_known or not scene.in_picture[scene.grid.around(at_mm, self.side_mm / 2)].all():
            return None
        return Thing.at(scene, at_mm, self.side_mm)

    def _note(self, scene: Scene, patch: Thing, stop_t: float, stands_out: float, is_alone: bool) -> None:
        is_new = scene.t - stop_t < MEMORY_S and not self._lay_there(scene, patch)
        arrival = self._arrival(scene, patch.shown_mm, stop_t, is_new)
        has_flown = self._has_flown(patch.shown_mm, stop_t)
        is_unlikely = arrival.is_at_a_hand or not (is_alone or has_flown)
        is_a_stray = not (is_new or arrival is Arrival.UNWATCHED or self._is_missed(scene.t))
        tries = is_unlikely + is_a_stray
        self._known.append(Newcomer(patch, stands_out, stop_t, is_new, arrival, has_flown, tries))

    def _has_flown(self, at_mm: Point, stop_t: float) -> bool:
        lately = (at for t, at in self._flights if 0 < stop_t - t < LAST_TUMBLES_S)
        return any(dist(at, at_mm) < LAST_TUMBLES_MM for at in lately)

    def _lay_there(self, scene: Scene, patch: Thing) -> bool:
        """A second ago, on the board or in the picture: a die beside a bumped board stays where it was."""
        _, table, view = self._tables[0]
        x, y = view.to_mm(scene.view.to_px(patch.shown_mm)).tolist()
        return any(one.shows_in(table, scene) for one in (patch, replace(patch, shown_mm=(x, y))))

    def _by_what_moved(self, scene: Scene, at_mm: Point, stop_t: float) -> Arrival:
        """A thrown die is the last thing to move there. A hand moves on, which shows whatever its colour."""
        grid, side_mm = scene.grid, self.side_mm
        if scene.t - scene.still_s(at_mm, side_mm / 2) < stop_t - SETTLE_S:
            return Arrival.AMID_MOVEMENT  # Where the die came unseen, so may a hand have.
        lean_mm = scene.view.behind(np.array(at_mm), side_mm / 2) - at_mm
        cells = grid.around(at_mm, AROUND[1] * side_mm + float(np.hypot(*lean_mm)))
        axis_mm = (at_mm + share * lean_mm for share in (-1, 0, 1))
        apart = np.min([grid.distances_mm(cells, tuple(place)) for place in axis_mm], axis=0) / side_mm
        stirred = (apart > AROUND[0]) & (apart < AROUND[1]) & (scene.moved_t[cells] >= stop_t)
        if np.count_nonzero(stirred) * grid.cell_mm**2 < FINGERTIP_MM2 / 4:
            return Arrival.ALONE
        if self._has_flown(at_mm, stop_t):
            return Arrival.TUMBLING
        lately = [hands[cells] for t, hands in self._hands if t > stop_t - LAST_TUMBLES_S]
        if not any(hands[apart < 1].any() for hands in lately):
            return Arrival.AMID_MOVEMENT
        ring = np.abs(apart * side_mm - GRIP_MM) < grid.cell_mm
        shares = [hands[ring].mean() / 255 for hands in lately if hands[apart < 0.25].any()]
        is_held = bool(shares) and np.median(shares) < np.mean(GRIP_SHARES)
        return Arrival.AT_FINGERTIPS if is_held else Arrival.AT_AN_ARM
