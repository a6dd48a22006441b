"""Reading and writing still pictures."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO

import cv2
import numpy as np
import PIL.Image
import pillow_heif

from referee.inputs import InputError, read_bytes
from referee.messages import Message
from vision.reports import Image

LIMIT_BYTES = 25 << 20
LIMIT_MEGAPIXELS = 50
"""For a picture that is decoded whole, at three bytes a pixel. `vision.large_photos` takes larger ones."""
LEAST_SIDE_PX = 32
MOST_ASPECT = 10
"""Length over width. A longer strip shows no board, and scaled to fit it has no width left."""
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF", "HEIF")

UNREADABLE = Message("not_a_picture", "is not a picture that can be read: save it as JPEG or PNG")
TOO_NARROW = Message("too_narrow", "is too long and narrow to be a picture of a board")

pillow_heif.register_heif_opener()
PIL.Image.MAX_IMAGE_PIXELS = None  # `opened` has limits of its own, and Pillow's is below 200 megapixels.


def read_picture(path: Path) -> Image:
    return decode_picture(read_bytes(path, LIMIT_BYTES), path)


def decode_picture(data: bytes, *where: object) -> Image:
    """The picture in a file's bytes, turned upright as its EXIF data says. `where` names it in errors."""
    if len(data) > LIMIT_BYTES:
        raise InputError(Message("too_big", "is larger than %(kb)s kB", {"kb": LIMIT_BYTES >> 10}), *where)
    with opened(BytesIO(data), LIMIT_MEGAPIXELS, *where) as picture:
        return decode_whole(picture, data)


@contextmanager
def opened(file: IO[bytes], most_megapixels: float, *where: object) -> Iterator[PIL.Image.Image]:
    """A picture of a usable size, not yet decoded. A decoder's error in the block becomes an InputError."""
    try:
        picture = PIL.Image.open(file, formats=FORMATS)
        if picture.width * picture.height > most_megapixels * 1e6:
            raise InputError(too_many_pixels(most_megapixels))
        if min(picture.size) < LEAST_SIDE_PX:
            least = {"least": LEAST_SIDE_PX}
            raise InputError(Message("too_few_pixels", "is less than %(least)s pixels across", least))
        if max(picture.size) > MOST_ASPECT * min(picture.size):
            raise InputError(TOO_NARROW)
        yield picture
    except InputError as error:
        raise InputError(error.cause, *where) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error, cv2.error):
        raise InputError(UNREADABLE, *where) from None


def too_many_pixels(most_megapixels: float) -> Message:
    return Message("too_many_pixels", "has more than %(most)s megapixels", {"most": most_megapixels})


def decode_whole(picture: PIL.Image.Image, data: bytes) -> Image:
    """For use inside `opened`. `data` is the same file."""
    if picture.format == "HEIF":
        return np.asarray(cv2.cvtColor(np.asarray(picture.convert("RGB")), cv2.COLOR_RGB2BGR), np.uint8)
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise InputError(UNREADABLE)
    return np.asarray(pixels, np.uint8)


def shrunk(pixels: Image, longest_px: int) -> Image:
    """The picture itself, if it is no longer than that."""
    scale = longest_px / max(pixels.shape)
    if scale >= 1:
        return pixels
    return np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)


def encode_jpeg(pixels: Image, quality: int = 85) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def write_picture(path: Path, pixels: Image) -> None:
    """Writes PNG where the name says so, and otherwise JPEG."""
    data = cv2.imencode(".png", pixels)[1].tobytes() if path.suffix.lower() == ".png" else encode_jpeg(pixels)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    except OSError as error:
        cause = Message("unwritable", "cannot be written (%(detail)s)", {"detail": error.strerror})
        raise InputError(cause, path) from None
