"""From a flick to a proposal, or to a question where its readings would be ruled differently."""

from collections.abc import Iterable, Iterator
from math import cos, dist, log, sin, tau
from typing import Any

from referee.billon.layout import BillonLayout
from referee.geometry import Point, inside, other
from referee.inputs import Json
from referee.match import Match
from referee.messages import Message
from vision.games.billon import wording
from vision.games.billon.explanations import CLEAR_LEAD, SURE_LEAD, WELL_SEEN, Explanation, How
from vision.games.billon.moves import Move
from vision.games.billon.pitch import ON_THE_SPOT_MM, OUT_MM, beyond_mm, crossing
from vision.games.billon.trail import CIRCLE, Ellipse, Fix
from vision.reports import Answer, Event, Evidence, Proposal, Question

LEAD_IN_S = 0.7
"""A replay starts this long before the puck moves."""
MOST_READINGS = 3
SAME_PLACE_MM = 4.0
"""Readings this close together are one place to the players."""
WORST_ERROR = 2.0
"""A place is seldom out by more than this many times its stated error. A goal is given, or denied, only if it
would be even then. That has misjudged about one in 10,000 simulated plays."""
GOAL_LEAD = SURE_LEAD + log(2)
"""For giving or denying a goal. A simulated push or carry ends there twice as often as a flick does."""
MISFIT_MM = 1.4
"""A rim that is fitted to a wall or a shadow can be out by this much more."""


def is_close(move: Move, match: Match[Any]) -> bool:
    """Whether the ruling could hang on a finer measure of the place where the puck was seen to stop."""
    if not (move.rest and move.flicks[0].how is How.FLICKED):
        return False
    layout = match.rules.layout
    places = _about(move.rest.at_mm, WORST_ERROR * move.rest.error_mm + MISFIT_MM)
    flicks = [_flick_along(move.flicks[0], at_mm, layout) for at_mm in places]
    grazed_a_line = any(dist(_place(flick), _place(flicks[0])) > SAME_PLACE_MM for flick in flicks)
    return grazed_a_line or len(_ruled_differently(flicks, match)) > 1


def judge(move: Move, match: Match[Any]) -> Event:
    """The flick that `move` was, in a match that awaits one."""
    layout: BillonLayout = match.rules.layout
    best = move.flicks[0]
    # A slide that fits clearly worse than chance is not what happened, however badly a hand's move fits.
    fits = best.score > -CLEAR_LEAD
    if move.rest and best.how is How.FLICKED:
        ask, places_mm = wording.CLOSE_CALL, _possible_places(move.rest, layout)
        error_mm = max(dist(at_mm, move.rest.at_mm) for at_mm in places_mm)
        is_sure = fits and move.lead > lead_at_stake(move.rest, layout)
        readings = [_flick_along(best, at_mm, layout) for at_mm in places_mm]
        if best.score < WELL_SEEN:  # Its bounce may rest on one fix of something else.
            readings.insert(0, flick_to(move.rest.at_mm, move.start.at_mm, layout))
    else:
        ends = [
            (one, at_mm) for one in _outermost(move.flicks) for at_mm in _about(one.path_mm[-1], one.aside_mm)
        ]
        readings = [_flick_along(one, at_mm, layout) for one, at_mm in ends]
        error_mm = max(dist(_place(readings[0]), _place(reading)) for reading in readings)
        is_out = all("out_mm" in reading for reading in readings)
        ask = wording.WHICH_LINE if is_out else wording.WHERE_STOPPED
        # A goal that was not seen is always asked about.
        is_foretold = best.score > WELL_SEEN and error_mm < 2 * SAME_PLACE_MM
        is_sure = is_out or (is_foretold and not layout.goal_at(_place(readings[0])))
        is_sure &= min(move.lead, best.score) > SURE_LEAD  # It has to beat chance too, which scores 0.
    flicks = _ruled_differently(readings, match)
    ask = wording.WHICH_LINE if all("out_mm" in flick for flick in flicks) else ask
    evidence = evidence_of(move, _place(flicks[0]), error_mm)
    if is_sure and len(flicks) == 1 and move.is_surely_a_flick:
        if elsewhere := _other_throw_ins(move, readings, layout):
            marked = Answer(wording.AT_THE_MARK, (flicks[0],))
            return Question(wording.WHERE_CROSSED, (marked, *elsewhere), evidence)
        # The stopover is known only roughly. Had it been in a hole, the players would not have flicked on.
        vias_mm = (best.stopover_mm, move.start.at_mm) if best.stopover_mm else ()
        twice = next(filter(None, (as_two_flicks(via_mm, flicks[0], match) for via_mm in vias_mm)), None)
        if not twice:
            return Proposal(flicks[0], evidence)
        return Question(wording.HOW_MANY, (twice, Answer(wording.WAS_A_FLICK, (flicks[0],))), evidence)
    answers = _answers(flicks[:MOST_READINGS], match)
    if not fits:
        answers += filter(None, [as_two_flicks(move.start.at_mm, flicks[0], match)])
    if len(flicks) == 1 or ask is wording.WHERE_STOPPED or not move.is_surely_a_flick:
        answers.append(Answer(wording.NO_FLICK))
    return Question(wording.WHERE_STOPPED if len(flicks) == 1 else ask, tuple(answers), evidence)


