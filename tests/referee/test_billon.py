import random

import pytest

from referee.geometry import other
from referee.inputs import InputError
from referee.match import Match
from tests.referee.playing import Game, small_board

RED, OTHER_RED, BLUE, OPEN = (260, 60), (140, 180), (260, 180), (220, 120)
GOAL_OF = {"home": (45, 120), "away": (355, 120)}


class Billon(Game):
    def __init__(self, **settings):
        super().__init__("billon", **settings)

    def flick(self, *rests, colour="red"):
        if self.state.awaiting == "roll":
            self.do("roll", colour=colour)
        return [self.do("flick", rest_mm=rest) for rest in rests][-1]

    def score_a_goal(self, colour="green"):
        home = self.state.attacker == "home"
        return self.flick((220 if home else 180, 120), GOAL_OF["away" if home else "home"], colour=colour)

    def penalties(self, outcomes):
        for scored in outcomes:
            calls = self.flick(
                GOAL_OF["away" if self.state.attacker == "home" else "home"] if scored else OPEN
            )
        return calls


def at_two_all(**settings):
    game = Billon(**settings)
    calls = [game.score_a_goal() for _ in range(4)]
    assert calls[-1] == ["goal", "shootout"]
    return game


@pytest.mark.parametrize(
    ("rests", "rule", "attacker", "awaiting"),
    [
        ([OPEN], "flick_spent", "home", "flick"),
        ([OPEN, (230, 120)], "no_flicks_left", "away", "roll"),
        ([RED], "hole_in", "home", "roll"),
        ([OPEN, (279.9, 60)], "hole_in", "home", "roll"),
        ([(280, 60)], "flick_spent", "home", "flick"),
        ([BLUE], "wrong_colour", "away", "roll"),
    ],
)
def test_a_puck_at_rest_is_played_from_where_it_lies(rests, rule, attacker, awaiting):
    game = Billon()
    game.flick(*rests)
    assert (game.rule, game.state.attacker, game.state.awaiting) == (rule, attacker, awaiting)
    assert game.state.ball == rests[-1]


def test_very_easy_gives_three_flicks():
    assert Billon(flicks=3).flick(OPEN, OPEN, RED) == ["success"]


def test_staying_in_the_hole_spends_a_flick_but_coming_back_is_a_turnover():
    game = Billon(flicks=3)
    game.flick(RED)
    assert game.flick((262, 61)) == ["flick_spent"]
    assert game.match.rules.reminder(game.state).code == "same_hole"
    assert game.flick(OPEN, RED) == ["turnover"]
    assert game.rule == "same_hole"


@pytest.mark.parametrize(
    ("crossed", "restart"),
    [((100, 20), (100, 20)), ((300, 223), (300, 220)), ((20, 40), (80, 120)), ((380, 200), (320, 120))],
)
def test_out_restarts_on_the_touchline_or_the_six_metre_mark(crossed, restart):
    game = Billon()
    game.do("roll", colour="red")
    assert game.do("flick", out_mm=crossed) == ["out", "turnover"]
    assert [call.side for call in game.ruling.calls] == ["home", "away"]
    assert game.state.ball == restart


@pytest.mark.parametrize(
    ("rests", "rule", "restart"),
    [
        ([GOAL_OF["away"]], "own_half", (320, 120)),
        ([(150, 120), GOAL_OF["away"]], "own_half", (320, 120)),
        ([OPEN, GOAL_OF["home"]], "own_goal", (80, 120)),
    ],
)
def test_no_goal(rests, rule, restart):
    game = Billon()
    assert game.flick(*rests) == ["no_goal", "turnover"]
    assert (game.rule, game.state.ball, game.score) == (rule, restart, (0, 0))


def test_the_side_that_conceded_restarts_from_the_centre():
    game = Billon()
    assert game.score_a_goal() == ["goal"]
    assert (game.score, game.state.attacker, game.state.ball) == ((1, 0), "away", (200, 120))


def test_a_shot_needs_the_puck_in_the_opposing_half_at_the_roll_unless_the_roll_was_green():
    game = Billon()
    assert (game.score_a_goal("red"), game.rule) == (["no_goal", "turnover"], "not_by_colour")
    assert Billon().score_a_goal("green") == ["goal"]
    assert Billon(cross_by_colour=False).score_a_goal("red") == ["goal"]
    game = Billon()
    game.flick(RED)
    assert game.flick(GOAL_OF["away"], colour="blue") == ["goal"]


