"""The plays that may have been missed, as questions: what would explain the table as it lies."""

from collections.abc import Iterator

from referee.game import add_one
from referee.geometry import Side
from referee.inputs import Json
from referee.messages import Message
from referee.striker.layout import kind_of
from vision.games.striker import wording as say
from vision.games.striker.keepers import hidden_since_before, keepers, keepers_when_turned
from vision.games.striker.laid_card import Age
from vision.games.striker.moment import Moment, guess_no_goal
from vision.games.striker.timing import ASK_AFTER_S
from vision.reports import Answer, Deed, Event, Evidence, Proposal, Question


def before_cards(now: Moment) -> Question | None:
    """What has to be settled before a new pair of cards is ruled on."""
    ball, cards = now.table.ball, now.play_cards(Age.NEW).values()
    if not cards:
        return None
    lay_there = ball.arrival.to_t < min(card.shown_t for card in cards)
    if ball.in_sight and now.state.ball not in ball.maybe_on and lay_there:
        return ask_about_ball(now, played_on=True)
    return ask_about_turn(now) if _cards_were_lost(now) else None


def _cards_were_lost(now: Moment) -> bool:
    """Whether cards may have been played that were not counted."""
    uncounted = [card for card in now.table.cards.lying if card.age == Age.NEW and card.is_play_card]
    return now.table.cards.lost_t > max(now.table.ruled_t, now.table.doubted_t) or len(uncounted) == 1


def ask_about_turn(now: Moment) -> Question | None:
    """Asks if the time chip is a turn ahead of the referee."""
    clock, table = now.table.time, now.table
    if now.state.awaiting != "cards" or not now.clock_went_on or (clock.on or 0) <= now.state.turn + 1:
        return None
    if clock.arrival.to_t < table.doubted_t or not (turns := _turns_without_a_move(now)):
        return None
    lost, no_turn = _cards_were_lost(now), Answer(say.NO_TURN)
    table.doubted_t, table.cards_guessed = now.t, True
    return Question(say.TURN_UNSEEN, (*turns, no_turn) if lost else (no_turn, *turns), now.since_last_play())


def ask_about_ball(now: Moment, played_on: bool = False) -> Question:
    """The table is the better guess if the players have gone on from it, or a missed turn explains it."""
    ball = now.table.ball
    may_be_turn = now.state.awaiting == "cards" and ball.moved and _cards_were_lost(now)
    turn = next(_turns_to(now, ball.on), None) if may_be_turn else None
    accept = Answer(say.ACCEPT_TABLE, turn or ({"do": "correct", "ball": ball.on},))
    answers = (accept, Answer(say.PUT_IT_BACK))
    if turn and not played_on:
        now.table.cards.spend()
    if turn:
        now.table.doubted_t, now.table.cards_guessed = now.t, True
    ball.moved = False
    if played_on or turn:
        return Question(say.BALL_ELSEWHERE, answers, now.ball_against_referee())
    return Question(say.BALL_ELSEWHERE, answers[::-1], now.ball_against_referee(), Deed.PUT_BACK)


def ask_where_the_ball_is(now: Moment) -> Question | None:
    """A ball that cannot be made out has most likely gone to a square on which something new lies."""
    if now.state.awaiting != "ball":
        return None
    readings = {
        square: now.table.ball.spaces[square].reading for square in sorted(now.rules.reach(now.state))
    }
    taken = [square for square, read in readings.items() if read.unknown and read.to_t > now.table.ruled_t]
    square = max(taken, key=lambda square: readings[square].to_t, default=now.state.ball)
    seen = Evidence(now.since_last_play().from_t, now.t, now.table.ball.spaces[square].at_mm)
    answers = (Answer(say.IT_IS_THERE, ({"do": "ball", "to": square},)), Answer(say.NOT_MOVED_YET))
    return Question(say.IS_BALL_THERE, answers[:: -1 if square == now.state.ball else 1], seen)


def ask_about_score(now: Moment, side: Side, ask: Message) -> Question:
    chip = now.table.scores[side]
    as_it_lies = {"do": "correct", "score": now.state.score.having(side, chip.on or 0).model_dump()}
    answers = (Answer(say.WILL_DO), Answer(say.ACCEPT_TABLE, (as_it_lies,)))
    return Question(ask, answers, Evidence(now.since_last_play().from_t, now.t, chip.at_mm))


def from_the_wrong_square(now: Moment, event: Event) -> Event:
    """A move is not refused if it would be legal from where the ball lay, and nobody had put that right."""
    ball, state = now.table.ball, now.state
    if not isinstance(event, Proposal) or now.allows(event.action) or state.card is None:
        return event
    start = ball.came_from
    if start in (None, state.ball, ball.on) or ball.left_t > now.table.ruled_t:
        return event
    if ball.on not in now.rules.layout.reach(str(start), state.card):
        return event
    answers = (Answer(say.ACCEPT_TABLE, ({"do": "correct", "ball": ball.on},)), Answer(say.PUT_IT_BACK))
    return Question(say.BALL_ELSEWHERE, answers, now.ball_against_referee())


def _turns_to(now: Moment, square: str | None) -> Iterator[tuple[Json, ...]]:
    """Turns that would take the ball there. An unseen turn is never a foul."""
    turn = now.state.turn + 1
    clock = ({"do": "time", "to": turn},) if now.state.time_chip < turn and not now.state.added_time else ()
    turns = ((*clock, cards, {"do": "ball", "to": square}) for cards in now.likely_cards())
    return (actions for actions in turns if now.allows(*actions))


def _turns_without_a_move(now: Moment) -> tuple[Answer, ...]:
    attacker, defender, pairs = now.state.attacker, now.state.defender, now.likely_cards()
    lost = [p for p in pairs if kind_of(p[attacker]) == kind_of(p[defender])]
    feints = [p for p in pairs if p[attacker] == "feint" != p[defender]]
    stays = [p for p in pairs if p not in lost and p not in feints]
    return (
        *(Answer(say.BALL_LOST, (pair,)) for pair in lost[:1]),
        *(Answer(say.FEINT_WORKED, (pair,)) for pair in feints[:1]),
        *(Answer(say.IT_STAYS, (pair, {"do": "ball", "to": now.state.ball})) for pair in stays[:1]),
    )


def ask_about_shot(now: Moment) -> Question | None:
    """A shot is taken from a shooting square, though the referee never saw the ball arrive there."""
    state, card = now.state, now.shot_card
    role = now.rules.layout.square(state.ball).role(state.attacker)
    if not card or card.turned_t is None or role not in ("shoot", "long_shot"):
        return None
    goal = now.table.goal(state.defender, role == "long_shot")
    if (
        any(hidden_since_before(space, card) for space in goal.values())
        and now.t - card.shown_t < ASK_AFTER_S
    ):
        return None
    now.table.cards.spend()
    saved = card.face in keepers(keepers_when_turned(goal, card, now.rules.keepers_allowed(state, False)))
    kick_off = {"do": "correct", "attacker": state.defender, "ball": now.rules.layout.centre(state.defender)}
    scored = {**kick_off, "score": add_one(state.score, state.attacker).model_dump()}
    answers = (Answer(say.SAVED, (kick_off,)), Answer(say.GOAL, (scored,)))[:: 1 if saved else -1]
    seen = card.evidence(now.t)
    question = Question(say.SHOT_UNEXPECTED, (*answers, Answer(say.NO_SHOT)), seen)
    return question if card.is_sure else guess_no_goal(now, question, Answer(say.NO_SHOT))
