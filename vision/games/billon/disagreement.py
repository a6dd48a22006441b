"""A puck that lies elsewhere than the referee has it."""

from dataclasses import dataclass
from math import dist
from typing import Any

from referee.billon.layout import BillonLayout
from referee.geometry import Point, inside
from referee.inputs import Json
from referee.match import Match
from referee.messages import Message
from vision.games.billon import wording
from vision.games.billon.flight import SHORTEST_MM, Fix, onto
from vision.games.billon.journey import Move
from vision.games.billon.measuring import Ruler
from vision.games.billon.readings import evidence_of, flick_to, judge, rounded
from vision.reports import Answer, Evidence, Proposal, Question

ASK_AFTER_S = 6.0
"""How long a hint to put the puck back goes unheeded before it becomes a question."""
RESTART_ASK_AFTER_S = 20.0
"""The same at a restart, where a goal is first celebrated."""


@dataclass
class Disagreement:
    say: Message
    ask_after_s: float
    move: Move | None = None
    """The move that caused it, unless it was the referee who moved."""
    asked: bool = False


def which_is_right(
    match: Match[Any], rest: Fix, move: Move | None, likely_flick: bool = False
) -> Question | None:
    """Offers to put the puck back or to accept the table. None if the table cannot be accepted."""
    layout: BillonLayout = match.rules.layout
    answers = [Answer(wording.PUT_BACK)]
    if move and match.state.awaiting == "flick":
        flick = flick_to(rest.at_mm, move.start.at_mm, layout)
        answers.insert(0 if likely_flick else 1, Answer(wording.WAS_A_FLICK, (flick,)))
        if out := as_restart(rest.at_mm, move.start.at_mm, layout):
            answers.append(out)
    if (
        match.state.period == "play"
        and inside(rest.at_mm, layout.pitch_mm)
        and not layout.goal_at(rest.at_mm)
    ):
        answers.append(Answer(wording.ACCEPT_TABLE, (_accept(rest.at_mm),)))
    path_mm = (match.state.ball, rest.at_mm)
    evidence = evidence_of(move, rest.at_mm) if move else Evidence(rest.t - 1, rest.t, rest.at_mm, path_mm)
    return Question(wording.DISAGREE, tuple(answers), evidence) if len(answers) > 1 else None


def does_it_count(match: Match[Any], move: Move, ruler: Ruler, playing_on: bool) -> Question:
    """For a flick from the wrong place. Players who keep `playing_on` have accepted the table."""
    accept = _accept(onto(move.start.at_mm, match.rules.layout.pitch_mm))
    before = (accept,) if match.state.period == "play" else ()
    reading = judge(move, match.after(before), ruler)
    flicks = (reading.action,) if isinstance(reading, Proposal) else reading.answers[0].actions
    answers = Answer(wording.PUT_BACK), Answer(wording.COUNT_IT, (*before, *flicks))
    return Question(wording.WRONG_PLACE, answers[::-1] if playing_on else answers, reading.evidence)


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


def _accept(at_mm: Point) -> Json:
    return {"do": "correct", "ball": rounded(at_mm)}
