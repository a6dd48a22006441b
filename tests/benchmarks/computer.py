"""Card Striker's computer levels against other players, over seeded matches on the printed board.

python -m tests.benchmarks.computer [MATCHES] [LEVEL:RIVAL ...]
"""

import sys
from collections import Counter
from dataclasses import dataclass
from functools import partial
from math import sqrt
from random import Random

from device.table.solver import solve
from referee.board import load_board
from referee.match import Match
from referee.striker.computer.duel import card_payoffs
from referee.striker.computer.outlook import outlook_for
from referee.striker.computer.policy import SKILLS, Policy
from referee.striker.layout import kind_of

BOARD = load_board("striker")
BEYOND_CHANCE = 3
"""Standard deviations."""


class RandomPlayer:
    """Any card of the hand, any square, any bonus. It never forgets the time chip or a keeper."""

    def __init__(self, seed):
        self.draw = Random(seed)

    def card(self, match):
        return self.draw.choice(match.state.hands.home)

    def zones(self, zones, count):
        return self.draw.sample(zones, count)

    def move(self, match):
        return self.draw.choice(match.rules.choices(match.state))

    def play(self, match):
        rules, state = match.rules, match.state
        zones = ["left", "right"] if state.awaiting == "long_shot" else ["left", "centre", "right"]
        if state.awaiting == "start":
            return self.draw.choice(rules.choices(state))
        if state.awaiting == "cards":
            return {"do": "lay", "card": self.card(match)}
        if count := rules.keepers_to_place(state):
            return {"do": "lay", "keepers": self.zones(zones, count)}
        if state.awaiting == "ball" and state.clock_is_behind:
            return {"do": "time", "to": state.turn}
        move = self.move(match)
        if move["do"] == "shoot":
            return {"do": "lay", "aim": self.zones(zones, 1)[0], "super": move.get("super", False)}
        return move


class GoodMover(RandomPlayer):
    """Moves, picks and shoots as the strongest level does, so that only the cards tell them apart."""

    def policy(self, match):
        return Policy(match.rules, match.state, "home", SKILLS["hard"], self.draw.getrandbits(32))

    def move(self, match):
        policy = self.policy(match)
        if match.state.awaiting == "ball":
            return {"do": "ball", "to": policy.square()}
        if match.state.awaiting == "bonus":
            return {"do": "bonus", "pick": policy.bonus()}
        shot = policy.shot()
        return {"do": "play_on"} if shot == "none" else {"do": "shoot", "super": shot == "super"}


class Habit(GoodMover):
    """Plays its favourite kind while it has one, and always aims and keeps to the left."""

    def __init__(self, kind, seed):
        super().__init__(seed)
        self.kind = kind

    def favourite(self, state):
        return self.kind

    def card(self, match):
        hand = match.state.hands.home
        return self.draw.choice([c for c in hand if kind_of(c) == self.favourite(match.state)] or hand)

    def zones(self, zones, count):
        return zones[:count]


class Rotation(Habit):
    def favourite(self, state):
        return ("dribble", "pass", "feint")[state.turn % 3]


class KindCounter(GoodMover):
    """Attacks with the kind that the computer holds least of, and defends against its commonest."""

    def card(self, match):
        state = match.state
        held, sign = Counter(map(kind_of, state.hands.away)), 1 if state.attacker == "home" else -1
        return min(state.hands.home, key=lambda card: (sign * held[kind_of(card)], self.draw.random()))


class ValueCounter(GoodMover):
    """Knows what every pair of cards is worth, and plays the best card against the computer's hand."""

    def card(self, match):
        rules, state = match.rules, match.state
        turns = min(max(rules.turns - state.turn - 1, 0), SKILLS["hard"].foresight)
        payoffs = card_payoffs(state, outlook_for(rules), turns, solve)
        if state.attacker == "home":
            return max(state.hands.home, key=lambda c: sum(payoffs[c, d] for d in state.hands.away))
        return min(state.hands.home, key=lambda c: sum(payoffs[a, c] for a in state.hands.away))


HABITS = {kind: partial(Habit, kind) for kind in ("dribble", "pass", "feint")} | {
    "rotation": partial(Rotation, None)
}
COUNTERS = {"kind_counter": KindCounter, "value_counter": ValueCounter}
RIVALS = {"random": RandomPlayer, **HABITS, **COUNTERS}


@dataclass
class Record:
    """The computer's."""

    won: int
    lost: int

    @property
    def sigmas(self):
        return (self.won - self.lost) / sqrt(self.won + self.lost)


def next_play(match, player):
    rules, state = match.rules, match.state
    action = rules.computer_move(state, solve) if rules.computer_is_up(state) else player.play(match)
    ruling = match.play(action)
    assert not ruling.refused, (action, state)
    return ruling.match


def play_match(level, player, seed, board=BOARD, **settings):
    match = Match.on(board, {"computer": level, "seed": seed, **settings})
    while not match.over:
        match = next_play(match, player)
    return match


def record(level, rival, matches):
    winners = Counter(play_match(level, RIVALS[rival](seed), seed).state.winner for seed in range(matches))
    return Record(winners["away"], winners["home"])


def meets_target(level, rival, result):
    if level == "easy":
        return result.lost > result.won
    if level == "hard" and rival in COUNTERS:
        return result.sigmas > -BEYOND_CHANCE
    return result.sigmas > BEYOND_CHANCE


def main(matches=2000, *pairings):
    missed = False
    for pairing in pairings or ("easy:random", "normal:random", *(f"hard:{rival}" for rival in RIVALS)):
        level, rival = pairing.split(":")
        result = record(level, rival, int(matches))
        met = meets_target(level, rival, result)
        missed |= not met
        figures = f"won {result.won:4}  lost {result.lost:4}  {result.sigmas:+5.1f} sigma"
        print(f"{level:6} against {rival:13}  {figures}  {'ok' if met else 'MISSED'}", flush=True)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
