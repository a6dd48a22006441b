import shlex

from click.testing import CliRunner

from tests.benchmarks.accuracy import HELD_OUT_FROM, Trial, main


def test_a_faults_options_play_the_same_match_again(monkeypatch):
    mixed = Trial("striker", "mixed", calm=True, good_room=False, slow_box=True, rule_settings={"turns": "3"})
    pictured = []
    monkeypatch.setattr("tests.benchmarks.accuracy.picture_a_fault", lambda *given: pictured.append(given))
    options = shlex.split(mixed.options(HELD_OUT_FROM + 1))
    assert CliRunner().invoke(main, [*options, "--sheet", "2"]).exit_code == 0
    ((again, seed, *_),) = pictured
    assert again.conditions(seed) == mixed.conditions(HELD_OUT_FROM + 1)
    assert again.conditions(seed).habits and again.conditions(seed).fps == 40
    assert (again.calm, again.rule_settings) == (True, {"turns": "3"})


def test_a_habit_that_the_board_cannot_show_is_refused():
    result = CliRunner().invoke(main, ["--board", "striker", "--habit", "coin"])
    assert result.exit_code == 1 and "Card Striker cannot show coin" in result.output
