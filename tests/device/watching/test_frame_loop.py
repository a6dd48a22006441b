import threading

import pytest

from device.storage.boards.shelf import Shelf
from device.storage.match_setup import MatchSetup
from device.watching import frame_loop, observers
from device.watching.frame_loop import CANNOT_WATCH, NO_PICTURE
from tests.device.cameras.played import HandFed, roll_and_flick
from tests.device.gpio.bench import until
from tests.device.tables import START
from touchline.box import running_box
from touchline.simulator.conditions import Conditions
from touchline.simulator.games import tabletop
from vision.observer import Observer
from vision.reports import Frame


@pytest.fixture
def box(tmp_path, monkeypatch):
    monkeypatch.setattr(observers, "Observer", lambda board, live: Observer(board))
    monkeypatch.setattr(frame_loop, "RETRY_S", 0)
    with running_box(tmp_path, Shelf(), lambda _: HandFed()) as box:
        yield box


@pytest.fixture
def sights(box):
    seen = []
    box.table.subscribe(
        lambda update: seen.append((update.snapshot.sight.camera, update.snapshot.sight.trouble))
    )
    return seen


def test_a_camera_that_vanishes_is_reported_taps_go_on_and_it_is_used_when_it_returns(box, sights):
    first, second = roll_and_flick()[:2]
    assert box.table.snapshot.sight.camera == "none"
    box.frame_loop.camera.show(first)
    until(lambda: sights == [("watching", None), ("trouble", NO_PICTURE)])
    assert box.frame_loop.latest is None and not box.table.tap(START).refused
    box.frame_loop.camera.show(second)
    until(lambda: sights.count(("watching", None)) == 2)


def test_a_puck_that_is_put_back_closes_the_question_with_no_tap(box):
    box.table.new_match(MatchSetup(board="billon"))
    box.table.tap(START)
    board, match = box.table.watched
    players = tabletop(board, Conditions(fps=15, size_px=(800, 450)), match)

    def watch(seconds):
        players.wait(seconds)
        for frame in players.frames():
            box.frame_loop.camera.show(frame)

    until(lambda: watch(0.5) or box.table.snapshot.sight.in_order)
    players.carry((270, 135))
    watch(3)
    until(lambda: box.table.snapshot.question)
    players.put_back()
    watch(0.5)
    until(lambda: box.table.snapshot.question is None)
    assert box.table.snapshot.match.same_as(match)


def test_a_fault_in_vision_is_reported_and_watching_starts_afresh(box, sights, monkeypatch):
    first, second = roll_and_flick()[:2]
    with monkeypatch.context() as patched:
        patched.setattr(Observer, "observe", lambda *_: 1 / 0)
        box.frame_loop.camera.show(first)
    box.frame_loop.camera.show(second)
    until(lambda: ("watching", None) in sights)
    assert sights[0] == ("trouble", CANNOT_WATCH)


def test_frames_go_on_while_the_next_boards_observer_is_built(box, monkeypatch):
    pixels, camera = roll_and_flick()[0].pixels, box.frame_loop.camera
    camera.show(Frame(pixels, 0))
    may_finish, built = threading.Event(), []

    def slowly(board, live):
        may_finish.wait()
        built.append((board.game, threading.current_thread().name))
        return Observer(board)

    monkeypatch.setattr(observers, "Observer", slowly)
    frames = (Frame(pixels, n / 30) for n in range(1, 100_000))
    try:
        for game in ("striker", "billon"):
            box.table.new_match(MatchSetup(board=game))
            until(lambda game=game: camera.show(next(frames)) or box.frame_loop.latest.board.game == game)
        assert box.frame_loop.latest.view is None and not built
    finally:
        may_finish.set()
    until(lambda: camera.show(next(frames)) or box.frame_loop.latest.view)
    assert built[-1][0] == "billon" and all(thread != "frames" for _, thread in built)


def test_the_watchdog_goes_unfed_while_the_frame_thread_hangs(tmp_path, monkeypatch):
    fed, hung = threading.Event(), threading.Event()
    monkeypatch.setattr("device.systemd.Notifier.alive", lambda _: fed.set())
    camera = HandFed()
    with running_box(tmp_path, Shelf(), lambda _: camera) as box:
        assert fed.wait(30)
        camera.read = lambda: hung.wait() and None
        monkeypatch.setattr(frame_loop, "STALLED_S", 0.2)
        until(lambda: box.frame_loop.needs_restart and not (fed.clear() or fed.wait(0.5)))
        hung.set()
        assert fed.wait(30)
