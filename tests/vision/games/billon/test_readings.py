"""How clearly a flick must lead before it is called."""

import pytest

from referee.board import load_board
from referee.match import Match
from tests.vision.games.billon.games import CENTRE, GOAL, OPEN_PITCH, RED_HOLE, TO_SHOOT
from vision.games.billon.explanations import Explanation, How
from vision.games.billon.moves import Move
from vision.games.billon.readings import judge
from vision.games.billon.trail import CIRCLE, Fix
from vision.reports import Proposal, Question

MATCH = Match.on(load_board("billon"), {"cross_by_colour": False}).after(
    [{"do": "start", "team": "home"}, *TO_SHOOT]
)


@pytest.mark.parametrize(
    ("end_mm", "is_seen", "lead", "event"),
    [
        ((290, 70), True, 3, Proposal),
        ((290, 70), True, 2, Question),
        (GOAL, True, 4.5, Question),
        (GOAL, True, 5, Proposal),
        ((270, 400), False, 3, Question),
        ((270, 400), False, 4.5, Proposal),
    ],
)
def test_a_goal_and_an_end_or_way_that_was_not_seen_need_a_clearer_lead(end_mm, is_seen, lead, event):
    flick = Explanation(
        How.FLICKED if is_seen else How.FLICKED_OUT, 20, (OPEN_PITCH, OPEN_PITCH, end_mm), 0, 1
    )
    carry = Explanation(How.CARRIED, 20 - lead, (OPEN_PITCH,), 0, 1)
    rest = Fix(1, end_mm, 0.3, 5.5) if is_seen else None
    assert isinstance(judge(Move.weighed(Fix(0, OPEN_PITCH, 1, 5.5), rest, [flick, carry], 1), MATCH), event)


@pytest.mark.parametrize(("score", "event"), [(20, Proposal), (-3, Question)])
def test_a_bounce_beyond_the_line_is_an_out_only_if_the_slide_was_well_seen(score, event):
    flick = Explanation(How.FLICKED, score, (OPEN_PITCH, (280, 230), (290, 70)), 0, 1)
    move = Move.weighed(Fix(0, OPEN_PITCH, 1, 5.5), Fix(1, (290, 70), 0.3, 5.5), [flick], 1)
    reading = judge(move, MATCH.previous)
    assert isinstance(reading, event)
    assert ("out_mm" in reading.guess[0]) is (event is Proposal)


@pytest.mark.parametrize(("at_a_hand", "flicks"), [(True, [2, 1]), (False, [1])])
def test_a_slide_that_turns_at_a_hand_may_have_been_two_flicks(at_a_hand, flicks):
    stopover_mm = (290, 135) if at_a_hand else None
    flick = Explanation(How.FLICKED, 30, (CENTRE, (290, 135), (290, 104)), 0, 1, stopover_mm=stopover_mm)
    move = Move.weighed(Fix(0, CENTRE, 1, 5.5), Fix(1, (290, 104), 0.3, 5.5), [flick], 1)
    reading = judge(move, MATCH.previous)
    answers = [reading.guess] if isinstance(reading, Proposal) else [one.actions for one in reading.answers]
    assert [len(actions) for actions in answers] == flicks


@pytest.mark.parametrize(
    ("past_mm", "labels"),
    [(0.1, ["past_halfway", "short_of_halfway"]), (-0.1, ["short_of_halfway", "past_halfway"]), (1, [])],
)
def test_a_stop_on_the_halfway_line_is_asked_about_since_it_decides_who_may_shoot(past_mm, labels):
    rest = Fix(1, (CENTRE[0] + past_mm, 60), 0.3, 5.5)
    flick = Explanation(How.FLICKED, 30, (CENTRE, CENTRE, rest.at_mm), 0, 1)
    reading = judge(Move.weighed(Fix(0, CENTRE, 1, 5.5), rest, [flick], 1), MATCH.previous)
    answers = reading.answers if isinstance(reading, Question) else ()
    assert [one.label.code for one in answers] == labels
    may_shoot = [MATCH.rules.may_shoot(MATCH.previous.after(one.actions).state) for one in answers]
    assert may_shoot == [label == "past_halfway" for label in labels]


