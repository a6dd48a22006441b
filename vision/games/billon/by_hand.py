"""Scores the explanations in which a hand took the puck along."""

from collections.abc import Iterable
from math import dist

import numpy as np

from vision.games.billon import paths
from vision.games.billon.explanations import Explanation, How
from vision.games.billon.facts import WRONG_HAND, Facts, best_of
from vision.games.billon.fitting import PathFit
from vision.games.billon.hindsight import Hindsight
from vision.games.billon.paths import Friction, Paths
from vision.games.billon.trail import NEWS_MM, UNSURE, Fix

BY_HAND = 2.0
"""What a push or a carry pays, since most moves are flicks."""
NO_HAND = np.array([1, 0.15, 0, 0])
"""How far a place that is CLEAR, UNSURE, AT_HAND or OUT_OF_SIGHT counts as being without one."""
ANY_PATH = 4.5
"""What a carry pays for each fix, since it did not foretell the place."""
UNEVEN = 3.0
"""What a push pays if it begins quickly and ends slowly, as one with a pause on the way may."""


def pushed(facts: Facts, rest: Fix, hindsight: Hindsight) -> Explanation:
    """Straight there, gathering speed and losing it."""
    pushes = hindsight.likeliest(paths.pushes_to(facts.start, rest, facts.anchors).at(facts.fitter.t))
    fit = facts.fitter.fit(pushes)
    # Where a hand might not show, a puck that does not show either may well be under one.
    no_hand = NO_HAND[fit.states] * ~((fit.states == UNSURE) & hindsight.hidden(pushes))
    if not facts.hand_shows:
        # Only a rim in full view then says that no finger is on the puck.
        no_hand *= [[any(fix.round for fix in frame.fixes)] for frame in facts.trail.observations]
    without_hand = (fit.steps_mm * no_hand).sum(0) / (pushes.paths.length_mm / 2)
    return best_of(How.PUSHED, pushes.paths, fit.scores - BY_HAND - WRONG_HAND * np.minimum(without_hand, 1))


def pushed_unevenly(slides: Paths, fit: PathFit, friction: Friction) -> Explanation:
    """As one of these slides, but slower than friction allows, and with a hand that came along."""
    lasts_s = slides.stop_t - slides.left_t
    too_slow = -friction.prior(np.minimum(2 * slides.length_mm / lasts_s**2, friction.braking_mm_s2))
    alone = WRONG_HAND * (1 - fit.escorted) / (fit.escorted + 1e-6)
    hasty = paths.haste(lasts_s, slides.length_mm)
    return best_of(How.PUSHED, slides, fit.scores + too_slow - hasty - alone - BY_HAND - UNEVEN)


def carried(facts: Facts, rest: Fix, hindsight: Hindsight) -> Explanation:
    """By any path, in or out of sight. Fixes on the straight line are left to `pushed`."""
    start, way_mm = facts.start, dist(facts.start.at_mm, rest.at_mm)
    aside = (
        fix
        for fix in facts.on_the_way
        if dist(start.at_mm, fix.at_mm) + dist(fix.at_mm, rest.at_mm) > way_mm + 2 * fix.error_mm
    )
    score = _in_hand(facts, aside, hindsight.bare_t) + hindsight.of_a_carry(start.t, way_mm)
    return facts.without_path(How.CARRIED, score - WRONG_HAND * (not facts.had_a_hand(rest.at_mm)))


def carried_off(facts: Facts) -> Explanation:
    """To where it has not been seen yet."""
    return facts.without_path(How.CARRIED, _in_hand(facts, facts.trail.fixes, facts.trail.bare_t))


def _in_hand(facts: Facts, fixes: Iterable[Fix], bare_t: float) -> float:
    """The score of a puck that a hand had taken away by `bare_t`, and was seen in at these fixes."""
    start = facts.start

    def haste(t: float, way_mm: float) -> float:
        """An arm needs half its time for the first half of a move."""
        return float(paths.haste(2 * (t - start.t), 2 * way_mm))

    score = -BY_HAND - WRONG_HAND * (not facts.had_a_hand(start.at_mm)) - haste(bare_t, 2 * facts.radius_mm)
    last_mm = start.at_mm
    for fix in fixes:
        if fix.round and fix.touched:
            news = min(dist(fix.at_mm, last_mm) / NEWS_MM, 1)
            score += news * max(fix.odds - ANY_PATH - haste(fix.t, dist(start.at_mm, fix.at_mm)), 0)
            last_mm = fix.at_mm
    return score
