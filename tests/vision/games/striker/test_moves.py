from math import dist

from tests.vision.games.striker.games import TO_DRIBBLE, ball, cards, time, watched
from tests.vision.seen import asked, labels
from vision.games.striker.space_reader import SpaceActivity

FORGETFUL = [cards("dribble", "pass")]


def test_only_the_square_where_the_hand_leaves_the_ball_counts():
    game, table = watched(TO_DRIBBLE)
    table.move_ball("b1", via="d2")
    assert game.run().actions == [ball("b1")]


def test_a_forgotten_clock_is_a_foul_and_both_chips_are_shown_their_places():
    game, table = watched(FORGETFUL)
    table.move_ball("d1")
    seen = game.run()
    assert seen.calls == ["foul", "turnover"]
    assert (seen.hint.piece, seen.hint.to_mm) == ("ball", table.layout.square("c2").at_mm)
    assert dist(seen.hint.from_mm, table.layout.square("d1").at_mm) < 5
    table.put_back()
    seen = game.run(0.5)
    assert (seen.hint.piece, seen.hint.to_mm) == ("time", table.layout.time_track_mm[1])
    table.tidy()
    later = game.run()
    assert seen.actions == later.actions == [] and not later.hint


def test_moving_the_clock_after_the_cards_saves_the_foul_and_nothing_warns_of_it():
    game, table = watched(FORGETFUL)
    table.move_time()
    table.move_ball("b1")
    seen = game.run()
    assert seen.actions == [time(1), ball("b1")]
    assert not seen.calls and not seen.hints


def test_a_clock_foul_rests_on_a_close_look_and_not_on_a_space_that_seems_as_it_was(monkeypatch):
    game, table = watched(FORGETFUL)
    game.run(0.5)
    glance, track_mm = SpaceActivity.at_a_glance, table.layout.time_track_mm

    def misled(activity, scene):
        """As by a window bar's shadow across the chip's old space."""
        is_old = activity.space.at_mm in track_mm and activity.last_look and activity.last_look[1]
        return activity.last_look[1] if is_old else glance(activity, scene)

    monkeypatch.setattr(SpaceActivity, "at_a_glance", misled)
    monkeypatch.setattr(SpaceActivity, "notice_if_vacated", lambda *_: None)
    table.move_time()
    table.move_ball("b1")
    seen = game.run()
    assert (seen.actions, seen.calls) == ([time(1), ball("b1")], [])


def test_a_time_chip_that_cannot_be_seen_is_a_question_and_no_foul():
    game, table = watched(FORGETFUL)
    table.take(table.pieces["time"])
    table.move_ball("b1")
    seen = game.run(3)
    assert labels(seen.questions[0]) == ["clock_was_moved", "clock_forgotten"]
    assert seen.actions == [time(1), ball("b1")]


def test_an_illegal_move_is_refused_and_putting_it_back_is_no_move():
    game, table = watched(TO_DRIBBLE)
    table.move_ball("f1")
    seen = game.run(0.5)
    assert seen.calls == ["refused"] and seen.hint.piece == "ball"
    table.put_back(off_mm=(6, -5))
    table.move_ball("b1")
    assert game.run().actions == [ball("b1")]


def test_a_ball_that_stays_is_called_only_when_the_next_turn_begins():
    game, table = watched(TO_DRIBBLE)
    table.move_ball("c2")
    assert game.run(2).actions == []
    table.move_time(2)
    seen = game.run()
    assert ball("c2") in seen.actions
    assert (game.match.state.awaiting, game.match.state.time_chip) == ("cards", 2)
    assert not seen.questions


def test_a_stay_on_the_last_turn_ends_the_half_when_the_ball_goes_to_the_kick_off():
    game, table = watched([cards("pass", "dribble")], settings={"turns": 1})
    table.move_ball("c2")
    table.tidy()
    seen = game.run()
    assert seen.actions == [ball("c2")] and seen.calls == ["half_time"]


