"""The demo's players, at a real Table."""

from dataclasses import replace

import pytest

from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.table.table import Table
from referee.messages import Message
from touchline.simulator.camera import ANSWER_AFTER_S, CONDITIONS, REMATCH_AFTER_S, DemoCamera
from touchline.simulator.games import GAMES
from vision.observer import Observer
from vision.reports import Answer, Question


class Demo:
    def __init__(self, game, watched=True, habits=frozenset()):
        self.table = Table(Journal(None))
        self.table.new_match(MatchSetup(board=game))
        conditions = (
            replace(CONDITIONS, habits=habits, fps=15, size_px=(960, 540))
            if watched
            else replace(CONDITIONS, fps=4, size_px=(160, 90))
        )
        self.camera = DemoCamera(self.table, conditions, paced=False)
        self.observer = Observer(self.table.snapshot.board) if watched else None
        self.t = -1

    @property
    def state(self):
        return self.table.snapshot.match.state

    def reaches(self, condition, within_s):
        until_t = self.t + within_s
        while not condition() and self.t < until_t:
            frame = self.camera.read()
            assert frame.t > self.t
            self.t, self.picture = frame.t, frame.pixels
            if self.observer:
                _, match = self.table.watched
                if events := self.observer.observe(frame, match).events:
                    self.table.propose(events, match)
        return condition()

    def run(self, seconds):
        self.reaches(lambda: False, seconds)


@pytest.mark.parametrize("game", GAMES)
def test_a_goal_comes_in_the_first_minute(game):
    demo = Demo(game, habits=CONDITIONS.habits)
    assert demo.reaches(lambda: demo.state.score.home + demo.state.score.away, 60)


def test_the_players_follow_a_pause_an_undo_and_a_correction():
    demo = Demo("billon")
    assert demo.reaches(lambda: demo.table.snapshot.match.depth == 3, 15)
    demo.table.pause()
    demo.table.tap({"do": "undo"})
    demo.run(4)
    still = demo.picture.astype(int)
    demo.run(1)
    assert abs(demo.picture - still).max() < 25
    demo.table.resume()
    assert demo.reaches(lambda: demo.table.snapshot.match.depth == 3, 10)
    demo.table.tap({"do": "correct", "ball": [100, 60], "attacker": "away"})
    assert demo.reaches(lambda: demo.table.snapshot.match.depth == 6, 15)
    assert demo.table.snapshot.match.previous.state.rolled_at == (100, 60)


def test_the_players_answer_a_question_that_nobody_else_does():
    demo = Demo("billon", watched=False)
    assert demo.reaches(lambda: demo.state.awaiting == "roll", 10)
    demo.run(2.5)
    faces = demo.table.snapshot.match.rules.choices(demo.state)
    which = Message("which", "Which?")
    demo.table.propose([Question(which, tuple(Answer(which, (f,)) for f in faces))], demo.table.watched[1])
    demo.run(ANSWER_AFTER_S - 1)
    assert demo.table.snapshot.question
    assert demo.reaches(lambda: not demo.table.snapshot.question, 6)
    assert demo.state.awaiting == "flick"


def test_a_rematch_follows_full_time():
    demo = Demo("billon", watched=False)
    assert demo.reaches(lambda: demo.state.awaiting == "roll", 10)
    demo.table.tap({"do": "time_up"})
    assert not demo.reaches(lambda: demo.state.awaiting != "nothing", REMATCH_AFTER_S)
    assert demo.reaches(lambda: demo.state.awaiting == "roll", 15)


def test_the_other_game_is_laid_out_when_it_is_chosen():
    demo = Demo("billon")
    demo.run(1)
    demo.table.new_match(MatchSetup(board="striker"))
    demo.observer = Observer(demo.table.snapshot.board)
    assert demo.reaches(lambda: demo.state.awaiting == "cards", 10)
