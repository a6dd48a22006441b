"""The paths that a puck can take, with how usual each is. Places are x + iy, in millimetres."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, dist, sqrt

import numpy as np
from numpy.typing import ArrayLike

from referee.geometry import Point
from vision.games.billon.trail import Fix
from vision.locating.view import Array

BRAKINGS_MM_S2 = np.geomspace(500, 9000, 14)
"""From a counter on a powdered board to a coin on cloth."""
SPEEDS_MM_S = np.geomspace(60, 4500, 22)
"""From a puck that is about to stop to the hardest flick."""
PUSH_S, PUSH_S_PER_MM, PUSH_SPREAD = 0.35, 0.0012, 0.38
"""How long a hand takes over a move, and the standard deviation of that time's logarithm."""
LONGEST_SLIDE_S = 0.6
"""Nearly every slide that ends on the pitch is over in this time."""
STEADY_SPREAD = 0.12
"""How far the logarithm of the braking differs between flicks of one puck on one board."""
BOUNCE = 6.0
"""The logarithm of the odds against a path with a corner in it. A corner can be put on any one fix, so this
is more than a fix is worth."""
DETOUR = 1.01
"""A path that is this many times the straight way, and a fix's error more, has a corner in it."""
LEAST_FREE_SPREAD = 0.35
"""A slide with no known end tries brakings with at least this spread, however well friction is known."""
ANCHORS, ANCHORS_APART_MM = 5, 30.0
"""Paths are drawn through this many fixes, if possible this far apart."""
STOPS_APART_S, MOST_STOPS = 0.015, 100
"""Paths that pass no fix are timed to stop this far apart, or further if there would be more than so many."""
SLACK_S, SLACK_MM = 0.03, 1.5
"""How far out a path's timing may be, and how near its start or end a puck seems to be there."""
MISSEEN, MISSEEN_MM = 3.0, 11.0
"""The logarithm of the odds against a fingertip having passed for the puck at its start, and how far the
puck may have got meanwhile."""

_DEVIATIONS = np.linspace(-2.4, 2.4, 15)
_FINER = np.reshape(
    np.meshgrid(np.geomspace(0.7, 1 / 0.7, 17), np.linspace(0.88, 1.12, 7), (-0.008, 0, 0.008)), (3, -1)
)
_SHARES = np.linspace(0, 1, 41)


@dataclass(frozen=True)
class Profile:
    """The share of the way that is made in a share of the time, from 0 to 1, and the slope of that."""

    way: Callable[[Array], Array]
    rate: Callable[[Array], Array]


SLIDING = Profile(lambda gone: gone * (2 - gone), lambda gone: (2 - 2 * gone) * (gone > 0))
"""Full speed at once, then steady braking."""
PUSHING = Profile(
    lambda gone: gone * gone * gone * (10 + gone * (6 * gone - 15)),
    lambda gone: 30 * (gone - gone * gone) ** 2,
)
"""An arm gathers speed and loses it again, with the least jerk."""


@dataclass(frozen=True)
class Friction:
    """How hard this board brakes this puck. Long flicks measure it, which helps to judge short ones."""

    braking_mm_s2: float = 2600.0
    spread: float = 0.36
    """The standard deviation of its logarithm."""

    def prior(self, braking_mm_s2: Array) -> Array:
        """With long tails, since the puck may have been swapped."""
        deviations = np.log(braking_mm_s2 / self.braking_mm_s2) / self.spread
        return np.asarray(-7 * np.log1p(deviations**2 / 13))

    def having_seen(self, way_mm: float, lasted_s: float) -> "Friction":
        return Friction(sqrt(self.braking_mm_s2 * 2 * way_mm) / lasted_s, (self.spread + STEADY_SPREAD) / 2)


@dataclass(frozen=True, eq=False)
class Paths:
    """Each runs straight from `start` to its `corner`, and on to its `end`."""

    profile: Profile
    start: complex
    corner: Array
    end: Array
    left_t: Array
    stop_t: Array
    prior: Array
    """The logarithm of how usual each is."""

    @cached_property
    def length_mm(self) -> Array:
        return np.asarray(np.abs(self.corner - self.start) + np.abs(self.end - self.corner))

    def at(self, t: Array) -> "Progress":
        """`t` is a column of times."""
        lasts_s = self.stop_t - self.left_t
        gone = _shares(t - self.left_t, lasts_s)
        speeds = self.profile.rate(gone) * (self.length_mm / lasts_s).astype(np.float32)
        return Progress(self, self.profile.way(gone), speeds)

    def corners_mm(self, n: int) -> tuple[Point, ...]:
        return tuple((float(at.real), float(at.imag)) for at in (self.start, self.corner[n], self.end[n]))