def test_a_stay_on_the_last_turn_of_the_match_needs_no_tap():
    game, table = watched([cards("pass", "pass"), time(1), cards("pass", "dribble")], settings={"turns": 1})
    table.move_ball("d2")
    seen = game.run(8.5)
    assert seen.calls == ["shootout"] and not seen.questions


def test_added_time_needs_no_time_chip():
    behind = {"do": "correct", "score": {"home": 0, "away": 1}}
    game, table = watched([behind, cards("feint", "pass")], settings={"turns": 1})
    table.show("dribble", "pass")
    table.move_ball("b1")
    seen = game.run()
    assert seen.actions == [cards("dribble", "pass"), ball("b1")]
    assert "foul" not in seen.calls and not seen.hints


def test_an_arm_or_a_head_over_the_ball_is_no_event():
    game, table = watched(TO_DRIBBLE)
    table.cover(table.ball_place(), 1.5)
    table.lean(table.ball_place(), 1)
    seen = game.run()
    assert not seen.actions and not seen.questions and not seen.hints


def test_sweets_erasers_and_a_second_ball_are_ignored():
    game, table = watched(TO_DRIBBLE)
    for square, kind in (("d1", "ball"), ("d2", "sweet"), ("a2", "eraser")):
        table.drop(table.layout.square(square).at_mm, kind)
    table.move_ball("b1")
    seen = game.run()
    assert seen.actions == [ball("b1")] and not seen.questions


def test_a_ball_left_between_two_squares_is_a_question():
    game, table = watched(TO_DRIBBLE)
    table.move(table.ball, (197, 130))
    seen = game.run()
    assert asked(seen) == ["which_square"]
    assert {answer.actions[0]["to"] for answer in seen.questions[0].answers[:2]} == {"c2", "d2"}


def test_an_undone_move_is_not_called_again():
    game, table = watched(TO_DRIBBLE)
    table.move_ball("b1")
    game.run(0.5)
    game.tap({"do": "undo"})
    seen = game.run()
    assert not seen.actions and seen.hint.to_mm == table.layout.square("c2").at_mm


def test_chips_on_the_wrong_space_are_told_where_they_belong():
    game, table = watched()
    table.move_time(4)
    seen = game.run(0.5)
    assert (str(seen.hint.say), seen.hint.to_mm) == (
        "The time chip belongs on 1.",
        table.layout.time_track_mm[1],
    )
    table.move_time(1)
    table.move_score("away", 2)
    seen = game.run(0.5)
    assert (seen.hint.piece, seen.hint.to_mm) == ("score:away", table.layout.score_track_mm.away[0])
    table.move_score("away")
    assert not game.run(0.5).hint


def test_a_bump_and_a_lamp_in_the_middle_of_a_turn_change_nothing():
    game, table = watched([time(1)])
    table.show("dribble", "feint")
    table.wait(0.4)
    table.bump()
    table.lamp(brightness=0.6, warmth=0.8)
    table.move_ball("b1")
    seen = game.run()
    assert seen.actions == [cards("dribble", "feint"), ball("b1")] and not seen.questions


def test_a_move_that_is_taken_back_while_the_forgotten_clock_is_hidden_is_asked_about():
    game, table = watched(FORGETFUL)
    with table.meanwhile():
        table.cover(table.layout.time_track_mm[0], 5)
    table.wait(0.5)
    table.move_ball("d1")
    table.wait(0.5)
    table.put_back()
    seen = game.run()
    assert asked(seen) == ["ball_came_back"] and not seen.actions
    assert [answer.actions for answer in seen.questions[0].answers] == [(), (ball("d1"),)]


def test_a_refused_move_that_is_put_back_is_no_forgotten_clock():
    game, table = watched(FORGETFUL)
    table.move_ball("f1")
    table.wait(2)
    table.put_back()
    seen = game.run()
    assert seen.calls == ["refused"] and not seen.questions
