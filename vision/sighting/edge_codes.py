"""The edges that a picture has and the empty board lacks.

Each is coded by twice its direction, so that an outline's own edges add up and mere texture cancels out.
"""

import cv2
import numpy as np

from vision.locating.view import Array

HALF_EDGE = 11.0
"""The colour distance across two pixels that counts as half an edge."""


def new_edges(seen: Array, empty: Array) -> Array:
    plain, new = _tensor(seen), _tensor(seen - empty)
    printed = new[0] + new[2] < plain[0] + plain[2]
    xx, xy, yy = (np.where(printed, a, b) for a, b in zip(new, plain, strict=True))
    scale = 1 / (xx + yy + HALF_EDGE**2)
    return np.asarray(cv2.merge([(xx - yy) * scale, 2 * xy * scale]))


def _tensor(picture: Array) -> list[Array]:
    across, down = (cv2.Sobel(picture, -1, dx, 1 - dx, ksize=1) for dx in (1, 0))
    return [
        cv2.transform(a * b, np.ones((1, 3))) for a, b in ((across, across), (across, down), (down, down))
    ]