@dataclass(frozen=True, eq=False)
class Progress:
    """How far some paths have got. Arrays have a row for each frame, and a column for each path."""

    paths: Paths
    shares: Array
    """Of the way."""
    speeds_mm_s: Array

    def best(self, count: int, odds: Array) -> "Progress":
        """So many of the paths, with these odds added to their priors."""
        old, prior = self.paths, self.paths.prior + odds
        kept = np.argsort(-prior)[:count]
        each = (values[kept] for values in (old.corner, old.end, old.left_t, old.stop_t, prior))
        return Progress(Paths(old.profile, old.start, *each), self.shares[:, kept], self.speeds_mm_s[:, kept])

    def places(self) -> tuple[Array, Array, Array]:
        """The place, the way made and the heading."""
        paths = self.paths
        first, second = paths.corner - paths.start, paths.end - paths.corner
        ways_mm, first_mm = self.shares * paths.length_mm, np.abs(first)
        past_mm = ways_mm - first_mm
        headings = np.where(past_mm < 0, first / (first_mm + 1e-9), second / (np.abs(second) + 1e-9))
        return paths.corner + past_mm * headings, ways_mm, headings


def slides_to(start: Fix, rest: Fix, anchors: Sequence[Fix], friction: Friction) -> Paths:
    def lasting_s(way_mm: Array) -> Array:
        return np.asarray(np.sqrt(2 * way_mm / BRAKINGS_MM_S2))

    return _between(start, rest, anchors, SLIDING, lasting_s, friction.prior(BRAKINGS_MM_S2))


def pushes_to(start: Fix, rest: Fix, anchors: Sequence[Fix]) -> Paths:
    def lasting_s(way_mm: Array) -> Array:
        return np.asarray(pushing_s(way_mm) * np.exp(PUSH_SPREAD * _DEVIATIONS))

    return _between(start, rest, anchors, PUSHING, lasting_s, -(_DEVIATIONS**2) / 2)


def slides_through(start: Fix, fixes: Sequence[Fix], friction: Friction) -> Paths | None:
    """Straight slides of any length that pass one of the best fixes at its time."""
    clear = [fix for fix in fixes if fix.round or not fix.touched]
    # A long wait for a hidden puck gathers fixes of other things, which must not crowd out the first.
    first = [fix for fix in clear if fix.t < clear[0].t + PUSH_S]
    anchors = list(dict.fromkeys([*anchors_among(first, 1), *anchors_among(clear, 3)]))[:3]
    origin = complex(*start.at_mm)
    offsets = np.array([complex(*fix.at_mm) - origin for fix in anchors])[:, None, None]
    times = np.array([fix.t for fix in anchors])[:, None, None]
    braking = friction.braking_mm_s2 * np.exp(
        max(1.5 * friction.spread, LEAST_FREE_SPREAD) * _DEVIATIONS[1::3, None]
    )
    length_mm = np.abs(offsets) + SPEEDS_MM_S**2 / (2 * braking)
    stop_t = times + SPEEDS_MM_S / braking
    left_t = stop_t - np.sqrt(2 * length_mm / braking)
    kept = left_t > start.t - SLACK_S
    if not kept.any():
        return None
    end = (origin + offsets / np.abs(offsets) * length_mm)[kept]
    prior = np.broadcast_to(friction.prior(braking), kept.shape)[kept]
    return Paths(SLIDING, origin, (origin + end) / 2, end, left_t[kept], stop_t[kept], prior)


def slides_like(slides: Paths, n: int, turn: float, friction: Friction) -> Paths:
    """One of those slides, turned by so many radians, and its neighbours on a finer scale."""
    way = (slides.end[n] - slides.start) * np.exp(1j * turn)
    speed = 2 * abs(way) / (slides.stop_t[n] - slides.left_t[n])
    lengths, speeds, delays_s = _FINER
    lasts_s, left_t = 2 * abs(way) * lengths / (speed * speeds), slides.left_t[n] + delays_s
    end, prior = slides.start + way * lengths, friction.prior(speed * speeds / lasts_s)
    return Paths(SLIDING, slides.start, (slides.start + end) / 2, end, left_t, left_t + lasts_s, prior)


