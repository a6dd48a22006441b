"""Scores each way in which the puck may have moved against the same trail.

A score is a logarithm of likelihood: what such a move costs for being rare, plus what each frame adds or
takes away. A difference of 1 is odds of e to one. See "Flick or hand" in docs/watching.md.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from math import dist, inf

import numpy as np

from referee.geometry import Box, Point
from vision.games.billon import paths
from vision.games.billon.fitting import NEWS_MM, PathFit, PathFitter
from vision.games.billon.hindsight import Hindsight
from vision.games.billon.paths import Friction, Paths
from vision.games.billon.pitch import beyond_mm
from vision.games.billon.puck import PLAIN_ODDS
from vision.games.billon.trail import AT_HAND, CLEAR, UNSURE, Fix, Trail
from vision.locating.view import Array

CLEAR_LEAD = 2.5
"""A lead of this much, twelve to one, is a call. Less is a question."""

GRIPPED, GRIPPED_S = 2.8, 0.15
"""What a slide pays if fingertips hid the puck this long at its start or end: a flick hides neither."""
HIDDEN_START, HIDDEN_START_S = 3.5, 0.35
"""What a slide with no known end pays if the puck had not been seen for this long when it left."""
WRONG_HAND = 6.0
"""For no hand where a move needs one, and for a hand that goes with a slide all the way."""
NO_HAND = np.array([1, 0.15, 0, 0])
"""How far a place that is CLEAR, UNSURE, AT_HAND or OUT_OF_SIGHT counts as being without one."""
BY_HAND, CROOKED = 2.0, 0.4
"""Most moves are flicks, and most of the others are straight."""
ANY_PATH = 3.5
"""What a carry pays for each fix, since it did not foretell the place."""
UNSEEN_STOP, FREE_LENGTH = 1.5, 0.8
"""What a slide pays for being free to choose its direction and length, if no fix is of anything else; and
the length's part of that, which one that goes out is spared."""
ASTRAY = 0.2
"""In radians. A fix that is further than this from a slide's heading is of something else."""
WELL_SEEN = 10.0
"""A slide with this score has three fixes or more, which are enough to measure it by."""
SECOND_MOVE = 3.0
SECOND_DISC = 3.0
"""For a puck that was moved again before it was seen at rest, and for a disc that is not the puck."""
KNUCKLE = 3.0
"""For a disc being a part of the hand that it shows at, while the puck's place is hidden."""
LONGEST_SLIDE_S = 0.6
"""Nearly every slide that ends on the pitch is over in this time."""
NO_TRACE = 9.0
"""For a move that a working camera missed altogether."""
MOST_PATHS = 50
"""Of those between two ends, this many are fitted to the fixes."""
BLINK_S = 1.5
"""A puck that moved while the camera was blind for less than this was more likely flicked than not."""


class How(Enum):
    FLICKED = auto()
    """It slid to where it was seen at rest."""
    FLICKED_OUT = auto()
    FLICKED_OUT_OF_SIGHT = auto()
    """It slid to a stop on the pitch that was not seen."""
    PUSHED = auto()
    CARRIED = auto()
    UNSEEN = auto()
    STAYED = auto()
    """It lies hidden, most likely where it did, and whatever was seen is something else."""

    @property
    def is_a_flick(self) -> bool:
        return self in (How.FLICKED, How.FLICKED_OUT, How.FLICKED_OUT_OF_SIGHT)


@dataclass(frozen=True)
class Explanation:
    how: How
    score: float
    path_mm: tuple[Point, ...]
    """From the start to the end, if it has one, by way of a bounce."""
    left_t: float
    stop_t: float
    aside_mm: float = 0.0
    """How far to one side its end may be, if that was only foretold."""


