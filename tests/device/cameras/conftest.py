import sys

import pytest

from device.cameras import usb
from tests.device.cameras.fake_picamera2 import Room, module_for


@pytest.fixture(autouse=True)
def video_devices(tmp_path, monkeypatch):
    """Stands for the kernel's list, so that no test opens a real webcam."""
    (tmp_path / "class").mkdir()
    monkeypatch.setattr(usb, "VIDEO_DEVICES", tmp_path / "class")
    monkeypatch.setattr(usb, "DEVICES", tmp_path)
    return tmp_path / "class"


@pytest.fixture
def room(monkeypatch):
    room = Room()
    monkeypatch.setitem(sys.modules, "picamera2", module_for(room))
    return room
