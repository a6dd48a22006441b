"""The straight, slowing slide of a flicked puck, picked out of whatever was taken for the puck."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import dist
from typing import Self

import numpy as np

from referee.geometry import Box, Point, inside

SHORTEST_MM = 8.0
"""A puck that moves less was nudged by the finger that was taking aim."""
OFF_LINE_MM = 3.5
OFF_LINE_SHARE = 0.03
"""How far a fix may lie from the line, and what each millimetre of the way adds to that."""
LONGEST_GAP_S = 0.45
"""A slide is over in about this time, so fixes further apart are not of one slide."""
SLOWEST_START_MM_S = 90.0
"""Friction stops a slower puck within a millimetre or two."""
FOLLOW_THROUGH_MM = 45.0
"""A flicking finger may stay with the puck for this far."""
RUN_UP_S = 0.06
"""A flick reaches its top speed in less than this; an arm cannot."""
USUAL_BRAKING_MM_S2 = 3000.0
"""Friction of 0.3, for a slide too briefly seen to measure its own."""


@dataclass(frozen=True)
class Fix:
    """The puck, or something like it, in one frame."""

    t: float
    at_mm: Point
    score: float
    held: bool = False
    """A hand touches it."""
    blurred: bool = False
    """It has neither the puck's shape nor its colour, only its size."""


@dataclass(frozen=True)
class Flight:
    fixes: tuple[Fix, ...]
    """The last at rest, and then each on the line."""

    @classmethod
    def among(cls, start: Fix, fixes: Sequence[Fix]) -> Self | None:
        """The best supported slide away from `start`, if any."""
        free = [fix for fix in fixes if not fix.held and dist(fix.at_mm, start.at_mm) > SHORTEST_MM]
        if not free:
            return None
        offsets = np.array([fix.at_mm for fix in free]) - start.at_mm
        headings = offsets / np.linalg.norm(offsets, axis=1, keepdims=True)
        along, aside = headings @ offsets.T, headings[:, ::-1] * (1, -1) @ offsets.T
        on_line = (along > 0) & (np.abs(aside) < OFF_LINE_MM + OFF_LINE_SHARE * along)
        runs = {tuple(np.flatnonzero(row).tolist()) for row in on_line}
        best = max(
            (_advancing(start, [free[i] for i in run]) for run in sorted(runs)),
            key=lambda run: sum(fix.score for fix in run),
        )
        flight = cls((start, *best))
        return flight if flight._is_a_slide(fixes) else None

    @property
    def start(self) -> Fix:
        return self.fixes[0]

    @property
    def last(self) -> Fix:
        return self.fixes[-1]

    @property
    def is_sure(self) -> bool:
        """One stray fix makes a flight, but not two."""
        return len(self.fixes) > 2

    @property
    def is_all_blur(self) -> bool:
        return all(fix.blurred for fix in self.fixes[1:])

    @property
    def length_mm(self) -> float:
        return dist(self.start.at_mm, self.last.at_mm)

    def point_at(self, along_mm: float) -> Point:
        (x, y), (to_x, to_y) = self.start.at_mm, self.last.at_mm
        share = along_mm / self.length_mm
        return x + share * (to_x - x), y + share * (to_y - y)

    def stop_mm(self) -> tuple[float, float]:
        """How far along its line the puck will stop, and how far out that may be."""
        moving = self.fixes[1:] if self.is_sure else self.fixes
        times = np.array([fix.t - self.last.t for fix in moving])
        ways = np.array([dist(fix.at_mm, self.start.at_mm) for fix in moving])
        braking, doubt = USUAL_BRAKING_MM_S2, 0.8
        speed = (ways[-1] - ways[-2]) / -times[-2] + braking * times[-2] / 2
        if len(moving) > 3:
            half_acceleration, fitted_speed, _ = np.polyfit(times[-12:], ways[-12:], 2)
            if -2 * half_acceleration > USUAL_BRAKING_MM_S2 / 6:
                speed, braking, doubt = fitted_speed, -2 * half_acceleration, 0.4
        to_go_mm = float(max(speed, 0) ** 2 / (2 * braking))
        return self.length_mm + to_go_mm, OFF_LINE_MM + doubt * to_go_mm

    def could_end_at(self, at_mm: Point) -> bool:
        return self._is_on_line(at_mm) and dist(at_mm, self.start.at_mm) > self.length_mm - OFF_LINE_MM

    def _is_a_slide(self, fixes: Sequence[Fix]) -> bool:
        """A flicked puck leaves the hand at once, and is fastest at the start. A hand gathers speed."""
        first = self.fixes[1]
        earlier = [fix for fix in fixes if fix.t < first.t and self._is_on_line(fix.at_mm)]
        led = [fix for fix in earlier if fix.held and dist(fix.at_mm, self.start.at_mm) > FOLLOW_THROUGH_MM]
        if len(led) > 2 or not (self.is_sure or first.t - self.start.t < LONGEST_GAP_S):
            return False
        steps = list(pairwise([self.start, *earlier, *self.fixes[1:]]))
        speeds = [speed_mm_s(*step) for step in steps]
        fastest = max(speeds)
        run_up = zip(steps, speeds[: speeds.index(fastest)], strict=False)
        gathering_s = [b.t - a.t for (a, b), speed in run_up if 0.2 * fastest < speed < 0.8 * fastest]
        return fastest > SLOWEST_START_MM_S and (len(gathering_s) < 2 or sum(gathering_s) < RUN_UP_S)

    def _is_on_line(self, at_mm: Point) -> bool:
        along_mm = dist(at_mm, self.start.at_mm)
        spread_mm = OFF_LINE_MM * max(1, along_mm / self.length_mm) + OFF_LINE_SHARE * along_mm
        return dist(at_mm, self.point_at(along_mm)) < spread_mm


