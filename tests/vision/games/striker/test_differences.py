"""A table at rest that differs from the referee is asked about within three seconds, and only once."""

from tests.vision.games.striker.games import AT_SHOT, TO_DRIBBLE, ball, cards, lay, time, watched
from tests.vision.seen import asked, labels
from vision.reports import Deed


def test_a_ball_that_is_not_taken_to_the_kick_off_is_asked_about_once_the_children_have_stopped():
    game, table = watched(AT_SHOT)
    table.shoot("left", ["right", "centre"])
    table.wait(1.5)
    table.clear_cards()
    table.wait(1.5)
    table.move_score("home")
    assert not game.run(0).questions
    assert [labels(question) for question in game.run(3).questions] == [["put_it_back", "accept_table"]]
    assert not game.run(3).questions


def test_the_players_answer_by_putting_the_ball_back():
    game, table = watched([cards("dribble", "pass")])
    table.move_ball("d1")
    seen = game.run(3)
    assert (seen.questions[0].answered_by, seen.in_order) == (Deed.PUT_BACK, False)
    table.put_back()
    table.tidy()
    assert game.run(1).in_order


def test_hands_that_never_stop_do_not_put_the_question_off_for_ever():
    game, table = watched([cards("dribble", "pass")])
    table.move_ball("d1")
    until_t = table.t + 12
    while table.t < until_t:
        table.cover(table.layout.card_slots_mm.home, 0.2)
    assert asked(game.run(0))[:1] == ["ball_elsewhere"]


def test_each_chip_that_is_owed_after_a_foul_is_asked_about_in_turn():
    game, table = watched([cards("dribble", "pass")])
    table.move_ball("d1")
    assert asked(game.run(3)) == ["ball_elsewhere"]
    table.put_back()
    assert asked(game.run(3)) == ["time_belongs"]


def test_a_ball_that_cannot_be_made_out_is_guessed_to_be_where_something_was_put():
    game, table = watched(TO_DRIBBLE)
    table.take(table.ball)
    table.drop(table.layout.square("b1").at_mm, "eraser")
    seen = game.run(3)
    assert asked(seen) == ["is_ball_there"] and seen.actions == [ball("b1")]


def test_a_ball_that_is_never_made_out_is_asked_about_again_when_it_is_to_be_moved():
    game, table = watched([time(1)])
    table.take(table.ball)
    stand_in = table.drop(table.layout.square("c2").at_mm, "eraser")
    assert asked(game.run(3)) == ["ball_belongs"]
    table.show("dribble", "pass")
    table.move(stand_in, table.layout.square("b1").at_mm)
    seen = game.run(3)
    assert asked(seen) == ["is_ball_there"] and seen.actions == [cards("dribble", "pass"), ball("b1")]


def test_a_score_chip_that_was_moved_up_offers_the_goal():
    game, table = watched([time(1)])
    table.move_score("away", 1)
    (question,) = game.run(3).questions
    assert not question.guess and game.match.after(question.answers[1].actions).state.score.away == 1


def test_a_refused_card_that_is_left_lying_is_asked_about():
    game, table = watched([time(1), cards("super_pass", "dribble"), ball("c2"), time(2)])
    table.show("super_pass", "pass")
    assert [labels(question) for question in game.run(3).questions] == [["take_card_back", "accept_table"]]


def test_one_card_of_the_next_turn_raises_the_move_that_is_still_awaited():
    game, table = watched(TO_DRIBBLE)
    lay(table, "pass", "home", table.layout.card_slots_mm.home)
    seen = game.run(3)
    assert asked(seen)[0] == "does_ball_stay" and seen.actions == [ball("c2")]


def test_a_card_that_comes_after_the_question_is_still_ruled_on():
    game, table = watched([time(1)])
    table.show("pass", "pass", late_s=4)
    seen = game.run()
    assert labels(seen.questions[0])[0] == "not_laid_yet"
    assert seen.actions == [cards("pass", "pass", late=True)]
