import json

import pytest

from referee.inputs import InputError
from tests.referee.playing import Game


class Striker(Game):
    def __init__(self, **settings):
        super().__init__("striker", **settings)

    def turn(self, attack, defence, to=None, clock=True, **late):
        if clock:
            self.do("time", to=min(self.state.turn + 1, 8))
        calls = self.do("cards", **{self.state.attacker: attack, self.state.defender: defence}, **late)
        return self.do("ball", to=to) if to else calls

    def shoot(self, aim, *keepers, **more):
        return self.do("shoot", aim=aim, keepers=keepers, **more)

    def keepers(self, side):
        return self.state.keepers[side].count, self.state.keepers[side].flipped


def test_the_same_kind_wins_the_ball_where_it_lies_unless_it_is_late():
    game = Striker()
    assert game.turn("super_pass", "pass") == ["turnover"]
    assert (game.state.attacker, game.state.ball) == ("away", "mid")
    assert game.turn("dribble", "dribble", late=True) == ["late"]
    assert (game.ruling.calls[0].side, game.state.awaiting) == ("home", "ball")


@pytest.mark.parametrize(
    ("card", "reach"),
    [
        ("dribble", ["left", "mid", "right"]),
        ("super_dribble", ["left", "mid", "right", "wing"]),
        ("pass", ["low", "mid", "top"]),
        ("super_pass", ["low", "mid", "top", "wing"]),
    ],
)
def test_the_ball_moves_along_its_own_lines(card, reach):
    game = Striker()
    game.turn(card, "feint")
    assert game.match.public_state()["reach"] == reach


def test_feints_flip_then_remove_each_keeper():
    game = Striker()
    seen = []
    for _ in range(4):
        game.turn("feint", "pass")
        seen.append(game.keepers("away"))
        game.do("correct", refill=True)
    assert seen == [(2, True), (1, False), (1, True), (0, False)]


def test_min_keepers_stops_feints():
    game = Striker(min_keepers=2)
    game.turn("feint", "pass")
    assert game.keepers("away") == (2, False)


def test_the_forgotten_clock():
    game = Striker()
    assert game.turn("dribble", "pass", "wing", clock=False) == ["refused"]
    assert game.match.rules.reminder(game.state)
    assert game.do("ball", to="right") == ["foul", "turnover"]
    assert (game.state.ball, game.state.attacker, game.state.time_chip) == ("mid", "away", 1)


def test_the_clock_may_be_moved_after_the_cards_and_a_tap_is_no_foul():
    game = Striker()
    assert game.turn("dribble", "pass", "mid", clock=False) == []
    game.turn("dribble", "pass", clock=False)
    game.do("time", to=2)
    assert (game.do("ball", to="right"), game.state.awaiting) == ([], "shot")


def test_without_clock_foul_it_is_a_reminder():
    game = Striker(clock_foul=False)
    assert (game.turn("dribble", "pass", "right", clock=False), game.state.ball) == (["reminder"], "right")


def test_a_played_card_is_refused_until_the_refill():
    game = Striker()
    game.turn("super_pass", "super_pass")
    assert (game.turn("super_pass", "feint"), game.rule) == (["refused"], "not_in_hand")
    calls = [game.turn(card, card) for card in ("pass", "pass", "feint", "feint")]
    assert calls[-1] == ["turnover", "refill"]
    assert len(game.state.hands.home) == len(game.state.hands.away) == 8


@pytest.mark.parametrize(("aim", "call", "score"), [("left", "goal", (1, 0)), ("right", "save", (0, 0))])
def test_after_a_shot_the_other_side_kicks_off_with_fresh_keepers(aim, call, score):
    game = Striker()
    game.turn("feint", "pass")
    game.turn("dribble", "pass", "right")
    assert game.shoot(aim, "left", "centre", "right") == ["refused"]
    assert game.shoot(aim, "centre", "right") == [call]
    assert (game.score, game.state.attacker, game.state.ball) == (score, "away", "mid")
    assert game.keepers("away") == (2, False)