@pytest.mark.parametrize(
    "settings", [{}, {"cross_by_colour": False}, {"goal_needs_green": True}, {"flicks": 1}]
)
def test_a_prompt_suggests_only_what_would_count(settings):
    match, dice, prompts = Match.on(small_board("billon"), settings), random.Random(1), set()
    for _ in range(1500):
        state, prompt = match.public_state(), match.instruction()
        if state["colour"]:
            prompts.add(prompt.code)
            shot = {"do": "flick", "rest_mm": GOAL_OF[other(state["attacker"])]}
            scores = match.play(shot).calls[0].call == "goal"
            assert state["may_shoot"] == scores == ("goal" in prompt.text and prompt.code == "flick")
            for hole in match.rules.layout.holes:
                call = match.play({"do": "flick", "rest_mm": hole.at_mm}).calls[0].call
                assert (list(hole.at_mm) in state["targets"]) == (call == "success")
            assert bool(state["targets"]) == ("into a hole" in prompt.text)
            if prompt.code == "cross":
                across = {"do": "flick", "rest_mm": (220 if state["attacker"] == "home" else 180, 120)}
                assert match.after([across]).play(shot).calls[0].call == "goal"
        match = match.play(dice.choice(match.rules.choices(match.state))).match
        match = Match.on(small_board("billon"), settings) if match.over else match
    assert prompts >= {"flick", "no_target"}


def test_goal_needs_green():
    assert Billon(goal_needs_green=True, cross_by_colour=False).score_a_goal("red") == ["no_goal", "turnover"]
    assert Billon(goal_needs_green=True).flick(OPEN, GOAL_OF["away"], colour="green") == ["goal"]
    board = small_board("billon")
    no_green = board.model_copy(update={"layout": board.layout.model_copy(update={"die": ("red",)})})
    with pytest.raises(InputError, match="goal_needs_green: this board's die has no green face"):
        Match.on(no_green, {"goal_needs_green": True})


def test_a_lead_of_two_wins():
    game = Billon()
    game.score_a_goal()
    game.flick(OTHER_RED, colour="blue")
    assert game.score_a_goal() == ["goal", "full_time"]
    assert (game.state.winner, game.state.awaiting) == ("home", "nothing")


def test_all_ten_penalties_are_taken_finger_by_finger():
    game = at_two_all()
    assert (game.state.attacker, game.state.ball) == ("home", (290, 120))
    fingers = []
    for shot in range(10):
        fingers.append(game.match.public_state()["finger"])
        calls = game.penalties([shot % 2 == 0])
    assert fingers[::2] == fingers[1::2] == ["thumb", "index", "middle", "ring", "little"]
    assert (calls, game.state.winner, game.score) == (["miss", "full_time"], "home", (2, 2))


def test_the_first_golden_goal_wins_unless_it_may_be_answered():
    game = at_two_all()
    assert game.penalties([True] * 10) == ["goal", "golden_goal"]
    assert game.penalties([True]) == ["goal", "full_time"]
    pairs = at_two_all(golden_goal_in_pairs=True)
    assert pairs.penalties([True] * 13) == ["goal"]
    assert pairs.penalties([False]) == ["miss", "full_time"]
    assert pairs.state.winner == "home"


@pytest.mark.parametrize(
    ("verb", "fields", "rule"),
    [
        ("flick", {"rest_mm": OPEN}, "roll_first"),
        ("roll", {"colour": "pink"}, "not_on_die"),
        ("start", {"team": "away"}, "not_now"),
        ("flick", {}, "malformed"),
        ("cards", {"home": "pass", "away": "pass"}, "malformed"),
        ("correct", {"ball": (5, 5)}, "rest_off_pitch"),
        ("correct", {}, "empty_correction"),
    ],
)
def test_refusals_name_their_rule(verb, fields, rule):
    game = Billon()
    assert (game.do(verb, **fields), game.rule) == (["refused"], rule)


def test_a_correction_sets_score_ball_and_possession():
    game = Billon()
    game.do("roll", colour="red")
    game.do("correct", score={"home": 0, "away": 1}, ball=OPEN, attacker="away")
    assert (game.score, game.state.ball, game.state.awaiting) == ((0, 1), OPEN, "roll")
    assert game.do("correct", score={"home": 0, "away": 2}) == ["corrected", "full_time"]


def test_correcting_the_score_calls_off_a_shootout():
    game = at_two_all()
    game.penalties([True])
    game.do("correct", score={"home": 2, "away": 1})
    assert (game.state.period, game.state.awaiting, game.state.shootout.home) == ("play", "roll", 0)


def test_time_up_lets_shootout_goals_break_a_tie():
    level = Billon()
    assert (level.do("time_up"), level.state.winner) == (["full_time"], "draw")
    game = at_two_all()
    game.penalties([False, True])
    game.do("time_up")
    assert game.state.winner == "away"
