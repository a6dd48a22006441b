"""Cameras that are missing, vanish, hang and come back."""

import sys
import threading
import time
from functools import partial

import pytest

from device import cameras
from device.cameras import NONE_FOUND, open_camera
from device.cameras.live import LOST, MOST_STUCK_THREADS, STUCK, LiveCamera, Timeouts
from device.storage.settings import BoxSettings
from referee.inputs import InputError
from tests.device.gpio.bench import until

IMPATIENT = Timeouts(read_s=0.02, retry_s=0.02, stuck_s=0.3, proven_s=0.2)


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(cameras, "LiveCamera", partial(LiveCamera, timeouts=IMPATIENT))


def comes_to(camera, problem):
    return until(lambda: camera.read() is None and camera.problem == problem)


def frame_from(camera, number):
    return until(lambda: (frame := camera.read()) and frame.pixels[0, 0, 0] == number and frame)


def test_auto_waits_for_a_usb_camera_and_follows_it_to_another_number(ports, caplog):
    with open_camera("auto", BoxSettings()) as camera:
        comes_to(camera, NONE_FOUND)
        ports.plug(0)
        first = frame_from(camera, 0)
        ports.unplug(0)
        comes_to(camera, NONE_FOUND)
        ports.plug(2)
        assert first.t < frame_from(camera, 2).t <= time.perf_counter()
        assert (camera.problem, camera.name, camera.finished) == (None, "Webcam 2", False)
    assert caplog.text.count("No camera is connected") == 2


def test_auto_prefers_the_ribbon_camera(ports, room):
    room.sensor = "imx296"
    ports.plug(0)
    with open_camera(" AUTO ", BoxSettings()) as camera:
        until(camera.read)
        assert camera.name.startswith("imx296") and not ports.opened


@pytest.mark.parametrize("fault", [{"cable_loose": True}, {"sensor_answers": False}, {"open_error": OSError}])
def test_auto_passes_over_a_ribbon_camera_that_gives_nothing(ports, room, fault):
    vars(room).update(fault, sensor="imx708")
    ports.plug(0)
    with open_camera("auto", BoxSettings()) as camera:
        frame_from(camera, 0)


def test_a_numbered_camera_is_the_only_one_tried(ports):
    ports.plug(0)
    with open_camera("2", BoxSettings()) as camera:
        until(lambda: camera.problem.code == "no_usb_camera")
        ports.plug(2)
        frame_from(camera, 2)
    assert set(ports.opened) == {2}


def test_a_ribbon_camera_comes_back_after_a_loose_cable(room):
    with open_camera("pi", BoxSettings()) as camera:
        first = until(camera.read)
        room.cable_loose = True
        comes_to(camera, LOST)
        room.cable_loose = False
        assert until(camera.read).t > first.t
    until(lambda: all(each.closed for each in room.cameras))


def test_a_stop_that_hangs_in_the_kernel_holds_up_neither_reading_nor_closing(room):
    room.kernel = threading.Event()
    with open_camera("pi", BoxSettings()) as camera:
        until(camera.read)
        room.cable_loose = True
        comes_to(camera, STUCK)
    assert not room.cameras[0].closed
    room.kernel.set()


@pytest.mark.parametrize("worked", [True, False])
def test_a_restart_is_asked_for_only_if_a_camera_that_worked_stays_hung(ports, worked):
    ports.plug(0)
    ports.hung |= set() if worked else {0}
    with open_camera("0", BoxSettings()) as camera:
        if worked:
            first = until(camera.read)
            until(lambda: until(camera.read).t > first.t + 2 * IMPATIENT.proven_s)
        ports.hung.add(0)
        until(lambda: camera.read() is None and len(ports.opened) >= MOST_STUCK_THREADS)
        assert camera.needs_restart == worked
        ports.released.set()
        until(lambda: camera.read() and not camera.needs_restart)


@pytest.mark.parametrize(
    ("names", "code"), [(b"raspberrypi,4-model-b\0", "library_unseen"), (b"", "no_camera")]
)
def test_on_a_pi_a_library_out_of_sight_is_not_called_no_camera(ports, device_tree, monkeypatch, names, code):
    device_tree.write_bytes(names)
    monkeypatch.setitem(sys.modules, "picamera2", None)
    with open_camera("auto", BoxSettings()) as camera:
        until(lambda: camera.problem.code == code)


def test_a_hung_webcam_costs_few_threads_and_is_found_once_replugged(ports):
    ports.plug(0)
    ports.hung.add(0)
    with open_camera("auto", BoxSettings()) as camera:
        until(lambda: camera.read() or len(ports.opened) == MOST_STUCK_THREADS)
        assert camera.problem == STUCK
        ports.unplug(0)
        ports.plug(2)
        frame_from(camera, 2)


def test_an_unforeseen_error_does_not_end_the_retries(room):
    room.sensor = "a sensor that the double has no modes for"
    with open_camera("pi", BoxSettings()) as camera:
        until(lambda: camera.problem.code == "camera_failed")
        room.sensor = "imx708"
        assert until(camera.read)


def test_none_is_no_camera_and_anything_else_is_a_film(tmp_path):
    assert open_camera("None", BoxSettings()) is None
    with pytest.raises(InputError, match=r"match\.mp4"):
        open_camera(str(tmp_path / "match.mp4"), BoxSettings())