def lead_at_stake(rest: Fix, layout: BillonLayout) -> float:
    """The lead that it takes to call a move that ends there a flick, or none. A goal needs most."""
    return GOAL_LEAD if layout.goal_at(rest.at_mm) else 0


def other_rulings(rest: Fix, match: Match[Any]) -> list[Answer]:
    """Of a straight flick that stopped on a rim or a line: how else it could be ruled than as measured."""
    layout: BillonLayout = match.rules.layout
    places = _possible_places(rest, layout)
    flicks = _ruled_differently((flick_to(at_mm, match.state.ball, layout) for at_mm in places), match)
    return _answers(flicks[:MOST_READINGS], match)[1:]


def as_two_flicks(via_mm: Point, flick: Json, match: Match[Any]) -> Answer | None:
    """The flick after an earlier one to `via_mm`, if the turn would go on after either alone."""
    first = flick_to(via_mm, match.state.ball, match.rules.layout)
    goes_on = all(match.after((one,)).state.awaiting == "flick" for one in (first, flick))
    return Answer(wording.TWO_FLICKS, (first, flick)) if goes_on else None


def _other_throw_ins(move: Move, readings: list[Json], layout: BillonLayout) -> list[Answer]:
    """Of a slide along the touchline: the ends of the stretch where it may have crossed, if far off."""
    if label_of(readings[0], layout) is not wording.OVER_TOUCHLINE:
        return []
    start, marked_mm = move.start, _place(readings[0])
    if move.rest and not inside(move.rest.at_mm, layout.pitch_mm):
        starts_mm = _about(start.at_mm, start.error_mm)
        readings = readings + [flick_to(move.rest.at_mm, at_mm, layout) for at_mm in starts_mm]
    outs = sorted(readings, key=lambda out: dist(_place(out), start.at_mm))
    ends = (wording.BEFORE_THE_MARK, outs[0]), (wording.AFTER_THE_MARK, outs[-1])
    return [Answer(label, (out,)) for label, out in ends if dist(_place(out), marked_mm) > ON_THE_SPOT_MM]


def _answers(flicks: list[Json], match: Match[Any]) -> list[Answer]:
    """Two readings that would have the same label differ by the halfway line."""
    layout: BillonLayout = match.rules.layout
    labels, answers = [label_of(flick, layout) for flick in flicks], []
    for flick, label in zip(flicks, labels, strict=True):
        is_past = layout.half_at(_place(flick)) == other(match.state.attacker)
        by_half = wording.PAST_HALFWAY if is_past else wording.SHORT_OF_HALFWAY
        answers.append(Answer(by_half if "rest_mm" in flick and labels.count(label) > 1 else label, (flick,)))
    return answers


