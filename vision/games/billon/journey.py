"""What became of the puck between one rest and the next."""

from collections import deque
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise
from math import dist, sqrt
from statistics import median

from referee.geometry import Box, Point
from vision.games.billon.flight import (
    FOLLOW_THROUGH_MM,
    LONGEST_GAP_S,
    OFF_LINE_MM,
    SHORTEST_MM,
    Fix,
    Flight,
    beyond_mm,
    speed_mm_s,
)
from vision.scene import Scene

REST_S = 0.12
REST_MM = 1.0
"""A puck that stays within this distance for this long is at rest."""
HELD_REST_MM = 2.0
"""A finger against its rim makes a puck seem to tremble."""
SLIDE_REST_S = 0.055
"""Enough after a slide that was seen slowing down: friction leaves no creep."""
OUT_MM = 4.0
"""A puck seen this far beyond the line is out, whatever the measuring error."""
OUT_AFTER_S = 0.3
"""The whistle waits this long for a puck that has crossed the line to stop."""
VANISHED_S = 0.3
"""A sliding puck that stays unseen this long, with nothing over its path, is gone."""
SAME_FLIGHT_S = 0.16
"""Two frames of the slowest camera: a shorter gap hides nothing that a hand could do."""
LEAST_BRAKING_MM_S2 = 1500.0
"""Friction of 0.15: a smooth counter on varnish."""
WITHIN_REACH_MM = 70.0
"""Any longer flick gets clear of the hand that made it."""
PRESSED_SHARE = 0.66
"""A finger on top of the puck leaves less than this share of its score; one against its rim, more."""
UNCOVERED = 0.8
"""A puck with this score has no finger on it, though one may be beside it."""
MOST_FIXES = 90


class How(Enum):
    FLICKED = auto()
    """It slid freely, and was seen to stop or to leave the pitch."""
    VANISHED = auto()
    """It slid freely, and was taken or lost before it was seen at rest."""
    CARRIED = auto()
    JABBED = auto()
    """It moved as briskly as a short flick, but a finger lay on it wherever it was seen."""
    UNSEEN = auto()
    """It lies somewhere else, and nothing shows how it got there."""


@dataclass(frozen=True)
class Move:
    how: How
    start: Fix
    end: Fix
    """Where it rests, or else where it was last seen."""
    flight: Flight | None = None
    at_rest: bool = True
    hidden: bool = False
    """A hand was over the path ahead of it, and may have taken it."""


