import pytest

from referee.inputs import InputError
from tests.referee.playing import Game
from tests.referee.test_billon import OPEN, Billon, at_two_all
from tests.referee.test_striker import Striker


def test_each_side_may_have_its_own_flicks():
    game = Billon(flicks_home=1, flicks_away=3)
    assert game.flick(OPEN) == ["turnover"]
    assert game.flick(OPEN, OPEN) == ["flick_spent"]


def test_a_head_start_counts_but_may_not_decide_the_match():
    assert Billon(head_start_home=1).score_a_goal() == ["goal", "full_time"]
    assert Striker(head_start_away=3).score == (0, 3)
    with pytest.raises(InputError, match="head start"):
        Billon(head_start_away=2)


def test_first_to_takes_the_place_of_billons_lead_of_two_and_its_shootout():
    game = Billon(first_to=3, head_start_away=2)
    assert game.score_a_goal() == ["goal"]
    game.flick(OPEN, OPEN)
    assert game.score_a_goal() == ["goal"]
    assert (game.score_a_goal(), game.state.winner) == (["goal", "full_time"], "away")


def test_first_to_ends_striker_early():
    game = Striker(first_to=1)
    game.turn("dribble", "pass", "right")
    assert game.shoot("left") == ["goal", "full_time"]


@pytest.mark.parametrize(("game", "awaiting"), [(Billon, "flick"), (Striker, "start")])
def test_level_at_the_bell_goes_to_the_games_own_shootout(game, awaiting):
    game = game(shootout_when_level=True)
    assert game.do("time_up") == game.do("time_up") == ["shootout"]
    assert game.state.awaiting == awaiting
    game.do("correct", score={"home": 1, "away": 1})
    assert game.state.period == "shootout"
    game.do("correct", score={"home": 0, "away": 1})
    assert game.state.winner == "away"


def test_a_billon_shootout_may_stop_once_it_is_decided():
    assert at_two_all(shootout_stops_early=True).penalties([True, False] * 3) == ["miss", "full_time"]


def test_fouls_for_one_side_only_remind_the_other():
    game = Striker(fouls_for="away")
    assert game.turn("pass", "feint", "top", clock=False) == ["reminder"]
    game.do("play_on")
    assert game.turn("feint", "feint", late=True) == ["late", "feint"]
    game.turn("dribble", "dribble")
    assert game.turn("pass", "pass", late=True)[:2] == ["reminder", "turnover"]


def test_score_only_runs_to_the_whistle_and_has_the_games_own_shootout():
    game = Game("billon", score_only=True, shootout_when_level=True)
    assert [game.do("goal", team=team) for team in ("home", "home", "away", "away")] == [["goal"]] * 4
    game.do("time_up")
    calls = [game.do("penalty", scored=kick % 2 == 0) for kick in range(10)]
    assert (calls[-2:], game.state.winner) == ([["goal"], ["miss", "full_time"]], "home")
