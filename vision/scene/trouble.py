"""Why the camera can make no call."""

import cv2
import numpy as np

from referee.messages import Message
from vision.locating.view import Array

NOT_IN_VIEW = Message("board_not_in_view", "The camera cannot see the board.")
TOO_DARK = Message("too_dark_to_watch", "It is too dark for the camera. Turn on a light.")
LENS_COVERED = Message("lens_covered", "The camera sees nothing. Is the lens covered, or the light off?")

DARK_LEVEL = 32
"""Where the lightest tenth of a picture is darker than this, colours drown in noise."""
BLANK_LEVELS = 0.5
"""Neighbouring parts of a picture of anything at all differ by more than this."""
_THUMBNAIL = (32, 18)


def is_blank(pixels: Array) -> bool:
    """Whether the picture is a smooth blur, as through a hand or a cloth."""
    thumbnail = _thumbnail(pixels)
    return float(np.abs(thumbnail - cv2.blur(thumbnail, (3, 3))).mean()) < BLANK_LEVELS


def is_dark(picture: Array) -> bool:
    return int(np.count_nonzero(picture >= DARK_LEVEL)) < picture.size / 10


def why_unseen(pixels: Array) -> Message:
    """The likeliest reason that the board is not found in a picture."""
    if is_blank(pixels):
        return LENS_COVERED
    return TOO_DARK if is_dark(pixels) else NOT_IN_VIEW


def _thumbnail(pixels: Array) -> Array:
    sparse = cv2.resize(pixels, (8 * _THUMBNAIL[0], 8 * _THUMBNAIL[1]), interpolation=cv2.INTER_NEAREST)
    return cv2.resize(sparse[..., 1].astype(np.float32), _THUMBNAIL, interpolation=cv2.INTER_AREA)