def speed_mm_s(earlier: Fix, later: Fix) -> float:
    return dist(earlier.at_mm, later.at_mm) / (later.t - earlier.t)


def _advancing(start: Fix, fixes: list[Fix]) -> list[Fix]:
    """The longest unbroken run of fixes that each lie further from the start than the one before."""
    runs = [[fixes[0]]]
    for fix in fixes[1:]:
        last = runs[-1][-1]
        gain_mm = dist(fix.at_mm, start.at_mm) - dist(last.at_mm, start.at_mm)
        if gain_mm < -OFF_LINE_MM or (gain_mm > 1 and fix.t - last.t > LONGEST_GAP_S):
            runs.append([fix])
        elif gain_mm > 1:
            runs[-1].append(fix)
    return max(runs, key=len)


def beyond_mm(at_mm: Point, pitch_mm: Box) -> float:
    """How far outside the pitch a place is; negative inside it."""
    left, top, right, bottom = pitch_mm
    return max(left - at_mm[0], at_mm[0] - right, top - at_mm[1], at_mm[1] - bottom)


def onto(at_mm: Point, pitch_mm: Box) -> Point:
    left, top, right, bottom = pitch_mm
    return min(max(at_mm[0], left), right), min(max(at_mm[1], top), bottom)


def crossing(from_mm: Point, towards_mm: Point, pitch_mm: Box) -> Point:
    """Where the line from one place through another leaves the pitch."""
    start = from_mm if inside(from_mm, pitch_mm) else onto(from_mm, pitch_mm)
    heading = towards_mm[0] - start[0], towards_mm[1] - start[1]
    shares = [
        (pitch_mm[axis + (2 if heading[axis] > 0 else 0)] - start[axis]) / heading[axis]
        for axis in (0, 1)
        if heading[axis]
    ]
    share = min(shares, default=0)
    return onto((start[0] + share * heading[0], start[1] + share * heading[1]), pitch_mm)
