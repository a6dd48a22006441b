import multiprocessing
from contextlib import closing
from multiprocessing.reduction import ForkingPickler

import pytest

from device.storage.boards.shelf import Shelf
from device.storage.journal import Journal
from device.storage.match_setup import MatchSetup
from device.table.loop import TableLoop
from device.table.table import Table
from device.watching.frame_loop import CANNOT_WATCH, FrameLoop
from device.watching.worker import WorkerFailed, WorkerObserver
from referee.board import load_board
from referee.games import GAMES
from referee.inputs import InputError
from referee.match import Match
from tests.device.cameras.played import HandFed, roll_and_flick
from tests.device.gpio.bench import until
from tests.device.tables import START, UNDO
from vision.observer import Observer
from vision.reports import Frame


def workers():
    return [child for child in multiprocessing.active_children() if child.name == "vision"]


def test_a_worker_reports_what_an_observer_does_through_undos_new_matches_and_new_sizes():
    board = load_board("billon")
    match = Match.on(board, {"flicks": 3}).after([START, UNDO, {"do": "start", "team": "away"}])
    frames = roll_and_flick()
    larger = Frame(frames[-1].pixels.repeat(2, axis=0).repeat(2, axis=1)[::-1, ::-1], frames[-1].t + 0.2)
    with Observer(board) as here, closing(WorkerObserver(board, live=False)) as there:
        for number, frame in enumerate([*frames, larger]):
            if number == 2:
                match = Match.on(board).after([{"do": "start", "team": "away"}])
            if number == 4:
                match = match.after([UNDO, START])
            report = there.observe(frame, match)
            assert report == here.observe(frame, match)
            assert (there.view and there.view.outline_px().tolist()) == (
                here.view and here.view.outline_px().tolist()
            )
            match = match.after(report.actions)
        assert [action["do"] for action in match.actions_since(0)] == ["start", "roll", "flick"]
        with pytest.raises(WorkerFailed, match="Traceback"):
            there.observe(Frame(frames[0].pixels.ravel(), larger.t + 5), match)
    assert not workers()


@pytest.mark.parametrize("game", GAMES)
def test_each_games_board_and_opening_can_be_sent(game):
    board = load_board(game)
    sent = ForkingPickler.loads(ForkingPickler.dumps((board, Match.on(board))))
    assert sent[0] == board and sent[1].after([START]).state == Match.on(board).after([START]).state


def test_a_board_that_cannot_be_watched_is_said_as_in_this_process():
    with pytest.raises(InputError, match="names no game"):
        WorkerObserver(load_board("billon").model_copy(update={"game": None}))
    assert not workers()


def test_a_frame_loop_replaces_a_worker_that_dies_and_ends_the_last():
    table, camera, frames = Table(Journal(), Shelf()), HandFed(), roll_and_flick()
    table.new_match(MatchSetup(board="billon"))
    troubles = []
    table.subscribe(lambda update: troubles.append(update.snapshot.sight.trouble))
    with TableLoop(table) as loop, FrameLoop(camera, table, loop, WorkerObserver) as frame_loop:
        camera.show(frames[0])
        workers()[0].kill()
        camera.show(frames[1])
        until(lambda: CANNOT_WATCH in troubles)
        later = (Frame(frames[1].pixels, 1 + n / 30) for n in range(100_000))
        until(lambda: camera.show(next(later)) or frame_loop.latest.view, 120)
    until(lambda: not workers())
