"""Self-play on the kit's Billon board: `python -m tests.benchmarks.billon_self_play [MATCHES]`.

A flick misses its aim by 6 mm plus 15% of its length along its way, and 6 mm plus 8% across (standard
deviations, guessed and not measured). Both kinds of player shoot whenever a shot would count. Otherwise one
`follows` the die to the hole that best leads to goal, and the other `ignores` it and heads for the
penalty spot.
"""

import random
import sys
from cmath import phase, rect
from math import dist
from statistics import mean

from referee.board import load_board
from referee.geometry import SIDES, inside, other
from referee.match import Match
from tests.benchmarks.self_play import share

MISS_MM, MISS_ALONG, MISS_ACROSS = 6, 0.15, 0.08


def aim(match, style):
    rules, state = match.rules, match.state
    end = rules.layout.ends[other(state.attacker)]
    if rules.may_shoot(state):
        return end.goal_mm
    holes = [hole.at_mm for hole in rules.holes_that_count(state)] if style == "follows" else []
    return min(holes, key=lambda at: dist(state.ball, at) + 2 * dist(at, end.goal_mm), default=end.penalty_mm)


def flick(match, to_mm, dice):
    start = complex(*match.state.ball)
    way = complex(*to_mm) - start
    along, across = (dice.gauss(0, MISS_MM + part * abs(way)) for part in (MISS_ALONG, MISS_ACROSS))
    stop = start + way + complex(along, across) * rect(1, phase(way))
    place = [stop.real, stop.imag]
    return {"do": "flick", "rest_mm" if inside(place, match.rules.layout.pitch_mm) else "out_mm": place}


def play(opening, styles, dice):
    """Gives the finished match. A toss decides who starts."""
    match = opening
    while not match.over:
        chances = match.rules.chance(match.state)
        action = (
            dice.choice(chances) if chances else flick(match, aim(match, styles[match.state.attacker]), dice)
        )
        match = match.play(action).match
    return match


def self_play(matches, home, away, settings=None, seed=0):
    opening, dice = Match.on(load_board("billon"), settings), random.Random(seed)
    return [play(opening, {"home": home, "away": away}, dice) for _ in range(matches)]


def follower_wins(matches, settings=None):
    """Whether it won each match against the player who ignores the die, half of them from each side."""
    seats = {"home": ("follows", "ignores"), "away": ("ignores", "follows")}
    return [
        match.state.winner == side
        for seed, side in enumerate(SIDES)
        for match in self_play(matches // 2, *seats[side], settings, seed)
    ]


if __name__ == "__main__":
    count = int(sys.argv[1]) if sys.argv[1:] else 4000
    for on in (True, False):
        settings = {"cross_by_colour": on}
        even = self_play(count, "follows", "follows", settings)
        print(settings)
        print("  following the die beats ignoring it:", share(follower_wins(count, settings)))
        print("  blue wins:", share([match.state.winner == "home" for match in even]))
        print("  the starter wins:", share([m.state.winner == m.at_depth(1).state.attacker for m in even]))
        print(f"  rolls and flicks a match: {mean(match.depth for match in even):.0f}")
