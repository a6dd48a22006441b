import sys

import cv2
import pytest

from device import raspberry_pi
from device.cameras import webcam
from tests.device.cameras.fake_picamera2 import Room, module_for
from tests.device.cameras.fake_webcams import Ports


@pytest.fixture(autouse=True)
def device_tree(tmp_path, monkeypatch):
    """The computer is no Pi unless a test writes this file."""
    monkeypatch.setattr(raspberry_pi, "DEVICE_TREE", tmp_path / "compatible")
    return tmp_path / "compatible"


@pytest.fixture
def room(monkeypatch):
    room = Room()
    monkeypatch.setitem(sys.modules, "picamera2", module_for(room))
    return room


@pytest.fixture
def ports(room, tmp_path, monkeypatch):
    room.sensor = None
    ports = Ports()
    monkeypatch.setattr(webcam, "enumerate_cameras", ports.list)
    monkeypatch.setattr(webcam, "DEVICES", tmp_path)
    monkeypatch.setattr(cv2, "VideoCapture", ports.capture)
    yield ports
    ports.released.set()
