"""Where frames come from: a ribbon camera, a webcam, a phone or a film."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Protocol, Self

from device.cameras.film import Film
from device.cameras.live import LiveCamera, NoCamera, Source, failed
from device.cameras.phone import PhoneCamera
from device.cameras.pi import NO_RIBBON_CAMERA, PiSource, ribbon_camera_number
from device.cameras.webcam import BY_NAME, WebcamSource, ask_permission, find_webcam, webcams
from device.storage.settings import BoxSettings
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


def open_camera(spec: str, settings: BoxSettings) -> Camera | None:
    """The camera for `auto`, `pi`, `phone`, a webcam's number, `webcam:NAME` or a film; None for `none`.

    Call it on the main thread. Only an unreadable film raises InputError: a missing camera is waited for.
    """
    name = spec.strip().lower()
    if name == "none":
        return None
    if name == "phone":
        return PhoneCamera()
    if name == "pi":
        return LiveCamera(partial(_ribbon_camera, settings))
    if name == "auto":
        ask_permission()
        return LiveCamera(partial(_first_camera, settings))
    if name.isdecimal() or name.startswith(BY_NAME):
        ask_permission()
        return LiveCamera(lambda: WebcamSource(find_webcam(name), settings.mains_hz))
    return Film(Path(spec), paced=True)


def _ribbon_camera(settings: BoxSettings) -> Source:
    return PiSource(ribbon_camera_number(), settings.mains_hz)


def _first_camera(settings: BoxSettings) -> Source:
    """The ribbon camera, else any webcam that works. Raises the most telling reason for neither."""
    why = NONE_FOUND
    for connect in _candidates(settings):
        try:
            return _proven(connect())
        except NoCamera as failure:
            why = why if failure.why == NO_RIBBON_CAMERA else failure.why
        except Exception as error:  # Drivers raise all sorts, and the next camera may work.
            why = failed(error)
    raise NoCamera(why)


def _candidates(settings: BoxSettings) -> Iterator[Callable[[], Source]]:
    yield partial(_ribbon_camera, settings)
    for webcam in webcams():
        yield partial(WebcamSource, webcam, settings.mains_hz)


def _proven(source: Source) -> Source:
    """A camera on a loose ribbon still opens, and must not stand in the way of one that works."""
    try:
        source.grab()
    except Exception:
        source.close()
        raise
    return source