def evidence_of(move: Move, at_mm: Point, error_mm: float = 0) -> Evidence:
    path_mm = (*move.best.path_mm[: 2 if move.rest and move.best.how is How.FLICKED else 1], at_mm)
    return Evidence(move.best.left_t - LEAD_IN_S, move.t, at_mm, path_mm, error_mm)


def _possible_places(rest: Fix, layout: BillonLayout) -> list[Point]:
    """As measured, and all round that at its error; at a goal, at the worst error in any direction."""
    worst_mm = list(_about(rest.at_mm, WORST_ERROR * rest.error_mm))
    is_at_a_goal = any(map(layout.goal_at, worst_mm))
    return worst_mm if is_at_a_goal else list(_about(rest.at_mm, rest.error_mm, rest.error_shape))


def _outermost(slides: list[Explanation]) -> list[Explanation]:
    """Of what may be hundreds along much the same line: the best, and a few by how far they end from it."""
    best, *others = slides
    others.sort(key=lambda one: dist(one.path_mm[-1], best.path_mm[-1]), reverse=True)
    return [best, *others[:: len(others) // (2 * MOST_READINGS) + 1][::-1]]


def _flick_along(slide: Explanation, end_mm: Point, layout: BillonLayout) -> Json:
    """A puck that bounced beyond the line is out, even if it came back."""
    start_mm, corner_mm, _ = slide.path_mm
    if slide.how is How.FLICKED and beyond_mm(corner_mm, layout.pitch_mm) > max(
        OUT_MM, beyond_mm(start_mm, layout.pitch_mm)
    ):
        return flick_to(corner_mm, start_mm, layout)
    if slide.how is How.FLICKED_OUT:
        return {"do": "flick", "out_mm": rounded(crossing(start_mm, end_mm, layout.pitch_mm))}
    return flick_to(end_mm, corner_mm if inside(corner_mm, layout.pitch_mm) else start_mm, layout)


def flick_to(end_mm: Point, start_mm: Point, layout: BillonLayout) -> Json:
    if inside(end_mm, layout.pitch_mm):
        return {"do": "flick", "rest_mm": rounded(end_mm)}
    return {"do": "flick", "out_mm": rounded(crossing(start_mm, end_mm, layout.pitch_mm))}


def rounded(at_mm: Point) -> list[float]:
    return [round(float(mm), 1) for mm in at_mm]


def _about(at_mm: Point, error_mm: float, shape: Ellipse = CIRCLE) -> Iterator[Point]:
    yield at_mm
    for step in range(12):
        off = error_mm * (shape[0] * cos(step * tau / 12) + shape[1] * sin(step * tau / 12))
        yield at_mm[0] + off.real, at_mm[1] + off.imag


def _ruled_differently(flicks: Iterable[Json], match: Match[Any]) -> list[Json]:
    """The first flick for each outcome. Of its place, only the half and a restart count."""
    first: dict[object, Json] = {}
    for flick in {_place(flick): flick for flick in flicks}.values():
        ruling = match.play(flick)
        state = ruling.match.state
        restart = state.ball if dist(state.ball, _place(flick)) > SAME_PLACE_MM else None
        may_shoot = "rest_mm" in flick and match.rules.layout.half_at(state.ball) == other(state.attacker)
        outcome = (state.score, state.shootout, state.attacker, state.awaiting, restart, may_shoot)
        first.setdefault(outcome, flick)
    return list(first.values())


def _place(flick: Json) -> Point:
    x, y = flick.get("rest_mm") or flick["out_mm"]
    return x, y


def label_of(flick: Json, layout: BillonLayout) -> Message:
    at_mm = _place(flick)
    if "out_mm" in flick:
        left, top, right, bottom = layout.pitch_mm
        at_an_end = min(at_mm[0] - left, right - at_mm[0]) <= min(at_mm[1] - top, bottom - at_mm[1])
        return wording.OVER_GOAL_LINE if at_an_end else wording.OVER_TOUCHLINE
    if layout.goal_at(at_mm):
        return wording.IN_GOAL
    hole = layout.hole_at(at_mm)
    return wording.in_hole(hole.colour) if hole else wording.ON_PITCH
