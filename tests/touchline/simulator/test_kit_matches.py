"""Whole matches on the kit, through pixels. tests/benchmarks/accuracy.py plays many more."""

import pytest

from tests.touchline.simulator.scoring import Scorer
from touchline.simulator.conditions import Conditions


@pytest.mark.parametrize(("game", "seed", "settings"), [("billon", 10, {}), ("striker", 3, {"turns": 3})])
def test_a_match_ends_on_the_simulators_score_with_no_tap(game, seed, settings):
    scorer = Scorer(game, Conditions(seed=seed, fps=15), settings=settings)
    card = scorer.play_match()
    score = scorer.table.match.state.score
    assert card.notes == []
    assert card.counts["untapped"] == 1
    assert scorer.game.match.state.score == score
    assert score.home + score.away > 0


@pytest.mark.parametrize(
    ("game", "habits"),
    [("billon", {"coin", "loose", "steady", "lean"}), ("striker", {"loose", "wobble", "slide", "lean"})],
)
def test_several_habits_at_once_are_called_right_or_asked(game, habits):
    card = Scorer(game, Conditions(seed=1, fps=15, habits=habits)).play_match(plays=6)
    assert [note for note in card.notes if note.outcome != "asked"] == []
    assert card.counts["right"] >= 5
