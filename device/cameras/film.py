"""A video file, read as if it were a camera."""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, cast

import av
from av.container import InputContainer

from device.cameras.decoding import PixelConverter
from referee.inputs import InputError
from referee.messages import Message
from vision.reports import Frame

NOT_A_FILM = Message("not_a_film", "is not a film that can be read, such as an MP4, AVI or WebM file")
TOO_LARGE = Message("film_too_large", "has frames of more than 12 megapixels")

USUAL_FPS = 30.0
"""For a file that does not say."""
LARGEST_FRAME_PX = 4096 * 3072
MISSING_S = 1.0
"""A film that lacks more than this is damaged. A whole one can seem to lack the time that its last
picture stays up, which some containers do not record."""
LONGEST_WAIT_S = 1.0

ANY_TITLE: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
"""A film's title may be in any encoding. PyAV 18 has to be told so."""


class Film:
    """Frames carry the film's own times, from 0, however uneven they are."""

    def __init__(self, path: Path, paced: bool = False) -> None:
        """If `paced`, frames come at the film's own speed. Raises InputError if there is no first frame."""
        self.path = path
        self.finished = False
        self._paced = paced
        self._closed = threading.Event()
        self._began: float | None = None
        self._decoding = threading.Lock()  # Another thread may close the film in the middle of a frame.
        self._reader = _FilmReader(path)
        self.frames = self._reader.frames
        """About how many frames the file claims to hold, or 0."""
        self._rest = iter(self._reader)
        self._next = self._decode()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __iter__(self) -> Iterator[Frame]:
        while not self.finished:
            if frame := self.read():
                yield frame

    def read(self) -> Frame | None:
        """The next frame. Raises InputError at the end of a film that is damaged or cut short."""
        self._next = self._next or self._decode()
        if self.finished or self._next is None or (self._paced and not self._wait_for(self._next.t)):
            return None
        frame, self._next = self._next, None
        return frame

    def close(self) -> None:
        self.finished = True
        self._closed.set()
        with self._decoding:
            self._reader.close()

    def _decode(self) -> Frame | None:
        frame = None
        try:
            with self._decoding:
                frame = None if self.finished else next(self._rest, None)
        finally:
            if frame is None:
                self.close()
        return frame

    def _wait_for(self, t: float) -> bool:
        if self._began is None:
            self._began = time.monotonic() - t
        early_s = self._began + t - time.monotonic()
        return not self._closed.wait(min(early_s, LONGEST_WAIT_S)) and early_s <= LONGEST_WAIT_S


class _FilmReader:
    """Decodes a file once through, and then raises InputError if any of it was missing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._file = _open(path)
        video = self._file.streams.best("video")
        if not isinstance(video, av.VideoStream) or video.codec_context is None:
            self.close()
            raise InputError(NOT_A_FILM, path)
        self._video = video
        video.codec_context.thread_count = 1  # More threads cost more CPU in all, and delay each frame.
        video.codec_context.options = {"max_pixels": str(2 * LARGEST_FRAME_PX)}
        # FFmpeg gives a bare stream, such as a .h264 file, 25 frames a second. Its codec knows better.
        self._bare = av.format.Flags.no_timestamps in av.format.Flags(self._file.format.flags)
        fps = video.codec_context.framerate if self._bare else video.guessed_rate
        self._period_s = 1 / float(fps if fps and 0 < fps < 1000 else USUAL_FPS)
        self._tracks, self._end_s = self._claimed_end()
        self.frames = video.frames or round(self._end_s / self._period_s)
        self._reached_s = self._unreadable_s = 0.0

    def close(self) -> None:
        self._file.close()

    def __iter__(self) -> Iterator[Frame]:
        self._require_small(self._video)
        converter = PixelConverter()
        t, origin_s = -self._period_s, None
        for picture in self._pictures():
            self._require_small(picture)
            stamp_s = None if self._bare or picture.pts is None else picture.time
            if stamp_s is not None and origin_s is not None and stamp_s - origin_s > t:
                t = stamp_s - origin_s
            else:  # The first frame, one with no stamp, or a clock that starts again where films were joined.
                t += self._period_s
                origin_s = origin_s if stamp_s is None else stamp_s - t
            yield Frame(converter.pixels(picture), t)
        if t < 0:
            raise InputError(NOT_A_FILM, self._path)
        self._require_whole(t)

    def _claimed_end(self) -> tuple[tuple[av.stream.Stream, ...], float]:
        """Some tracks, and the time that one of them must reach if the file is whole."""
        video = self._video
        if self._bare or not video.time_base:
            return (video,), 0.0
        if video.frames:  # MP4 and AVI. Of a cut AVI's header, only the count of frames tells the truth.
            ticks = (video.start_time or 0) + max(video.duration or 0, video.frames)
            return (video,), float(ticks * video.time_base)
        # Matroska states only the length of its longest track, which may be the sound.
        return tuple(self._file.streams), (self._file.duration or 0) / av.time_base

    def _pictures(self) -> Iterator[av.VideoFrame]:
        with suppress(av.FFmpegError):  # The file breaks off, which `_require_whole` will say.
            for packet in self._file.demux(self._tracks):
                if (ticks := packet.dts if packet.pts is None else packet.pts) is not None:
                    end_s = float((ticks + (packet.duration or 0)) * packet.time_base)
                    self._reached_s = max(self._reached_s, end_s)
                if packet.size and packet.stream_index == self._video.index:
                    yield from self._decode(packet)
        yield from self._decode(None)  # The decoder holds the last few back.

    def _decode(self, packet: "av.Packet[Any] | None") -> list[av.VideoFrame]:
        try:
            pictures = self._video.decode(packet)
        except av.FFmpegError:
            self._unreadable_s += self._period_s
            return []
        for picture in pictures:
            picture.time_base = self._video.time_base
        return pictures

    def _require_small(self, picture: av.VideoStream | av.VideoFrame) -> None:
        if picture.width * picture.height > LARGEST_FRAME_PX:
            raise InputError(TOO_LARGE, self._path)

    def _require_whole(self, last_t: float) -> None:
        if self._end_s - self._reached_s > MISSING_S:
            values = {"read": f"{last_t:.1f}", "length": f"{self._end_s:.1f}"}
            cause = Message(
                "cut_short", "is damaged or cut short: it stops at %(read)s of %(length)s s", values
            )
            raise InputError(cause, self._path)
        if self._unreadable_s > MISSING_S:
            values = {"seconds": f"{self._unreadable_s:.1f}"}
            cause = Message("film_damaged", "is damaged: %(seconds)s s of it cannot be read", values)
            raise InputError(cause, self._path)


def _open(path: Path) -> InputContainer:
    if not (os.access(path, os.R_OK) and path.is_file()):
        raise InputError(Message("no_film", "is not a file that can be opened"), path)
    try:
        # An absolute path cannot be taken for an address.
        return cast(InputContainer, av.open(str(path.absolute()), "r", **ANY_TITLE))
    except av.FFmpegError:
        raise InputError(NOT_A_FILM, path) from None
