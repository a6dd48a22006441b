"""Where frames come from: a ribbon camera, a USB camera or a film."""

from pathlib import Path
from typing import Protocol, Self

from device.cameras.film import Film
from device.cameras.live import LiveCamera, NoCamera, Source
from device.cameras.pi import PiSource, ribbon_camera_number
from device.cameras.usb import UsbSource, usb_camera_numbers
from device.storage.settings import Settings
from referee.messages import Message
from vision.reports import Frame

NONE_FOUND = Message("no_camera", "No camera is connected.")


class Camera(Protocol):
    @property
    def finished(self) -> bool:
        """Whether a film has reached its end. A live camera never does."""

    def read(self) -> Frame | None:
        """The next frame, within about a second. None: no picture just now; it recovers by itself."""

    def close(self) -> None: ...

    def __enter__(self) -> Self: ...

    def __exit__(self, *error: object) -> None: ...


def open_camera(spec: str, settings: Settings) -> Camera | None:
    """The camera for `auto`, `pi`, a USB camera's number or a film's path; None for `none`.

    Only an unreadable film raises InputError. A camera that is missing is waited for.
    """
    name = spec.strip().lower()
    if name == "none":
        return None
    if name == "auto":
        return LiveCamera(lambda: _first_camera(settings))
    if name == "pi":
        return LiveCamera(lambda: PiSource(ribbon_camera_number(), settings.mains_hz))
    if name.isdecimal():
        return LiveCamera(lambda: UsbSource(int(name), settings.mains_hz))
    return Film(Path(spec), paced=True)


def _first_camera(settings: Settings) -> Source:
    """The ribbon camera, else any USB camera that works. Raises the most telling reason for neither."""
    try:
        return _proven(PiSource(ribbon_camera_number(), settings.mains_hz))
    except NoCamera as failure:
        absent = failure.why.code in ("no_picamera2", "no_ribbon_camera")
        why = NONE_FOUND if absent else failure.why
    for number in usb_camera_numbers():
        try:
            return _proven(UsbSource(number, settings.mains_hz))
        except NoCamera as failure:
            why = failure.why
    raise NoCamera(why)


def _proven(source: Source) -> Source:
    """A camera on a loose ribbon still opens, and must not stand in the way of one that works."""
    try:
        source.grab()
    except Exception:
        source.close()
        raise
    return source
