import pytest

from tests.referee.playing import Game


def drill(game):
    return game.match.public_state()["drill"]


def flick_into_the_target(game):
    state = game.match.public_state()
    return game.do("flick", rest_mm=(state["targets"] or [game.match.rules.layout.ends.away.goal_mm])[0])


def test_only_the_ringed_hole_counts_and_the_puck_goes_back_to_the_centre():
    game = Game("billon", drill="ring")
    layout = game.match.rules.layout
    assert flick_into_the_target(game) == ["success"]
    others = [h.at_mm for h in layout.holes if list(h.at_mm) not in game.match.public_state()["targets"]]
    assert game.do("flick", rest_mm=others[0]) == ["miss"]
    assert game.do("flick", out_mm=[100, 0]) == ["miss"]
    assert game.state.ball == layout.centre_mm
    calls = [flick_into_the_target(game) for _ in range(7)]
    assert calls[-1] == ["success", "full_time"]
    assert (drill(game)["result"], drill(game)["finished"]) == (8, True)


def test_five_fingers_shoot_in_order_from_the_penalty_spot():
    game, fingers = Game("billon", drill="fingers"), []
    while not game.match.over:
        assert game.state.ball == game.match.rules.layout.ends.away.penalty_mm
        fingers.append(game.match.public_state()["finger"])
        flick_into_the_target(game)
    assert (fingers, drill(game)["result"]) == (["thumb", "index", "middle", "ring", "little"], 5)


def test_every_flick_counts_and_one_that_goes_out_is_taken_again():
    game = Game("billon", drill="fewest")
    game.do("flick", rest_mm=[220, 120])
    assert (game.do("flick", out_mm=[220, 0]), game.state.ball) == (["out"], (220, 120))
    for _ in range(3):
        flick_into_the_target(game)
    assert (drill(game)["result"], game.match.over) == (5, True)
    game.do("undo")
    assert (drill(game)["result"], drill(game)["finished"]) == (4, False)


@pytest.mark.parametrize("name", ["ring", "fingers", "fewest"])
def test_a_drill_has_no_die_and_no_correction_and_is_unfinished_if_stopped(name):
    game = Game("billon", drill=name)
    assert game.do("roll", colour="red") == game.do("correct", score={"home": 9, "away": 0}) == ["refused"]
    game.do("time_up")
    assert game.match.over and not drill(game)["finished"]
