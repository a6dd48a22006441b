"""Sets flicks and a hand's moves against each other, and against nothing having been seen of the puck."""

from collections.abc import Callable
from dataclasses import replace
from math import dist, inf

import numpy as np

from referee.geometry import Box, Point
from vision.games.billon import by_flick, by_hand
from vision.games.billon.clues import WEIGHTS, Clues, clues_of, odds_of_a_hand
from vision.games.billon.explanations import CLEAR_LEAD, WELL_SEEN, Explanation, How
from vision.games.billon.facts import NO_TRACE, SECOND_DISC, Facts
from vision.games.billon.hindsight import Hindsight
from vision.games.billon.paths import LONGEST_SLIDE_S, Friction, slides_to
from vision.games.billon.stopovers import stopover_mm
from vision.games.billon.trail import AT_HAND, Fix, Trail

WORTH_A_SECOND_LOOK = 12.0
"""A greater lead of a flick or of a hand's move is a call, whatever a look round the puck might add."""
BLINK_S = 1.5
"""A puck that moved while the camera was blind for less than this was more likely flicked than not."""


def explain(
    trail: Trail, rest: Fix | None, pitch_mm: Box, friction: Friction, shown_at: Callable[[Point], Point]
) -> list[Explanation]:
    """The best explanations of each kind, best first. `shown_at` allows for the puck's height."""
    facts = Facts(trail, rest, pitch_mm)
    found, hindsight = [_stayed(facts), _unseen(facts)], None
    if rest:
        ends_mm = shown_at(trail.start.at_mm), shown_at(rest.at_mm)
        hindsight = Hindsight(trail.observations, *ends_mm)
        slides = hindsight.likeliest(slides_to(trail.start, rest, facts.anchors, friction).at(facts.fitter.t))
        fit = facts.fitter.fit(slides)
        flicks = [by_flick.flicked(slides, fit, hindsight), by_flick.rolled(facts, rest)]
        handlings = [
            push := by_hand.pushed(facts, rest, hindsight),
            by_hand.pushed_unevenly(slides.paths, fit, friction),
            by_hand.carried(facts, rest, hindsight),
        ]
        flick, handling = (max(kind, key=lambda one: one.score) for kind in (flicks, handlings))
        if abs(flick.score - handling.score) < WORTH_A_SECOND_LOOK:
            clues = clues_of(facts, flick, push, handling, ends_mm)
            flicks, handlings = _set_apart(flicks, handlings, clues)
        found += [replace(one, stopover_mm=stopover_mm(facts, one)) for one in flicks] + handlings
    else:
        found.append(by_hand.carried_off(facts))
    found += by_flick.flicked_anywhere(facts, hindsight, friction)
    return sorted(found, key=lambda explanation: -explanation.score)


def _set_apart(
    flicks: list[Explanation], handlings: list[Explanation], clues: Clues
) -> tuple[list[Explanation], list[Explanation]]:
    """With the best move of a hand ahead of the best flick by the odds that the clues give.

    The flicks keep their scores, but for the share of a lag that the clues do not bear out.
    """
    lifted = (1 - WEIGHTS.fit) * max(clues.fit, 0)
    gained = lifted + odds_of_a_hand(clues) - clues.fit
    return (
        [replace(one, score=one.score + lifted) for one in flicks],
        [replace(one, score=one.score + gained) for one in handlings],
    )


def _stayed(facts: Facts) -> Explanation:
    """While its place is hidden, a few fixes in a row may as well be of a cuff or a thrown die."""
    trail, rest = facts.trail, facts.rest
    may_be_a_knuckle = rest and rest.touched and not trail.start_is_bare
    if rest and not may_be_a_knuckle and dist(rest.at_mm, facts.start.at_mm) < 2 * facts.radius_mm:
        score = -inf
    elif trail.is_plainly_gone:
        # A disc that the puck cannot have reached is another, if the puck may be anywhere else.
        score = -NO_TRACE if rest and _may_lie_hidden(facts) else -inf
    elif rest:
        score = SECOND_DISC if may_be_a_knuckle else -SECOND_DISC
    else:
        # A place that only seems bare takes a slide of two good fixes: one may be of the thrown die.
        score = CLEAR_LEAD if trail.start_is_bare else WELL_SEEN
    return facts.without_path(How.STAYED, score)


def _unseen(facts: Facts) -> Explanation:
    """Until the puck is found, it costs little to say that every fix was of something else."""
    if blind_s := facts.trail.blind_s:
        return facts.without_path(How.UNSEEN, 1 if blind_s > BLINK_S else -1)
    score = -NO_TRACE if facts.rest else 0 if _may_lie_hidden(facts) else -CLEAR_LEAD
    return facts.without_path(How.UNSEEN, score)


def _may_lie_hidden(facts: Facts) -> bool:
    """Whether some part of the pitch has been at a hand ever since a slide would have ended."""
    t, step_mm = facts.fitter.t, 2 * facts.radius_mm
    left, top, right, bottom = facts.pitch_mm
    places = np.arange(left, right, step_mm) + 1j * np.arange(top, bottom, step_mm)[:, None]
    since = np.flatnonzero(t >= min(facts.trail.bare_t + LONGEST_SLIDE_S, t.max()))
    return bool((facts.fitter.states.at(since[:, None], places.ravel()) == AT_HAND).all(0).any())
