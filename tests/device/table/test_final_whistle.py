"""No match ends over an open question, or in the middle of a shoot-out's round."""

import pytest

from referee.messages import Message
from tests.device.table.test_table import IN_OR_WIDE, asking
from tests.device.tables import FORWARD, GOAL, ROLL, START, UNDO, WIDE, SmallTable
from vision.reports import Answer, Evidence, Proposal, Question

TWO_ALL = {"do": "correct", "score": {"home": 2, "away": 2}}
OUT = {"do": "flick", "out_mm": [220, 20]}
ENDINGS = {
    "clock": lambda table: table.wait(31),
    "hub": lambda table: table.finish(),
    "time_up": lambda table: table.tap({"do": "time_up"}),
    "players": lambda table: table.tap({"do": "correct", "end": True}),
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize(("choice", "winner"), [(0, "home"), (1, "draw")])
def test_the_end_waits_for_the_answer_even_over_a_restart(tmp_path, ending, choice, winner):
    table, question = asking(path=tmp_path / "journal", time_limit_s=30)
    ENDINGS[ending](table)
    table.camera_sees(Proposal(ROLL))
    table.wait(600)
    assert (table.state.winner, table.snapshot.asking.id) == (None, question)
    table.journal.close()
    table = SmallTable(tmp_path / "journal")
    table.answer(question, choice)
    assert (table.state.winner, table.snapshot.question) == (winner, None)


def test_a_question_comes_back_from_a_restart_word_for_word(tmp_path):
    ask = Message("which", "Is it %(colour)s?", {"colour": Message("red", "red")})
    table = SmallTable(tmp_path / "journal").taps(START, ROLL, FORWARD)
    table.camera_sees(Question(ask, IN_OR_WIDE.answers, Evidence(1, 2, (3, 4))))
    before = table.snapshot.question
    table.journal.close()
    table = SmallTable(tmp_path / "journal")
    assert (table.snapshot.question, table.watched[1].state.score.home) == (before, 1)


def test_a_question_that_cannot_change_the_result_does_not_hold_up_the_whistle():
    table = SmallTable(time_limit_s=10).taps(START, ROLL)
    table.camera_sees(Question(IN_OR_WIDE.ask, (Answer(Message("back", "Put it back")),)))
    table.wait(10)
    assert (table.state.winner, table.snapshot.question) == ("draw", None)


def a_winning_goal_after_a_guessed_one():
    table, question = asking()
    table.camera_sees(*map(Proposal, (ROLL, OUT, ROLL, GOAL)))
    assert (table.state.score.home, table.state.winner, table.announced[-1]) == (1, None, "question")
    return table, question


@pytest.mark.parametrize(("choice", "goals", "winner"), [(0, 2, "home"), (1, 1, None)])
def test_a_winning_goal_waits_for_the_question_about_an_earlier_one(choice, goals, winner):
    table, question = a_winning_goal_after_a_guessed_one()
    table.answer(question, choice)
    assert (table.state.score.home, table.state.winner) == (goals, winner)


def test_a_guess_that_the_players_played_on_from_stands_once_it_has_been_asked_twice():
    table, _ = a_winning_goal_after_a_guessed_one()
    table.wait(25)
    assert (table.state.winner, table.snapshot.question) == ("home", None)


def test_undo_takes_back_a_play_that_is_waiting_and_no_other():
    table, _ = a_winning_goal_after_a_guessed_one()
    table.tap(UNDO)
    table.wait(60)
    assert (table.state.score.home, table.state.awaiting, table.snapshot.asking) == (1, "flick", None)


@pytest.mark.parametrize("ending", ["clock", "hub"])
def test_a_round_of_the_shootout_is_finished_first(ending):
    table = SmallTable(time_limit_s=30).taps(START, TWO_ALL, GOAL)
    ENDINGS[ending](table)
    assert table.state.winner is None
    table.taps({"do": "flick", "rest_mm": [45, 120]})
    assert table.state.winner == "draw"


def test_level_at_the_bell_goes_to_a_whole_shootout_if_the_match_needs_a_winner():
    table = SmallTable(time_limit_s=30, rules={"shootout_when_level": True}).taps(START)
    table.wait(30)
    assert table.announced[-1] == "shootout"
    for kick in (GOAL, *[WIDE] * 9):
        table.wait(20)
        assert table.state.winner is None
        table.taps(kick)
    assert table.state.winner == "home"
