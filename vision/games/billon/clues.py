"""Settles a near tie between a flick and a hand's move, by clues that the fit of their paths leaves out.

The weights come from a logistic regression on simulated moves. See "Flick or hand" in docs/watching.md.
"""

from math import dist, log
from typing import NamedTuple

import numpy as np

from referee.geometry import Point
from vision.games.billon.aiming import odds_of_aim
from vision.games.billon.explanations import WELL_SEEN, Explanation
from vision.games.billon.facts import Facts
from vision.games.billon.paths import hurry, pushing_s
from vision.games.billon.surroundings import surrounding_signs
from vision.games.billon.trail import FOLLOW_THROUGH_MM


class Clues(NamedTuple):
    fit: float
    """By how much the best hand's move outscores the best flick."""
    no_hand: float
    """1 if no hand showed at the start, so that none need show anywhere."""
    surroundings: float
    """From 0 to 1: how plainly something kept to one side of the puck."""
    far_surroundings: float
    """The same, for a way that is too long for the flicking finger to have come along."""
    hurry: float
    """The logarithm of how many times too short the time between the two rests was for a hand, or 0."""
    push_hurry: float
    """The same for the push that fits best. Below 0 it is a leisurely one."""
    slide_seen: float
    """From 0 to 1: how well the flick was seen."""
    ends_at_a_hand: float
    """1 if a hand was at the puck as it came to rest, further off than the flicking finger follows it."""
    aimed: float
    """The logarithm of the odds that a waiting finger gave that flick's way."""
    usual: float = 1.0


WEIGHTS = Clues(
    fit=0.51,
    no_hand=2.8,
    surroundings=7.5,
    far_surroundings=8.4,
    hurry=-2.1,
    push_hurry=-2.5,
    slide_seen=-2.1,
    ends_at_a_hand=0.8,  # Few moves hang on it: one set of matches gave 1.55, and another 0.
    aimed=-0.84,
    usual=-0.9,
)


def clues_of(
    facts: Facts, flick: Explanation, push: Explanation, by_hand: Explanation, ends_mm: tuple[Point, Point]
) -> Clues:
    """`by_hand` is the best move of a hand, and the ends are where the puck shows."""
    assert facts.rest
    way_mm = dist(*ends_mm)
    far = float(np.clip(way_mm / FOLLOW_THROUGH_MM - 1, 0, 1))
    surroundings = surrounding_signs(facts.trail.observations, push, *ends_mm)
    first_leg = complex(*flick.path_mm[1]) - complex(*flick.path_mm[0])
    return Clues(
        fit=by_hand.score - flick.score,
        no_hand=not facts.hand_shows,
        surroundings=surroundings,
        far_surroundings=surroundings * far,
        hurry=float(hurry(facts.rest.t - facts.start.t, way_mm)),
        push_hurry=log(pushing_s(way_mm) / (push.stop_t - push.left_t)),
        slide_seen=float(np.clip(flick.score / (3 * WELL_SEEN), 0, 1)),
        ends_at_a_hand=facts.rest.touched * far,
        aimed=float(odds_of_aim(facts.trail.aims, np.array([flick.left_t]), np.array([first_leg]))[0]),
    )


def odds_of_a_hand(clues: Clues) -> float:
    """Their logarithm, against a flick."""
    return float(np.dot(clues, WEIGHTS))
