from tests.vision.games.striker.games import AT_SUPER_POINT, ball, cards, taught_board, time, watched
from tests.vision.seen import asked


def test_the_star_shows_the_toss():
    game, table = watched(start=None)
    table.toss("away")
    assert game.run().actions == [{"do": "start", "team": "away"}]
    game.tap({"do": "undo"})
    assert game.run(0.3).actions == []


def test_the_star_shows_the_bonus():
    game, table = watched(AT_SUPER_POINT)
    table.bonus("drop_keeper")
    table.tidy()
    assert game.run().actions == [{"do": "bonus", "pick": "drop_keeper"}]


def test_a_super_shot_that_is_taken_already_is_refused_and_another_bonus_can_be_chosen():
    away_and_back = [
        time(3),
        cards("super_dribble", "pass"),
        ball("c1"),
        cards("dribble", "feint"),
        ball("d1"),
    ]
    game, table = watched([*AT_SUPER_POINT, {"do": "bonus", "pick": "super_shot"}, *away_and_back])
    table.bonus("super_shot")
    seen = game.run(0.5)
    assert seen.calls == ["refused"] and seen.hint.say.code == "super_shot_taken"
    table.bonus("drop_keeper")
    assert game.run(0.5).calls == ["bonus"]


def test_a_tapped_bonus_is_followed():
    game, table = watched(AT_SUPER_POINT, taught_board())
    table.bonus("drop_keeper")
    table.move_time()
    seen = game.run()
    assert seen.actions == [time(2)] and not seen.questions


def test_a_bonus_that_nobody_taps_is_asked_about_when_play_goes_on():
    game, table = watched(AT_SUPER_POINT, taught_board())
    table.move_time(2)
    seen = game.run()
    assert asked(seen) == ["which_bonus"] and len(seen.questions[0].answers) == 3
    assert seen.actions == [{"do": "bonus", "pick": "restore_keepers"}, time(2)]


def test_a_toss_that_nobody_taps_is_guessed_from_the_ball():
    game, table = watched(board=taught_board(), start=None)
    table.move(table.ball, table.layout.square("d2").at_mm)
    table.show("pass", "feint")
    seen = game.run()
    assert asked(seen) == ["who_starts"]
    assert seen.actions == [{"do": "start", "team": "away"}, cards("pass", "feint")]
