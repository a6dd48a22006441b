"""Self-play on the kit's Card Striker board: `python -m tests.benchmarks.self_play [MATCHES]`.

Both players pick cards, aims and keepers at random, which is all there is to a bluff. A `keen` player
heads for goal by the shortest way and takes a long shot only when it can score; a `beginner` does that
two times in three, and otherwise makes any legal choice.
"""

import random
import sys
from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import sqrt
from statistics import mean

from referee.board import load_board
from referee.geometry import SIDES
from referee.match import Match

CARE = {"keen": 1.0, "beginner": 2 / 3}


@dataclass(frozen=True)
class Result:
    first: str
    winner: str
    score: tuple[int, int]
    calls: Counter


class Player:
    def __init__(self, layout, care, dice):
        self.layout, self.care, self.dice = layout, care, dice
        self.steps_to_goal = cache(self._steps_to_goal)

    def _steps_to_goal(self, square, side):
        reached, steps = {square}, 0
        while not any(self.layout.square(at).role(side) == "shoot" for at in reached):
            reached = {
                to for at in reached for card in ("dribble", "pass") for to in self.layout.reach(at, card)
            }
            steps += 1
        return steps

    def choose(self, match):
        state = match.state
        if state.awaiting == "cards":
            return {"do": "cards", **{side: self.dice.choice(state.hands[side]) for side in SIDES}}
        choices = match.rules.choices(state)
        if self.dice.random() < self.care:
            worth = [self._worth(match, choice) for choice in choices]
            choices = [choice for choice, value in zip(choices, worth, strict=True) if value == max(worth)]
        return self.dice.choice(choices)

    def _worth(self, match, choice):
        state = match.state
        can_score_long = match.rules.keepers_allowed(state, state.super_shot == state.attacker) < 2
        match choice:
            case {"do": "ball", "to": square}:
                role = self.layout.square(square).role(state.attacker) if square != state.ball else None
                if role == "shoot" or (role == "long_shot" and can_score_long):
                    return 2 if role == "shoot" else 1
                return (role == "super_point") / 2 - max(1, self.steps_to_goal(square, state.attacker))
            case {"do": "bonus", "pick": pick}:
                return {"super_shot": 2, "drop_keeper": 1}.get(pick, 0)
            case {"do": "shoot"}:
                return choice.get("super", False) - (state.awaiting == "long_shot" and not can_score_long)
            case {"do": "play_on"}:
                return -0.5
        return 0


def play(board, player):
    match, calls = Match.on(board), Counter()
    while not match.over:
        state = match.state
        if state.awaiting == "ball" and state.clock_is_behind:
            match = match.play({"do": "time", "to": state.turn}).match
        action = player.choose(match)
        ruling = match.play(action)
        assert not ruling.refused, action
        if state.period != "shootout":
            calls.update(call.call for call in ruling.calls)
            calls["long_shot"] += state.awaiting == "long_shot" and action["do"] == "shoot"
        match = ruling.match
    state = match.state
    return Result(state.first_attacker, state.winner, (state.score.home, state.score.away), calls)


def self_play(matches, style, seed=0):
    board = load_board("striker")
    player = Player(board.layout, CARE[style], random.Random(seed))
    return [play(board, player) for _ in range(matches)]


def share(wins):
    """With its 95% interval."""
    wins = list(wins)
    rate = mean(wins)
    return f"{rate:.1%} ± {1.96 * sqrt(rate * (1 - rate) / len(wins)):.1%}"


def report(results):
    def a_match(*names):
        return f"{mean(sum(result.calls[name] for name in names) for result in results):.2f}"

    return {
        "goals a match": a_match("goal"),
        "shots a match": a_match("goal", "save"),
        "long shots a match": a_match("long_shot"),
        "super points a match": a_match("bonus"),
        "blue wins": share(result.winner == "home" for result in results),
        "first attacker wins": share(result.winner == result.first for result in results),
        "shoot-outs": share(result.calls["shootout"] for result in results),
        "goalless": share(result.score == (0, 0) for result in results),
        "most goals by one side": max(max(result.score) for result in results),
    }


if __name__ == "__main__":
    for style in CARE:
        print(style)
        for name, figure in report(self_play(int(sys.argv[1]) if sys.argv[1:] else 10_000, style)).items():
            print(f"  {name}: {figure}")
