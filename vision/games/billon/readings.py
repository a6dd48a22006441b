"""From a measured flick to a proposal, or to a question where the readings would be ruled differently."""

from collections.abc import Iterable, Iterator
from math import cos, dist, sin, tau
from typing import Any

from referee.billon.layout import BillonLayout
from referee.geometry import Point, inside
from referee.inputs import Json
from referee.match import Match
from referee.messages import Message
from vision.games.billon import wording
from vision.games.billon.flight import OFF_LINE_MM, Flight, beyond_mm, crossing
from vision.games.billon.journey import OUT_MM, How, Move, path_of
from vision.games.billon.measuring import Ruler
from vision.reports import Answer, Evidence, Proposal, Question

LEAD_IN_S = 0.5
"""A replay starts this long before the puck moves."""
MOST_READINGS = 3


def judge(move: Move, match: Match[Any], ruler: Ruler) -> Proposal | Question:
    """The flick that `move` was, in a match that awaits one."""
    layout: BillonLayout = match.rules.layout
    if move.flight and _left_the_pitch(move, move.flight, layout):
        flicks = _ruled_differently(_crossings(move.flight, layout, ruler), match)
        return _decide(wording.WHICH_LINE, flicks, move, OFF_LINE_MM, layout)
    if move.flight and move.how is How.VANISHED:
        return _judge_unseen_stop(move, move.flight, match)
    for place in ruler.measures(move.end):
        ends_mm = _about(place.at_mm, place.error_mm)
        flicks = _ruled_differently((flick_to(at_mm, move.start.at_mm, layout) for at_mm in ends_mm), match)
        if len(flicks) == 1:
            break
    return _decide(wording.CLOSE_CALL, flicks, move, place.error_mm, layout)


def _decide(
    ask: Message, flicks: list[Json], move: Move, error_mm: float, layout: BillonLayout
) -> Proposal | Question:
    evidence = evidence_of(move, _place(flicks[0]), error_mm)
    if len(flicks) == 1:
        return Proposal(flicks[0], evidence)
    return Question(ask, tuple(_answers(flicks, layout)), evidence)


def _judge_unseen_stop(move: Move, flight: Flight, match: Match[Any]) -> Proposal | Question:
    """A goal that was not seen is always asked about; any other stop, unless the slide leaves no doubt."""
    layout: BillonLayout = match.rules.layout
    flicks = _ruled_differently(_unseen_ends(flight, move.hidden, layout), match)
    at_mm, error_mm = _place(flicks[0]), flight.stop_mm()[1]
    evidence = evidence_of(move, at_mm, error_mm)
    if flight.is_sure and len(flicks) == 1 and error_mm < 2 * OFF_LINE_MM and not layout.goal_at(at_mm):
        return Proposal(flicks[0], evidence)
    answers, no_flick = _answers(flicks, layout), Answer(wording.NO_FLICK)
    return Question(
        wording.WHERE_STOPPED, (*answers, no_flick) if flight.is_sure else (no_flick, *answers), evidence
    )


def _left_the_pitch(move: Move, flight: Flight, layout: BillonLayout) -> bool:
    """It was seen outside, or it was heading there with no hand in the way."""
    if beyond_mm(flight.last.at_mm, layout.pitch_mm) > OUT_MM:
        return True
    stop_mm = flight.point_at(flight.stop_mm()[0])
    return move.how is How.VANISHED and not move.hidden and beyond_mm(stop_mm, layout.pitch_mm) > OUT_MM


def evidence_of(move: Move, at_mm: Point, error_mm: float = 0) -> Evidence:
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


def _crossings(flight: Flight, layout: BillonLayout, ruler: Ruler) -> Iterator[Json]:
    """Where the line was crossed, by the first fix well beyond it, since the puck may bounce there."""
    beyond = flight.last
    for fix in flight.fixes[:0:-1]:
        if beyond_mm(fix.at_mm, layout.pitch_mm) < 3 * OUT_MM:
            break
        beyond = fix
    for at_mm in _about(beyond.at_mm, ruler.roughly(beyond).error_mm):
        yield {"do": "flick", "out_mm": rounded(crossing(flight.start.at_mm, at_mm, layout.pitch_mm))}


def _unseen_ends(flight: Flight, hidden: bool, layout: BillonLayout) -> Iterator[Json]:
    stop_mm, error_mm = flight.stop_mm()
    out = {"do": "flick", "out_mm": rounded(crossing(flight.start.at_mm, flight.last.at_mm, layout.pitch_mm))}
    if not (flight.is_sure or hidden):
        yield out  # One fix says little of its speed, and it is nowhere on the pitch.
    for share in (0, -0.25, 0.25, -0.5, 0.5, -1, 1):
        along_mm = max(stop_mm + share * error_mm, flight.length_mm)
        aside_mm = OFF_LINE_MM / 2 * along_mm / flight.length_mm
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
    return [Answer(_label(flick, layout), (flick,)) for flick in flicks[:MOST_READINGS]]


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
