"""What follows a turn of Card Striker: a refill, added time, half-time, the shoot-out, the end."""

from dataclasses import replace

from referee import rulebook as common
from referee.game import Call, Outcome, add_one, full_time, leader
from referee.geometry import SIDES, Sides, other
from referee.striker import rulebook as book
from referee.striker.layout import Card, StrikerLayout, kind_of
from referee.striker.state import FRESH_KEEPERS, StrikerState

SHOOTOUT_SHOTS_EACH = 5


def full_hands(layout: StrikerLayout) -> Sides[tuple[Card, ...]]:
    return Sides[tuple[Card, ...]](home=layout.full_hand(), away=layout.full_hand())


def end_turn(
    layout: StrikerLayout, turns: int, state: StrikerState, calls: list[Call], lost_ball: bool
) -> Outcome[StrikerState]:
    state = replace(state, awaiting="cards", card=None)
    if state.added_time:
        if lost_ball:
            return _end_half(layout, state, calls)
    elif state.turn >= turns:
        if state.score[state.defender] - state.score[state.attacker] != 1:
            return _end_half(layout, state, calls)
        state = replace(state, added_time=True)
        calls = [*calls, Call("added_time", state.attacker, book.ADDED_TIME)]
    for side in SIDES:
        if len({kind_of(card) for card in state.hands[side]}) <= 1:
            return replace(state, hands=full_hands(layout)), [
                *calls,
                Call("refill", side, book.ONE_KIND_LEFT),
            ]
    return state, calls


def _end_half(layout: StrikerLayout, state: StrikerState, calls: list[Call]) -> Outcome[StrikerState]:
    state = replace(state, added_time=False, keepers=FRESH_KEEPERS, hands=full_hands(layout))
    if state.period == "first_half":
        side = other(state.first_attacker)
        second = replace(state, period="second_half", attacker=side, ball=layout.centre(side))
        return replace(second, turn=0, time_chip=0), [*calls, Call("half_time", side, book.HALF_OVER)]
    if leader(state.score):
        return full_time(state, common.MORE_GOALS, *calls)
    return replace(state, period="shootout", awaiting="start"), [*calls, Call("shootout", "both", book.LEVEL)]


def end_penalty(state: StrikerState, call: Call) -> Outcome[StrikerState]:
    scored = call.call == "goal"
    tally = add_one(state.shootout, state.attacker) if scored else state.shootout
    kicks = (*state.kicks, (state.attacker, scored))
    state = replace(state, shootout=tally, kicks=kicks, attacker=state.defender)
    taken = {side: sum(taker == side for taker, _ in kicks) for side in SIDES}
    due = max(SHOOTOUT_SHOTS_EACH, *taken.values())
    if any(tally[side] + due - taken[side] < tally[other(side)] for side in SIDES):
        return full_time(state, common.SHOOTOUT_WON, call)
    return state, [call]
