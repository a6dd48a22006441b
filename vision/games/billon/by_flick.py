"""Scores the explanations in which the puck was flicked."""

from itertools import pairwise
from math import dist, inf

import numpy as np

from vision.games.billon import paths
from vision.games.billon.aiming import odds_of_aim
from vision.games.billon.explanations import CLEAR_LEAD, WELL_SEEN, Explanation, How
from vision.games.billon.facts import NO_TRACE, SECOND_DISC, WRONG_HAND, Facts, best_of
from vision.games.billon.fitting import PathFit, are_out
from vision.games.billon.hindsight import Hindsight
from vision.games.billon.paths import SLACK_MM, Friction, Paths, Progress
from vision.games.billon.puck import PLAIN_ODDS
from vision.games.billon.trail import CLEAR, NEWS_MM, Fix
from vision.locating.view import Array

GRIPPED, GRIPPED_S = 2.8, 0.15
"""What a slide pays if fingertips hid the puck this long at its start or end: a flick hides neither."""
HIDDEN_START, HIDDEN_START_S = 3.5, 0.35
"""What a slide with no known end pays if the puck had not been seen for this long when it left."""
UNSEEN_STOP, FREE_LENGTH = 1.5, 0.8
"""What a slide pays for being free to choose its direction and length, if no fix is of anything else; and
the length's part of that, which one that goes out is spared."""
ASTRAY = 0.2
"""In radians. A fix that is further than this from a slide's heading is of something else."""
SECOND_MOVE = 3.0
"""For a puck that was moved again before it was seen at rest."""
NEAR_TOP_SPEED = 0.75
"""A flicked puck is fastest as it leaves the finger. Its first fixes show this share of that, or more."""


def flicked(slides: Progress, fit: PathFit, hindsight: Hindsight) -> Explanation:
    gripped = GRIPPED * np.minimum(hindsight.gripped_s(slides) / GRIPPED_S, 1)
    return best_of(How.FLICKED, slides.paths, _as_slides(fit) - gripped)


def rolled(facts: Facts, rest: Fix) -> Explanation:
    """Flicked along no straight line: a puck may curl, roll on its edge, or bounce more than once."""
    start, best = facts.start, (frame.fixes[0] for frame in facts.trail.observations if frame.fixes)
    free = [fix for fix in best if fix.t < rest.t and not fix.touched and fix.odds > PLAIN_ODDS]
    if len(free) < 2:
        return facts.without_path(How.FLICKED, -inf)
    steps_mm = np.array([dist(a.at_mm, b.at_mm) for a, b in pairwise([start, *free])])
    score = np.minimum(steps_mm / NEWS_MM, 1) @ [fix.odds - PLAIN_ODDS for fix in free] - paths.BOUNCE
    speeds = steps_mm[1:] / np.diff([fix.t for fix in free])
    is_free = speeds[:2].max() > NEAR_TOP_SPEED * speeds.max() and free[0].t - start.t < HIDDEN_START_S
    corner = max(free, key=lambda fix: dist(fix.at_mm, start.at_mm) + dist(fix.at_mm, rest.at_mm))
    path_mm = start.at_mm, corner.at_mm, rest.at_mm
    return Explanation(How.FLICKED, score if is_free else -inf, path_mm, start.t, rest.t)


