"""Brings referee and table together again when a play was missed, or a piece was moved out of turn."""

from collections.abc import Iterator
from math import inf

from referee.game import add_one
from referee.inputs import Json
from referee.striker.layout import kind_of
from vision.games.striker import wording as say
from vision.games.striker.keepers import guards_at, hidden_since_before, keepers
from vision.games.striker.moment import Event, Moment, actions_of
from vision.games.striker.places import evidence
from vision.games.striker.slots import Age
from vision.reports import Answer, Proposal, Question

GRACE_S = 3.0
"""Time for hidden cards to come into sight, or for a ball that was pushed by accident to be put back."""


class Reconciler:
    """Its methods are for the time between turns, while the referee awaits cards."""

    def __init__(self) -> None:
        self._asked_t = -inf
        self._left_off: str | None = None
        """Where the players moved the ball out of turn. If they play on from there, they mean it."""

    def before_cards(self, now: Moment) -> Question | None:
        """What has to be settled before a new pair of cards is ruled on."""
        ball, cards = now.table.ball, now.play_cards(Age.NEW).values()
        if not cards:
            return None
        laid_t = min(card.absent_t for card in cards)
        moved_before = ball.moved and ball.arrival.to_t < laid_t
        if ball.in_sight and ball.on != now.state.ball and (moved_before or ball.on == self._left_off):
            return self._ask_about_ball(now, played_on=True)
        ahead = now.clock_went_on and (now.table.time.on or 0) > now.state.turn + 1
        if ahead and self._cards_were_lost(now) and (answers := _turns_without_a_move(now)):
            self._asked_t, now.table.cards_guessed = now.t, True
            return Question(say.TURN_UNSEEN, (*answers, Answer(say.NO_TURN)), now.since_last_play())
        return None

    def read(self, now: Moment) -> Question | None:
        ball = now.table.ball
        if ball.on != self._left_off:
            self._left_off = None
        if ball.moved and ball.in_sight and ball.on != now.state.ball and now.t - ball.arrival.to_t > GRACE_S:
            return self._ask_about_ball(now, played_on=False)
        return _ask_about_shot(now)

    def _cards_were_lost(self, now: Moment) -> bool:
        since_t = max(now.table.ruled_t, self._asked_t)
        return all(
            slot.lost_t > since_t or not slot.place.clear or (slot.top and slot.top.age == Age.NEW)
            for slot in now.table.slots.values()
        ) and any(slot.lost_t > since_t or not slot.place.clear for slot in now.table.slots.values())

    def _ask_about_ball(self, now: Moment, played_on: bool) -> Question:
        ball = now.table.ball
        turn = next(_turns_to(now, ball.on), None) if self._cards_were_lost(now) else None
        accept = Answer(say.ACCEPT_TABLE, turn or ({"do": "correct", "ball": ball.on},))
        answers = (accept, Answer(say.PUT_IT_BACK))
        if turn and not played_on:
            now.table.spend_cards()
        now.table.cards_guessed |= bool(turn)
        self._asked_t, ball.moved = now.t, False
        self._left_off = None if played_on or turn else ball.on
        return Question(
            say.BALL_ELSEWHERE, answers[:: -1 if self._left_off else 1], now.ball_against_referee()
        )


def from_the_wrong_square(now: Moment, event: Event) -> Event:
    """A move is not refused if it would be legal from where the ball lay, and nobody had put that right."""
    ball, state = now.table.ball, now.state
    if not isinstance(event, Proposal) or now.allows(*actions_of(event)) or state.card is None:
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
        side: slot.top.face for side, slot in now.table.slots.items() if slot.top and slot.top.age == Age.NEW
    }

    def unlikeliness(pair: Json) -> tuple[int, int]:
        supers = sum(pair[side] != kind_of(pair[side]) for side in now.table.slots)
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
    state, card = now.state, now.shot_card(now.state.attacker)
    role = now.rules.layout.square(state.ball).role(state.attacker)
    if not card or not card.turned or role not in ("shoot", "long_shot"):
        return None
    goal = now.table.goal(state.defender, role == "long_shot")
    if (
        any(hidden_since_before(place, card.look) for place in goal.values())
        and now.t - card.look.to_t < GRACE_S
    ):
        return None
    now.table.spend_cards()
    saved = card.face in keepers(guards_at(goal, card.look))
    kick_off = {"do": "correct", "attacker": state.defender, "ball": now.rules.layout.centre(state.defender)}
    scored = {**kick_off, "score": add_one(state.score, state.attacker).model_dump()}
    answers = (Answer(say.SAVED, (kick_off,)), Answer(say.GOAL, (scored,)))[:: 1 if saved else -1]
    seen = evidence(card.look, card.sighting.at_mm, now.t)
    return Question(say.SHOT_UNEXPECTED, (*answers, Answer(say.NO_SHOT)), seen)
