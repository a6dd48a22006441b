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