def flicked_anywhere(facts: Facts, hindsight: Hindsight | None, friction: Friction) -> list[Explanation]:
    """The likely slides whose end was not seen. If the puck has a rest, a hand has since brought it there."""
    start, rest, fitter, pitch_mm = facts.start, facts.rest, facts.fitter, facts.pitch_mm
    if rest and not facts.had_a_hand(rest.at_mm):
        return []
    slides = paths.slides_through(start, facts.on_the_way, friction)
    if slides is None:
        return []
    fit = fitter.fit(progress := slides.at(fitter.t), pitch_mm)
    if fit.scores.max() > WELL_SEEN:
        best = int(fit.scores.argmax())
        slides = paths.slides_like(slides, best, _turn_to_fixes(facts, slides.end[best]), friction)
        fit = fitter.fit(progress := slides.at(fitter.t), pitch_mm)
    is_out = are_out(slides.end, pitch_mm)
    scores = _as_slides(fit) - _choice(facts.on_the_way, slides) + FREE_LENGTH * is_out
    scores += odds_of_aim(facts.trail.aims, slides.left_t, slides.end - slides.start)
    if not facts.trail.blind_s:
        scores -= HIDDEN_START * np.clip((slides.left_t - start.t) / HIDDEN_START_S, 0, 1)
    # A coin of the board's colour may seem gone, and a thrown die be taken for it.
    scores -= WRONG_HAND * (not facts.had_a_hand(start.at_mm))
    if not rest and facts.trail.is_plainly_gone and facts.trail.stops:
        # A disc has lain at rest since the puck left. If the puck went elsewhere, that one came unseen.
        stops = np.array([complex(*stop.at_mm) for stop in facts.trail.stops.values()])[:, None]
        scores -= NO_TRACE * (np.abs(stops - slides.end).min(0) > 2 * facts.radius_mm)
    if rest and hindsight:
        if is_out[scores.argmax()]:
            scores += is_out * hindsight.of_slides_out(progress)
        handled = ((fit.states != CLEAR) & (fitter.t >= slides.stop_t) & (fitter.t < rest.t)).any(0)
        brought_mm = np.abs(slides.end - complex(*rest.at_mm))
        if brought_mm[scores.argmax()] < 2 * facts.radius_mm:
            return []  # It was heading for the place where it lies.
        scores -= SECOND_MOVE + paths.haste(rest.t - slides.stop_t, brought_mm)
        scores[~handled | (brought_mm < 2 * facts.radius_mm)] = -inf
    found, asides_mm = [], _aims(facts, slides) * slides.length_mm
    for n in np.flatnonzero(scores > scores.max() - CLEAR_LEAD).tolist():
        how, path_mm = How.FLICKED_OUT if is_out[n] else How.FLICKED_OUT_OF_SIGHT, slides.corners_mm(n)
        found.append(Explanation(how, scores[n], path_mm, slides.left_t[n], slides.stop_t[n], asides_mm[n]))
    return found


def _as_slides(fit: PathFit) -> Array:
    """A flick sends the puck away from a finger, and leaves that finger behind.

    A hand that comes along counts half, as it may be chasing the puck or be another player's.
    """
    return np.asarray(fit.scores - WRONG_HAND * (fit.escorted / 2 + fit.fingerless))


def _turn_to_fixes(facts: Facts, end: complex) -> float:
    """In radians, from a slide's line to that of its fixes. One that lies off the others' counts less."""
    fixes = [fix for fix in facts.on_the_way if fix.odds > PLAIN_ODDS]
    offsets = _offsets(fixes, complex(*facts.start.at_mm), np.array([end])).ravel()
    is_on_it = np.abs(np.angle(offsets)) < ASTRAY / 2
    if is_on_it.sum() < 2:
        return 0.0
    errors_mm = np.array([max(fix.error_mm, SLACK_MM) for fix in fixes])
    turn, along, aside = 0.0, offsets.real, offsets.imag
    for _ in range(3):
        weights = is_on_it * along / (errors_mm**2 + (aside - turn * along) ** 2)
        turn = float(weights @ aside / (weights @ along))
    return turn


def _choice(fixes: list[Fix], slides: Paths) -> Array:
    """What slides pay for choosing their way: among many false fixes, one is likely met by chance.

    And a whole rim off their way has to be another disc's.
    """
    clear = [fix for fix in fixes if not fix.touched and fix.odds > PLAIN_ODDS / 2]
    is_astray = np.abs(np.angle(_offsets(clear, slides.start, slides.end))) > ASTRAY
    misses_a_disc = is_astray[[fix.round for fix in clear]].any(0)
    return np.asarray(UNSEEN_STOP + np.log1p(is_astray.sum(0)) + SECOND_DISC * misses_a_disc)


def _aims(facts: Facts, slides: Paths) -> Array:
    """In radians, how well each slide's heading is known: from the farthest fix that lies on it."""
    offsets = _offsets(facts.on_the_way, slides.start, slides.end)
    errors_mm = np.array([max(fix.error_mm, facts.start.error_mm) for fix in facts.on_the_way])
    errors = errors_mm[:, None] / np.abs(offsets)
    return np.asarray(np.where(np.abs(np.angle(offsets)) <= errors, errors, ASTRAY).min(0))


def _offsets(fixes: list[Fix], start: complex, ends: Array) -> Array:
    """For each fix and each slide: x + iy, in mm along the slide's line and to the side of it."""
    places = np.array([complex(*fix.at_mm) for fix in fixes])[:, None]
    return np.asarray((places - start) * np.exp(-1j * np.angle(ends - start)))
