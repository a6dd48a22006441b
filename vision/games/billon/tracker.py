"""Follows the puck from one rest to the next, and says how it got there."""

from dataclasses import replace
from functools import partial
from math import dist, inf

from referee.board import Piece
from referee.geometry import Box, Point
from vision.games.billon.aiming import AIMING_S, Aim, aim_at
from vision.games.billon.explanations import WELL_SEEN, How
from vision.games.billon.moves import GONE_S, MISSING_S, PAST_THE_LINE_S, SHORTEST_MM, Move
from vision.games.billon.paths import Friction
from vision.games.billon.pitch import ON_THE_SPOT_MM, OUT_MM, REACH_MM, beyond_mm
from vision.games.billon.puck import PARTLY_ROUND, PLAIN_ODDS, WHOLLY_ROUND, Puck
from vision.games.billon.recognising import Recogniser
from vision.games.billon.search import RECHECK_S, REST_MM, PuckSearch
from vision.games.billon.trail import FOLLOWED_S, Fix, Observation, Trail
from vision.games.billon.tripwire import Tripwire
from vision.games.billon.weighing import explain
from vision.reports import Frame
from vision.scene import Scene

WEIGH_EVERY_S = 0.1
"""While the end of a move is awaited. Weighing costs as much as several frames."""
WITH_SHADOW = 1.6
"""In radii: as far as a resting puck changes the picture."""
MEASURES_FRICTION_MM = 50.0
"""A shorter slide has too few frames for that."""


