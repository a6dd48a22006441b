"""The odds with which the strongest level plays its cards: the equilibrium of one turn."""

from collections import Counter
from functools import cache, lru_cache

from referee.equilibrium import Solver
from referee.striker.computer.outlook import Outlook, Position
from referee.striker.layout import Card, kind_of
from referee.striker.state import StrikerState

KINDS = ("dribble", "pass", "feint")
MOST_COUNTED = 3
"""Of one kind in a hand. The printed deck has no more, and this bounds the work for any other."""
FAIR_SUCCESS = 2 / 3
"""How often an attack succeeds while both hands hold all three kinds."""
GOALS_A_SUCCESS = 0.2
"""About what the outlook gives for an attack that succeeds, over one that is stopped."""
GOALS_A_SUPER_CARD = 0.03
"""What keeping one is worth: enough to play the plain card where that does as well."""

Kinds = tuple[int, ...]
"""How many cards of each kind a hand holds."""


def card_payoffs(
    state: StrikerState, outlook: Outlook, turns: int, solve: Solver
) -> dict[tuple[Card, Card], float]:
    """The attacker's gain in goals, for its card and the defender's: the position and the hands they leave.

    Every card is played face up, so the hands are known to anyone who counts.
    """
    position = Position.of(state)
    attacks, defences = state.hands[state.attacker], state.hands[state.defender]
    lost = outlook.of_losing_the_ball(position, turns)
    payoffs = {}
    for attack in dict.fromkeys(attacks):
        won = outlook.of_success(position, turns, attack)
        for defence in dict.fromkeys(defences):
            stopped = kind_of(attack) == kind_of(defence)
            ours, theirs = _kinds_left(attacks, attack), _kinds_left(defences, defence)
            hands = GOALS_A_SUCCESS * _edge_after(ours, theirs, stopped, solve)
            if not _refilled(ours, theirs):
                hands += GOALS_A_SUPER_CARD * ((defence != kind_of(defence)) - (attack != kind_of(attack)))
            payoffs[attack, defence] = (lost if stopped else won) + (hands if turns else 0)
    return payoffs


@lru_cache(maxsize=1024)
def _kinds_left(hand: tuple[Card, ...], played: Card) -> Kinds:
    counts = Counter(map(kind_of, hand)) - Counter([kind_of(played)])
    return tuple(min(counts[kind], MOST_COUNTED) for kind in KINDS)


@cache
def _refilled(*hands: Kinds) -> bool:
    return any(sum(map(bool, hand)) <= 1 for hand in hands)


def _edge_after(attacker: Kinds, defender: Kinds, stopped: bool, solve: Solver) -> float:
    return -_edge(defender, attacker, solve) if stopped else _edge(attacker, defender, solve)


@cache
def _edge(attacker: Kinds, defender: Kinds, solve: Solver) -> float:
    """How many more turns than its fair share the attacker's hand wins, until the hands are refilled."""
    if _refilled(attacker, defender):
        return 0.0

    def plays(hand: Kinds) -> dict[int, Kinds]:
        return {kind: (*hand[:kind], n - 1, *hand[kind + 1 :]) for kind, n in enumerate(hand) if n}

    payoffs = tuple(
        tuple(
            (attack != defence) - FAIR_SUCCESS + _edge_after(ours, theirs, attack == defence, solve)
            for defence, theirs in plays(defender).items()
        )
        for attack, ours in plays(attacker).items()
    )
    return solve(payoffs).value
