"""What follows a turn of Card Striker: a refill, added time, half-time, the shoot-out, the end."""

from dataclasses import replace
from typing import TYPE_CHECKING

from referee import rulebook as common
from referee.endings import full_time, to_shootout
from referee.game import Call, Outcome, leader
from referee.geometry import SIDES, Sides, other
from referee.striker import rulebook as book
from referee.striker.layout import Card, StrikerLayout, kind_of
from referee.striker.state import FRESH_KEEPERS, StrikerState

if TYPE_CHECKING:
    from referee.striker.rules import Striker


def full_hands(layout: StrikerLayout) -> Sides[tuple[Card, ...]]:
    return Sides[tuple[Card, ...]](home=layout.full_hand(), away=layout.full_hand())


def end_turn(
    rules: "Striker", state: StrikerState, *calls: Call, lost_ball: bool = False
) -> Outcome[StrikerState]:
    spent = state.added_time_spent or (state.added_time and lost_ball)
    state = replace(state, awaiting="cards", card=None, added_time_spent=spent)
    if leader(state.score) and (rule := rules.score_ending(state.score)):
        return full_time(state, rule, *calls)
    if state.turn >= rules.turns:
        if spent or state.score[state.defender] - state.score[state.attacker] != 1:
            return _end_half(rules, replace(state, added_time=False), *calls)
        if not state.added_time:
            state = replace(state, added_time=True)
            calls = (*calls, Call("added_time", state.attacker, book.ADDED_TIME))
    for side in SIDES:
        if len({kind_of(card) for card in state.hands[side]}) <= 1:
            refill = Call("refill", side, book.ONE_KIND_LEFT)
            return replace(state, hands=full_hands(rules.layout)), [*calls, refill]
    return state, list(calls)


def _end_half(rules: "Striker", state: StrikerState, *calls: Call) -> Outcome[StrikerState]:
    if state.period == "first_half":
        side = other(state.first_attacker)
        second = replace(
            state,
            period="second_half",
            attacker=side,
            ball=rules.layout.centre(side),
            hands=full_hands(rules.layout),
            keepers=FRESH_KEEPERS,
            turn=0,
            time_chip=0,
            added_time_spent=False,
        )
        return second, [*calls, Call("half_time", side, book.HALF_OVER)]
    if leader(state.score):
        return full_time(state, common.MORE_GOALS, *calls)
    return to_shootout(rules, state, book.LEVEL, *calls)