class Tracker:
    def __init__(self, pitch_mm: Box, piece: Piece) -> None:
        self._pitch_mm = pitch_mm
        self._stated = Puck((piece.diameter_mm or max(piece.size_mm or ())) / 2, piece.height_mm or 0)
        self._friction = Friction()
        self.puck: Puck | None = None
        self.rest: Fix | None = None
        """Where and when the puck was last seen at rest, unless it has since been flicked out of sight."""
        self._likeliest: Move | None = None
        """What may have become of a puck that has left `rest`, as it was last weighed."""
        self.came_back_t = -inf
        """When it last turned up where it had lain, after that place had long been bare."""
        self._search: PuckSearch | None = None
        self._trail: Trail | None = None
        self._t = self._looked_t = self._weighed_t = self._weighed_rest_t = -inf
        self._recogniser = Recogniser(self._stated, pitch_mm)
        self._tripwire: Tripwire | None = None
        self._put_back: Move | None = None
        self._aiming: Observation | None = None
        """The last frame, if it had a hand at the resting puck. A move's trail begins with it."""
        self._aims: list[Aim] = []
        """Those of the last moments, while it rests."""

    @property
    def in_flight(self) -> bool:
        return self._flight is not None

    @property
    def _flight(self) -> Move | None:
        """A flick whose end is yet to be seen."""
        move = self._likeliest
        return move if move and move.best.how.is_a_flick and not move.may_be(How.STAYED) else None

    @property
    def possible_ends_mm(self) -> list[Point]:
        """Of a puck that has vanished."""
        return self._trail.possible_ends_mm if self._trail else []

    @property
    def lies_still(self) -> bool:
        """Whether the puck can be seen at `rest`."""
        return self.rest is not None and self._search is None

    @property
    def seen(self) -> Fix | None:
        """Where the puck was last seen, at rest or not."""
        return self._search.last if self._search else self.rest

    def look(self, scene: Scene, die_mm: Point | None) -> None:
        """Adds what the scene shows of the puck to its trail."""
        if self.puck and scene.is_new:
            self.puck.gauge.forget()
            if self.rest:
                scene.unlearn(self.rest.at_mm, WITH_SHADOW * self.puck.radius_mm)
        # A slide that was well seen stands should the puck now turn up where it began: it was put back.
        flight = self._flight if self._trail and self._trail.is_plainly_gone else None
        if self.puck:
            self._track(scene, self.puck, die_mm)
        is_put_back = flight and flight.best.score > WELL_SEEN and self.lies_still
        self._note_aiming(scene)
        self._put_back = replace(flight, rest=None) if flight and is_put_back else None
        self._t = scene.t

    def _note_aiming(self, scene: Scene) -> None:
        puck, rest, trail = self.puck, self.rest, self._trail
        self._aiming, self._aims = None, [aim for aim in self._aims if scene.t - aim.t < AIMING_S]
        if not (puck and rest and scene.covered(rest.at_mm, REACH_MM)) or (trail and trail.start_is_bare):
            return
        if aim := aim_at(scene, puck.shown_at(scene, rest.at_mm), puck.radius_mm):
            (trail.aims if trail else self._aims).append(aim)
        if self.lies_still:
            self._aiming = Observation.of(scene, (replace(rest, touched=True),), puck.radius_mm)

    @property
    def stop_t(self) -> float | None:
        """Of a rest that is yet to be weighed."""
        rest = self._search.rest if self._search else None
        return rest.t if rest and rest.t != self._weighed_rest_t else None

    def ended_move(self, scene: Scene, spot_mm: Point) -> Move | None:
        """The one whose end the last `look` saw, if any. `spot_mm` is where the referee has the puck."""
        move = self._put_back or self._weigh(scene, spot_mm)
        if not move and not self.in_flight:
            self._examine_spot(scene, spot_mm)
        return move

    def set_tripwire(self, scene: Scene, is_wanted: bool) -> bool:
        """Tells whether there is one now. It needs a puck that can be seen at rest."""
        self._tripwire = None
        if is_wanted and self.puck and self.rest and self.lies_still:
            self._tripwire = Tripwire(scene, self.puck.shown_at(scene, self.rest.at_mm), self.puck.radius_mm)
        return self._tripwire is not None

    def is_disturbed_in(self, frame: Frame) -> bool:
        """By a glance at the tripwire, if there is one."""
        if not (self._tripwire and self.rest):
            return False
        if not (is_tripped := self._tripwire.is_tripped_by(frame)):
            self.rest = replace(self.rest, t=self._tripwire.undisturbed_t)
        return is_tripped

    def is_puck(self, scene: Scene, shown_mm: Point) -> bool:
        """Whether the thing that shows there is the puck."""
        puck = self.puck or self._stated
        if self.lies_still and self.rest:
            return dist(self.rest.at_mm, shown_mm) < puck.radius_mm
        return puck.disc_near(scene, shown_mm).outlined >= WHOLLY_ROUND

    def study(self, scene: Scene) -> None:
        """Call it when there is time to spare."""
        if self.puck and self.rest and self.rest.at_mm != self.puck.studied_mm:
            scene.put_off(self._study)

    def _study(self, scene: Scene) -> None:
        if self.puck and self.rest and self.lies_still and not self.puck.is_touched(scene, self.rest.at_mm):
            self.puck.study(scene, self.rest)

    def gauged(self, scene: Scene, move: Move) -> Move:
        """The move with its end measured more finely, if the puck still lies there."""
        if not (self.puck and move.rest and self.rest and self.lies_still):
            return move
        is_there = self.rest.at_mm == move.rest.at_mm
        return replace(move, rest=self.puck.gauged(scene, move.rest)) if is_there else move

    def has_vanished(self, scene: Scene) -> bool:
        """Whether the puck's place is bare, and its rim has not been seen anywhere for a while."""
        if not (self.puck and self.rest and self._search) or self.in_flight:
            return False
        return scene.t - self._search.round_t > MISSING_S and self.puck.has_left(scene, self.rest.at_mm)

    def has_plainly_vanished(self, scene: Scene) -> bool:
        """The same, and not where the sun may have burnt out a hand that lies over it."""
        if not (self.puck and self.rest and self.has_vanished(scene)):
            return False
        return self.puck.is_plainly_bare(scene, self.rest.at_mm)

    def _track(self, scene: Scene, puck: Puck, die_mm: Point | None) -> None:
        at_start = self._look_at_rest(scene, puck, self.rest) if self.rest else []
        if at_start is None:
            return
        search = self._search = self._search or self._begin_search(scene, puck)
        fixes = (*search.fixes(scene, die_mm), *at_start)
        rest, trail = search.rest, self._trail
        if trail:
            if not (trail.is_plainly_gone or at_start) and puck.has_left(scene, trail.start.at_mm):
                trail.bare_t = min(trail.bare_t, scene.t)
                trail.is_plainly_gone = puck.is_plainly_bare(scene, trail.start.at_mm)
            trail.blind_s += scene.t - self._t if scene.interrupted else 0
            trail.add(Observation.of(scene, fixes, puck.radius_mm))
            if search.last.t < scene.t:
                search.look_for_smears(trail)
        if rest and (trail is None or dist(rest.at_mm, trail.start.at_mm) < SHORTEST_MM):
            if trail and trail.is_plainly_gone and scene.t - trail.bare_t > MISSING_S:
                self.came_back_t = scene.t
            self._settle(scene, rest)

    def _weigh(self, scene: Scene, spot_mm: Point) -> Move | None:
        puck, search, trail = self.puck, self._search, self._trail
        if not (puck and search and trail and self._is_worth_weighing(scene, search, trail)):
            return None
        self._weighed_t, way, rest = scene.t, trail, None
        if search.rest:
            self._weighed_rest_t = search.rest.t
            way, rest = trail.up_to(search.rest)
        explanations = explain(way, rest, self._pitch_mm, self._friction, partial(puck.shown_at, scene))
        move = self._likeliest = Move.weighed(trail.start, rest, explanations, scene.t)
        trail.note_slides(move.explanations)
        if not rest:
            return self._lost(scene, move, puck, search, trail)
        trail.stops[scene.t] = rest
        if move.best.how is How.STAYED:
            search.pass_over(rest)
        return self._arrived(scene, move, trail, spot_mm)

    def _look_at_rest(self, scene: Scene, puck: Puck, rest: Fix) -> list[Fix] | None:
        """None if the puck lies where it did. Otherwise what is like it there."""
        stirred = scene.interrupted or puck.has_stirred(scene, rest.at_mm, self._looked_t)
        # In dim light, a puck can leave wood of its own brightness with less change than counts as motion.
        stirred = stirred or (self._tripwire is not None and self._tripwire.is_tripped_by(scene.frame))
        was_bare = self._trail is not None and self._trail.is_plainly_gone
        if (was_bare or not stirred) and scene.t - self._looked_t < RECHECK_S:
            if self._search:
                return []
            self.rest = replace(rest, t=scene.t)
            return None
        self._looked_t = scene.t
        seems_bare = was_bare or puck.has_left(scene, rest.at_mm)
        if not (stirred or self._search or seems_bare):
            self._settle(scene, rest)
            return None
        # A white puck in burnt-out sun seems gone, but for a part of its rim.
        is_bare = was_bare or (seems_bare and puck.is_plainly_bare(scene, rest.at_mm))
        disc = puck.disc_near(scene, rest.at_mm)
        # The finger that has just flicked the puck away, or a ring printed where it lay, is half round too.
        is_elsewhere = is_bare or (self._search is not None and self._search.has_just_seen_it_away(scene.t))
        fix = puck.fix_of(scene, disc, expected=not is_elsewhere)
        partly = disc.outlined > PARTLY_ROUND and not (self._search or is_bare)
        if dist(disc.at_mm, rest.at_mm) < REST_MM + disc.error_mm / 2 and (
            fix.round or (partly and puck.has_the_colour_of(scene, disc))
        ):
            if fix.round and not fix.touched:
                puck.remember(scene, disc)
            self._settle(scene, rest)
            return None
        return [fix] if disc.outlined > PARTLY_ROUND else []

    def _begin_search(self, scene: Scene, puck: Puck) -> PuckSearch:
        assert self.rest
        backdrop = scene.settled.copy()
        with_shadow = scene.grid.around(puck.shown_at(scene, self.rest.at_mm), WITH_SHADOW * puck.radius_mm)
        backdrop[with_shadow] = scene.empty[with_shadow]
        playable = beyond_mm(self.rest.at_mm, self._pitch_mm) < ON_THE_SPOT_MM
        before = [self._aiming] if self._aiming else []
        self._trail = Trail(self.rest, before, list(self._aims)) if playable else None
        return PuckSearch(puck, backdrop, self.rest)

    def _is_worth_weighing(self, scene: Scene, search: PuckSearch, trail: Trail) -> bool:
        """Not while the puck is plainly on its way over the pitch, nor before anything like it was seen."""
        last, rest = search.last, search.rest
        if rest and self.stop_t is not None:
            return not trail.may_end_at_another_disc(rest) or scene.t - rest.t > MISSING_S
        if scene.t - self._weighed_t < (
            WEIGH_EVERY_S if scene.t - last.t < MISSING_S / 2 and not rest else GONE_S
        ):
            return False
        if not rest and last is not trail.start and scene.t - last.t < PAST_THE_LINE_S:
            return beyond_mm(last.at_mm, self._pitch_mm) > OUT_MM and not last.touched
        least = PLAIN_ODDS / 2 if trail.start_is_bare else PLAIN_ODDS
        lately = (fix for fix in trail.fixes if scene.t - fix.t < MISSING_S / 2 and not fix.touched)
        return bool(rest) or self.in_flight or any(fix.odds >= least for fix in lately)

    def _arrived(self, scene: Scene, move: Move, trail: Trail, spot_mm: Point) -> Move | None:
        assert move.rest
        best = move.best
        was_put_back = dist(move.rest.at_mm, spot_mm) < ON_THE_SPOT_MM < dist(move.start.at_mm, spot_mm)
        is_hidden = best.how is How.FLICKED_OUT_OF_SIGHT and scene.covered(best.path_mm[-1], 0)
        if (is_hidden or move.may_be(How.STAYED)) and not was_put_back:
            return None
        if best.how in (How.FLICKED_OUT, How.FLICKED_OUT_OF_SIGHT):
            self._lose()
            if best.how is How.FLICKED_OUT_OF_SIGHT:
                stop = Fix(best.stop_t, best.path_mm[-1], SHORTEST_MM, 0)
                since = [one for one in trail.observations if one.t > stop.t]
                self._trail = Trail(stop, since, bare_t=scene.t, is_plainly_gone=True)
            return replace(move, rest=None)
        if best.how is How.FLICKED and move.way_mm > MEASURES_FRICTION_MM and best.score > WELL_SEEN:
            self._friction = self._friction.having_seen(move.way_mm, best.stop_t - best.left_t)
        self._settle(scene, move.rest)
        return None if best.how is How.STAYED else move

    def _lost(self, scene: Scene, move: Move, puck: Puck, search: PuckSearch, trail: Trail) -> Move | None:
        """A flick whose end has not been seen, once it is clear that it will not be."""
        # A hand that is lifted off the puck leaves its place looking bare for a moment.
        if not self.in_flight or (move.best.score < WELL_SEEN and 0 <= scene.t - trail.bare_t < GONE_S):
            return None
        ends_mm, last_mm = move.ends_mm(How.FLICKED_OUT_OF_SIGHT), search.last.at_mm
        if not (ends_mm or puck.is_bare(scene, last_mm) or puck.is_touched(scene, last_mm)):
            ends_mm = [last_mm] if scene.t - search.last.t > FOLLOWED_S else []
        if (ends_mm and search.look_along(scene, ends_mm)) or not move.is_over(
            scene, puck, search.last, self._pitch_mm
        ):
            return None
        self._lose()
        return move

    def _lose(self) -> None:
        self.rest = self._trail = self._likeliest = None

    def _settle(self, scene: Scene, fix: Fix) -> None:
        assert self.puck
        self.puck.note_rest(scene, fix.at_mm)
        scene.expect_a_piece(self.puck.shown_at(scene, fix.at_mm), WITH_SHADOW * self.puck.radius_mm)
        self.rest, self._looked_t = replace(fix, t=scene.t), scene.t
        self._search = self._trail = self._likeliest = None

    def _examine_spot(self, scene: Scene, spot_mm: Point) -> None:
        seen = self.seen
        is_on_the_move = seen and not self.lies_still and scene.t - seen.t < MISSING_S / 2
        lies_there = seen and self.lies_still and dist(seen.at_mm, spot_mm) < ON_THE_SPOT_MM
        if is_on_the_move or lies_there:
            return
        if found := self._recogniser.puck_at(scene, spot_mm, self.puck):
            self.puck, fix = found
            self._settle(scene, fix)
