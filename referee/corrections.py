"""After a correction the rules decide afresh what comes next, even if the match had ended."""

from dataclasses import replace

from referee import rulebook as book
from referee.actions import Correction
from referee.endings import by_the_kicks, whistle
from referee.game import NIL_NIL, Call, Outcome, Refusal, Rules, S, leader
from referee.geometry import other
from referee.shootout import Kick, remarked

SHOOTOUT_KEYS = {"score", "shootout", "attacker"}
"""What a correction can change without saying that there was more to the play before a shoot-out."""


def correct(rules: Rules[S], state: S, correction: Correction) -> Outcome[S]:
    if state.awaiting == "start" and not state.in_shootout:
        raise Refusal(book.NOT_NOW)
    if not correction.changes() and not correction.end:
        raise Refusal(book.EMPTY_CORRECTION)
    call = Call("corrected", correction.attacker or "both", book.CORRECTED)
    state = replace(_reopened(state), stopped=state.stopped or correction.end)
    state, calls = _correct_play(rules, state, correction)
    if state.in_shootout and not state.winner:
        state, more = _correct_kicks(rules, state, correction)
        calls = [*calls, *more]
    play_has_stopped = state.stopped or (state.time_is_up and not state.in_shootout)
    if play_has_stopped and not state.winner:
        return whistle(rules, state, book.AS_IT_STANDS, call)
    return state, [call, *calls]


def _reopened(state: S) -> S:
    if state.ended_in is None:
        return state
    period, awaiting = state.ended_in
    return replace(state, period=period, awaiting=awaiting, winner=None, ended_in=None)


def _correct_play(rules: Rules[S], state: S, correction: Correction) -> Outcome[S]:
    """A shoot-out stands, with its kicks, only if the corrected play would have led to one too."""
    rescored = replace(state, score=correction.score or state.score)
    if not state.in_shootout:
        return rules.correct(rescored, correction)
    if rescored.score == state.score and (state.kicks or correction.changes().keys() <= SHOOTOUT_KEYS):
        return state, []
    unshot = replace(rules.back_in_play(rescored), kicks=(), shootout=NIL_NIL)
    played, calls = rules.correct(unshot, correction)
    level_at_the_whistle = (
        state.time_is_up and rules.settings.shootout_when_level and not leader(played.score)
    )
    return (rescored, []) if played.in_shootout or level_at_the_whistle else (played, calls)


def _correct_kicks(rules: Rules[S], state: S, correction: Correction) -> Outcome[S]:
    """After the first kick, a change of side means that one went unseen: a miss, unless the tally rose."""
    kicks, next_up = state.kicks, correction.attacker or state.attacker
    if kicks and next_up != state.attacker:
        kicks = (*kicks, Kick(other(next_up), False))
    kicks = remarked(kicks, next_up, correction.shootout or state.shootout)
    return by_the_kicks(rules, replace(state, attacker=next_up), kicks)
