"""What is out of place on the table, and where it belongs."""

from typing import Any

from referee.geometry import SIDES
from referee.messages import Message
from referee.striker import rulebook as book
from vision.games.striker import wording as say
from vision.games.striker.chips import Chip
from vision.games.striker.keepers import standing
from vision.games.striker.laid_card import AIMS, BACK
from vision.games.striker.moment import Moment
from vision.games.striker.timing import ASK_AFTER_S
from vision.reports import Hint


def find_hint(now: Moment, cards_refused: bool) -> Hint | None:
    """The most pressing thing to put right."""
    if now.state.awaiting in ("start", "nothing"):
        return None
    if cards_refused:
        return Hint(book.NOT_IN_HAND)
    star = now.table.star
    if now.state.awaiting == "bonus" and now.state.super_shot and star.in_sight and star.on == "super_shot":
        return Hint(book.SUPER_SHOT_TAKEN, star.kind, from_mm=star.at_mm)
    if now.state.period == "shootout":
        return _keepers(now) or _unreadable_card(now)
    return _keepers(now) or _unreadable_card(now) or _ball(now) or _clock(now) or _score(now)


def _belongs(chip: Chip[Any], name: object, message: Message) -> Hint:
    return Hint(message, chip.kind, chip.spaces[name].at_mm, chip.at_mm if chip.missing_t is None else None)


def _ball(now: Moment) -> Hint | None:
    ball, state = now.table.ball, now.state
    if ball.is_lost(now.t):
        return _belongs(
            ball, state.ball, say.BALL_ON_A_SQUARE if state.awaiting == "ball" else say.BALL_BELONGS
        )
    being_moved = ball.moved and state.awaiting == "ball"
    if ball.on in (None, state.ball) or being_moved:
        return None
    return _belongs(ball, state.ball, say.BALL_BELONGS)


def _clock(now: Moment) -> Hint | None:
    """Silent about a clock that is about to be forgotten: warning of that is for the coach."""
    clock, state = now.table.time, now.state
    if state.added_time:
        return None
    between_turns = state.awaiting == "cards"
    in_play = min(state.turn + between_turns, now.rules.turns)
    if clock.on is not None and not clock.is_lost(now.t):
        may_be_next = state.awaiting != "shot" and not between_turns and clock.on == state.turn + 1
        if state.turn <= clock.on <= in_play or (may_be_next and clock.moved_since(now.table.ruled_t)):
            return None
        if clock.on < state.turn and not between_turns:
            return None
    elif not clock.is_lost(now.t):
        return None
    put_right = state.time_chip == state.turn != clock.on
    space = state.turn if put_right else in_play
    return _belongs(clock, space, say.time_belongs(space))


def _score(now: Moment) -> Hint | None:
    """The score chips are optional, so one that is off its track is left alone."""
    for side in SIDES:
        chip = now.table.scores[side]
        goals = min(now.state.score[side], len(chip.spaces) - 1)
        if chip.on not in (None, goals) and chip.missing_t is None:
            return _belongs(chip, goals, say.score_belongs(side, goals))
    return None


def _keepers(now: Moment) -> Hint | None:
    """Keepers that wait in the goal are no fault until a shot card has been laid."""
    card = next(iter(now.new_cards(BACK, *AIMS)), None)
    if now.state.awaiting not in ("shot", "long_shot") or not card:
        return None
    if card.face == "centre" and now.state.awaiting == "long_shot":
        return Hint(book.NO_LONG_CENTRE)
    most = now.rules.keepers_allowed(now.state, now.super_shot_laid)
    laid_now = card.face == BACK or card.shown_t > now.table.ruled_t
    return Hint(say.keepers_at_most(most), "keeper") if laid_now and len(standing(now.goal)) > most else None


def _unreadable_card(now: Moment) -> Hint | None:
    for patch in now.table.cards.unreadable:
        if patch.since_t > now.table.ruled_t and now.t - patch.since_t > ASK_AFTER_S:
            return Hint(say.CARD_UNREADABLE, to_mm=patch.at_mm)
    return None
