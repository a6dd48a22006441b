"""Writes frames as Motion JPEG, the cheapest codec to encode, in which a lost frame spoils no other."""

from pathlib import Path
from typing import Self

import av
from av.video.reformatter import VideoReformatter

from vision.reports import Image

QUANTISER = 3
"""FFmpeg's scale, from 2 to 31: fine enough to move a piece by only a fraction of a millimetre."""


class FilmWriter:
    """Raises OSError if the disk refuses."""

    def __init__(self, path: Path, fps: int, size_px: tuple[int, int]) -> None:
        self._file = av.open(str(path.absolute()), "w")
        self._video = self._file.add_stream("mjpeg", fps)
        encoder = self._video.codec_context
        encoder.width, encoder.height = size_px
        encoder.pix_fmt, encoder.thread_count = "yuvj420p", 1
        encoder.qmin = encoder.qmax = QUANTISER
        self._converter = VideoReformatter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def write(self, pixels: Image) -> None:
        picture = av.VideoFrame.from_ndarray(pixels, "bgr24")
        self._file.mux(self._video.encode(self._converter.reformat(picture, format="yuvj420p", threads=1)))