class Journey:
    def __init__(self, start: Fix, pitch_mm: Box, from_off_table: bool = False) -> None:
        self.start = start
        self.from_off_table = from_off_table
        """The puck had been lost, so `start` says nothing of where it comes from."""
        self.sequel: Journey | None = None
        """The next journey, if it began before this one was seen to end."""
        self.flight: Flight | None = None
        self.interrupted = False
        self._pitch_mm = pitch_mm
        self._fixes: deque[Fix] = deque(maxlen=MOST_FIXES)
        self._stay: list[Fix] = []
        """The latest fixes, for as long as they have kept to one place."""
        self._hidden_t = start.t
        self._hidden = self._handled = False

    @property
    def last(self) -> Fix:
        return self._fixes[-1] if self._fixes else self.start

    @property
    def resting(self) -> Fix | None:
        """Where the puck has come to rest, as of now."""
        stay = self._stay
        if not stay or stay[-1].t - stay[0].t < (SLIDE_REST_S if self._is_sure else REST_S):
            return None
        later = stay[len(stay) // 2 :]
        x, y = (sum(fix.at_mm[axis] for fix in later) / len(later) for axis in (0, 1))
        return Fix(stay[-1].t, (x, y), stay[-1].score, stay[-1].held)

    def heading_for(self, t: float) -> Point | None:
        """Where the puck will be at its present speed, if that is known."""
        if self._stay[1:]:
            return self.last.at_mm
        if len(self._fixes) < 2 or t - self._fixes[-2].t > SAME_FLIGHT_S:
            return None
        before, last = self._fixes[-2], self._fixes[-1]
        ahead = (t - last.t) / (last.t - before.t)
        x, y = (now + ahead * (now - then) for then, now in zip(before.at_mm, last.at_mm, strict=True))
        return x, y

    def add(self, fix: Fix | None, under_arm: bool) -> None:
        """Takes this frame's fix. `under_arm`: an arm lay at that place a moment ago."""
        if fix is None:
            self._stay = []
            return
        if self._stay and dist(fix.at_mm, self._stay[0].at_mm) < (HELD_REST_MM if fix.held else REST_MM):
            self._stay = [self._stay[0], *self._stay[1:][-6:], fix]
            return
        self._stay = [fix]
        only_let_go = self._handled and dist(fix.at_mm, self.last.at_mm) < OFF_LINE_MM
        self._handled = fix.held or under_arm or only_let_go
        self._fixes.append(fix)
        if fix.held or self.from_off_table:
            return
        if self.flight and self._has_run_out(self.flight, fix.t):
            sequel = self._sequel_to(self.flight)
            self.sequel = sequel if sequel._is_sure else None
        else:
            self.flight = Flight.among(self.start, self._fixes) or (self.flight if self._is_sure else None)

    def _has_run_out(self, flight: Flight, t: float) -> bool:
        since_s = t - flight.last.t
        return self._is_sure and since_s > (SAME_FLIGHT_S if _had_all_but_stopped(flight) else LONGEST_GAP_S)

    def _sequel_to(self, flight: Flight) -> "Journey":
        """A second move, from where the first must have stopped."""
        stop = Fix(flight.last.t, flight.point_at(flight.stop_mm()[0]), 0)
        later = [fix for fix in self._fixes if fix.t > stop.t]
        start = next((fix for fix in later[::-1] if dist(fix.at_mm, stop.at_mm) < OFF_LINE_MM), stop)
        sequel = Journey(start, self._pitch_mm)
        sequel._fixes.extend(fix for fix in later if fix.t > start.t)
        sequel._stay = self._stay
        sequel.flight = Flight.among(start, sequel._fixes)
        return sequel

    def outcome(self, scene: Scene, radius_mm: float) -> Move | None:
        """The move, once it is over."""
        flight, rest = self.flight, self.resting
        if flight and self.sequel:
            seen = self.sequel.start.score > 0
            return Move(
                How.FLICKED if seen else How.VANISHED, self.start, self.sequel.start, flight, hidden=True
            )
        if flight and flight.is_all_blur and not rest and self._start_is_hidden(scene, radius_mm):
            return None
        if flight and self._is_out(flight, scene.t):
            return Move(How.FLICKED, self.start, rest or flight.last, flight, at_rest=rest is not None)
        if rest and flight and self._slid_to(flight, rest):
            return Move(How.FLICKED, self.start, rest, flight)
        if rest and not self._is_sure and not self.from_off_table and self._darted_to(rest):
            how = How.JABBED if self._was_pressed else How.FLICKED
            return Move(how, self.start, rest, Flight((self.start, self.last)))
        if flight and self._has_vanished(flight, scene, radius_mm):
            if rest and not rest.held and _had_all_but_stopped(flight):
                self.sequel = self._sequel_to(flight)  # It was moved again, under the hand that chased it.
            return Move(How.VANISHED, self.start, flight.last, flight, False, self._hidden)
        if rest and not rest.held and not (flight and self._is_sure):
            return self._without_flight(rest, scene, radius_mm)
        return None

    @property
    def _is_sure(self) -> bool:
        return self.flight is not None and self.flight.is_sure

    @property
    def _was_pressed(self) -> bool:
        away = [fix for fix in self._fixes if dist(fix.at_mm, self.start.at_mm) > OFF_LINE_MM]
        dimmed = median(fix.score for fix in away) < PRESSED_SHARE * self.start.score
        return dimmed and all(fix.held for fix in away)

    def _is_out(self, flight: Flight, t: float) -> bool:
        outside = [fix for fix in flight.fixes[1:] if beyond_mm(fix.at_mm, self._pitch_mm) > OUT_MM]
        if not outside or beyond_mm(flight.last.at_mm, self._pitch_mm) <= OUT_MM:
            return False
        return self._is_sure and (self.resting is not None or t - outside[0].t > OUT_AFTER_S)

    def _slid_to(self, flight: Flight, rest: Fix) -> bool:
        if self._only_fix_is(rest):
            return not self._handled and not self.interrupted and flight.last.t - self.start.t < SAME_FLIGHT_S
        if flight.could_end_at(rest.at_mm):
            return not rest.held or dist(rest.at_mm, flight.last.at_mm) < 2 * OFF_LINE_MM
        # It bounced off something, or curled: that is still the flick, if it was followed all the way.
        after = [fix for fix in self._fixes if fix.t >= flight.last.t]
        gaps = (b.t - a.t for a, b in pairwise(after))
        return self._is_sure and not any(fix.held for fix in after) and max(gaps, default=0) < SAME_FLIGHT_S

    def _darted_to(self, rest: Fix) -> bool:
        """A short flick may never get clear of the hand. It still starts and ends sooner than a push."""
        way_mm = dist(self.start.at_mm, rest.at_mm)
        fixes = [fix for fix in self._fixes if dist(fix.at_mm, self.start.at_mm) > OFF_LINE_MM]
        moving = [fix for fix in fixes if dist(fix.at_mm, rest.at_mm) > HELD_REST_MM]
        if not SHORTEST_MM < way_mm < WITHIN_REACH_MM or not fixes or self.interrupted:
            return False
        left_t = max((fix.t for fix in self._fixes if fix.t < fixes[0].t), default=self.start.t)
        arrived_t = next((fix.t for fix in fixes if not moving or fix.t > moving[-1].t), rest.t)
        frame_s = min(fixes[0].t - left_t, SAME_FLIGHT_S / 2)
        if arrived_t - left_t > sqrt(2 * way_mm / LEAST_BRAKING_MM_S2) + frame_s:
            return False
        if len(moving) < 3:
            return way_mm < FOLLOW_THROUGH_MM
        arrival = [fix for fix in fixes if fix.t == arrived_t and (not fix.held or fix.score > UNCOVERED)]
        speeds = [speed_mm_s(*step) for step in pairwise(moving + arrival)]
        return speeds[0] > max(0.9 * max(speeds), 1.2 * speeds[-1]) and fixes[0].t - left_t < SAME_FLIGHT_S

    def _only_fix_is(self, rest: Fix) -> bool:
        assert self.flight
        return not self._is_sure and dist(self.flight.last.at_mm, rest.at_mm) < OFF_LINE_MM

    def _start_is_hidden(self, scene: Scene, radius_mm: float) -> bool:
        """Then the puck may still lie there, and what was seen to fly be the edge of a sleeve."""
        return scene.occupied(self.start.at_mm, radius_mm / 2) > 0.5

    def _has_vanished(self, flight: Flight, scene: Scene, radius_mm: float) -> bool:
        if not self._is_sure and (self._stay or self._start_is_hidden(scene, radius_mm)):
            self._hidden_t = scene.t
            return False
        stop_mm, error_mm = flight.stop_mm()
        reach = range(int(flight.length_mm), int(stop_mm + error_mm) + 1, int(radius_mm))
        places = (flight.point_at(along_mm) for along_mm in reach)
        if any(scene.covered(at, radius_mm) for at in places if beyond_mm(at, self._pitch_mm) < 0):
            self._hidden_t, self._hidden = scene.t, True
        still_sliding = self.last.t == scene.t and not self.last.held
        return not still_sliding and scene.t - max(self._hidden_t, flight.last.t) > VANISHED_S

    def _without_flight(self, rest: Fix, scene: Scene, radius_mm: float) -> Move | None:
        if (
            not self.from_off_table
            and dist(rest.at_mm, self.start.at_mm) > SHORTEST_MM
            and scene.covered(self.start.at_mm, radius_mm / 2)
        ):
            return None  # The puck may yet be under that hand, and this some other thing.
        seen_moving = sum(dist(fix.at_mm, rest.at_mm) > SHORTEST_MM for fix in self._fixes) > 2
        by_hand = not self.interrupted and (self._handled or seen_moving)
        return Move(How.CARRIED if by_hand else How.UNSEEN, self.start, rest)


def _had_all_but_stopped(flight: Flight) -> bool:
    return flight.is_sure and flight.stop_mm()[0] - flight.length_mm < OFF_LINE_MM


def path_of(move: Move) -> tuple[Point, ...]:
    between = move.flight.fixes[1:] if move.flight else ()
    return move.start.at_mm, *(fix.at_mm for fix in between), move.end.at_mm
