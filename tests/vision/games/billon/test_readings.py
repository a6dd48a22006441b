"""How clearly a flick must lead before it is called."""

import pytest

from referee.board import load_board
from referee.match import Match
from tests.vision.games.billon.games import CENTRE, GOAL, OPEN_PITCH, TO_SHOOT
from vision.games.billon.explanations import Explanation, How
from vision.games.billon.moves import Move
from vision.games.billon.readings import judge
from vision.games.billon.trail import Fix
from vision.reports import Proposal, Question

MATCH = Match.on(load_board("billon"), {"cross_by_colour": False}).after(
    [{"do": "start", "team": "home"}, *TO_SHOOT]
)


@pytest.mark.parametrize(
    ("end_mm", "is_seen", "score", "lead", "event"),
    [
        ((290, 70), True, 20, 3, Proposal),
        ((290, 70), True, 1, 3, Question),
        ((290, 70), True, 1, 4.5, Proposal),
        (GOAL, True, 20, 3, Question),
        (GOAL, True, 20, 4.5, Proposal),
        (GOAL, True, 2, 4.5, Question),
        ((270, 400), False, 20, 3, Question),
        ((270, 400), False, 20, 4.5, Proposal),
    ],
)
def test_a_goal_and_an_end_or_way_that_was_not_seen_need_a_clearer_lead(end_mm, is_seen, score, lead, event):
    flick = Explanation(
        How.FLICKED if is_seen else How.FLICKED_OUT, score, (OPEN_PITCH, OPEN_PITCH, end_mm), 0, 1
    )
    carry = Explanation(How.CARRIED, score - lead, (OPEN_PITCH,), 0, 1)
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
    flick = Explanation(How.FLICKED, 30, (CENTRE, (290, 135), (290, 104)), 0, 1, may_be_two=at_a_hand)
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
