"""The questions about a puck that is not where the referee has it."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist
from typing import Any

from referee.billon.layout import BillonLayout
from referee.billon.rules import Billon
from referee.geometry import Point, inside, other
from referee.inputs import Json
from referee.match import Match
from referee.messages import Message
from vision.games.billon import wording
from vision.games.billon.moves import SHORTEST_MM, Move
from vision.games.billon.pitch import ON_THE_SPOT_MM, onto
from vision.games.billon.readings import (
    as_two_flicks,
    evidence_of,
    flick_to,
    judge,
    label_of,
    other_rulings,
    rounded,
)
from vision.games.billon.trail import Fix
from vision.reports import Answer, Deed, Evidence, Question


@dataclass
class Disagreement:
    say: Message
    move: Move | None = None
    """The move that caused it, unless it was the referee who moved."""
    asked_mm: Point | None = None
    """Where the puck lay when the players were asked, unless it has since been seen to move."""

    def was_asked(self, at_mm: Point) -> bool:
        """A puck that has come to lie in another wrong place is asked about anew."""
        return self.asked_mm is not None and dist(at_mm, self.asked_mm) < ON_THE_SPOT_MM


def is_on_the_spot(at_mm: Point, match: Match[Any]) -> bool:
    return dist(at_mm, match.state.ball) < ON_THE_SPOT_MM


def is_back(at_mm: Point, match: Match[Any]) -> bool:
    """Near enough to its place, and not pushed into a hole or a goal beside it."""
    layout: BillonLayout = match.rules.layout
    ball = match.state.ball
    if dist(at_mm, ball) < SHORTEST_MM:
        return True
    if layout.goal_at(at_mm) and not layout.goal_at(ball):
        return False
    hole = layout.hole_at(at_mm)
    return is_on_the_spot(at_mm, match) and (hole is None or hole.holds(ball))


def which_is_right(match: Match[Any], rest: Fix, move: Move | None, has_rolled: bool = False) -> Question:
    """Offers to put the puck back, to count the move as flicks, or to accept the table.

    If a player `has_rolled` since, the best guess is what would have made that the thing to do.
    """
    layout: BillonLayout = match.rules.layout
    put_back = Answer(wording.PUT_BACK)
    answers = [put_back]
    if match.state.awaiting == "flick":
        flick = Answer(wording.WAS_A_FLICK, (flick_to(rest.at_mm, match.state.ball, layout),))
        restart = (
            as_restart(rest.at_mm, match.state.ball, layout) if inside(rest.at_mm, layout.pitch_mm) else flick
        )
        # Of an unseen first flick, it only matters that it ended in no hole.
        others = (
            restart or as_goal(rest.at_mm, match),
            as_two_flicks(match.state.ball, flick.actions[0], match),
        )
        offered = (flick, *other_rulings(rest, match), *others)
        answers += {one.label.code: one for one in offered if one}.values()
        # A hand that brings the puck to a restart's place has taken the last flick to be out.
        guess = put_back if move is None else flick if move.best.how.is_a_flick else restart or put_back
        answers.sort(key=lambda answer: answer is not guess)
        if has_rolled:
            answers.sort(key=lambda answer: not _is_ready_to_roll(rest.at_mm, match.after(answer.actions)))
    if (
        match.state.period == "play"
        and inside(rest.at_mm, layout.pitch_mm)
        and not layout.goal_at(rest.at_mm)
    ):
        answers.append(Answer(wording.ACCEPT_TABLE, (_accept(rest.at_mm),)))
    path_mm = (match.state.ball, rest.at_mm)
    evidence = evidence_of(move, rest.at_mm) if move else Evidence(rest.t - 1, rest.t, rest.at_mm, path_mm)
    is_to_put_back = not (answers[0].actions or is_back(rest.at_mm, match))
    return Question(wording.DISAGREE, tuple(answers), evidence, Deed.PUT_BACK if is_to_put_back else None)


def _goal(match: Match[Any]) -> Answer:
    layout: BillonLayout = match.rules.layout
    goal_mm = layout.ends[other(match.state.attacker)].goal_mm
    return Answer(wording.IN_GOAL, (flick_to(goal_mm, match.state.ball, layout),))


def _is_ready_to_roll(at_mm: Point, match: Match[Any]) -> bool:
    return bool(match.state.awaiting == "roll") and is_back(at_mm, match)


def where_is_it(match: Match[Any], rest: Fix, t: float, ends_mm: Sequence[Point] = ()) -> Question:
    """For a puck that has vanished from `rest`. A hard flick can cross the board between two frames.

    `ends_mm` are where it may have been flicked to. Of those that would have one label, the last is offered.
    """
    layout: BillonLayout = match.rules.layout
    answers = [Answer(wording.PUT_BACK)]
    if match.state.awaiting == "flick":
        left, top, right, bottom = layout.pitch_mm
        x, y = onto(rest.at_mm, (left + SHORTEST_MM, top, right - SHORTEST_MM, bottom))
        touchline = [round(x, 1), top if y - top < bottom - y else bottom]
        goal_line = [right if match.state.attacker == "home" else left, (top + bottom) / 2]
        flicks: list[Json] = [{"do": "flick", "out_mm": at_mm} for at_mm in (touchline, goal_line)]
        flicks += [flick_to(end_mm, rest.at_mm, layout) for end_mm in ends_mm]
        readings = [Answer(label_of(flick, layout), (flick,)) for flick in flicks]
        if isinstance(match.rules, Billon) and match.rules.may_shoot(match.state):
            readings.append(_goal(match))  # It may have been snatched from there unseen.
        answers += {reading.label.code: reading for reading in readings}.values()
    evidence = Evidence(rest.t - 1, min(t, rest.t + 2), rest.at_mm)
    return Question(wording.DISAGREE, tuple(answers), evidence, Deed.PUT_BACK)


def does_it_count(match: Match[Any], move: Move, playing_on: bool) -> Question:
    """For a flick from the wrong place. Players who keep `playing_on` have accepted the table."""
    accept = _accept(onto(move.start.at_mm, match.rules.layout.pitch_mm))
    before = (accept,) if match.state.period == "play" else ()
    reading = judge(move, match.after(before))
    answers = [Answer(wording.PUT_BACK), Answer(wording.COUNT_IT, (*before, *reading.guess))]
    answers = answers[::-1] if playing_on else answers
    # What brought the puck there may have been a flick that passed for a push, or was not seen.
    first = flick_to(move.start.at_mm, match.state.ball, match.rules.layout)
    if (between := match.after((first,))).state.awaiting == "flick" and "rest_mm" in first:
        answers.append(Answer(wording.TWO_FLICKS, (first, *judge(move, between).guess)))
    return Question(
        wording.WRONG_PLACE, tuple(answers), reading.evidence, None if playing_on else Deed.PUT_BACK
    )


def as_restart(at_mm: Point, from_mm: Point, layout: BillonLayout) -> Answer | None:
    """The flick out of play that would have the players put the puck here, if this is such a place."""
    left, top, right, bottom = layout.pitch_mm
    for line_y in (top, bottom):
        if abs(at_mm[1] - line_y) < SHORTEST_MM < abs(from_mm[1] - line_y):
            out_mm = rounded(onto((at_mm[0], line_y), layout.pitch_mm))
            return Answer(wording.OVER_TOUCHLINE, ({"do": "flick", "out_mm": out_mm},))
    for end, line_x in ((layout.ends.home, left), (layout.ends.away, right)):
        if dist(at_mm, end.six_metre_mm) < SHORTEST_MM:
            return Answer(wording.OVER_GOAL_LINE, ({"do": "flick", "out_mm": [line_x, end.goal_mm[1]]},))
    return None


def as_goal(at_mm: Point, match: Match[Any]) -> Answer | None:
    """The shot, if after it the players would put the puck here: on the centre, or the other penalty spot."""
    goal = _goal(match)
    ball = match.after(goal.actions).state.ball
    return goal if dist(at_mm, ball) < SHORTEST_MM < dist(match.state.ball, ball) else None


def _accept(at_mm: Point) -> Json:
    return {"do": "correct", "ball": rounded(at_mm)}
