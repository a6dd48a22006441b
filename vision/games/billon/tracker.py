"""Follows the puck from one rest to the next, and says how it got there."""

from dataclasses import dataclass, replace
from math import dist, inf

import cv2
import numpy as np

from referee.board import Piece
from referee.geometry import Box, Point
from vision.games.billon.explanations import WELL_SEEN, Explanation, How, contenders, explain
from vision.games.billon.glimpses import is_touched
from vision.games.billon.paths import Friction
from vision.games.billon.pitch import beyond_mm, onto
from vision.games.billon.puck import PARTLY_ROUND, WHOLLY_ROUND, Puck
from vision.games.billon.search import FOLLOWED_S, PLAIN_ODDS, REST_MM, Search
from vision.games.billon.trail import Fix, Observation, Trail
from vision.scene import Scene

SHORTEST_MM = 8.0
"""A puck that moves less was nudged by the finger that was taking aim."""
ON_THE_SPOT_MM = 22.0
"""A puck put back within this of its place is there: the referee's own position stands."""
OUT_MM = 5.0
"""A sliding puck seen this far beyond the line is out, whatever the measuring error."""
GONE_S = 0.3
"""A slide is given up this long after it should have stopped in plain view."""
MEASURES_FRICTION_MM = 50.0
BARE = 0.4
"""A place is bare if less than this share of it is unlike the empty board."""
WEIGH_EVERY_S = 0.1
RECHECK_S = 0.5
"""How often the puck's place and the referee's spot are looked at even if nothing seems to have moved."""
MISSING_S = 1.5
"""When the puck has been gone this long, a disc of another size on the referee's spot takes its place."""


@dataclass(frozen=True)
class Move:
    start: Fix
    rest: Fix | None
    explanations: tuple[Explanation, ...]
    """The best, and those that it does not clearly beat."""
    t: float

    @property
    def best(self) -> Explanation:
        return self.explanations[0]

    @property
    def flicks(self) -> list[Explanation]:
        return [one for one in self.explanations if one.how.is_a_flick]

    @property
    def is_surely_a_flick(self) -> bool:
        return len(self.flicks) == len(self.explanations)


