from contextlib import contextmanager

from tests.vision.games.striker.games import AT_SHOT, TO_DRIBBLE, ball, cards, time, watched
from tests.vision.seen import asked, labels


@contextmanager
def unseen(game):
    """The camera sends nothing while this is played."""
    game.run(0.3)
    start_t = game.table.t
    yield
    seconds, game.table.t = game.table.t - start_t, start_t
    game.table.drop_out(seconds + 0.1)


def test_a_move_made_while_the_camera_was_out_is_called_afterwards_and_is_no_foul():
    game, table = watched([cards("dribble", "pass")])
    with unseen(game):
        table.move_time()
        table.move_ball("b1")
    assert game.run(2).actions == [time(1), ball("b1")]


def test_a_whole_turn_that_was_missed_is_offered_as_the_table_has_it():
    game, table = watched()
    with unseen(game):
        table.move_time()
        table.show("dribble", "pass")
        table.move_ball("b1")
        table.clear_cards()
    seen = game.run(4)
    assert [labels(question) for question in seen.questions] == [["accept_table", "put_it_back"]]
    state = game.match.state
    assert (state.ball, state.turn, state.attacker) == ("b1", 1, "home") and not seen.hint


def test_a_missed_turn_without_a_move_is_noticed_by_the_clock():
    game, table = watched([time(1)])
    with unseen(game):
        table.show("pass", "pass")
        table.clear_cards()
    table.move_time()
    table.show("dribble", "feint")
    seen = game.run()
    assert asked(seen) == ["turn_unseen"]
    assert game.match.state.turn == 2 and seen.actions[-1] == cards("dribble", "feint")


def test_a_card_is_still_late_if_it_is_the_one_that_shows_a_turn_to_have_been_missed():
    game, table = watched([time(1)])
    with unseen(game):
        table.show("dribble", "dribble")
        table.clear_cards()
    table.move_time()
    table.show("pass", "feint", late_s=1.8)
    seen = game.run(1.5)
    assert asked(seen)[0] == "turn_unseen"
    assert "late" in seen.calls or "was_it_late" in asked(seen)


def test_a_ball_moved_out_of_turn_is_to_be_put_back_unless_play_goes_on_from_there():
    game, table = watched([time(1)])
    table.move(table.ball, table.layout.square("c3").at_mm)
    seen = game.run(3.5)
    assert [labels(question) for question in seen.questions] == [["put_it_back", "accept_table"]]
    assert seen.questions[0].evidence and seen.hint.to_mm == table.layout.square("c2").at_mm
    assert not seen.actions
    table.show("feint", "pass")
    seen = game.run()
    assert seen.actions == [{"do": "correct", "ball": "c3"}, cards("feint", "pass")] and not seen.hint


def test_an_illegal_move_that_is_played_on_from_is_reconciled():
    game, table = watched(TO_DRIBBLE)
    table.move_ball("c3")
    table.move_time(2)
    seen = game.run()
    assert asked(seen) == ["ball_elsewhere"]
    assert (game.match.state.ball, game.match.state.awaiting) == ("c3", "cards")


def test_a_ball_that_has_left_the_board_does_not_hold_up_the_next_turn():
    game, table = watched(TO_DRIBBLE)
    table.take(table.ball)
    seen = game.run(3)
    assert seen.hint.say.code == "ball_on_a_square"
    assert [labels(question) for question in seen.questions] == [["not_moved_yet", "ball_is_there"]]
    table.show("feint", "dribble")
    seen = game.run(0.5)
    assert asked(seen) == ["does_ball_stay"]
    assert seen.actions == [ball("c2"), cards("feint", "dribble")]


def test_a_missed_shot_is_asked_about_and_the_score_chip_gives_the_guess():
    game, table = watched(AT_SHOT)
    with unseen(game):
        table.shoot("left", ["right"])
        table.tidy()
    table.move_time()
    seen = game.run()
    assert [labels(question) for question in seen.questions] == [["it_was_a_goal", "it_was_saved"]]
    assert (game.match.state.attacker, game.match.state.time_chip) == ("away", 2)


def test_a_shot_that_the_referee_did_not_await_is_asked_about():
    game, table = watched(
        [*AT_SHOT, {"do": "correct", "attacker": "away"}, {"do": "correct", "attacker": "home"}]
    )
    table.shoot("left", ["left"])
    seen = game.run()
    assert asked(seen) == ["shot_unexpected"]
    assert (game.match.state.attacker, game.match.state.score.home) == ("away", 0)
