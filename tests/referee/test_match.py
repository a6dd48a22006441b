"""What holds for every match of either game."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.match import Match
from tests.referee.playing import small_board

OPENINGS = [
    Match.on(small_board(game), settings)
    for game, settings in [
        ("billon", {}),
        ("billon", {"flicks": 3, "goal_needs_green": True, "golden_goal_in_pairs": True}),
        ("striker", {}),
        ("striker", {"turns": 2, "min_keepers": 1, "clock_foul": False, "super_shot": "ask"}),
    ]
]
each_game = pytest.mark.parametrize("opening", OPENINGS, ids=lambda match: match.rules.name)

sides = st.sampled_from(["home", "away"])
tallies = st.fixed_dictionaries({"home": st.integers(0, 4), "away": st.integers(0, 4)})
points = st.tuples(st.floats(-50, 450), st.floats(-50, 300))
junk = st.recursive(st.none() | st.floats() | st.integers() | st.text(max_size=4), st.lists, max_leaves=3)
VERBS = ["start", "roll", "flick", "time", "cards", "ball", "bonus", "shoot", "play_on", "correct", "undo"]
FIELDS = [
    "do",
    "team",
    "colour",
    "rest_mm",
    "out_mm",
    "to",
    "home",
    "away",
    "pick",
    "aim",
    "keepers",
    "score",
]
odd_actions = st.one_of(
    st.just({"do": "undo"}),
    st.just({"do": "time_up"}),
    st.fixed_dictionaries({"do": st.just("time"), "to": st.integers(-1, 10)}),
    st.builds(lambda key, at: {"do": "flick", key: at}, st.sampled_from(["rest_mm", "out_mm"]), points),
    st.fixed_dictionaries(
        {"do": st.just("correct")},
        optional={"score": tallies, "shootout": tallies, "attacker": sides, "ball": points | st.just("top")},
    ),
    st.just({"do": "correct", "refill": True}),
    st.dictionaries(st.sampled_from(FIELDS), junk | st.sampled_from(VERBS), max_size=3),
)
# A number stands for a run of that many legal actions, so that late periods are reached.
scripts = st.lists(st.integers(1, 25) | odd_actions, max_size=20)


def rulings(match, script):
    for step in script:
        dice = random.Random(str(step))
        for _ in range(step if isinstance(step, int) else 1):
            choices = match.rules.choices(match.state) if isinstance(step, int) else [step]
            if choices:
                before, ruling = match, match.play(dice.choice(choices))
                match = ruling.match
                yield before, ruling


@each_game
@given(script=scripts)
def test_any_action_is_ruled_on_or_refused(opening, script):
    for before, ruling in rulings(opening, script):
        assert (ruling.match is before) == ruling.refused
        assert ruling.match.over == (ruling.match.state.winner is not None)
        assert ruling.match.instruction().text
        for call in json.loads(json.dumps(ruling.as_json()))["calls"]:
            assert call["side"] in ("home", "away", "both")
            assert call["rule"]
        if ruling.match.over and not before.over and ruling.action["do"] != "undo":
            assert ruling.calls[-1].call == "full_time"


@each_game
@given(script=scripts)
def test_undo_restores_the_state(opening, script):
    for before, ruling in rulings(opening, script):
        if not ruling.refused and ruling.action["do"] != "undo":
            assert ruling.match.play({"do": "undo"}).match.same_as(before)


@each_game
@given(script=scripts)
def test_replaying_the_log_gives_the_same_state(opening, script):
    played = [ruling for _, ruling in rulings(opening, script)]
    end = played[-1].match if played else opening
    assert opening.after(json.loads(json.dumps([ruling.action for ruling in played]))).same_as(end)
    assert opening.after(end.actions_since(0)).same_as(end)


@each_game
@given(script=scripts)
def test_no_state_is_a_dead_end(opening, script):
    match = [opening, *(ruling.match for _, ruling in rulings(opening, script))][-1]
    dice = random.Random(0)
    for _ in range(20_000):
        if match.over:
            break
        ruling = match.play(dice.choice(match.rules.choices(match.state)))
        assert not ruling.refused
        match = ruling.match
    assert match.over
