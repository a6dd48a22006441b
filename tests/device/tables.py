"""A Table on the small Billon board, with a clock that the test moves."""

from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.table.table import Table
from tests.referee.playing import BOARDS

START = {"do": "start", "team": "home"}
ROLL = {"do": "roll", "colour": "green"}
FORWARD = {"do": "flick", "rest_mm": [220, 120]}
GOAL = {"do": "flick", "rest_mm": [355, 120]}
WIDE = {"do": "flick", "rest_mm": [355, 145]}
UNDO = {"do": "undo"}


class SmallTable(Table):
    def __init__(self, path=None, **setup):
        self.now_s, self.updates = 0.0, []
        shelf = Shelf()
        board = shelf.lend(str(BOARDS / "billon.toml"))
        super().__init__(Journal(path), shelf, lambda: self.now_s)
        if self.snapshot.setup.board != board:
            self.new_match(MatchSetup(board=board, **setup))
        self.subscribe(self.updates.append)

    def taps(self, *actions):
        for action in actions:
            assert not self.tap(action).refused
        return self

    def camera_sees(self, *events):
        self.propose(events, self.watched[1])

    def wait(self, seconds):
        self.now_s += seconds
        self.tick()

    @property
    def state(self):
        return self.snapshot.match.state

    @property
    def announced(self):
        return [name for u in self.updates for name in (*(call.call for call in u.calls), *u.cues)]
