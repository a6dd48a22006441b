"""After a correction the rules decide afresh what comes next."""

import pytest

from tests.referee.test_billon import Billon, at_two_all
from tests.referee.test_striker import Striker


def tally(home, away):
    return {"home": home, "away": away}


def marks(game, side):
    return "".join("G" if kick.scored else "-" for kick in game.state.kicks if kick.side == side)


def test_the_rolled_colour_can_be_set_right_and_the_flicks_that_were_spent_stay_spent():
    game = Billon()
    assert game.do("correct", colour="blue") == ["refused"]
    game.do("roll", colour="red")
    game.do("flick", rest_mm=[270, 135])
    assert game.do("correct", colour="tartan") == ["refused"]
    assert game.do("correct", colour="blue") == ["corrected"]
    assert (game.state.colour, game.state.flicks_left) == ("blue", 1)


def test_ending_the_match_uses_the_corrected_score_and_does_not_blame_the_time():
    game = Billon()
    game.score_a_goal()
    assert game.do("correct", score=tally(0, 1), end=True) == ["corrected", "full_time"]
    assert (game.state.winner, game.ruling.calls[-1].rule.code) == ("away", "as_it_stands")


@pytest.mark.parametrize(
    ("score", "period", "winner"),
    [((1, 0), "play", None), ((2, 2), "shootout", None), ((0, 2), "over", "away")],
)
def test_a_billon_match_won_on_goals_is_decided_again(score, period, winner):
    game = Billon()
    game.do("correct", score=tally(2, 0))
    game.do("correct", score=tally(*score))
    assert (game.state.period, game.state.winner) == (period, winner)


@pytest.mark.parametrize(("score", "winner"), [((0, 1), "away"), ((2, 2), "draw")])
def test_a_match_that_the_whistle_ended_stays_over(score, winner):
    game = Billon()
    game.do("time_up")
    game.do("correct", score=tally(2, 0))
    game.do("correct", score=tally(*score))
    assert game.state.winner == winner


def test_a_finished_shootout_corrected_to_level_goes_on_to_golden_goal():
    game = at_two_all()
    game.penalties([True] + [False] * 9)
    assert game.do("correct", shootout=tally(1, 1)) == ["corrected", "golden_goal"]
    assert (marks(game, "home"), marks(game, "away"), game.state.attacker) == ("G----", "----G", "home")


@pytest.mark.parametrize(
    ("correction", "home", "away", "next_up"),
    [
        ({"shootout": tally(0, 1)}, "--", "G", "away"),
        ({"shootout": tally(1, 2)}, "G-", "GG", "home"),
        ({"attacker": "home"}, "G-", "--", "home"),
        ({"attacker": "home", "shootout": tally(1, 1)}, "G-", "-G", "home"),
    ],
)
def test_the_marks_follow_the_tally(correction, home, away, next_up):
    game = at_two_all()
    game.penalties([True, False, False])
    game.do("correct", **correction)
    assert (marks(game, "home"), marks(game, "away"), game.state.attacker) == (home, away, next_up)


def level_striker():
    game = Striker(turns=1)
    game.turn("pass", "pass")
    game.turn("pass", "pass")
    return game


def test_a_striker_shootout_opens_again_or_ends_by_its_corrected_tally():
    game = level_striker()
    game.do("start", team="home")
    for kick in "GSGSGS":
        game.shoot("left", "right" if kick == "G" else "left")
    game.do("correct", shootout=tally(2, 0))
    assert (game.state.winner, game.state.awaiting, game.state.attacker) == (None, "shot", "home")
    assert game.do("correct", shootout=tally(0, 3)) == ["corrected", "full_time"]
    assert game.state.winner == "away"


def test_the_end_of_a_striker_match_is_decided_again():
    game = level_striker()
    assert game.state.attacker == "home"
    assert game.do("correct", score=tally(1, 0)) == ["corrected", "full_time"]
    assert game.do("correct", score=tally(1, 1)) == ["corrected", "shootout"]
    assert game.do("correct", score=tally(1, 2)) == ["corrected", "added_time"]
    assert game.do("correct", score=tally(0, 2)) == ["corrected", "full_time"]


@pytest.mark.parametrize("mid_turn", [False, True])
@pytest.mark.parametrize(
    ("square", "awaiting"), [("right", "shot"), ("top", "long_shot"), ("low", "bonus"), ("left", "cards")]
)
def test_a_ball_put_on_a_special_square_gets_what_the_square_gives(square, awaiting, mid_turn):
    game = Striker()
    if mid_turn:
        game.turn("pass", "feint")
    game.do("correct", ball=square)
    assert game.state.awaiting == awaiting


def test_a_puck_corrected_before_its_first_flick_lay_there_at_the_roll():
    game = Billon()
    game.do("roll", colour="red")
    game.do("correct", ball=(300, 120))
    assert game.match.public_state()["may_shoot"]