def flicked(start_mm, end_mm, error_mm=0.3, shape=CIRCLE):
    """What is made of a straight flick from the referee's spot, whose stop was seen."""
    flick = Explanation(How.FLICKED, 30, (start_mm, start_mm, end_mm), 0, 1)
    rest = Fix(1, end_mm, error_mm, 5.5, error_shape=shape)
    move = Move.weighed(Fix(0, start_mm, 1, 5.5), rest, [flick], 1)
    return judge(move, MATCH.after([{"do": "correct", "ball": list(start_mm)}]))


@pytest.mark.parametrize(
    ("beyond_mm", "event"), [(-1, Proposal), (-0.3, Question), (0.3, Question), (1, Proposal)]
)
def test_a_goal_is_denied_with_as_much_care_as_it_is_given(beyond_mm, event):
    radius_mm = MATCH.rules.layout.ends.away.goal_diameter_mm / 2
    assert isinstance(flicked(OPEN_PITCH, (GOAL[0] - radius_mm - beyond_mm, GOAL[1]), error_mm=0.2), event)


@pytest.mark.parametrize(("shape", "event"), [((1j, 0.3), Proposal), ((1, 0.3j), Question)])
def test_only_the_error_across_a_rim_puts_a_stop_beside_it_in_doubt(shape, event):
    hole = MATCH.rules.layout.hole_at(RED_HOLE)
    beside_mm = (hole.at_mm[0] + hole.diameter_mm / 2 + 0.3, hole.at_mm[1])
    assert isinstance(flicked(OPEN_PITCH, beside_mm, 0.5, shape), event)


def test_at_a_goal_the_error_counts_in_full_in_every_direction():
    radius_mm = MATCH.rules.layout.ends.away.goal_diameter_mm / 2
    assert isinstance(flicked(OPEN_PITCH, (GOAL[0] - radius_mm + 0.6, GOAL[1]), 0.5, (1j, 0.3)), Question)


def test_the_players_are_asked_where_a_slide_along_the_touchline_crossed_it():
    line_mm = MATCH.rules.layout.pitch_mm[1]
    question = flicked((210, line_mm + 0.6), (350, line_mm - 0.6))
    marked, before, after = (one.actions[0]["out_mm"][0] for one in question.answers)
    assert question.ask.code == "where_crossed"
    assert marked == pytest.approx(280, abs=0.1)
    assert before < marked - 15 and after > marked + 15


def test_a_slide_across_the_touchline_is_out_where_it_crossed():
    line_mm = MATCH.rules.layout.pitch_mm[1]
    assert flicked((210, line_mm + 30), (330, line_mm - 10)).action["out_mm"] == [300, line_mm]


def test_a_slide_that_fits_worse_than_chance_is_asked_about_and_may_have_been_two():
    flick = Explanation(How.FLICKED, -3, (CENTRE, CENTRE, (220, 70)), 0, 1)
    move = Move.weighed(Fix(0, CENTRE, 1, 5.5), Fix(1, (220, 70), 0.3, 5.5), [flick], 1)
    assert [len(one.actions) for one in judge(move, MATCH.previous).answers] == [1, 2, 0]


@pytest.mark.parametrize(("score", "event"), [(8, Proposal), (2.5, Question)])
def test_a_blast_that_was_barely_seen_is_asked_about_however_badly_all_else_fits(score, event):
    blast = Explanation(How.FLICKED_OUT, score, (OPEN_PITCH, OPEN_PITCH, (270, 400)), 0, 1)
    assert isinstance(judge(Move.weighed(Fix(0, OPEN_PITCH, 1, 5.5), None, [blast], 1), MATCH), event)
