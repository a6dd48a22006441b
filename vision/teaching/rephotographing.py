"""Whether a layout still holds after the board's photo, corners or size have changed."""

import cv2
import numpy as np

from vision.locating.view import Array
from vision.reports import Image

THUMBNAIL_PX = (48, 32)
SAME_BOARD = 0.6
"""The correlation of two thumbnails' detail. Two photos of one board give over 0.8, two boards under 0.3."""


def thumbnail(flat: Image) -> Image:
    """Too small to show a person, and enough to know the board again."""
    return np.asarray(cv2.resize(flat, THUMBNAIL_PX, interpolation=cv2.INTER_AREA), np.uint8)


def lies_as_before(before: Image, now: Image) -> bool:
    """Whether two thumbnails show one board the same way round."""
    known, seen = _detail(before), _detail(now)
    return bool((known * seen).sum() > max(SAME_BOARD, (known * seen[::-1, ::-1]).sum()))


def _detail(small: Image) -> Array:
    smooth = cv2.GaussianBlur(np.log(small.astype(np.float32) + 20), (0, 0), 0.8)
    detail = (smooth - cv2.GaussianBlur(smooth, (0, 0), 3))[2:-2, 2:-2]
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-6))
