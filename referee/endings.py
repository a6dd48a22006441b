"""How a match of any game ends: by the score, by a shoot-out, or by the whistle."""

from dataclasses import replace

from referee import rulebook as book
from referee.game import Call, Outcome, Rules, S, leader
from referee.geometry import other
from referee.messages import Message
from referee.shootout import Kick, Kicks, round_is_complete, tally_of


def full_time(state: S, rule: Message, *before: Call) -> Outcome[S]:
    """Ends the match as it stands. Shoot-out goals break a tie."""
    over = replace(
        state,
        period="over",
        awaiting="nothing",
        winner=state.ahead or "draw",
        ended_in=(state.period, state.awaiting),
    )
    return over, [*before, Call("full_time", state.ahead or "both", rule)]


def by_the_score(rules: Rules[S], state: S, *before: Call) -> Outcome[S]:
    """Play goes on, ends, or turns into a shoot-out."""
    rule = rules.score_ending(state.score)
    if rule is None:
        return state, list(before)
    return (
        full_time(state, rule, *before) if leader(state.score) else to_shootout(rules, state, rule, *before)
    )


def to_shootout(rules: Rules[S], state: S, rule: Message, *before: Call) -> Outcome[S]:
    state, _ = rules.line_up(state)
    first = "both" if state.awaiting == "start" else state.attacker
    return state, [*before, Call("shootout", first, rule)]


def after_kick(rules: Rules[S], state: S, call: Call) -> Outcome[S]:
    """Counts the attacker's shoot-out kick, which scored if its call is `goal`."""
    return by_the_kicks(rules, state, (*state.kicks, Kick(state.attacker, call.call == "goal")), call)


def by_the_kicks(rules: Rules[S], state: S, kicks: Kicks, *before: Call) -> Outcome[S]:
    """With these kicks taken, the shoot-out ends or the other side is next."""
    next_up = other(kicks[-1].side) if kicks else state.attacker
    state, calls = rules.line_up(replace(state, kicks=kicks, shootout=tally_of(kicks), attacker=next_up))
    if rule := rules.shootout_ending(kicks):
        return full_time(state, rule, *before)
    return state, [*before, *calls]


def whistle(rules: Rules[S], state: S, rule: Message, *before: Call) -> Outcome[S]:
    """Stops play. A level match that needs a winner goes to a shoot-out, or on with the one that it is in."""
    needs_winner = rules.settings.shootout_when_level and not state.ahead
    state = replace(state, time_is_up=True, stopped=not needs_winner)
    return (
        to_shootout(rules, state, book.NEEDS_WINNER, *before)
        if needs_winner
        else full_time(state, rule, *before)
    )


def whistle_is_fair(rules: Rules[S], state: S) -> bool:
    """In a shoot-out, only when both have kicked equally often, and one leads if the match needs a winner."""
    if not state.in_shootout:
        return True
    return round_is_complete(state.kicks) and bool(state.ahead or not rules.settings.shootout_when_level)
