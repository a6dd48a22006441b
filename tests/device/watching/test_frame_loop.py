import pytest

from device.storage.boards.shelf import Shelf
from device.watching import frame_loop
from device.watching.frame_loop import CANNOT_WATCH, NO_PICTURE
from tests.device.cameras.played import HandFed, roll_and_flick
from tests.device.gpio.bench import until
from tests.device.tables import START
from touchline.box import running_box
from vision.observer import Observer


@pytest.fixture
def box(tmp_path, monkeypatch):
    monkeypatch.setattr(frame_loop, "Observer", lambda board, live: Observer(board))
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


def test_a_fault_in_vision_is_reported_and_watching_starts_afresh(box, sights, monkeypatch):
    first, second = roll_and_flick()[:2]
    with monkeypatch.context() as patched:
        patched.setattr(Observer, "observe", lambda *_: 1 / 0)
        box.frame_loop.camera.show(first)
    box.frame_loop.camera.show(second)
    until(lambda: ("watching", None) in sights)
    assert sights[0] == ("trouble", CANNOT_WATCH)