class Tracker:
    def __init__(self, pitch_mm: Box, piece: Piece) -> None:
        self._pitch_mm = pitch_mm
        self._stated = Puck((piece.diameter_mm or max(piece.size_mm or ())) / 2, piece.height_mm or 0)
        self._friction = Friction()
        self.puck: Puck | None = None
        self.rest: Fix | None = None
        """Where and when the puck was last seen at rest, unless it has since been flicked out of sight."""
        self.in_flight = False
        """It has been flicked, and the flick's end is yet to be seen."""
        self._search: Search | None = None
        self._trail: Trail | None = None
        self._t = self._looked_t = self._weighed_t = self._spot_t = -inf
        self._spot_mm: Point | None = None

    @property
    def lies_still(self) -> bool:
        """Whether the puck can be seen at `rest`."""
        return self.rest is not None and self._search is None

    @property
    def seen(self) -> Fix | None:
        """Where the puck was last seen, at rest or not."""
        return self._search.last if self._search else self.rest

    def follow(self, scene: Scene, spot_mm: Point, kick_off: bool, die_mm: Point | None) -> Move | None:
        """The move that ends in this frame, if any. `spot_mm` is where the referee has the puck."""
        move = self._track(scene, self.puck, spot_mm, die_mm) if self.puck else None
        if not move and not self.in_flight:
            self._examine_spot(scene, spot_mm, kick_off)
        self._t = scene.t
        return move

    def is_puck(self, scene: Scene, shown_mm: Point) -> bool:
        """Whether the thing that shows there is the puck."""
        puck = self.puck or self._stated
        if self.lies_still and self.rest:
            return dist(self.rest.at_mm, shown_mm) < puck.radius_mm
        return puck.disc_near(scene, shown_mm).outlined >= WHOLLY_ROUND

    def _track(self, scene: Scene, puck: Puck, spot_mm: Point, die_mm: Point | None) -> Move | None:
        at_start = self._look_at_rest(scene, puck, self.rest) if self.rest else []
        if at_start is None:
            return None
        search = self._search = self._search or self._begin_search(scene, puck)
        if scene.relit:
            search.backdrop = scene.empty
        fixes = (*search.fixes(scene, die_mm), *at_start)
        rest, trail = search.rest, self._trail
        if trail:
            trail.start_is_bare |= not at_start and self._is_bare(scene, puck, trail.start.at_mm)
            trail.blind_s += scene.t - self._t if scene.interrupted else 0
            trail.add(Observation(scene.t, fixes, scene.hands, scene.in_picture, scene.grid, puck.radius_mm))
        if rest and (trail is None or dist(rest.at_mm, trail.start.at_mm) < SHORTEST_MM):
            self._settle(scene, rest)
        elif trail and self._is_worth_weighing(scene, search, trail):
            return self._weigh(scene, search, trail, spot_mm)
        return None

    def _look_at_rest(self, scene: Scene, puck: Puck, rest: Fix) -> list[Fix] | None:
        """None if the puck lies where it did. Otherwise what is like it there."""
        stirred = scene.interrupted or puck.has_stirred(scene, rest.at_mm, self._looked_t)
        if not stirred and scene.t - self._looked_t < RECHECK_S:
            if self._search:
                return []
            self.rest = replace(rest, t=scene.t)
            return None
        was_bare = self._trail is not None and self._trail.start_is_bare
        if was_bare and scene.t - self._looked_t < WEIGH_EVERY_S:
            return []
        self._looked_t = scene.t
        disc = puck.disc_near(scene, rest.at_mm)
        fix = puck.fix_of(scene, disc, expected=not was_bare)
        in_place = dist(disc.at_mm, rest.at_mm) < REST_MM + disc.error_mm / 2
        partly = disc.outlined > PARTLY_ROUND and not self._search
        undisturbed = not (stirred or self._search or self._is_bare(scene, puck, rest.at_mm))
        if undisturbed or (in_place and (fix.round or partly)):
            puck.colour = disc.colour if fix.round and not fix.touched else puck.colour
            self._settle(scene, rest)
            return None
        return [fix] if disc.outlined > PARTLY_ROUND else []

    @staticmethod
    def _is_bare(scene: Scene, puck: Puck, at_mm: Point) -> bool:
        return scene.occupied(puck.shown_at(scene, at_mm), puck.radius_mm / 2) < BARE

    def _begin_search(self, scene: Scene, puck: Puck) -> Search:
        assert self.rest
        lay_still = (scene.moved_t < self.rest.t - FOLLOWED_S).view(np.uint8) & ~scene.hands
        backdrop = cv2.copyTo(scene.picture, lay_still, scene.settled.copy())
        cells = scene.grid.around(puck.shown_at(scene, self.rest.at_mm), 1.6 * puck.radius_mm)
        backdrop[cells] = scene.empty[cells]
        playable = beyond_mm(self.rest.at_mm, self._pitch_mm) < ON_THE_SPOT_MM
        self._trail = Trail(self.rest) if playable else None
        return Search(puck, backdrop, self.rest)

    def _is_worth_weighing(self, scene: Scene, search: Search, trail: Trail) -> bool:
        """Not while the puck is plainly on its way over the pitch, nor before anything like it was seen."""
        last = search.last
        if search.rest and self._weighed_t < search.rest.t:
            return True
        if scene.t - self._weighed_t < (WEIGH_EVERY_S if scene.t - last.t < MISSING_S / 2 else GONE_S):
            return False
        if search.rest:
            return True
        if last is not trail.start and scene.t - last.t < FOLLOWED_S:
            return beyond_mm(last.at_mm, self._pitch_mm) > OUT_MM and not last.touched
        lately = (fix for fix in trail.fixes if scene.t - fix.t < 3 * GONE_S)
        return self.in_flight or any(fix.odds > PLAIN_ODDS / 2 and not fix.touched for fix in lately)

    def _weigh(self, scene: Scene, search: Search, trail: Trail, spot_mm: Point) -> Move | None:
        self._weighed_t, rest = scene.t, search.rest
        move = Move(
            trail.start,
            rest,
            tuple(contenders(explain(trail, rest, self._pitch_mm, self._friction))),
            scene.t,
        )
        best = move.best
        self.in_flight = best.how.is_a_flick
        may_have_stayed = any(one.how is How.STAYED for one in move.explanations)
        if rest:
            if may_have_stayed and dist(rest.at_mm, spot_mm) >= min(
                ON_THE_SPOT_MM, dist(trail.start.at_mm, spot_mm)
            ):
                return None
            if best.how in (How.FLICKED_OUT, How.FLICKED_OUT_OF_SIGHT):
                return self._end_unseen(move, trail)
            way_mm = dist(trail.start.at_mm, rest.at_mm)
            if best.how is How.FLICKED and way_mm > MEASURES_FRICTION_MM and best.score > WELL_SEEN:
                self._friction = self._friction.having_seen(way_mm, best.stop_t - best.left_t)
            self._settle(scene, rest)
            return None if best.how is How.STAYED else move
        if not best.how.is_a_flick or may_have_stayed:
            return None
        if any(one.how is How.FLICKED_OUT_OF_SIGHT for one in move.explanations):
            search.look_along(
                scene, [one.path_mm[-1] for one in move.flicks if one.how is How.FLICKED_OUT_OF_SIGHT]
            )
        return self._end_unseen(move, trail) if self._is_over(scene, search, move) else None

    def _is_over(self, scene: Scene, search: Search, move: Move) -> bool:
        """Whether there is nothing to be gained by waiting for the end of a slide."""
        assert self.puck
        ends_mm = [one.path_mm[-1] for one in move.flicks]
        seen_out = beyond_mm(search.last.at_mm, self._pitch_mm) > OUT_MM
        if move.is_surely_a_flick and all(beyond_mm(end, self._pitch_mm) > OUT_MM for end in ends_mm):
            way_mm = np.linspace(search.last.at_mm, onto(move.best.path_mm[-1], self._pitch_mm), 8).tolist()
            hidden = any(scene.covered((x, y), 0) for x, y in way_mm)
            return seen_out or (scene.t - search.last.t >= FOLLOWED_S and not hidden)
        on_pitch = [one for one in move.flicks if beyond_mm(one.path_mm[-1], self._pitch_mm) <= OUT_MM]
        hidden = any(is_touched(scene, one.path_mm[-1], self.puck.radius_mm) for one in on_pitch)
        # Something that lies there may be a hand which has not been told from the board.
        wait_s = MISSING_S if scene.occupied(move.best.path_mm[-1], SHORTEST_MM) > 0.5 else GONE_S
        stirred = any(self.puck.has_stirred(scene, one.path_mm[-1], scene.t - wait_s) for one in on_pitch)
        return (
            not (hidden or stirred)
            and scene.t > max([search.last.t, *(one.stop_t for one in on_pitch)]) + GONE_S
        )

    def _end_unseen(self, move: Move, trail: Trail) -> Move:
        """What was seen after the slide begins the next trail."""
        best = move.best
        self.rest, self._trail, self.in_flight = None, None, False
        if best.how is How.FLICKED_OUT_OF_SIGHT and move.rest:
            later = [one for one in trail.observations if one.t > best.stop_t]
            self._trail = Trail(
                Fix(best.stop_t, best.path_mm[-1], SHORTEST_MM, 0), later, True, trail.blind_s
            )
        return replace(move, rest=None)

    def _settle(self, scene: Scene, fix: Fix) -> None:
        self.rest, self._looked_t = replace(fix, t=scene.t), scene.t
        self._search = self._trail = None
        self.in_flight = False

    def _examine_spot(self, scene: Scene, spot_mm: Point, kick_off: bool) -> None:
        """Whatever disc lies on the referee's spot is the puck: that is how it is learnt, and found again."""
        seen = self.seen
        if self.lies_still and seen and dist(seen.at_mm, spot_mm) < ON_THE_SPOT_MM:
            return
        still_s = scene.still_s(spot_mm, self._stated.radius_mm)
        since_s = scene.t - self._spot_t
        is_news = still_s < since_s + RECHECK_S or spot_mm != self._spot_mm or not self.puck
        if since_s < RECHECK_S or (still_s < RECHECK_S / 2 and self._spot_mm) or not is_news:
            return
        if self.puck and not kick_off and seen and scene.t - seen.t < MISSING_S and not self.lies_still:
            return
        self._spot_t, self._spot_mm = scene.t, spot_mm
        if found := self._stated.resized_to(scene, spot_mm, ON_THE_SPOT_MM):
            self.puck, fix = found
            self._settle(scene, fix)
