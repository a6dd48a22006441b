"""What each pair of cards is worth in one turn. The strongest level plays the equilibrium of that game.

The outlook supposes full hands. Here it is corrected for the cards that a pair leaves: in the next turn by
what they gain in that very position, and from then until the refill by what they usually gain.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TypeVar

from referee.equilibrium import Solver
from referee.striker.computer.outlook import Outlook, Position, Prospect, guessing_gain
from referee.striker.layout import Card, kind_of
from referee.striker.state import StrikerState

USUAL_GAINS = {"dribble": 0.3, "pass": 0.3, "feint": 0.14}
"""In goals, of a success over losing the ball: the outlook's figures at kick-off on the printed board."""
FAIR_GAIN = guessing_gain(USUAL_GAINS.values())
GOALS_A_SUPER_CARD = 0.02
"""What keeping one is worth beyond the next turn: enough to play the plain card where that does as well."""
MOST_COUNTED = 3
"""Of one kind in a hand. The printed deck has no more, and this bounds the work for any other."""

T = TypeVar("T")
Hand = tuple[Card, ...]
Kinds = tuple[str, ...]
"""The kind of each card in a hand, sorted."""


def card_payoffs(
    state: StrikerState, outlook: Outlook, turns: int, solve: Solver
) -> dict[tuple[Card, Card], float]:
    """The attacker's gain in goals, by its card and the defender's.

    Every card is played face up, so the hands are known to anyone who counts.
    """
    position = Position.of(state)
    attacks, defences = state.hands[state.attacker], state.hands[state.defender]

    def worth(prospect: Prospect, ours: Hand, theirs: Hand) -> float:
        if not turns:
            return prospect.worth
        if _is_refilled(_kinds(ours), _kinds(theirs)):
            ours = theirs = outlook.deck
        if prospect.position.attacker == state.attacker:
            return prospect.worth + _edge_in(prospect.position, turns - 1, ours, theirs, outlook, solve)
        return prospect.worth - _edge_in(prospect.position, turns - 1, theirs, ours, outlook, solve)

    lost, payoffs = outlook.of_losing_the_ball(position, turns), {}
    for attack in dict.fromkeys(attacks):
        won = outlook.of_success(position, turns, attack)
        for defence in dict.fromkeys(defences):
            prospect = lost if kind_of(attack) == kind_of(defence) else won
            payoffs[attack, defence] = worth(prospect, _without(attacks, attack), _without(defences, defence))
    return payoffs


@lru_cache(maxsize=4096)
def _edge_in(
    position: Position, turns: int, attacker: Hand, defender: Hand, outlook: Outlook, solve: Solver
) -> float:
    """What these hands are worth to the attacker, over those that the outlook supposes."""
    by_card, ours, theirs = outlook.gains(position, turns), _kinds(attacker), _kinds(defender)
    gains = {kind_of(card): by_card[card] for card in sorted(attacker, key=by_card.__getitem__)}
    now = _gain(gains, theirs) - outlook.usual_gain(position, turns)
    if not turns:
        return now
    usually_now = _gain({kind: USUAL_GAINS[kind] for kind in ours}, theirs) - FAIR_GAIN
    super_cards = sum(card != kind_of(card) for card in attacker) - sum(c != kind_of(c) for c in defender)
    return now + _usual_edge(ours, theirs, solve) - usually_now + GOALS_A_SUPER_CARD * super_cards


def _gain(gains: Mapping[str, float], defender: Kinds) -> float:
    """The value of one turn by itself. A kind that the defender has run out of always succeeds."""
    unstoppable = (gain for kind, gain in gains.items() if kind not in defender)
    return max([guessing_gain(gain for kind, gain in gains.items() if kind in defender), *unstoppable])


@cache
def _usual_edge(attacker: Kinds, defender: Kinds, solve: Solver) -> float:
    """How much more than its fair share the attacker's hand gains, until the hands are refilled."""
    if _is_refilled(attacker, defender):
        return 0.0

    def payoff(attack: str, defence: str) -> float:
        ours, theirs = _without(attacker, attack), _without(defender, defence)
        if attack == defence:
            return -FAIR_GAIN - _usual_edge(theirs, ours, solve)
        return USUAL_GAINS[attack] - FAIR_GAIN + _usual_edge(ours, theirs, solve)

    attacks, defences = dict.fromkeys(attacker), dict.fromkeys(defender)
    return solve(tuple(tuple(payoff(attack, defence) for defence in defences) for attack in attacks)).value


def _without(hand: tuple[T, ...], played: T) -> tuple[T, ...]:
    at = hand.index(played)
    return hand[:at] + hand[at + 1 :]


@lru_cache(maxsize=1024)
def _kinds(hand: Hand) -> Kinds:
    kinds = [kind_of(card) for card in hand]
    return tuple(kind for kind in sorted(set(kinds)) for _ in range(min(kinds.count(kind), MOST_COUNTED)))


def _is_refilled(ours: Kinds, theirs: Kinds) -> bool:
    return min(len(set(ours)), len(set(theirs))) <= 1
