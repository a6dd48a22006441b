"""Where a puck may have stopped on its way and been flicked again, though one slide explains its move best.

Places are x + iy, in millimetres.
"""

from itertools import pairwise
from math import dist

from referee.geometry import Point
from vision.games.billon.by_flick import HIDDEN_START_S
from vision.games.billon.explanations import TWICE_SEEN, Explanation
from vision.games.billon.facts import Facts
from vision.games.billon.paths import SLACK_MM, SLACK_S
from vision.games.billon.puck import PLAIN_ODDS
from vision.games.billon.trail import FOLLOWED_S, NEWS_MM, Fix


def stopover_mm(facts: Facts, slide: Explanation) -> Point | None:
    """For a slide to a rest that was seen."""
    signs = (sign(facts, slide) for sign in (_turn_at_a_hand, _hidden_stop, _time_to_spare))
    return next(filter(None, signs), None)


def _turn_at_a_hand(facts: Facts, slide: Explanation) -> Point | None:
    """Where it was seen at a hand, well off its straight way."""
    start, corner, end = _corners(slide)
    rims = [(complex(*fix.at_mm), fix.touched) for fix in facts.on_the_way if fix.round]
    # A knuckle may be round in one frame, so the next rim has to be on the way from there.
    turns = [
        at
        for (at, touched), (then, _) in pairwise(rims)
        if touched and _aside_mm(then, at, end) < min(facts.radius_mm, _aside_mm(then, start, end) - SLACK_MM)
    ]
    turns += [corner] * facts.had_a_hand(slide.path_mm[1])
    turn = max(turns, key=lambda at: _aside_mm(at, start, end), default=start)
    return (turn.real, turn.imag) if _aside_mm(turn, start, end) > facts.radius_mm else None


def _time_to_spare(facts: Facts, slide: Explanation) -> Point | None:
    """Anywhere on its way, if there was time for another flick, and the slide does not vouch for that end."""
    assert facts.rest
    start, corner, end = _corners(slide)
    began_elsewhere = _aside_mm(corner, start, end) > SLACK_MM or facts.trail.bare_t < slide.left_t - SLACK_S
    is_hardly_seen = slide.score < TWICE_SEEN
    before_s = (slide.left_t - facts.start.t) * (is_hardly_seen or began_elsewhere)
    after_s = (facts.rest.t - slide.stop_t) * is_hardly_seen
    return slide.path_mm[1] if max(before_s, after_s) > HIDDEN_START_S else None


def _hidden_stop(facts: Facts, slide: Explanation) -> Point | None:
    """Where it was last followed, if there was time for a flick after that and it was heading elsewhere."""
    assert facts.rest
    plain = [fix for fix in facts.on_the_way if fix.odds >= PLAIN_ODDS and fix.t < slide.stop_t + FOLLOWED_S]

    def is_on_the_way_to(end: Fix, fix: Fix) -> bool:
        at, start, to = (complex(*one.at_mm) for one in (fix, facts.start, end))
        return _aside_mm(at, start, to) < SLACK_MM + fix.error_mm

    followed = [
        fix
        for before, fix in pairwise(plain)
        if 0 < fix.t - before.t < FOLLOWED_S
        and dist(before.at_mm, fix.at_mm) > NEWS_MM
        and is_on_the_way_to(fix, before)
    ]
    if not followed or is_on_the_way_to(facts.rest, last := followed[-1]):
        return None
    return last.at_mm if facts.rest.t - last.t > HIDDEN_START_S else None


def _corners(slide: Explanation) -> list[complex]:
    return [complex(*slide.path_mm[n]) for n in (0, 1, -1)]


def _aside_mm(at: complex, start: complex, end: complex) -> float:
    """How far a place is from the straight way between two others."""
    share = min(max(((at - start) / (end - start)).real, 0), 1)
    return abs(at - start - share * (end - start))
