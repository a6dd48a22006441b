"""Reading and writing still pictures."""

import warnings
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import PIL.Image

from referee.inputs import InputError, read_bytes
from referee.messages import Message
from vision.reports import Image

LIMIT_BYTES = 25 << 20
LIMIT_MEGAPIXELS = 50
"""A phone's largest ordinary photo. Decoded, it takes 150 MB."""
LEAST_SIDE_PX = 32
FORMATS = ("JPEG", "PNG", "WEBP", "BMP", "TIFF")


def read_picture(path: Path) -> Image:
    return decode_picture(read_bytes(path, LIMIT_BYTES), path)


def decode_picture(data: bytes, *where: object) -> Image:
    """The picture in a file's bytes, turned upright as its EXIF data says. `where` names it in errors."""
    if len(data) > LIMIT_BYTES:
        raise InputError(Message("too_big", "is larger than %(kb)s kB", {"kb": LIMIT_BYTES >> 10}), *where)
    unreadable = Message("not_a_picture", "is not a picture that can be read: save it as JPEG or PNG")
    too_large = Message("too_many_pixels", "has more than %(most)s megapixels", {"most": LIMIT_MEGAPIXELS})
    try:
        # Only the header is read here, so that a small file cannot unpack into gigabytes.
        with warnings.catch_warnings(action="error", category=PIL.Image.DecompressionBombWarning):
            width, height = PIL.Image.open(BytesIO(data), formats=FORMATS).size
    except (PIL.Image.DecompressionBombError, PIL.Image.DecompressionBombWarning):
        raise InputError(too_large, *where) from None
    except (OSError, ValueError):
        raise InputError(unreadable, *where) from None
    if width * height > LIMIT_MEGAPIXELS * 1e6:
        raise InputError(too_large, *where)
    if min(width, height) < LEAST_SIDE_PX:
        cause = Message("too_few_pixels", "is less than %(least)s pixels across", {"least": LEAST_SIDE_PX})
        raise InputError(cause, *where)
    pixels = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    if pixels is None:
        raise InputError(unreadable, *where)
    return np.asarray(pixels, np.uint8)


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
