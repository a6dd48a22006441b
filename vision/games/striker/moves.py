"""The ball's move and the time chip's."""

from math import inf

from referee.geometry import other
from referee.inputs import Json
from vision.games.striker import wording as say
from vision.games.striker.moment import Moment
from vision.games.striker.timing import ASK_AFTER_S, TOGETHER_S
from vision.reports import Answer, Event, Evidence, Proposal, Question


def read_clock(now: Moment) -> Proposal | None:
    clock = now.table.time
    if not clock.moved or not clock.in_sight:
        return None
    clock.moved = False
    action = {"do": "time", "to": clock.on}
    news = clock.on != now.state.time_chip and now.allows(action)
    return Proposal(action, clock.evidence(now.t)) if news else None


def read_move(now: Moment) -> Event | None:
    ball = now.table.ball
    if not ball.in_sight:
        return ask_if_it_stays(now) if now.next_cards_shown and ball.is_lost(now.t) else None
    if not ball.moved or _is_set_for_kick_off(now):
        return _doubt_a_move_taken_back(now) or _read_stay(now)
    squares = [square for square in ball.maybe_on if square in now.rules.reach(now.state)]
    squares.sort(key=lambda square: square == now.state.ball)
    if squares in ([], [now.state.ball]):
        ball.moved = False
        return None if ball.on == now.state.ball else Proposal(_move(ball.on), ball.evidence(now.t))
    if now.state.clock_is_behind:
        if not _clock_is_plainly_short(now):
            return _doubt_clock(now, squares[0])
        if _wants_a_last_look(now):
            return None
    ball.moved = False
    if len(squares) > 1 or squares[0] != ball.on:
        return _ask_which_square(now, squares)
    return Proposal(_move(ball.on), ball.evidence(now.t))


def _ask_which_square(now: Moment, legal: list[str]) -> Question:
    ball = now.table.ball
    first = legal[0]
    second = next(square for square in (*legal[1:], *ball.maybe_on) if square != first)
    answers = tuple(
        Answer(say.square(ball.spaces[square].at_mm, ball.spaces[rival].at_mm), (_move(square),))
        for square, rival in ((first, second), (second, first))
    )
    return Question(say.WHERE_IS_BALL, (*answers, Answer(say.NOT_MOVED_YET)), ball.evidence(now.t))


def _move(square: str | None) -> Json:
    return {"do": "ball", "to": square}


def _doubt_a_move_taken_back(now: Moment) -> Question | None:
    """Players who notice a forgotten clock put the ball back, maybe before the camera has a clear view."""
    ball, state = now.table.ball, now.state
    left_t, ball.round_trip_t = ball.round_trip_t, -inf
    if not (state.clock_is_behind and now.table.ruled_t < left_t < ball.arrival.to_t - TOGETHER_S):
        return None
    squares = sorted(now.rules.reach(state), key=lambda square: (square != ball.came_from, square))
    foul = next((_move(square) for square in squares if now.is_a_foul(_move(square))), None)
    if foul is None:
        return None
    answers = (Answer(say.NO_FOUL), Answer(say.IT_WAS_A_FOUL, (foul,)))
    return Question(say.BALL_CAME_BACK, answers, Evidence(left_t - TOGETHER_S, now.t, ball.at_mm))


def _is_set_for_kick_off(now: Moment) -> bool:
    """Whether the ball, after staying put in the first half's last turn, has been carried to the centre."""
    centre = now.rules.layout.centre(other(now.state.first_attacker))
    last = now.state.period == "first_half" and now.table.ball.on == centre
    no_fair_move = centre not in now.rules.reach(now.state) or now.state.clock_is_behind
    return last and no_fair_move and now.cards_cleared and now.ends_period(_move(now.state.ball))


def _read_stay(now: Moment) -> Event | None:
    """A ball that stays where it is looks like a move not yet made, until the next turn begins."""
    ball, stay = now.table.ball, _move(now.state.ball)
    went_on = now.next_cards_shown or now.next_period_begun or (now.clock_went_on and now.cards_cleared)
    if ball.moved or (went_on and ball.on == now.state.ball):
        return Proposal(stay, now.since_last_play())
    if went_on:
        accept = Answer(say.ACCEPT_TABLE, ({"do": "correct", "ball": ball.on},))
        answers = (accept, Answer(say.PUT_IT_BACK, (stay,)))
        return Question(say.BALL_ELSEWHERE, answers, now.ball_against_referee())
    if now.gave_up_on(stay):
        if any(
            read.handled and read.to_t > now.table.ruled_t for read in ball.spaces[now.state.ball].readings
        ):
            return Proposal(stay, now.since_last_play())
        return ask_if_it_stays(now)
    return None


def ask_if_it_stays(now: Moment) -> Question:
    answers = (Answer(say.IT_STAYS, (_move(now.state.ball),)), Answer(say.NOT_MOVED_YET))
    return Question(say.DOES_BALL_STAY, answers, now.since_last_play())


def _clock_is_plainly_short(now: Moment) -> bool:
    """A foul needs the time chip in sight, wholly on a space short of this turn."""
    clock = now.table.time
    if not clock.in_sight or clock.on is None:
        return False
    # A chip that seems to have jumped back over a space, to well short of the turn, is some other thing.
    out_of_step = (clock.came_from or 0) - clock.on > 1 and now.state.turn - clock.on > 2
    return max(clock.maybe_on) < now.state.turn and not out_of_step


def _wants_a_last_look(now: Moment) -> bool:
    """Asks for one before a foul: across a hard shadow, a space looks much the same without its chip."""
    clock = now.table.time
    assert clock.on is not None
    space = clock.spaces[clock.on]
    space.recheck |= space.examined_t < now.table.ball.arrival.from_t
    return space.recheck


def _doubt_clock(now: Moment, square: str | None) -> Event | None:
    """The referee has the time chip behind, and the table does not bear that out."""
    clock, ball, turn = now.table.time, now.table.ball, now.state.turn
    if clock.in_sight and (clock.on or 0) >= turn:
        clock.moved = False
        return Proposal({"do": "time", "to": clock.on}, clock.evidence(now.t))
    if not clock.in_sight and now.t - ball.arrival.to_t < ASK_AFTER_S:
        return None
    ball.moved = False
    if not now.rules.settings.clock_foul:
        return Proposal(_move(square), ball.evidence(now.t))
    in_time = Answer(say.CLOCK_WAS_MOVED, ({"do": "time", "to": turn}, _move(square)))
    return Question(
        say.WAS_CLOCK_MOVED, (in_time, Answer(say.CLOCK_FORGOTTEN, (_move(square),))), ball.evidence(now.t)
    )
