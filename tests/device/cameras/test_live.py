"""Cameras that are missing, vanish, hang and come back."""

import struct
import threading
import time
from functools import partial

import cv2
import numpy as np
import pytest

from device import cameras
from device.cameras import NONE_FOUND, open_camera, usb
from device.cameras.live import LOST, MOST_STUCK_THREADS, STUCK, LiveCamera, Patience
from device.storage.settings import Settings
from referee.inputs import InputError
from tests.device.gpio.bench import until

IMPATIENT = Patience(read_s=0.02, retry_s=0.02, stuck_s=0.3)


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(cameras, "LiveCamera", partial(LiveCamera, patience=IMPATIENT))


class Ports:
    """USB ports, the kernel's list of video devices, and OpenCV's way in to them."""

    def __init__(self, listing):
        self.listing, self.opened, self.hung, self.released = listing, [], set(), threading.Event()

    def plug(self, number, bus="usb1", index=0):
        device = self.listing.parent / bus / f"video{number}"
        device.mkdir(parents=True, exist_ok=True)
        (device / "index").write_text(f"{index}\n")
        (self.listing / device.name).symlink_to(device)

    def unplug(self, number):
        (self.listing / f"video{number}").unlink()

    def capture(self, number, _backend):
        self.opened.append(number)
        return Capture(self, number)


class Capture:
    def __init__(self, ports, number):
        self._ports, self._number = ports, number

    def isOpened(self):
        return (self._ports.listing / f"video{self._number}").exists()

    def read(self):
        self._ports.released.wait(None if self._number in self._ports.hung else 0.005)
        return self.isOpened(), np.full((4, 4, 3), self._number, np.uint8)

    def get(self, _name):
        return -1

    def set(self, _name, _value):
        return True

    def release(self):
        pass


@pytest.fixture
def ports(video_devices, room, monkeypatch):
    room.sensor = None
    ports = Ports(video_devices)
    monkeypatch.setattr(cv2, "VideoCapture", ports.capture)
    yield ports
    ports.released.set()


def comes_to(camera, problem):
    return until(lambda: camera.read() is None and camera.problem == problem)


def frame_from(camera, number):
    return until(lambda: (frame := camera.read()) and frame.pixels[0, 0, 0] == number and frame)


def test_auto_waits_for_a_usb_camera_and_follows_it_to_another_number(ports, caplog):
    with open_camera("auto", Settings()) as camera:
        comes_to(camera, NONE_FOUND)
        ports.plug(0)
        first = frame_from(camera, 0)
        ports.unplug(0)
        comes_to(camera, NONE_FOUND)
        ports.plug(2)
        assert first.t < frame_from(camera, 2).t <= time.monotonic()
        assert (camera.problem, camera.name, camera.finished) == (None, "USB 2", False)
    assert caplog.text.count("No camera is connected") == 2


def test_only_a_webcams_picture_device_counts(ports):
    ports.plug(10, bus="platform")
    ports.plug(2)
    ports.plug(3, index=1)
    assert usb.usb_camera_numbers() == [2]


def test_auto_prefers_the_ribbon_camera(ports, room):
    room.sensor = "imx296"
    ports.plug(0)
    with open_camera(" AUTO ", Settings()) as camera:
        until(camera.read)
        assert camera.name.startswith("imx296") and not ports.opened


def test_auto_passes_over_a_ribbon_camera_that_gives_nothing(ports, room):
    room.sensor, room.cable_loose = "imx708", True
    ports.plug(0)
    with open_camera("auto", Settings()) as camera:
        frame_from(camera, 0)


def test_a_webcam_is_told_the_mains_frequency(ports, tmp_path, monkeypatch):
    told = []
    monkeypatch.setattr(
        "fcntl.ioctl", lambda _device, _request, control: told.append(struct.unpack("Ii", control))
    )
    ports.plug(0)
    (tmp_path / "video0").touch()
    usb.UsbSource(0, 60)
    assert told == [(usb.POWER_LINE_FREQUENCY, 2)]


def test_a_numbered_camera_is_the_only_one_tried(ports):
    ports.plug(0)
    with open_camera("2", Settings()) as camera:
        until(lambda: camera.problem.code == "no_usb_camera")
        ports.plug(2)
        frame_from(camera, 2)
    assert set(ports.opened) == {2}


def test_a_ribbon_camera_comes_back_after_a_loose_cable(room):
    with open_camera("pi", Settings()) as camera:
        first = until(camera.read)
        room.cable_loose = True
        comes_to(camera, LOST)
        room.cable_loose = False
        assert until(camera.read).t > first.t
    until(lambda: all(each.closed for each in room.cameras))


def test_a_stop_that_hangs_in_the_kernel_holds_up_neither_reading_nor_closing(room):
    room.kernel = threading.Event()
    with open_camera("pi", Settings()) as camera:
        until(camera.read)
        room.cable_loose = True
        comes_to(camera, STUCK)
    assert not room.cameras[0].closed
    room.kernel.set()


def test_a_hung_webcam_costs_few_threads_and_is_found_once_replugged(ports):
    ports.plug(0)
    ports.hung.add(0)
    with open_camera("auto", Settings()) as camera:
        until(lambda: camera.read() or len(ports.opened) == MOST_STUCK_THREADS)
        assert camera.problem == STUCK
        ports.unplug(0)
        ports.plug(2)
        frame_from(camera, 2)


def test_an_unforeseen_error_does_not_end_the_retries(room):
    room.open_error = OSError
    with open_camera("pi", Settings()) as camera:
        until(lambda: camera.problem.code == "camera_failed")
        room.open_error = None
        assert until(camera.read)


def test_none_is_no_camera_and_anything_else_is_a_film(tmp_path):
    assert open_camera("None", Settings()) is None
    with pytest.raises(InputError, match=r"match\.mp4"):
        open_camera(str(tmp_path / "match.mp4"), Settings())
