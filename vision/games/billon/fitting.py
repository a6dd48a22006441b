"""How well paths fit what the frames show. Arrays have a row for each frame, and a column for each path."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import exp

import numpy as np

from referee.geometry import Box
from vision.games.billon.paths import Progress
from vision.games.billon.trail import (
    AT_HAND,
    CLEAR,
    FOLLOW_THROUGH_MM,
    NEWS_MM,
    SLOW_MM_S,
    Fix,
    Observation,
    States,
)
from vision.locating.view import Array

SEEN = np.array([0.9, 0.6, 0.25, 0.0])
"""The chance of a fix of a puck that is CLEAR, UNSURE, AT_HAND or OUT_OF_SIGHT."""
BLURRED_MM_S = 3000.0
"""At this speed, that of a blast, the chance is halved: its smear is still glimpsed in most frames."""
TIMING_S = (0.011, 0.005)
"""How far a fix may be from its frame's time, if it is a blur and if its rim is sharp."""
CURL = 0.03
"""How far a path may stray from its line, as a share of the way from its start."""
MISSED_SLIDE = 4.0
MISSED_IN_ALL = 7.0
"""The most that it costs to have no fix, on the way and with the rests at its ends: a puck that is faint in
one frame is faint in the next."""
FINGERTIP_ODDS = 0.8
"""The most that a fix counts for if it is at a hand and shows no rim."""


@dataclass(frozen=True, eq=False)
class PathFit:
    scores: Array
    """For each path, the logarithm of its likelihood, with its prior."""
    states: Array
    """From CLEAR to OUT_OF_SIGHT, for the place that each path has reached in each frame."""
    steps_mm: Array
    """The way that it has made since the frame before."""
    escorted: Array
    """For each path, the share of its way past the follow-through on which a hand has come along."""
    fingerless: Array
    """For each path, whether a hand was at the puck as it left, but none behind it."""


class PathFitter:
    def __init__(self, frames: Sequence[Observation], until_t: float) -> None:
        """Fixes from `until_t` on are of the puck at rest, which every explanation has to accept."""
        self.t = np.array([frame.t for frame in frames])[:, None]
        self.states, self._until_t = States(frames), until_t
        found = [(row, fix) for row, frame in enumerate(frames) for fix in frame.fixes]
        found = [(row, fix) for row, fix in found if fix.round or fix.odds > FINGERTIP_ODDS]
        self._rows = np.array([row for row, _ in found], int)
        self._in_frame = (np.arange(len(frames))[:, None] == self._rows).astype(float)
        self._places = np.array([complex(*fix.at_mm) for _, fix in found])[:, None]
        self._errors_mm, self._least_mm_s, self._timings_s, self._odds = np.reshape(
            [_traits(fix) for _, fix in found], (-1, 4)
        ).T[..., None]

    def fit(self, progress: Progress, pitch_mm: Box | None = None) -> PathFit:
        """Given the pitch, the paths' ends were not seen: the puck may have bounced, fallen or been taken."""
        tried, speeds, (places, ways_mm, headings) = progress.paths, progress.speeds_mm_s, progress.places()
        states = self.states.at(np.arange(len(self.t))[:, None], places)
        chance = SEEN[states] / (1 + (speeds / BLURRED_MM_S) ** 2)
        stopped = self.t >= tried.stop_t
        if pitch_mm:
            off = are_out(places, pitch_mm)
            chance[off] /= 2
            chance[(stopped & (off | (states == AT_HAND))).cumsum(0) > 0] = 0
        rows, speeds = self._rows, speeds[self._rows]
        offsets = (self._places - places[rows]) * headings[rows].conj()
        across = self._errors_mm**2 + (CURL * ways_mm[rows]) ** 2
        along = across + (self._timings_s * speeds) ** 2
        likeness = np.exp(
            np.log(across / along) / 4 - (offsets.real**2 / along + offsets.imag**2 / across) / 2
        )
        # A slow puck shows its rim. What is only glimpsed is then more likely a finger's shadow.
        odds = self._in_frame @ (np.where(speeds >= self._least_mm_s, self._odds, SEEN[AT_HAND]) * likeness)
        terms = np.log(1 - chance + chance * odds)
        steps_mm = ways_mm.copy()
        steps_mm[1:] -= ways_mm[:-1]
        gains = np.maximum(terms, 0) * (self.t < self._until_t)
        gained = (gains * np.minimum(steps_mm / NEWS_MM, 1) * ~stopped).sum(0) + (gains * stopped).max(0)
        missed, sliding = np.minimum(terms, 0), (self.t > tried.left_t) & ~stopped
        lost = np.maximum((missed * sliding).sum(0), -MISSED_SLIDE)
        lost = np.maximum(lost + (missed * (~sliding & (states == CLEAR))).sum(0), -MISSED_IN_ALL)
        departure = self.t[1:, 0].searchsorted(tried.left_t)
        # A puck that passes a hand which was there already has not been brought by it.
        came_along = (states == AT_HAND) & (self.states.at(departure, places) < AT_HAND)
        escorted_mm = (np.minimum(np.maximum(ways_mm - FOLLOW_THROUGH_MM, 0), steps_mm) * came_along).sum(0)
        escorted = escorted_mm / np.maximum(ways_mm[-1] - FOLLOW_THROUGH_MM, FOLLOW_THROUGH_MM)
        way = tried.corner - tried.start
        backwards = np.array([[0], [FOLLOW_THROUGH_MM]]) * way / (np.abs(way) + 1e-9)
        at_the_puck, behind = self.states.at(departure, tried.start - backwards)
        fingerless = (at_the_puck == AT_HAND) & (behind == CLEAR)
        return PathFit(tried.prior + gained + lost, states, steps_mm, escorted, fingerless)


def are_out(places: Array, pitch_mm: Box) -> Array:
    left, top, right, bottom = pitch_mm
    return np.asarray(
        (places.real < left) | (places.real > right) | (places.imag < top) | (places.imag > bottom)
    )


def _traits(fix: Fix) -> tuple[float, float, float, float]:
    """Its error, the least speed at which the puck looks so, the error of its time, and its odds."""
    if fix.round:
        return fix.error_mm, 0, TIMING_S[True], exp(fix.odds)
    odds = FINGERTIP_ODDS if fix.touched else fix.odds
    return fix.error_mm, SLOW_MM_S if fix.rimless else 1, TIMING_S[False], exp(odds)
