"""A USB or built-in camera, through OpenCV, on Linux, Windows or macOS."""

import re
import struct
import sys
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from device.cameras.live import BUSY, LOST, NoCamera
from device.cameras.webcam_lock import DIRECTSHOW_SCALE, WebcamLock, v4l2_scale
from referee.inputs import fold
from referee.messages import Message
from vision.reports import Frame, Image

BY_NAME = "webcam:"
SYSTEM = sys.platform
BACKENDS = {"linux": cv2.CAP_V4L2, "win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}
"""Windows also has Media Foundation, which can take many seconds to open a camera."""
FACES_THE_USER = re.compile(r"built-?in|integrated|internal|facetime|macbook|front|user facing|\bir\b", re.I)

MJPEG = cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG")
"""Uncompressed 720p gets about 10 frames a second through USB 2."""
WIDTH, HEIGHT = (cv2.CAP_PROP_FRAME_WIDTH, 1280), (cv2.CAP_PROP_FRAME_HEIGHT, 720)
RATE = cv2.CAP_PROP_FPS, 60
STAMP_AGE_S = 1.0
"""A driver's timestamp that is not this recent is on some other clock."""
GLIMPSE_S = 0.7
"""A webcam's first frames are black or badly exposed."""

DEVICES = Path("/dev")
VIDIOC_S_CTRL = 0xC008561C
POWER_LINE_FREQUENCY = 0x00980918
POWER_LINE_CHOICES = {50: 1, 60: 2}


@dataclass(frozen=True)
class Webcam:
    number: int
    """OpenCV's index, which can change whenever any camera is plugged in."""
    name: str
    """The maker's, with "(2)" added for the second of a kind."""

    @property
    def spec(self) -> str:
        """How the settings and `--camera` name it."""
        return f"{BY_NAME}{fold(self.name)}"

    def answers_to(self, spec: str) -> bool:
        if spec.isdecimal():
            return int(spec) == self.number
        return fold(spec.removeprefix(BY_NAME)) == fold(self.name)


def webcams(usb_only: bool = SYSTEM == "linux") -> list[Webcam]:
    """The likeliest to be over a table first. `usb_only` leaves out a Pi's codecs and ribbon ports."""
    listed, count = [], Counter[str]()
    for device in sorted(enumerate_cameras(BACKENDS[SYSTEM]), key=lambda device: device.index):
        if device.vid is not None or not usb_only:
            name = " ".join(str(device.name).split())[:90]
            count[name] += 1
            listed.append(Webcam(device.index, name if count[name] == 1 else f"{name} ({count[name]})"))
    return sorted(listed, key=lambda webcam: bool(FACES_THE_USER.search(webcam.name)))


def find_webcam(spec: str) -> Webcam:
    """By its number, or by `webcam:` and its name. Raises NoCamera."""
    for webcam in webcams(usb_only=False):
        if webcam.answers_to(spec):
            return webcam
    name = {"name": spec.removeprefix(BY_NAME)}
    raise NoCamera(Message("no_usb_camera", "The camera “%(name)s” is not connected.", name))


def ask_permission() -> None:
    """Call on the main thread: macOS asks the user about the camera only when one is opened there.

    That opening fails while the question is up, and the camera's thread gets in at a later try.
    """
    if SYSTEM == "darwin" and (listed := webcams()):
        cv2.VideoCapture(listed[0].number, BACKENDS[SYSTEM]).release()


def glimpse(webcam: Webcam, mains_hz: int) -> Image:
    """One picture from a camera that is not in use. Raises NoCamera."""
    with closing(WebcamSource(webcam, mains_hz)) as source:
        first = frame = source.grab()
        while frame.t - first.t < GLIMPSE_S:
            frame = source.grab()
    return frame.pixels


class WebcamSource:
    def __init__(self, webcam: Webcam, mains_hz: int) -> None:
        self.name = webcam.name
        self._capture = cv2.VideoCapture(webcam.number, BACKENDS[SYSTEM])
        if not self._capture.isOpened():
            raise NoCamera(BUSY)
        # The camera takes the nearest that it can do. V4L2 offers sizes by codec, and rates by size;
        # DirectShow forgets the codec whenever the size or the rate is set.
        for wish in (RATE, WIDTH, HEIGHT, MJPEG) if SYSTEM == "win32" else (MJPEG, WIDTH, HEIGHT, RATE):
            self._capture.set(*wish)
        _set_mains_frequency(webcam.number, mains_hz)
        self._lock = WebcamLock(
            self._capture, v4l2_scale(mains_hz) if SYSTEM == "linux" else DIRECTSHOW_SCALE
        )

    def grab(self) -> Frame:
        ok, pixels = self._capture.read()
        if not ok:
            raise NoCamera(LOST)
        if len(pixels) == 1:  # V4L2 hands over a camera's own BGR as one flat row.
            pixels = pixels.reshape(int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT)), -1, 3)
        # On Windows, `time.monotonic` moves in steps of 16 ms. On Linux both are the driver's clock.
        now, stamp = time.perf_counter(), self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        frame = Frame(cast(Image, pixels), stamp if 0 <= now - stamp < STAMP_AGE_S else now)
        self._lock.follow(frame)
        return frame

    def close(self) -> None:
        self._lock.release()
        self._capture.release()


def _set_mains_frequency(number: int, mains_hz: int) -> None:
    """The V4L2 control against flicker, which OpenCV does not offer and not every webcam has."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError), (DEVICES / f"video{number}").open("rb", buffering=0) as device:
            control = struct.pack("Ii", POWER_LINE_FREQUENCY, POWER_LINE_CHOICES[mains_hz])
            fcntl.ioctl(device, VIDIOC_S_CTRL, control)
