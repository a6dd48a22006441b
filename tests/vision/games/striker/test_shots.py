from dataclasses import replace

import pytest

from tests.vision.games.striker.games import (
    AT_LONG_SHOT,
    AT_SHOOTOUT,
    AT_SHOT,
    AT_SUPER_POINT,
    ball,
    cards,
    lay,
    shoot,
    taught_board,
    time,
    watched,
)
from tests.vision.seen import asked, labels
from vision.sighting import Sighter

WITH_SUPER_SHOT = [
    *AT_SUPER_POINT,
    {"do": "bonus", "pick": "super_shot"},
    time(2),
    cards("dribble", "pass"),
    ball("e1"),
]


def test_a_goal_is_called_when_the_card_is_turned_and_the_kick_off_is_no_move():
    game, table = watched(AT_SHOT)
    table.lay_shot("right")
    table.place_keepers("left", "centre")
    assert game.run(0.5).actions == []
    table.turn_shot()
    seen = game.run(0.5)
    assert seen.actions == [shoot("right", "left", "centre")] and seen.calls == ["goal"]
    assert seen.hint.to_mm == table.layout.square("d2").at_mm
    table.tidy()
    seen = game.run(0.5)
    assert not seen.actions and not seen.questions and not seen.hint


def test_a_keeper_that_slides_after_the_turn_counts_where_it_stood():
    game, table = watched(AT_SHOT)
    table.lay_shot("centre")
    table.place_keepers("left")
    with table.meanwhile():
        table.turn_shot()
    table.wait(0.9)
    table.slide_keeper("left", "centre")
    seen = game.run()
    assert seen.actions == [shoot("centre", "left")] and not seen.questions


def test_a_keeper_that_slides_before_the_turn_counts_where_it_ends():
    game, table = watched(AT_SHOT)
    table.lay_shot("centre")
    table.place_keepers("left")
    table.slide_keeper("left", "centre")
    table.turn_shot()
    assert game.run().calls == ["save"]


def test_something_unknown_in_the_goal_is_a_question_and_no_goal():
    game, table = watched(AT_SHOT)
    table.lay_shot("left")
    table.drop(table.layout.goals_mm.away.left)
    table.turn_shot()
    seen = game.run()
    assert labels(seen.questions[0]) == ["it_was_saved", "it_was_a_goal"]


@pytest.mark.parametrize(
    ("confidence", "guess"), [(0.95, "it_was_a_goal"), (0.6, "no_shot_taken"), (0.4, "lay_it_again")]
)
def test_a_goal_is_the_best_guess_only_if_the_shot_card_was_read_for_sure(monkeypatch, confidence, guess):
    def faintly(*given, surest=Sighter.surest):
        card = surest(*given)
        return card and replace(card, confidence=confidence)

    monkeypatch.setattr(Sighter, "surest", faintly)
    game, table = watched(AT_SHOT)
    lay(table, "left", "home", table.layout.card_slots_mm.home)
    seen = game.run(6)
    assert labels(seen.questions[0])[0] == guess
    assert game.match.state.score.home == (guess == "it_was_a_goal")


def test_a_shot_waits_for_an_arm_to_leave_the_goal():
    game, table = watched(AT_SHOT)
    table.lay_shot("left")
    table.place_keepers("left")
    with table.meanwhile():
        table.cover(table.layout.goals_mm.away.left, 1.5)
    table.wait(0.3)
    table.turn_shot()
    seen = game.run(2)
    assert seen.calls == ["save"] and not seen.questions


def test_too_many_keepers_are_pointed_out_before_the_turn_and_refused_after():
    game, table = watched(WITH_SUPER_SHOT)
    table.lay_shot("left", super_shot=True)
    table.place_keepers("left", "right")
    assert game.run(0.5).hint.say.values == {"count": 1}
    table.turn_shot()
    assert game.run(0.5).calls == ["refused"]
    table.take(table.keepers["right"])
    assert game.run(0.5).actions == [shoot("left", "left", super=True)]


def test_a_shot_does_not_wait_for_the_slot_of_a_super_shot_that_nobody_holds():
    game, table = watched(AT_SHOT)
    table.lay_shot("right")
    table.place_keepers("left", "centre")
    with table.meanwhile():
        finger = table.reach(table.layout.super_shot_slot_mm, "point", from_deg=180)
        table.move_hand(finger, table.near(finger.last.at_mm, 4), finger.last.lift_mm, 5)
    table.wait(0.6)
    table.turn_shot()
    assert game.run(0.8).actions == [shoot("right", "left", "centre")]


def test_without_its_slot_the_super_shot_is_asked_about():
    game, table = watched(WITH_SUPER_SHOT, taught_board())
    table.shoot("left", ["right"])
    seen = game.run()
    assert asked(seen) == ["was_it_super"] and seen.actions == [shoot("left", "right", super=True)]


def test_a_long_shot_is_taken_at_the_long_goal():
    game, table = watched(AT_LONG_SHOT)
    table.shoot("left", ["left"])
    seen = game.run()
    assert seen.actions == [shoot("left", "left")] and seen.calls == ["save"]


def test_going_on_declines_a_long_shot_even_if_the_clock_is_forgotten():
    game, table = watched(AT_LONG_SHOT)
    table.show("feint", "pass")
    seen = game.run()
    assert seen.actions == [{"do": "play_on"}, cards("feint", "pass")] and not seen.questions


def test_the_shoot_out_is_tossed_for_and_taken_in_turn():
    game, table = watched(AT_SHOOTOUT, settings={"turns": 1})
    table.toss("away")
    table.shoot("left", ["right"])
    table.tidy()
    table.shoot("left", ["left"])
    seen = game.run()
    assert seen.calls == ["kick_off", "goal", "save"] and not seen.questions
    assert game.match.state.kicks == (("away", True), ("home", False))
