"""Cards that miss their frames, fans, idle hands, and the other habits of real play."""

import pytest

from tests.vision.games.striker.games import AT_SHOT, ball, cards, lay, lay_both, shoot, time, watched
from tests.vision.seen import asked, labels
from touchline.simulator.picture.pieces import Placement
from touchline.simulator.striker.fans import fan_of


@pytest.mark.parametrize(
    ("home_mm", "away_mm"),
    [((-25, 150), (415, 110)), ((95, 150), (300, 60)), ((240, 170), (150, 75))],
    ids=["off the board", "over goals and tracks", "each in the other's half"],
)
def test_the_two_cards_are_read_wherever_they_land(home_mm, away_mm):
    game, table = watched([time(1)])
    lay_both(table, ("super_pass", home_mm, 30), ("feint", away_mm, 200))
    seen = game.run(0.6)
    assert seen.actions == [cards("super_pass", "feint")] and not seen.questions


def test_cards_moved_to_face_up_piles_beside_the_board_are_no_new_turn():
    game, table = watched([time(1)])
    frames = table.layout.card_slots_mm
    home, away = lay_both(table, ("feint", frames.home), ("pass", frames.away))
    table.wait(0.4)
    table.move_time(2)
    table.move(home, (-35, 190), side="home")
    table.move(away, (428, 70), side="away")
    assert game.run(0.6).actions == [cards("feint", "pass"), time(2)]
    lay_both(table, ("dribble", frames.home), ("dribble", frames.away))
    seen = game.run(0.6)
    assert seen.actions == [cards("dribble", "dribble")] and not seen.questions


def test_fans_are_not_read_and_do_not_pair_with_a_card_that_waits_for_a_late_one():
    game, table = watched([time(1)], habits={"fan"})
    table.wait(2)
    table.show("pass", "pass", late_s=2)
    seen = game.run()
    assert seen.actions == [cards("pass", "pass", late=True)] and not seen.questions


def test_a_hand_of_cards_spread_on_the_table_is_not_played():
    game, table = watched([time(1)])
    spread = fan_of([table.stage.sprite(f"card:{face}") for face in ("pass", "feint", "pass", "dribble")])
    table.bring(Placement(spread, (-50, 215), 20), "home")
    lay(table, "feint", "away", table.layout.card_slots_mm.away)
    assert game.run(1).actions == []
    lay(table, "super_pass", "home", table.layout.card_slots_mm.home)
    assert game.run(0.6).actions == [cards("super_pass", "feint")]


def test_a_card_whose_partner_is_out_of_the_picture_is_asked_about():
    game, table = watched([time(1)])
    lay(table, "pass", "home", table.layout.card_slots_mm.home)
    seen = game.run(3)
    assert asked(seen) == ["which_card"] and not seen.actions
    assert cards("pass", "feint") in [action for a in seen.questions[0].answers for action in a.actions]


def test_a_shot_card_laid_aside_is_not_the_shot():
    game, table = watched(AT_SHOT)
    table.lay_shot("left")
    lay(table, "right", "home", (-35, 110))
    table.place_keepers("left", "centre")
    table.turn_shot()
    assert game.run(0.6).actions == [shoot("left", "left", "centre")]


def test_a_table_that_differs_from_a_tapped_state_is_asked_about_within_three_seconds():
    game, _ = watched([time(1)])
    game.run(0)
    game.match = game.match.play({"do": "correct", "ball": "b1"}).match
    assert [labels(question) for question in game.run(3).questions] == [["put_it_back", "accept_table"]]


@pytest.mark.parametrize("habits", ["mono+loose", "hover+slide+lean+webcam", "sun+tremble+repeat"])
def test_a_turn_and_a_shot_are_called_through_the_habits_of_a_real_table(habits):
    game, table = watched([time(1)], habits=habits.split("+"))
    table.show("super_dribble", "feint")
    table.move_ball("e1", via="d2")
    table.shoot("left", ["centre", "right"])
    seen = game.run(1.5)
    assert seen.actions == [cards("super_dribble", "feint"), ball("e1"), shoot("left", "centre", "right")]
    assert not seen.questions
