"""The guide to a first match."""

import re
from pathlib import Path
from random import Random

import pytest

from referee.board import load_board
from referee.games import GUIDES
from referee.lessons import MOST_AT_ONCE, guide_to, new_lessons
from referee.match import Match
from tests.referee.playing import Game

VIEWS = Path(__file__).parents[2] / "web/static/games"


def codes(match):
    return [lesson.code for lesson in new_lessons(match)]


def test_a_rule_is_explained_when_it_first_arises_and_again_after_an_undo():
    game = Game("billon", guided=True)
    assert codes(game.match) == ["roll"]
    said = []
    for _ in range(2):
        game.do("roll", colour="red")
        game.do("flick", out_mm=[200, 0])
        said.append(codes(game.match))
    assert said == [["touchline"], []]
    assert codes(game.match.at_depth(3)) == ["touchline"]


def test_an_ordinary_match_has_no_guide():
    match = Game("billon").match
    assert (guide_to(match), codes(match)) == (None, [])


@pytest.mark.parametrize(("game", "least"), [("billon", 13), ("striker", 21)])
def test_no_lesson_comes_twice_and_each_has_its_pictures(game, least):
    board, taught = load_board(game), set()
    for seed in range(8):
        match, draw, said = Match.on(board, {"guided": True}), Random(seed), []
        while not match.over and match.depth < 90:
            assert len(codes(match)) <= MOST_AT_ONCE
            said += codes(match)
            if match.state.awaiting == "ball" and match.state.clock_is_behind and draw.random() < 0.9:
                match = match.play({"do": "time", "to": match.state.turn}).match
                continue
            match = match.play(draw.choice(match.rules.choices(match.state))).match
        assert len(said) == len(set(said))
        taught.update(said)
    assert len(taught) >= least
    source = Path(__file__).parents[2] / (GUIDES[game].__module__.replace(".", "/") + ".py")
    every_code = set(re.findall(r'Message\(\s*"(\w+)"', source.read_text("utf-8")))
    drawn = set(re.findall(r"^  (\w+)[:,]", (VIEWS / game / "pictures.js").read_text("utf-8"), re.MULTILINE))
    assert taught <= every_code <= drawn
