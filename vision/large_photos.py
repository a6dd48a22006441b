"""A phone's photo of up to 200 megapixels, shrunk as it is read: decoded whole, it would take 600 MB."""

from itertools import islice
from typing import IO

import av
import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps

from referee.inputs import InputError
from vision import pictures
from vision.reports import Image

LIMIT_BYTES = 120 << 20
LIMIT_MEGAPIXELS = 202
"""A sensor that is sold as 200 megapixels gives up to 16384 x 12288."""
SMALL_MEGAPIXELS = 13
"""A phone's usual photo. Up to this, decoding it whole is quickest."""
NO_PROBING = {"codec_whitelist": "none", "probesize": "32"}
"""FFmpeg would otherwise start a decoder for each of hundreds of tiles, only to describe it."""
ORIENTATION = 0x0112
"""The EXIF tag. From 5 up, its values exchange width and height."""


def read_shrunk(file: IO[bytes], longest_px: int, *where: object) -> tuple[Image, float]:
    """The photo, upright and no longer than `longest_px`, and the scale at which it is given."""
    with pictures.opened(file, LIMIT_MEGAPIXELS, *where) as photo:
        megapixels = photo.width * photo.height / 1e6
        file.seek(0)
        if megapixels > SMALL_MEGAPIXELS and "tiling" in photo.info:
            orientation = photo.info.get("original_orientation") or 1
            pixels = _tile_by_tile(file, photo.info["tiling"], orientation, longest_px / max(photo.size))
        elif megapixels > SMALL_MEGAPIXELS and _is_stored_in_rows(photo):
            pixels = _row_by_row(file, longest_px)
        elif megapixels > pictures.LIMIT_MEGAPIXELS:
            raise InputError(pictures.too_many_pixels(pictures.LIMIT_MEGAPIXELS))
        else:
            pixels = pictures.decode_whole(photo, file.read(LIMIT_BYTES))
        pixels = pictures.shrunk(pixels, longest_px)
        return pixels, max(pixels.shape) / max(photo.size)


def _is_stored_in_rows(photo: PIL.Image.Image) -> bool:
    in_passes = photo.info.get("progressive") or photo.info.get("interlace")
    return photo.format in ("JPEG", "MPO", "PNG", "TIFF") and not in_passes


def _row_by_row(file: IO[bytes], longest_px: int) -> Image:
    import pyvips  # Here, so that only a box that is given such a photo holds the library in memory.

    source = pyvips.SourceCustom()
    source.on_read(file.read)
    source.on_seek(file.seek)
    pyvips.cache_set_max(0)
    pyvips.concurrency_set(1)  # Each thread holds rows of its own.
    try:
        small = pyvips.Image.thumbnail_source(
            source, longest_px, size="down", option_string="fail_on=truncated"
        )
        return np.ascontiguousarray(small.colourspace("srgb").numpy()[..., 2::-1], np.uint8)
    except pyvips.Error:
        raise InputError(pictures.UNREADABLE) from None


def _tile_by_tile(file: IO[bytes], tiling: dict[str, int], orientation: int, scale: float) -> Image:
    """A HEIC photo is a grid of small video frames. FFmpeg lists them in reading order, before any turn."""

    def as_stored(across: str, down: str) -> tuple[int, int]:
        return (tiling[down], tiling[across]) if orientation >= 5 else (tiling[across], tiling[down])

    columns, rows = as_stored("num_columns", "num_rows")
    tile_px = np.array(as_stored("tile_width", "tile_height"))
    cell_px = np.ceil(tile_px * min(scale, 1)).astype(int)
    mosaic = np.zeros((rows, cell_px[1], columns, cell_px[0], 3), np.uint8)
    try:
        with av.open(file, "r", format="mov", container_options=NO_PROBING) as container:
            videos = {stream.index: stream for stream in container.streams.video}
            streams = [s for s in videos.values() if (s.width, s.height) == tuple(tile_px)]
            places = {stream.index: divmod(n, columns) for n, stream in enumerate(streams[: rows * columns])}
            if len(places) < rows * columns:
                raise InputError(pictures.UNREADABLE)
            packets = (p for p in container.demux() if p.size and p.stream_index in places)
            for packet in islice(packets, len(places)):
                row, column = places[packet.stream_index]
                decoder = av.CodecContext.create("hevc", "r")
                decoder.extradata = videos[packet.stream_index].codec_context.extradata
                (tile,) = [*decoder.decode(packet), *decoder.decode(None)]
                pixels = tile.to_ndarray(format="rgb24")
                mosaic[row, :, column] = cv2.resize(pixels, cell_px.tolist(), interpolation=cv2.INTER_AREA)
    except av.FFmpegError:
        raise InputError(pictures.UNREADABLE) from None
    size_px = np.array(as_stored("image_width", "image_height"))
    width, height = size_px * cell_px // tile_px
    whole = PIL.Image.fromarray(mosaic.reshape(rows * cell_px[1], -1, 3)[:height, :width])
    whole.getexif()[ORIENTATION] = orientation
    return np.ascontiguousarray(np.asarray(PIL.ImageOps.exif_transpose(whole))[..., ::-1])
