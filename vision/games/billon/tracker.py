"""Follows the puck from frame to frame."""

from math import dist

import numpy as np

from referee.billon.layout import BillonLayout
from referee.board import Piece
from referee.geometry import Point
from vision.games.billon.flight import LONGEST_GAP_S, Fix
from vision.games.billon.journey import Journey, Move
from vision.games.billon.puck import Puck, Spot
from vision.games.billon.search import EXPECTED, FOUND, is_held, search
from vision.locating.view import Array
from vision.scene import Scene

ON_THE_SPOT_MM = 22.0
"""A puck put back within this of its place is there: the referee's own position stands."""
UNMOVED_MM = 2.0
SPOT_STILL_S = 0.25
SPOT_EVERY_S = 0.5
"""How long the referee's spot must be quiet to be examined, and how often it then is."""
MISSING_S = 1.5
"""When the puck has been gone this long, another disc on the spot takes its place."""
SAME_SIZE_MM = 1.3
OUTLINE_HEIGHT_SHARE = 0.75
"""The outline is of the top face and some of the wall, so it seems to lie a little below the top."""


class Tracker:
    def __init__(self, layout: BillonLayout, piece: Piece) -> None:
        self._layout = layout
        self._diameter_mm = piece.diameter_mm or max(piece.size_mm or ())
        self._height_mm = OUTLINE_HEIGHT_SHARE * (piece.height_mm or 0)
        self.puck: Puck | None = None
        self.rest: Fix | None = None
        """Where and when the puck was last seen at rest, unless it has since left the table."""
        self.seen: Fix | None = None
        self._journey: Journey | None = None
        self._backdrop: Array = np.zeros((), np.uint8)
        """The table without the puck, as it was when the puck last lay still. Strays are a part of it."""
        self._hands_before: Array = self._backdrop
        self._spot_checked_t = -SPOT_EVERY_S
        self._checked_spot_mm: Point | None = None

    @property
    def lies_still(self) -> bool:
        """Whether the puck can be seen at `rest`."""
        return self.rest is not None and self._journey is None

    @property
    def in_flight(self) -> bool:
        return self._journey is not None and self._journey.flight is not None

    def follow(self, scene: Scene, spot_mm: Point, kick_off: bool) -> Move | None:
        """The move that ends in this frame, if any. `spot_mm` is where the referee has the puck."""
        if scene.relit:
            self._backdrop, self._hands_before = scene.empty, scene.hands
        move = self._track(scene, self.puck, spot_mm) if self.puck else None
        if not move and not self.in_flight:
            self._examine_spot(scene, spot_mm, kick_off)
        self._hands_before = scene.hands
        return move

    def _track(self, scene: Scene, puck: Puck, spot_mm: Point) -> Move | None:
        if self.rest and self._is_unmoved(scene, puck, self.rest):
            self._settle(scene, Fix(scene.t, self.rest.at_mm, self.rest.score))
            return None
        assert self.seen
        journey = self._journey = self._journey or Journey(
            self.seen, self._layout.pitch_mm, self.rest is None
        )
        journey.interrupted |= scene.interrupted
        fix = self._find(scene, puck, journey)
        journey.add(fix, fix is not None and self._was_under_a_hand(scene, fix))
        self.seen = fix or self.seen
        if move := journey.outcome(scene, puck.radius_mm):
            self._end(scene, puck, move)
            return None if journey.from_off_table else move
        rest = journey.resting
        came_from_afar = journey.from_off_table or dist(journey.start.at_mm, spot_mm) > ON_THE_SPOT_MM
        if rest and came_from_afar and dist(rest.at_mm, spot_mm) < ON_THE_SPOT_MM and not journey.flight:
            self._settle(scene, rest)  # Put back, by a hand that may stay to flick it.
        return None

    def _end(self, scene: Scene, puck: Puck, move: Move) -> None:
        assert self._journey
        if sequel := self._journey.sequel:
            self.rest, self._journey = sequel.start, sequel
        elif move.at_rest:
            shown_mm = self._shown_at(scene, move.end.at_mm)
            if move.end.score > FOUND and not scene.arms[scene.grid.around(shown_mm, puck.radius_mm)].any():
                self.puck = puck.seen_again(scene, shown_mm)
            self._settle(scene, move.end)
        else:
            self.rest = self._journey = None
            self.seen = Fix(scene.t, move.end.at_mm, 0)

    def _is_unmoved(self, scene: Scene, puck: Puck, rest: Fix) -> bool:
        shown_mm = self._shown_at(scene, rest.at_mm)
        if (
            self._journey is None
            and not scene.relit
            and scene.still_s(shown_mm, puck.radius_mm) >= scene.t - rest.t
        ):
            return True
        spot = puck.near(scene, self._backdrop, shown_mm, UNMOVED_MM + scene.grid.cell_mm)
        return spot.score > max(EXPECTED, rest.score / 3) and dist(spot.at_mm, shown_mm) < UNMOVED_MM

    def _settle(self, scene: Scene, fix: Fix) -> None:
        assert self.puck
        self.rest = self.seen = fix
        self._journey = None
        cells = scene.grid.around(self._shown_at(scene, fix.at_mm), 2 * self.puck.radius_mm)
        self._backdrop = scene.settled.copy()
        self._backdrop[cells] = scene.empty[cells]

    def _find(self, scene: Scene, puck: Puck, journey: Journey) -> Fix | None:
        last = journey.last
        followed = last is not journey.start and scene.t - last.t < LONGEST_GAP_S
        if not followed and not scene.relit and scene.t - float(scene.moved_t.max()) > LONGEST_GAP_S:
            return None
        spot = search(scene, puck, self._backdrop, journey, self._layout)
        if spot is None:
            return None
        before_mm = self._shown_at(scene, last.at_mm)
        held = not spot.blurred and is_held(scene, spot.at_mm, puck.radius_mm, before_mm)
        return Fix(scene.t, self._true_place(scene, spot.at_mm), spot.score, held, spot.blurred)

    def _was_under_a_hand(self, scene: Scene, fix: Fix) -> bool:
        return bool(self._hands_before[scene.grid.around(self._shown_at(scene, fix.at_mm), 0)].any())

    def _examine_spot(self, scene: Scene, spot_mm: Point, kick_off: bool) -> None:
        """Whatever disc lies on the referee's spot is the puck: that is how it is learnt, and found again."""
        there = self.lies_still and self.rest and dist(self.rest.at_mm, spot_mm) < ON_THE_SPOT_MM
        reach_mm = ON_THE_SPOT_MM + self._diameter_mm / 2
        still_s = scene.still_s(spot_mm, reach_mm)
        since_s = scene.t - self._spot_checked_t
        news = still_s - SPOT_STILL_S < since_s or spot_mm != self._checked_spot_mm or not there
        if still_s < SPOT_STILL_S or since_s < SPOT_EVERY_S or not news or scene.covered(spot_mm, reach_mm):
            return
        self._spot_checked_t, self._checked_spot_mm = scene.t, spot_mm
        shown_mm = self._shown_at(scene, spot_mm)
        if found := self._disc_at(scene, shown_mm, kick_off, bool(there)):
            puck, spot = found
            self.puck = puck.seen_again(scene, spot.at_mm)
            self._settle(scene, Fix(scene.t, self._true_place(scene, spot.at_mm), spot.score))

    def _disc_at(
        self, scene: Scene, shown_mm: Point, kick_off: bool, there: bool
    ) -> tuple[Puck, Spot] | None:
        known = self.puck
        if known and not kick_off:
            spot = known.near(scene, scene.empty, shown_mm, ON_THE_SPOT_MM)
            if spot.score > FOUND or there:
                return (known, spot) if spot.score > FOUND else None
        if scene.occupied(shown_mm, ON_THE_SPOT_MM) < 0.02:
            return None
        puck = Puck.learn(scene, shown_mm, ON_THE_SPOT_MM, self._diameter_mm)
        missing = self.seen is None or scene.t - self.seen.t > MISSING_S
        if puck and (
            not known or kick_off or missing or abs(puck.radius_mm - known.radius_mm) < SAME_SIZE_MM
        ):
            return puck, puck.near(scene, scene.empty, shown_mm, ON_THE_SPOT_MM)
        return None

    def _shown_at(self, scene: Scene, at_mm: Point) -> Point:
        return _from_camera(scene, at_mm, 1 / (1 - self._height_mm / scene.view.camera_mm[2]))

    def _true_place(self, scene: Scene, shown_mm: Point) -> Point:
        return _from_camera(scene, shown_mm, 1 - self._height_mm / scene.view.camera_mm[2])


def _from_camera(scene: Scene, at_mm: Point, scale: float) -> Point:
    x, y, _ = scene.view.camera_mm
    return x + (at_mm[0] - x) * scale, y + (at_mm[1] - y) * scale
