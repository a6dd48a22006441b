"""Brings referee and table together again when a play was missed, or a piece was moved out of turn."""

from collections.abc import Iterator
from math import inf

from referee.game import add_one
from referee.geometry import SIDES
from referee.inputs import Json
from referee.striker.layout import kind_of
from vision.games.striker import wording as say
from vision.games.striker.keepers import hidden_since_before, keepers, keepers_when_turned
from vision.games.striker.laid_card import Age
from vision.games.striker.moment import Event, Moment
from vision.games.striker.timing import ASK_AFTER_S, IDLE_S
from vision.reports import Answer, Proposal, Question


class Reconciler:
    def __init__(self) -> None:
        self._asked_t = -inf
        self._ball_asked: tuple[str, str | None] | None = None
        """The referee's square and the table's, once the players have been asked about the two."""
        self._clock_asked_t = -inf

    def before_cards(self, now: Moment) -> Question | None:
        """What has to be settled before a new pair of cards is ruled on."""
        ball, cards = now.table.ball, now.play_cards(Age.NEW).values()
        if not cards:
            return None
        lay_there = ball.arrival.to_t < min(card.shown_t for card in cards)
        if ball.in_sight and now.state.ball not in ball.maybe_on and lay_there:
            return self._ask_about_ball(now, played_on=True)
        return self._ask_about_turn(now) if self._cards_were_lost(now) else None

    def at_rest(self, now: Moment) -> Question | None:
        """Asks about whatever on the table has gone on differing from the referee's state."""
        ball, state = now.table.ball, now.state
        if state.awaiting in ("start", "nothing") or state.period == "shootout":
            return None
        if state.ball in ball.maybe_on:
            self._ball_asked = None
        elif ball.in_sight and self._ball_asked != (state.ball, ball.on) and _ball_is_overdue(now):
            return self._ask_about_ball(now, played_on=False)
        if state.awaiting != "cards":
            return None
        clock_rested = now.t - now.table.time.arrival.to_t > ASK_AFTER_S
        return _ask_about_shot(now) or (self._ask_about_turn(now) if clock_rested else None)

    def _cards_were_lost(self, now: Moment) -> bool:
        """Whether cards may have been played that were not counted."""
        cards = now.table.cards
        uncounted = [card for card in cards.lying if card.age == Age.NEW and card.is_play_card]
        return cards.lost_t > max(now.table.ruled_t, self._asked_t) or len(uncounted) == 1

    def _ask_about_turn(self, now: Moment) -> Question | None:
        """The time chip is a turn ahead of the referee."""
        clock = now.table.time
        if not now.clock_went_on or (clock.on or 0) <= now.state.turn + 1:
            return None
        if clock.arrival.to_t < self._clock_asked_t or not (turns := _turns_without_a_move(now)):
            return None
        lost, no_turn = self._cards_were_lost(now), Answer(say.NO_TURN)
        self._asked_t = self._clock_asked_t = now.t
        now.table.cards_guessed = True
        return Question(
            say.TURN_UNSEEN, (*turns, no_turn) if lost else (no_turn, *turns), now.since_last_play()
        )

    def _ask_about_ball(self, now: Moment, played_on: bool) -> Question:
        """The table is the better guess if the players have gone on from it, or a missed turn explains it."""
        ball = now.table.ball
        may_be_turn = now.state.awaiting == "cards" and ball.moved and self._cards_were_lost(now)
        turn = next(_turns_to(now, ball.on), None) if may_be_turn else None
        accept = Answer(say.ACCEPT_TABLE, turn or ({"do": "correct", "ball": ball.on},))
        answers = (accept, Answer(say.PUT_IT_BACK))
        if turn and not played_on:
            now.table.cards.spend()
        now.table.cards_guessed |= bool(turn)
        self._asked_t, self._ball_asked, ball.moved = now.t, (now.state.ball, ball.on), False
        return Question(
            say.BALL_ELSEWHERE, answers[:: 1 if played_on or turn else -1], now.ball_against_referee()
        )


def _ball_is_overdue(now: Moment) -> bool:
    """After a shot, a foul or a toss the players are told where it goes, and get time to cheer first."""
    ball = now.table.ball
    if now.state.awaiting == "ball" and ball.moved:
        return False
    match = now.match
    while match.previous and match.action and match.action["do"] == "time":
        match = match.previous
    last, before = match.action or {}, (match.previous or match).state
    kick_off = (
        last.get("do") in ("start", "shoot") or "attacker" in last or before.period != match.state.period
    )
    if (kick_off or last == {"do": "ball", "to": ball.on}) and not ball.moved:
        return now.idle_s > IDLE_S
    return now.t - max(now.table.ruled_t, ball.arrival.to_t) > ASK_AFTER_S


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


def _likely_cards(now: Moment) -> list[Json]:
    """Every pair that the hands hold: first those that agree with a card in sight, then plain cards."""
    seen = {
        card.side: card.face for card in now.table.cards.lying if card.age == Age.NEW and card.is_play_card
    }

    def unlikeliness(pair: Json) -> tuple[int, int]:
        supers = sum(pair[side] != kind_of(pair[side]) for side in SIDES)
        return sum(pair[side] != face for side, face in seen.items()), supers

    return sorted(now.rules.choices(now.state), key=unlikeliness)


def _turns_to(now: Moment, square: str | None) -> Iterator[tuple[Json, ...]]:
    """Turns that would take the ball there. An unseen turn is never a foul."""
    turn = now.state.turn + 1
    clock = ({"do": "time", "to": turn},) if now.state.time_chip < turn and not now.state.added_time else ()
    turns = ((*clock, cards, {"do": "ball", "to": square}) for cards in _likely_cards(now))
    return (actions for actions in turns if now.allows(*actions))


def _turns_without_a_move(now: Moment) -> tuple[Answer, ...]:
    attacker, defender, pairs = now.state.attacker, now.state.defender, now.rules.choices(now.state)
    lost = [p for p in pairs if kind_of(p[attacker]) == kind_of(p[defender])]
    feints = [p for p in pairs if p[attacker] == "feint" != p[defender]]
    stays = [p for p in pairs if p not in lost and p not in feints]
    return (
        *(Answer(say.BALL_LOST, (pair,)) for pair in lost[:1]),
        *(Answer(say.FEINT_WORKED, (pair,)) for pair in feints[:1]),
        *(Answer(say.IT_STAYS, (pair, {"do": "ball", "to": now.state.ball})) for pair in stays[:1]),
    )


def _ask_about_shot(now: Moment) -> Question | None:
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
    saved = card.face in keepers(keepers_when_turned(goal, card))
    kick_off = {"do": "correct", "attacker": state.defender, "ball": now.rules.layout.centre(state.defender)}
    scored = {**kick_off, "score": add_one(state.score, state.attacker).model_dump()}
    answers = (Answer(say.SAVED, (kick_off,)), Answer(say.GOAL, (scored,)))[:: 1 if saved else -1]
    seen = card.evidence(now.t)
    return Question(say.SHOT_UNEXPECTED, (*answers, Answer(say.NO_SHOT)), seen)
