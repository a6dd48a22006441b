from dataclasses import replace
from math import dist

import pytest

from referee.board import load_board
from referee.match import Match
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import GAMES, players, tabletop


def played(board, seed, rough):
    table = tabletop(board, replace(Conditions.random(seed), size_px=(320, 180)))
    people = players(table, rough)
    while not table.match.over:
        people.play_next()
    return people


@pytest.mark.parametrize("game", GAMES)
def test_rough_players_finish_a_match_whose_log_replays(game):
    board = load_board(game)
    people = played(board, 2, rough=True)
    plays = people.table.plays
    assert Match.on(board).after(play.ruling.action for play in plays).state == people.table.match.state
    assert [play.t for play in plays] == sorted(play.t for play in plays)
    assert [play.ruling.action["do"] for play in plays if play.tapped] in ([], ["start"])
    assert len({name for _, name in people.mishaps}) >= 3


def test_calm_flicks_stop_where_the_truth_says_rims_included():
    board = load_board("billon")
    from_a_rim_mm = []
    for seed in range(4):
        people = played(board, seed, rough=False)
        assert not people.mishaps and not people.table.refusals
        for play in people.table.plays:
            if rest := play.ruling.action.get("rest_mm"):
                assert people.table.ball.at(play.t + 0.001).at_mm == pytest.approx(rest)
                from_a_rim_mm += [abs(dist(rest, h.at_mm) - h.diameter_mm / 2) for h in board.layout.holes]
    assert min(from_a_rim_mm) < 1


def test_a_flick_is_out_where_and_when_it_crosses_the_line():
    board = load_board("billon")
    match = Match.on(board).after([{"do": "start", "team": "home"}, {"do": "roll", "colour": "red"}])
    table = tabletop(board, Conditions(size_px=(320, 180)), match)
    table.blast((250, 9))
    (play,) = table.plays
    assert play.ruling.action["out_mm"] == pytest.approx((250, 9))
    assert table.ball.at(play.t).at_mm == pytest.approx((250, 9))


def test_players_tap_in_what_a_board_has_no_place_for():
    kit = load_board("striker")
    bare = kit.layout.model_copy(update={"toss_mm": None, "bonus_mm": None, "super_shot_slot_mm": None})
    plays = played(kit.model_copy(update={"layout": bare}), 2, rough=False).table.plays
    assert {play.ruling.action["do"] for play in plays if play.tapped} == {"start", "bonus"}
    assert not any(play.ruling.action.get("super") for play in plays)