def explain(
    trail: Trail,
    rest: Fix | None,
    pitch_mm: Box,
    friction: Friction,
    shown_at: Callable[[Point], Point] = lambda at: at,
) -> list[Explanation]:
    """The best explanations of each kind, best first. `rest.t` is when the puck was first seen there."""
    weigher = _Weigher(trail, rest, pitch_mm, friction)
    found = [weigher.stayed(), weigher.unseen()]
    if rest:
        hindsight = Hindsight(trail.observations, shown_at(trail.start.at_mm), shown_at(rest.at_mm))
        found += [how(rest, hindsight) for how in (weigher.flicked, weigher.pushed, weigher.carried)]
        found.append(weigher.rolled(rest))
    else:
        found.append(weigher.carried_off())
    found += weigher.slides_to_anywhere()
    return sorted(found, key=lambda explanation: -explanation.score)


def contenders(explanations: list[Explanation]) -> list[Explanation]:
    """The best, and those that it does not clearly beat."""
    return [one for one in explanations if one.score > explanations[0].score - CLEAR_LEAD]


class _Weigher:
    def __init__(self, trail: Trail, rest: Fix | None, pitch_mm: Box, friction: Friction) -> None:
        self._trail, self._rest, self._pitch_mm, self._friction = trail, rest, pitch_mm, friction
        self._start, self._frames = trail.start, trail.observations
        self._until_t = rest.t if rest else inf
        self._fitter = PathFitter(self._frames, self._until_t)
        ends_mm = [end.at_mm for end in (trail.start, rest) if end]
        self._on_the_way = [
            fix
            for fix in trail.fixes
            if fix.t < self._until_t and all(dist(fix.at_mm, end) > NEWS_MM for end in ends_mm)
        ]

    def flicked(self, rest: Fix, hindsight: Hindsight) -> Explanation:
        slides = _likeliest(paths.slides_to(self._start, rest, self._on_the_way, self._friction), hindsight)
        gripped = GRIPPED * np.minimum(hindsight.gripped_s(slides) / GRIPPED_S, 1)
        return self._best(How.FLICKED, slides, _as_slides(self._fitter.fit(slides)) - gripped)

    def rolled(self, rest: Fix) -> Explanation:
        """Flicked along no straight line: a puck may curl, roll on its edge, or bounce more than once."""
        free = [
            frame.fixes[0]
            for frame in self._frames
            if frame.fixes
            and frame.t < rest.t
            and not frame.fixes[0].touched
            and frame.fixes[0].odds > PLAIN_ODDS
        ]
        if len(free) < 2:
            return self._without_path(How.FLICKED, -inf)
        steps_mm = np.array([dist(a.at_mm, b.at_mm) for a, b in pairwise([self._start, *free])])
        score = np.minimum(steps_mm / NEWS_MM, 1) @ [fix.odds - PLAIN_ODDS for fix in free] - paths.BOUNCE
        speeds = steps_mm[1:] / np.diff([fix.t for fix in free])
        # Only a hand makes a puck gather speed, and a flicked one is fastest as it leaves the finger.
        is_free = speeds[:2].max() > 0.75 * speeds.max() and free[0].t - self._start.t < HIDDEN_START_S
        corner = max(free, key=lambda fix: dist(fix.at_mm, self._start.at_mm) + dist(fix.at_mm, rest.at_mm))
        path_mm = self._start.at_mm, corner.at_mm, rest.at_mm
        return Explanation(How.FLICKED, score if is_free else -inf, path_mm, self._start.t, rest.t)

    def pushed(self, rest: Fix, hindsight: Hindsight) -> Explanation:
        pushes = _likeliest(paths.pushes_to(self._start, rest, self._on_the_way), hindsight)
        fit = self._fitter.fit(pushes)
        # Where a hand might not show, a puck that does not show either may well be under one.
        no_hand = NO_HAND[fit.states] * ~((fit.states == UNSURE) & hindsight.hidden(pushes))
        without_hand = (fit.steps_mm * no_hand).sum(0) / (pushes.length_mm / 2)
        return self._best(How.PUSHED, pushes, fit.scores - BY_HAND - WRONG_HAND * np.minimum(without_hand, 1))

    def slides_to_anywhere(self) -> list[Explanation]:
        """With a `rest`, a hand has since brought the puck there."""
        if self._rest and not self._had_a_hand(self._rest.at_mm):
            return []
        slides = paths.slides_through(self._start, self._on_the_way, self._friction)
        if slides is None:
            return []
        pitch_mm, t = self._pitch_mm, self._fitter.t
        fit = self._fitter.fit(slides, pitch_mm)
        if fit.scores.max() > WELL_SEEN:
            slides = paths.slides_like(slides, int(fit.scores.argmax()), self._friction)
            fit = self._fitter.fit(slides, pitch_mm)
        scores = _as_slides(fit) - self._hiding(np.maximum(slides.left_t - self._start.t, 0))
        is_out = np.array([beyond_mm((end.real, end.imag), pitch_mm) > 0 for end in slides.end.tolist()])
        scores -= self._choice(slides) - FREE_LENGTH * is_out
        # A coin of the board's colour may seem gone, and a thrown die be taken for it.
        scores -= WRONG_HAND * (not self._had_a_hand(self._start.at_mm))
        if self._rest:
            handled = ((fit.states != CLEAR) & (t >= slides.stop_t) & (t < self._rest.t)).any(0)
            brought_mm = np.abs(slides.end - complex(*self._rest.at_mm))
            scores -= SECOND_MOVE + paths.haste(self._rest.t - slides.stop_t, brought_mm)
            scores[~handled | (brought_mm < 2 * self._frames[0].radius_mm)] = -inf
        found, asides_mm = [], self._aims(slides) * slides.length_mm
        for n in np.flatnonzero(scores > scores.max() - CLEAR_LEAD).tolist():
            path_mm = slides.corners_mm(n)
            how = How.FLICKED_OUT if is_out[n] else How.FLICKED_OUT_OF_SIGHT
            found.append(
                Explanation(how, scores[n], path_mm, slides.left_t[n], slides.stop_t[n], asides_mm[n])
            )
        return found

    def carried(self, rest: Fix, hindsight: Hindsight) -> Explanation:
        """By any path, in or out of sight. Fixes on the straight line are left to `pushed`."""
        start, way_mm = self._start, dist(self._start.at_mm, rest.at_mm)
        aside = (
            fix
            for fix in self._on_the_way
            if dist(start.at_mm, fix.at_mm) + dist(fix.at_mm, rest.at_mm) > way_mm + 2 * fix.error_mm
        )
        score = self._in_hand(aside, hindsight.bare_t) + hindsight.of_a_carry(start.t, way_mm) - CROOKED
        return self._without_path(How.CARRIED, score - WRONG_HAND * (not self._had_a_hand(rest.at_mm)))

    def carried_off(self) -> Explanation:
        """To where it has not been seen yet."""
        return self._without_path(How.CARRIED, self._in_hand(self._trail.fixes, self._trail.bare_t))

    def stayed(self) -> Explanation:
        """While its place is hidden, a few fixes in a row may as well be of a cuff or a thrown die."""
        trail, rest = self._trail, self._rest
        if rest and dist(rest.at_mm, self._start.at_mm) < 2 * self._frames[0].radius_mm:
            score = -inf
        elif trail.is_plainly_gone:
            score = 1 - NO_TRACE if rest and self._may_lie_hidden() else -inf
        elif rest:
            score = KNUCKLE if rest.touched and not trail.start_is_bare else -SECOND_DISC
        else:
            score = 0 if trail.start_is_bare else WELL_SEEN
        return self._without_path(How.STAYED, score)

    def unseen(self) -> Explanation:
        """Until the puck is found, it costs little to say that every fix was of something else."""
        if blind_s := self._trail.blind_s:
            return self._without_path(How.UNSEEN, 1 if blind_s > BLINK_S else -1)
        score = -NO_TRACE if self._rest else 0 if self._may_lie_hidden() else -CLEAR_LEAD
        return self._without_path(How.UNSEEN, score)

    def _may_lie_hidden(self) -> bool:
        """Whether some part of the pitch has been at a hand ever since a slide would have ended."""
        t, step_mm = self._fitter.t, 2 * self._frames[0].radius_mm
        left, top, right, bottom = self._pitch_mm
        places = np.arange(left, right, step_mm) + 1j * np.arange(top, bottom, step_mm)[:, None]
        since = np.flatnonzero(t >= min(self._trail.bare_t + LONGEST_SLIDE_S, t.max()))
        return bool((self._fitter.states.at(since[:, None], places.ravel()) == AT_HAND).all(0).any())

    def _in_hand(self, fixes: Iterable[Fix], bare_t: float) -> float:
        """The score of a puck that a hand had taken away by `bare_t`, and was seen in at these fixes."""
        start = self._start
        score, last_mm = -BY_HAND - WRONG_HAND * (not self._had_a_hand(start.at_mm)), start.at_mm
        score -= float(paths.haste(2 * (bare_t - start.t), 4 * self._frames[0].radius_mm))
        for fix in fixes:
            if fix.round and fix.touched:
                news = min(dist(fix.at_mm, last_mm) / NEWS_MM, 1)
                # An arm needs half its time for the first half of a move.
                haste = float(paths.haste(2 * (fix.t - start.t), 2 * dist(start.at_mm, fix.at_mm)))
                score, last_mm = score + news * max(fix.odds - ANY_PATH - haste, 0), fix.at_mm
        return score

    def _hiding(self, hidden_s: Array) -> Array:
        return np.asarray(HIDDEN_START * np.minimum(hidden_s / HIDDEN_START_S, 1) * (not self._trail.blind_s))

    def _choice(self, slides: Paths) -> Array:
        """What slides pay for choosing their way: among many false fixes, one is likely met by chance."""
        clear = [fix for fix in self._on_the_way if not fix.touched and fix.odds > PLAIN_ODDS / 2]
        _, astray = _bearings(clear, slides)
        return np.asarray(UNSEEN_STOP + np.log1p((astray > ASTRAY).sum(0)))

    def _aims(self, slides: Paths) -> Array:
        """In radians, how well each slide's heading is known: from the farthest fix that lies on it."""
        away_mm, astray = _bearings(self._on_the_way, slides)
        errors_mm = np.array([max(fix.error_mm, self._start.error_mm) for fix in self._on_the_way])
        errors = errors_mm[:, None] / away_mm
        return np.asarray(np.where(astray <= errors, errors, ASTRAY).min(0))

    def _had_a_hand(self, at_mm: Point) -> bool:
        """Whether a hand may have been there before the puck came to rest."""
        earlier = (frame for frame in self._frames[::-1] if frame.t <= self._until_t)
        return bool(self._trail.blind_s) or any(frame.state_at(at_mm) != CLEAR for frame in earlier)

    def _best(self, how: How, tried: Paths, scores: Array) -> Explanation:
        n = int(scores.argmax())
        return Explanation(how, float(scores[n]), tried.corners_mm(n), tried.left_t[n], tried.stop_t[n])

    def _without_path(self, how: How, score: float) -> Explanation:
        path_mm = tuple(end.at_mm for end in (self._start, self._rest) if end)
        return Explanation(how, score, path_mm, self._start.t, min(self._until_t, self._frames[-1].t))


def _bearings(fixes: list[Fix], slides: Paths) -> tuple[Array, Array]:
    """For each fix and each slide: mm from the slide's start, and radians to either side of its heading."""
    offsets = np.array([complex(*fix.at_mm) for fix in fixes])[:, None] - slides.start
    return np.abs(offsets), np.abs(np.angle(offsets * (slides.end - slides.start).conj()))


def _likeliest(tried: Paths, hindsight: Hindsight) -> Paths:
    """The best of some paths between the two ends, with what hindsight says of each added to its prior."""
    tried = replace(tried, prior=tried.prior + hindsight.of_paths(tried))
    return tried.only(np.argsort(-tried.prior)[:MOST_PATHS])


def _as_slides(fit: PathFit) -> Array:
    """A flick sends the puck away from a finger, and leaves that finger behind."""
    return np.asarray(fit.scores - WRONG_HAND * (fit.escorted + fit.fingerless))
