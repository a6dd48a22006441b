"""A recording, read as if it were a camera."""

import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

import cv2

from referee.inputs import InputError
from referee.messages import Message
from vision.reports import Frame

NOT_A_FILM = Message("not_a_film", "is not a film that can be read, such as an MP4, AVI or WebM file")

USUAL_FPS = 30.0
"""For a file that does not say."""
LARGEST_FRAME_PX = 4096 * 3072
END_SLACK_S = 1.0
END_SLACK_SHARE = 0.02
"""A container's stated length may be out by this much, where its sound runs on or its rate varies."""
LONGEST_WAIT_S = 1.0


class Film:
    def __init__(self, path: Path, paced: bool = False) -> None:
        """If `paced`, frames come at the film's own speed. Raises InputError if there is no first frame."""
        self.path = path
        self.finished = False
        self._paced = paced
        self._closed = threading.Event()
        self._began: float | None = None
        self._capture = _open(path)
        fps = self._capture.get(cv2.CAP_PROP_FPS)
        self._period_s = 1 / (fps if 0 < fps < 1000 else USUAL_FPS)
        self.frames = max(int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)), 0)
        """How many frames the file claims to hold, or 0."""
        self._t = -self._period_s
        self._next = self._decode()
        if self._next is None:
            raise InputError(NOT_A_FILM, path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Frame]:
        while not self.finished:
            if frame := self.read():
                yield frame

    def read(self) -> Frame | None:
        """The next frame. Raises InputError at the end of a film that is shorter than it claims."""
        if self.finished:
            return None
        self._next = self._next or self._decode()
        if self._next is None:
            self.close()
            self._require_whole()
            return None
        if self._paced and not self._wait_for(self._next.t):
            return None
        frame, self._next = self._next, None
        return frame

    def close(self) -> None:
        self.finished = True
        self._closed.set()
        self._capture.release()

    def _decode(self) -> Frame | None:
        found, pixels = self._capture.read()
        if not found:
            return None
        stamped_t = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
        self._t = stamped_t if stamped_t > self._t else self._t + self._period_s
        return Frame(pixels.astype("uint8", copy=False), self._t)

    def _wait_for(self, t: float) -> bool:
        if self._began is None:
            self._began = time.monotonic() - t
        early_s = self._began + t - time.monotonic()
        return not self._closed.wait(min(early_s, LONGEST_WAIT_S)) and early_s <= LONGEST_WAIT_S

    def _require_whole(self) -> None:
        length_s = self.frames * self._period_s
        if self._t < length_s * (1 - END_SLACK_SHARE) - END_SLACK_S:
            values = {"read": f"{self._t:.1f}", "length": f"{length_s:.1f}"}
            cause = Message(
                "cut_short", "is damaged or cut short: it stops at %(read)s of %(length)s s", values
            )
            raise InputError(cause, self.path)


def _open(path: Path) -> cv2.VideoCapture:
    if not (os.access(path, os.R_OK) and path.is_file()):
        raise InputError(Message("no_film", "is not a file that can be opened"), path)
    # The decoder's own complaints would bury our one line. It reads this when the first film is opened.
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    getattr(cv2.utils, "logging", cv2).setLogLevel(0)  # It moved after OpenCV 4.11.
    # An absolute path cannot be taken for an address.
    capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > LARGEST_FRAME_PX:
        raise InputError(Message("film_too_large", "has frames of more than 12 megapixels"), path)
    return capture
