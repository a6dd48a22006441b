"""Card Striker against the computer."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from device.table.solver import solve
from referee.match import Match
from referee.striker.computer.duel import card_payoffs
from referee.striker.computer.outlook import outlook_for
from referee.striker.computer.policy import SKILLS, Policy
from tests.benchmarks.computer import BOARD, RandomPlayer, next_play, play_match, record
from tests.referee.playing import small_board

START, AWAY_STARTS = ({"do": "start", "team": side} for side in ("home", "away"))
TIME = {"do": "time", "to": 1}


def cards(home, away):
    return {"do": "cards", "home": home, "away": away}


AT_SHOT = [START, TIME, cards("super_dribble", "pass"), {"do": "ball", "to": "e1"}]
COMPUTER_AT_SHOT = [AWAY_STARTS, TIME, cards("feint", "super_pass"), {"do": "ball", "to": "b1"}]


def against(level, actions, seed=0):
    match = Match.on(BOARD, {"computer": level, "seed": seed}).after(actions)
    assert match.depth == len(actions)
    return match


def reply(match, **laid):
    ruling = match.play({"do": "lay", **laid})
    assert not ruling.refused
    return match.rules.computer_move(ruling.match.state, solve)


def test_the_strongest_level_beats_random_play_and_the_easiest_loses_to_it():
    assert record("hard", "random", 40).sigmas > 3
    assert record("easy", "random", 150).sigmas < -2


def test_the_strongest_level_beats_a_habit():
    assert record("hard", "dribble", 100).sigmas > 2


def test_no_card_does_better_against_the_strongest_levels_odds_than_the_equilibrium_allows():
    for seed in range(3):
        match = play_match("hard", RandomPlayer(seed), seed)
        while match := match.previous:
            rules, state = match.rules, match.state
            if state.awaiting != "cards" or state.turn > 5:
                continue
            attack, defence = (
                Policy(rules, state, side, SKILLS["hard"], 0).card_odds(solve)
                for side in (state.attacker, state.defender)
            )
            payoffs = card_payoffs(state, outlook_for(rules), SKILLS["hard"].foresight, solve)
            guaranteed = min(sum(attack[a] * payoffs[a, d] for a in attack) for d in defence)
            conceded = max(sum(defence[d] * payoffs[a, d] for d in defence) for a in attack)
            assert guaranteed == pytest.approx(conceded, abs=1e-6)


def test_it_draws_its_cards_with_those_odds():
    match = against("hard", [START])
    policies = [Policy(match.rules, match.state, "away", SKILLS["hard"], seed) for seed in range(600)]
    drawn = Counter(policy.card(solve) for policy in policies)
    odds = policies[0].card_odds(solve)
    assert len(drawn) > 1
    assert {card: drawn[card] / 600 for card in odds} == pytest.approx(odds, abs=0.06)


@pytest.mark.parametrize("level", SKILLS)
def test_what_the_player_has_laid_makes_no_difference_to_its_choice(level):
    zones = ("left", "centre", "right")
    for seed in range(20):
        turn, shot = against(level, [START], seed), against(level, AT_SHOT, seed)
        kept = against(level, [*COMPUTER_AT_SHOT, {"do": "take_aim"}], seed)
        assert len({reply(turn, card=card)["away"] for card in turn.state.hands.home}) == 1
        assert len({tuple(reply(shot, aim=aim)["keepers"]) for aim in zones}) == 1
        assert len({reply(kept, keepers=[zone])["aim"] for zone in zones}) == 1


def test_it_waits_for_the_players_half_and_then_completes_the_play():
    match = against("hard", [START])
    assert not match.rules.computer_is_up(match.state)
    assert reply(match, card="feint")["home"] == "feint"
    aiming = against("hard", [*COMPUTER_AT_SHOT, {"do": "take_aim"}])
    assert not aiming.rules.computer_is_up(aiming.state)
    assert aiming.public_state()["computer"]["keepers_to_place"] == 2
    assert reply(aiming, keepers=["left", "right"])["keepers"] == ["left", "right"]


@pytest.mark.parametrize(
    ("before", "laid", "rule"),
    [
        ([START, cards("super_pass", "pass")], {"card": "super_pass"}, "not_in_hand"),
        ([START, {"do": "lay", "card": "pass"}], {"card": "feint"}, "not_now"),
        ([START], {"aim": "left"}, "not_now"),
        ([START], {"card": "pass", "aim": "left"}, "malformed"),
        ([], {"card": "pass"}, "not_now"),
        (AT_SHOT, {"aim": "left", "super": True}, "no_super_shot"),
        (AT_SHOT, {"keepers": ["left"]}, "not_now"),
        ([*COMPUTER_AT_SHOT, {"do": "take_aim"}], {"keepers": ["left"] * 3}, "too_many_keepers"),
    ],
)
def test_a_half_that_the_rules_forbid_is_refused(before, laid, rule):
    assert [call.rule.code for call in against("easy", before).play({"do": "lay", **laid}).calls] == [rule]


def test_a_correction_takes_up_what_was_laid():
    match = against("easy", [START, {"do": "lay", "card": "pass"}, {"do": "correct", "ball": "c1"}])
    assert not match.rules.computer_is_up(match.state)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.sampled_from(list(SKILLS)),
    st.integers(0, 1000),
    st.integers(1, 3),
    st.integers(0, 2),
    st.sampled_from(["one_fewer", "ask"]),
)
def test_on_another_board_with_any_settings_it_plays_to_the_end_without_a_foul(
    level, seed, turns, min_keepers, super_shot
):
    chosen = {"turns": turns, "min_keepers": min_keepers, "super_shot": super_shot}
    match = play_match(level, RandomPlayer(seed), seed, small_board("striker"), **chosen)
    assert match.state.winner in ("home", "away")
    while match.previous:
        assert "foul" not in [call.call for call in match.calls]
        match = match.previous


MISHAPS = [
    {"do": "undo"},
    {"do": "time_up"},
    {"do": "time", "to": 0},
    *({"do": "correct", "attacker": side} for side in ("home", "away")),
    *({"do": "correct", "ball": square} for square in ("b1", "c1", "c2", "e1")),
    *({"do": "correct", "score": {"home": goals, "away": 1}} for goals in range(3)),
]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.lists(st.tuples(st.integers(0, 6), st.sampled_from(MISHAPS)), max_size=8))
def test_after_any_correction_it_still_has_a_move_that_the_rules_allow(seed, mishaps):
    match = Match.on(BOARD, {"computer": "hard", "seed": seed, "turns": 2, "shootout_when_level": True})
    player = RandomPlayer(seed)
    for plays, mishap in mishaps:
        for _ in range(plays):
            if not match.over:
                match = next_play(match, player)
        match = match.play(mishap).match
