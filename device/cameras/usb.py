"""A USB camera, through OpenCV."""

import fcntl
import struct
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import cast

import cv2

from device.cameras.live import LOST, NoCamera
from referee.messages import Message
from vision.reports import Frame, Image

VIDEO_DEVICES = Path("/sys/class/video4linux")
DEVICES = Path("/dev")
VIDIOC_S_CTRL = 0xC008561C
POWER_LINE_FREQUENCY = 0x00980918
POWER_LINE_CHOICES = {50: 1, 60: 2}
WANTED = {
    # First, since uncompressed 720p gets about 10 frames a second through USB 2.
    cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
    cv2.CAP_PROP_FRAME_WIDTH: 1280,
    cv2.CAP_PROP_FRAME_HEIGHT: 720,
    cv2.CAP_PROP_FPS: 60,
}
"""The camera settles on the nearest that it can do."""
STAMP_AGE_S = 1.0
"""A driver's timestamp that is not this recent is on some other clock."""


def usb_camera_numbers() -> list[int]:
    """Leaves out a Pi's codec and ribbon devices and each webcam's metadata device: none gives pictures."""
    if sys.platform != "linux":
        return [0]
    return sorted(
        int(device.name.removeprefix("video"))
        for device in VIDEO_DEVICES.glob("video*")
        if "/usb" in str(device.resolve()) and (device / "index").read_text().strip() == "0"
    )


class UsbSource:
    def __init__(self, number: int, mains_hz: int) -> None:
        self.name = f"USB {number}"
        linux = sys.platform == "linux"
        if linux and not (VIDEO_DEVICES / f"video{number}").exists():  # OpenCV would warn at every retry.
            raise NoCamera(Message("no_usb_camera", "USB camera %(n)s is not connected.", {"n": number}))
        self._capture = cv2.VideoCapture(number, cv2.CAP_V4L2 if linux else cv2.CAP_ANY)
        if not self._capture.isOpened():
            raise NoCamera(Message("camera_busy", "The camera is busy, or this user may not use it."))
        for name, value in WANTED.items():
            self._capture.set(name, value)
        _set_mains_frequency(number, mains_hz)

    def grab(self) -> Frame:
        ok, pixels = self._capture.read()
        if not ok:
            raise NoCamera(LOST)
        now, stamp = time.monotonic(), self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        return Frame(cast(Image, pixels), stamp if 0 <= now - stamp < STAMP_AGE_S else now)

    def close(self) -> None:
        self._capture.release()


def _set_mains_frequency(number: int, mains_hz: int) -> None:
    """The V4L2 control against flicker, which OpenCV does not offer and not every webcam has."""
    with suppress(OSError), (DEVICES / f"video{number}").open("rb", buffering=0) as device:
        fcntl.ioctl(
            device, VIDIOC_S_CTRL, struct.pack("Ii", POWER_LINE_FREQUENCY, POWER_LINE_CHOICES[mains_hz])
        )