def test_a_long_shot_has_no_centre_and_may_be_declined():
    game = Striker()
    game.turn("pass", "feint", "top")
    assert game.shoot("centre") == game.shoot("left", "centre") == ["refused"]
    assert (game.do("play_on"), game.state.awaiting, game.state.ball) == ([], "cards", "top")


@pytest.mark.parametrize(("setting", "with_two_keepers"), [("one_fewer", "refused"), ("ask", "goal")])
def test_the_super_shot(setting, with_two_keepers):
    game = Striker(super_shot=setting)
    game.turn("pass", "feint", "low")
    game.do("bonus", pick="super_shot")
    game.turn("pass", "feint", "mid")
    game.turn("super_pass", "dribble", "low")
    assert (game.do("bonus", pick="super_shot"), game.rule) == (["refused"], "super_shot_taken")
    game.do("bonus", pick="restore_keepers")
    game.do("correct", ball="mid")
    game.turn("dribble", "pass", "right")
    assert game.shoot("left", "centre", "right", super=True) == [with_two_keepers]
    game.shoot("left", "centre", super=True)
    assert (game.score, game.state.super_shot) == ((1, 0), None)


def test_drop_keeper_takes_the_flipped_one():
    game = Striker()
    game.turn("feint", "pass")
    game.turn("pass", "feint", "low")
    game.do("bonus", pick="drop_keeper")
    assert game.keepers("away") == (1, False)


def test_the_side_that_defended_first_kicks_off_the_second_half():
    game = Striker(turns=1)
    assert game.turn("feint", "pass") == ["feint", "half_time"]
    assert (game.state.period, game.state.attacker, game.state.time_chip) == ("second_half", "away", 0)
    assert game.keepers("away") == (2, False)


def test_added_time_for_the_side_that_has_just_conceded_has_no_clock_foul():
    game = Striker(turns=1)
    game.turn("dribble", "pass", "right")
    assert game.shoot("left") == ["goal", "added_time"]
    assert game.turn("dribble", "pass", "left", clock=False) == []
    assert game.shoot("left", "left") == ["save", "half_time"]


@pytest.mark.parametrize(
    ("kicks", "winner"), [("GSGSGS", "home"), ("GGGGGGGGSG", "away"), ("GGGGGGGGGGSSGS", "home")]
)
def test_the_shootout_ends_as_soon_as_one_side_cannot_be_caught(kicks, winner):
    game = Striker(turns=1)
    game.turn("pass", "pass")
    assert game.turn("pass", "pass") == ["turnover", "shootout"]
    game.do("start", team="home")
    assert game.shoot("left", "left", "right") == game.do("time", to=1) == ["refused"]
    for kick in kicks:
        assert game.state.winner is None
        game.shoot("left", "right" if kick == "G" else "left")
    assert game.state.winner == winner


def test_the_public_state_gives_no_hand_away():
    game = Striker()
    game.turn("pass", "pass")
    assert "dribble" not in json.dumps(game.match.public_state())


@pytest.mark.parametrize(
    ("settings", "error"),
    [({"turns": 9}, "time track of 10 spaces"), ({"tunrs": 3}, "tunrs: is not a known key")],
)
def test_a_bad_setting_is_named(settings, error):
    with pytest.raises(InputError, match=error):
        Striker(**settings)


@pytest.mark.parametrize(
    ("home", "away", "offender"), [("pass", "super_pass", "away"), ("super_pass", "pass", "home")]
)
def test_a_used_card_is_blamed_on_whoever_played_it(home, away, offender):
    game = Striker()
    game.turn("super_pass", "super_pass", late=True, to="mid")
    assert game.do("cards", home=home, away=away) == ["refused"]
    assert game.ruling.calls[0].side == offender


def test_too_many_keepers_is_the_fault_of_the_defence():
    game = Striker()
    game.turn("dribble", "pass", "right")
    game.shoot("left", "left", "centre", "right")
    assert game.ruling.calls[0].side == "away"
