import struct
import sys
import threading

import cv2
import numpy as np
import pytest

from device.cameras import open_camera, webcam
from device.cameras.webcam import WebcamSource, find_webcam, webcams
from device.storage.settings import BoxSettings
from tests.device.gpio.bench import until


def test_webcams_are_listed_by_name_with_a_laptops_own_last(ports):
    ports.plug(0, "Integrated Camera: Integrated C")
    ports.plug(4, "HD Pro  Webcam C920")
    ports.plug(2, "HD Pro  Webcam C920")
    ports.plug(14, "bcm2835-isp-capture0", usb=False)
    assert [(each.number, each.name) for each in webcams(usb_only=True)] == [
        (2, "HD Pro Webcam C920"),
        (4, "HD Pro Webcam C920 (2)"),
        (0, "Integrated Camera: Integrated C"),
    ]
    assert find_webcam("14").name == "bcm2835-isp-capture0"


@pytest.mark.parametrize("name", ["HD Pro Webcam C920", "ＵＳＢ カメラ", "Caméra FaceTime HD", "2"])
def test_a_name_survives_the_settings_and_finds_the_camera_at_another_number(ports, name):
    ports.plug(0, name)
    settings = BoxSettings(camera=webcams()[0].spec)
    ports.plug(0, "Another")
    ports.plug(3, name)
    with open_camera(settings.camera, settings) as camera:
        assert until(camera.read).pixels[0, 0, 0] == 3


def test_macos_is_asked_for_the_camera_on_the_main_thread(ports, monkeypatch):
    monkeypatch.setattr(webcam, "SYSTEM", "darwin")
    monkeypatch.setattr("device.cameras.LiveCamera", lambda connect: None)
    ports.plug(0, "FaceTime HD Camera")
    open_camera("none", BoxSettings())
    assert not ports.opened
    open_camera("auto", BoxSettings())
    assert (ports.last.thread, ports.last.backend) == (threading.main_thread(), cv2.CAP_AVFOUNDATION)


@pytest.mark.parametrize(("system", "place"), [("linux", 0), ("win32", 3)])
def test_the_codec_is_asked_for_where_each_system_heeds_it(ports, monkeypatch, system, place):
    monkeypatch.setattr(webcam, "SYSTEM", system)
    ports.plug(0)
    WebcamSource(webcams()[0], 50)
    assert ports.last.wishes.index(cv2.CAP_PROP_FOURCC) == place


def test_a_flat_row_of_bgr_becomes_a_picture(ports):
    picture = np.arange(72, dtype=np.uint8).reshape(4, 6, 3)
    ports.plug(0, pixels=picture.reshape(1, -1))
    assert np.array_equal(WebcamSource(webcams()[0], 50).grab().pixels, picture)


@pytest.mark.skipif(sys.platform != "linux", reason="V4L2 is Linux's")
def test_a_webcam_is_told_the_mains_frequency(ports, tmp_path, monkeypatch):
    told = []
    monkeypatch.setattr("fcntl.ioctl", lambda _device, _request, control: told.append(control))
    ports.plug(0)
    (tmp_path / "video0").touch()
    WebcamSource(webcams()[0], 60)
    assert told == [struct.pack("Ii", webcam.POWER_LINE_FREQUENCY, 2)]
