from dataclasses import replace
from itertools import product

import pytest

from vision.games.billon.die import Landing
from vision.games.billon.landings import Landings
from vision.games.billon.rolls import judge_roll
from vision.games.billon.throws import THROWN_LEAD, Absence, Arrival, lead_of_a_throw
from vision.reports import Proposal
from vision.sighting import Sighting

FACES = ["red", "blue", "green"]


def put_down(colour, turned, stop_t):
    lead = lead_of_a_throw(Arrival.AT_FINGERTIPS, Absence.AWAY, turned)
    return Landing(Sighting(f"die:{colour}", (0, 0), (0, 0), 1, 0.95), (0, 0), lead, turned, 0, stop_t)


def test_a_die_is_called_at_once_only_if_it_has_been_away_and_no_fingertips_left_it():
    called = {
        (arrival, absence)
        for arrival, absence, turned in product(Arrival, Absence, (True, False, None))
        if lead_of_a_throw(arrival, absence, turned) > THROWN_LEAD
    }
    assert {arrival for arrival, _ in called} == {
        Arrival.ALONE,
        Arrival.TUMBLING,
        Arrival.AMID_MOVEMENT,
        Arrival.AT_AN_ARM,
    }
    assert Absence.STIRRED not in {absence for _, absence in called}


@pytest.mark.parametrize(("then", "is_called"), [("red", True), ("blue", False)])
def test_a_flick_settles_two_doubtful_landings_only_if_they_show_one_face(then, is_called):
    landings = Landings()
    assert landings.roll(put_down("red", True, 1)) is None
    assert landings.roll(put_down(then, then != "red", 2)) is None
    event = judge_roll(landings.settle(True, 0), FACES)
    assert isinstance(event, Proposal) is is_called
    assert event.guess == ({"do": "roll", "colour": "red"},)


@pytest.mark.parametrize(("later_s", "is_asked"), [(0.15, True), (0.8, False)])
def test_another_face_just_after_the_call_means_that_the_die_may_have_been_read_as_it_tumbled(
    later_s, is_asked
):
    def alone(colour, absence, stop_t):
        return replace(put_down(colour, True, stop_t), lead=lead_of_a_throw(Arrival.ALONE, absence, True))

    landings = Landings()
    assert landings.roll(alone("red", Absence.AWAY, 1))
    assert landings.outdoes_the_roll(alone("blue", Absence.STIRRED, 1 + later_s)) is is_asked