def pushing_s(way_mm: ArrayLike) -> Array:
    """How long a hand usually takes."""
    return np.asarray(PUSH_S + PUSH_S_PER_MM * np.asarray(way_mm))


def hurry(seconds: ArrayLike, way_mm: ArrayLike) -> Array:
    """The logarithm of how many times too short this time is for a hand; 0 if it is long enough."""
    return np.asarray(-np.minimum(np.log((np.maximum(seconds, 0) + SLACK_S) / pushing_s(way_mm)), 0))


def haste(seconds: ArrayLike, way_mm: ArrayLike) -> Array:
    """The logarithm of the odds against a hand being this quick; 0 if it had time enough."""
    return np.asarray((hurry(seconds, way_mm) / PUSH_SPREAD) ** 2 / 2)


def _between(
    start: Fix,
    rest: Fix,
    anchors: Sequence[Fix],
    profile: Profile,
    lasting_s: Callable[[Array], Array],
    prior: Array,
) -> Paths:
    """Of every duration: timed to pass one of the best fixes, or else spread over the time there was."""
    stops = min(ceil((rest.t - start.t) / STOPS_APART_S), MOST_STOPS) + 1
    origin, end = complex(*start.at_mm), complex(*rest.at_mm)
    straight = (origin + end) / 2
    timings = [(straight, start.t + late_s, 0.0, 0.0) for late_s in (0, SLACK_S)]
    timings += [(straight, rest.t - (rest.t - start.t) * n / stops, 1, 0) for n in range(stops)]
    timings.append((straight, rest.t + SLACK_S, 1, 0))
    shares_of_the_way = profile.way(_SHARES)
    for fix in anchors:
        before_mm, after_mm = dist(start.at_mm, fix.at_mm), dist(fix.at_mm, rest.at_mm)
        share = float(np.interp(before_mm / (before_mm + after_mm), shares_of_the_way, _SHARES))
        bounced = before_mm + after_mm > DETOUR * abs(end - origin) + fix.error_mm
        timings.append((complex(*fix.at_mm) if bounced else straight, fix.t, share, BOUNCE * bounced))
    corner, times, gone, cost = (np.array(column)[:, None] for column in zip(*timings, strict=True))
    length_mm = np.abs(corner - origin) + np.abs(end - corner)
    lasts_s = lasting_s(length_mm)
    left_t = times - gone * lasts_s
    # A path must not have left while the puck was seen at the start, nor be under way when it was at rest.
    before, after = profile.way(_shares(np.array([start.t, rest.t])[:, None, None] - left_t, lasts_s))
    early_mm, late_mm = before * length_mm, (1 - after) * length_mm
    early_mm *= start.t - left_t > SLACK_S / 2
    early, late = (np.square(mm / SLACK_MM) / 2 for mm in (early_mm, late_mm))
    early = np.minimum(early, MISSEEN + np.square(early_mm / MISSEEN_MM))
    priors = (prior - cost - early - late).ravel()
    corners = corner.repeat(left_t.shape[1])
    stop_t = (left_t + lasts_s).ravel()
    return Paths(profile, origin, corners, np.full(len(corners), end), left_t.ravel(), stop_t, priors)


def _shares(part_s: Array, whole_s: Array) -> Array:
    """From 0 to 1."""
    return np.asarray(np.divide(part_s, whole_s, dtype=np.float32).clip(0, 1))


def anchors_among(fixes: Sequence[Fix], most: int = ANCHORS) -> list[Fix]:
    """Good ones, spread along the way. Of equals the latest comes first, as it gives the best direction."""
    chosen: list[Fix] = []
    apart_mm = [ANCHORS_APART_MM] * len(fixes)
    while len(chosen) < min(most, len(fixes)):
        *_, n = max((fix.odds * sqrt(apart_mm[n]), fix.t, -n) for n, fix in enumerate(fixes))
        chosen.append(fixes[-n])
        apart_mm = [
            min(mm, dist(fix.at_mm, fixes[-n].at_mm)) for fix, mm in zip(fixes, apart_mm, strict=True)
        ]
    return chosen
