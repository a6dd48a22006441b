"""From a measured flick to a proposal, or to a question where the readings would be ruled differently."""

from collections.abc import Iterable, Iterator
from math import cos, dist, sin, tau
from typing import Any

from referee.billon.layout import BillonLayout
from referee.geometry import Point, inside
from referee.inputs import Json
from referee.match import Match
from referee.messages import Message
from vision.billon import wording
from vision.billon.flight import OFF_LINE_MM, Flight, beyond_mm, crossing
from vision.billon.journey import OUT_MM, How, Move, path_of
from vision.reports import Answer, Evidence, Proposal, Question

ERROR_MM = 1.2
"""How far a clearly seen puck at rest may be from where it is measured."""
FAINT_ERROR_MM = 3.0
CLEAR_SCORE = 0.3
LEAD_IN_S = 0.5
"""A replay starts this long before the puck moves."""
MOST_ANSWERS = 4


def judge(move: Move, match: Match[Any]) -> Proposal | Question:
    """The flick that `move` was, in a match that awaits one."""
    layout: BillonLayout = match.rules.layout
    flight = move.flight
    if flight and move.how is How.VANISHED:
        ask, error_mm = wording.WHERE_STOPPED, flight.stop_mm()[1]
        flicks = list(_unseen_ends(flight, layout))
    elif flight and beyond_mm(flight.last.at_mm, layout.pitch_mm) > OUT_MM:
        ask, error_mm = wording.WHICH_LINE, OFF_LINE_MM
        flicks = list(_crossings(flight, layout))
    else:
        ask, error_mm = wording.CLOSE_CALL, ERROR_MM if move.end.score > CLEAR_SCORE else FAINT_ERROR_MM
        flicks = [flick_to(at_mm, move.start.at_mm, layout) for at_mm in _about(move.end.at_mm, error_mm)]
    flicks = _ruled_differently(flicks, match)
    evidence = evidence_of(move, _place(flicks[0]), error_mm)
    if move.how is How.VANISHED and "rest_mm" in flicks[0]:
        answers = [*_answers(flicks, layout)[: MOST_ANSWERS - 1], Answer(wording.NO_FLICK)]
        guessed = flight is not None and len(flight.fixes) > 2
        if len(flicks) > 1 or layout.goal_at(_place(flicks[0])) or not guessed or error_mm > 2 * OFF_LINE_MM:
            return Question(ask, tuple(answers if guessed else answers[::-1]), evidence)
    if len(flicks) > 1:
        ask = wording.WHICH_LINE if all("out_mm" in flick for flick in flicks) else ask
        return Question(ask, tuple(_answers(flicks, layout)[:MOST_ANSWERS]), evidence)
    return Proposal(flicks[0], evidence)


def evidence_of(move: Move, at_mm: Point, error_mm: float = ERROR_MM) -> Evidence:
    left_t = max(move.start.t, move.flight.fixes[1].t - LEAD_IN_S) if move.flight else move.start.t
    return Evidence(left_t - LEAD_IN_S, move.end.t, at_mm, path_of(move), error_mm)


def flick_to(end_mm: Point, start_mm: Point, layout: BillonLayout) -> Json:
    if inside(end_mm, layout.pitch_mm):
        return {"do": "flick", "rest_mm": rounded(end_mm)}
    return {"do": "flick", "out_mm": rounded(crossing(start_mm, end_mm, layout.pitch_mm))}


def rounded(at_mm: Point) -> list[float]:
    return [round(at_mm[0], 1), round(at_mm[1], 1)]


def _about(at_mm: Point, error_mm: float) -> Iterator[Point]:
    yield at_mm
    for step in range(12):
        yield at_mm[0] + error_mm * cos(step * tau / 12), at_mm[1] + error_mm * sin(step * tau / 12)


def _crossings(flight: Flight, layout: BillonLayout) -> Iterator[Json]:
    """Where the line was crossed, by the first fix well beyond it, since the puck may bounce there."""
    beyond = next(
        (fix for fix in flight.fixes if beyond_mm(fix.at_mm, layout.pitch_mm) > 3 * OUT_MM), flight.last
    )
    for at_mm in _about(beyond.at_mm, ERROR_MM if beyond.score > CLEAR_SCORE else FAINT_ERROR_MM):
        yield {"do": "flick", "out_mm": rounded(crossing(flight.start.at_mm, at_mm, layout.pitch_mm))}


def _unseen_ends(flight: Flight, layout: BillonLayout) -> Iterator[Json]:
    stop_mm, error_mm = flight.stop_mm()
    for share in (0, -0.25, 0.25, -0.5, 0.5, -1, 1):
        along_mm = max(stop_mm + share * error_mm, flight.length_mm)
        aside_mm = FAINT_ERROR_MM * along_mm / flight.length_mm
        for at_mm in _about(flight.point_at(along_mm), aside_mm):
            yield flick_to(at_mm, flight.start.at_mm, layout)


def _ruled_differently(flicks: Iterable[Json], match: Match[Any]) -> list[Json]:
    """The first flick for each outcome. Places count only where the rules move the puck far."""
    first: dict[object, Json] = {}
    for flick in flicks:
        ruling = match.play(flick)
        state = ruling.match.state
        restart = state.ball if dist(state.ball, _place(flick)) > OFF_LINE_MM else None
        outcome = (state.score, state.shootout, state.attacker, state.awaiting, restart)
        first.setdefault(outcome, flick)
    return list(first.values())


def _place(flick: Json) -> Point:
    x, y = flick.get("rest_mm") or flick["out_mm"]
    return x, y


def _answers(flicks: list[Json], layout: BillonLayout) -> list[Answer]:
    return [Answer(_label(flick, layout), (flick,)) for flick in flicks]


def _label(flick: Json, layout: BillonLayout) -> Message:
    at_mm = _place(flick)
    if "out_mm" in flick:
        left, top, right, bottom = layout.pitch_mm
        at_an_end = min(at_mm[0] - left, right - at_mm[0]) <= min(at_mm[1] - top, bottom - at_mm[1])
        return wording.OVER_GOAL_LINE if at_an_end else wording.OVER_TOUCHLINE
    if layout.goal_at(at_mm):
        return wording.IN_GOAL
    hole = layout.hole_at(at_mm)
    return wording.in_hole(hole.colour) if hole else wording.ON_PITCH
