"""Holds each piece on the table against the referee's state."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from referee.geometry import SIDES, Side
from referee.messages import Message
from referee.striker import rulebook as book
from vision.games.striker import missed
from vision.games.striker import wording as say
from vision.games.striker.chips import Chip
from vision.games.striker.differences import Difference
from vision.games.striker.keepers import standing
from vision.games.striker.laid_card import AIMS, BACK
from vision.games.striker.moment import Moment
from vision.games.striker.moves import ask_if_it_stays
from vision.games.striker.shots import ask_about_long_shot, ask_for_aim, ask_outcome
from vision.games.striker.star import ask_for_bonus
from vision.games.striker.timing import HOVER_S, TOGETHER_S
from vision.reports import Hint, Question

ASK_FOR = {
    "ball": ask_if_it_stays,
    "bonus": ask_for_bonus,
    "shot": ask_outcome,
    "long_shot": ask_about_long_shot,
}
"""The question about each play that may be awaited when the players go on to the next turn."""


def compare(now: Moment, of_cards: Difference | None) -> list[Difference]:
    """All the differences, the most pressing first. That of the play cards is given."""
    if now.state.awaiting in ("start", "nothing"):
        return []
    found = [of_cards, _star(now), _keepers(now), _unreadable_card(now)]
    if now.state.period != "shootout":
        found += [_ball(now), _next_turn(now), _clock(now), *(_score(now, side) for side in SIDES)]
    return [difference for difference in found if difference]


def _misplaced(
    chip: Chip[Any], name: object, message: Message, explain: Callable[[], Question | None], owed: bool = True
) -> Difference:
    """A chip that belongs on the space of that name. Unless it is `owed` there, that is only advice."""
    hint = Hint(message, chip.kind, chip.spaces[name].at_mm, chip.at_mm if chip.missing_t is None else None)
    since_t = chip.arrival.to_t if chip.missing_t is None else chip.missing_t
    is_sure = owed and (chip.in_sight or chip.missing_t is not None)
    return Difference(chip.kind, since_t, hint, explain, name if chip.kind == "ball" else None, is_sure)


def _ball(now: Moment) -> Difference | None:
    ball, state = now.table.ball, now.state
    to_be_moved = state.awaiting == "ball"
    if ball.is_lost(now.t):
        message = say.BALL_ON_A_SQUARE if to_be_moved else say.BALL_BELONGS
        lost = _misplaced(ball, state.ball, message, partial(missed.ask_where_the_ball_is, now))
        # A ball that cannot be made out may be moved all the same, so each move is asked about anew.
        may_be_on = {square for square, space in ball.spaces.items() if space.reading.unknown}
        return replace(lost, belongs=(state.ball, state.turn, to_be_moved and frozenset(may_be_on)))
    if ball.on is None or state.ball in ball.maybe_on or (ball.moved and to_be_moved):
        return None
    if not ball.in_sight and ball.spaces[state.ball].hidden_s(now.t) > HOVER_S:
        return None  # It may be in its place, under that hand.
    after_a_shot = state.awaiting in ("shot", "long_shot") and ball.moved and now.ball_is_kicked_off
    after_a_shot &= not now.rules.computer_side
    explain = ask_outcome if after_a_shot else missed.ask_about_ball
    return _misplaced(ball, state.ball, say.BALL_BELONGS, partial(explain, now))


def _next_turn(now: Moment) -> Difference | None:
    """The time chip or a card shows a new turn, while the referee awaits the end of the last."""
    ask = None if now.rules.computer_side else ASK_FOR.get(now.state.awaiting)
    signs_t = [card.shown_t for card in now.uncounted_cards if card.shown_t > now.table.ruled_t]
    signs_t += [now.table.time.arrival.to_t] if now.clock_went_on else []
    return Difference("turn", max(signs_t), explain=partial(ask, now)) if ask and signs_t else None


def _clock(now: Moment) -> Difference | None:
    """Silent about a clock that is about to be forgotten: warning of that is for the coach."""
    clock, state = now.table.time, now.state
    between_turns = state.awaiting == "cards"
    in_play, is_lost = min(state.turn + between_turns, now.rules.turns), clock.is_lost(now.t)
    if state.added_time or (clock.on is None and not is_lost):
        return None
    on = clock.on or 0
    if not is_lost:
        may_be_next = state.awaiting != "shot" and not between_turns and on == state.turn + 1
        if state.turn <= on <= in_play or (may_be_next and clock.moved_since(now.table.ruled_t)):
            return None
        if on < state.turn and not between_turns:
            return None
    space = state.turn if state.time_chip == state.turn != clock.on else in_play
    explain = partial(missed.ask_about_turn, now)
    return _misplaced(
        clock, space, say.time_belongs(space), explain, is_lost or on != state.time_chip or on > in_play
    )


def _score(now: Moment, side: Side) -> Difference | None:
    """The score chips are optional, so one that is off its track is left alone."""
    chip = now.table.scores[side]
    goals = min(now.state.score[side], len(chip.spaces) - 1)
    if chip.on in (None, goals) or chip.missing_t is not None:
        return None
    message = say.score_belongs(side, goals)
    return _misplaced(chip, goals, message, partial(missed.ask_about_score, now, side, message))


def _star(now: Moment) -> Difference | None:
    star = now.table.star
    if now.state.awaiting == "bonus" and now.state.super_shot and star.in_sight and star.on == "super_shot":
        return Difference(
            star.kind, star.arrival.to_t, Hint(book.SUPER_SHOT_TAKEN, star.kind, from_mm=star.at_mm)
        )
    return None


def _keepers(now: Moment) -> Difference | None:
    """Keepers that wait in the goal are no fault until a shot card has been laid."""
    card = next(iter(now.new_cards(BACK, *AIMS)), None)
    if now.state.awaiting not in ("shot", "long_shot") or not card:
        return None
    if card.face == "centre" and now.state.awaiting == "long_shot":
        return Difference("shot", card.shown_t, Hint(book.NO_LONG_CENTRE))
    most = now.keepers_allowed
    laid_now = card.face == BACK or card.shown_t > now.table.ruled_t
    if laid_now and len(standing(now.goal)) > most:
        return Difference("keeper", card.shown_t, Hint(say.keepers_at_most(most), "keeper"))
    return None


def _unreadable_card(now: Moment) -> Difference | None:
    for patch in now.table.cards.unreadable:
        if now.table.ruled_t < patch.since_t < now.t - TOGETHER_S:
            hint = Hint(say.CARD_UNREADABLE, to_mm=patch.at_mm)
            return Difference("card", patch.since_t, hint, partial(ask_for_aim, now, patch))
    return None
