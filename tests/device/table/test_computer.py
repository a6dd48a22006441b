"""The Table taps for the computer."""

import pytest

from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.table.officiating import COMPUTER_PAUSE_S, LESSON_S, REPLY_S
from device.table.solver import solve
from device.table.table import UNDO, Table

LAY = {"do": "lay", "card": "feint"}


class ComputerTable(Table):
    def __init__(self, path=None):
        self.now_s = 0.0
        super().__init__(Journal(path), Shelf(), lambda: self.now_s)

    def begin(self, **rules):
        """With this seed the computer, attacking, beats a feint."""
        self.new_match(MatchSetup(board="striker", rules={"computer": "hard", "seed": 0, **rules}))
        self.tap({"do": "start", "team": "away"})
        self.tap({"do": "time", "to": 1})
        return self

    def wait(self, seconds):
        """Gives the verbs of the actions that were played meanwhile."""
        depth = self.snapshot.match.depth
        self.now_s += seconds + 0.01
        self.tick()
        return [action["do"] for action in self.snapshot.match.actions_since(depth)]


def test_the_solver_finds_a_known_equilibrium():
    odds, value = solve(((3, -1), (-2, 1)))
    assert (*odds, value) == pytest.approx((3 / 7, 4 / 7, 1 / 7))


def test_it_shows_its_card_only_after_the_players_and_pauses_before_it_moves():
    table = ComputerTable().begin()
    assert table.wait(60) == []
    table.tap(LAY)
    assert [table.wait(s) for s in (REPLY_S, REPLY_S, COMPUTER_PAUSE_S)] == [["cards"], [], ["ball"]]
    assert [entry.source for entry in table.journal.entries(table.snapshot.match_id)][-2:] == ["computer"] * 2


def test_it_lets_a_lesson_be_heard():
    table = ComputerTable().begin(guided=True)
    table.tap(LAY)
    assert [table.wait(s) for s in (REPLY_S, COMPUTER_PAUSE_S, 2 * LESSON_S)] == [["cards"], [], ["ball"]]


def test_an_undo_goes_back_to_the_players_own_play():
    table = ComputerTable().begin()
    before = table.snapshot.match
    table.tap(LAY)
    assert [table.wait(9), table.wait(9)] == [["cards"], ["ball"]]
    table.tap(UNDO)
    assert table.wait(9) == []
    assert table.snapshot.match is before


def test_it_waits_through_a_pause_and_a_restart_and_then_makes_the_same_move(tmp_path):
    table, unbroken = ComputerTable(tmp_path / "journal").begin(), ComputerTable().begin()
    table.tap(LAY)
    table.pause()
    assert table.wait(9) == []
    table.journal.close()
    table = ComputerTable(tmp_path / "journal")
    assert table.wait(9) == []
    table.resume()
    unbroken.tap(LAY)
    assert table.wait(9) == unbroken.wait(9) == ["cards"]
    assert table.snapshot.match.action == unbroken.snapshot.match.action


def test_each_match_has_a_new_seed_that_no_screen_is_told_and_a_rematch_has_no_guide():
    table = ComputerTable()
    table.new_match(MatchSetup(board="striker", rules={"computer": "easy", "guided": True}))
    first = table.snapshot.setup
    table.new_match(first.rematch())
    assert table.snapshot.setup.rules["seed"] != first.rules["seed"]
    public = table.snapshot.as_json()["setup"]
    assert (public["rules"], public["teams"]["away"]["name"]) == ({"computer": "easy"}, "Computer")
