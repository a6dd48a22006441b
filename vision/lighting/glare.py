"""Glare, which whitens a colour, and the gentle shade and tint that go with it.

Both are fitted ever more locally. Patches that stay unexplained, under hands and pieces, lose their say.
"""

import cv2
import numpy as np

from vision.lighting.colour import dot
from vision.locating.view import Array

WHITE = 255.0
LOCAL_STEPS = ((21, 2.0), (11, 1.5), (7, 1.2), (5, 1.0))
"""The width in patches over which light is averaged, and how lenient that step is with unexplained ones."""
GLARE_RANGE = (-0.04, 0.9)
"""As a share of the way to white. Some of the board's colour has to be left, or it could not be restored."""
HOLD, NO_CHANGE, NO_TINT = 0.02, 3000, 1500
"""Weights that draw a local fit towards the wider one, towards no shade or glare, and towards no tint."""
UNEXPLAINED = 0.11
"""A difference of this share of the board's brightness is more likely a thing than the light."""


def fit_glare(seen: Array, expected: Array) -> tuple[Array, Array]:
    """Fields such that seen = gain * expected + offset: shade scales a colour, and glare whitens it."""
    miss, pale = seen - expected, WHITE - expected
    pairs = ((expected, expected), (expected, pale), (pale, pale), (expected, miss), (pale, miss))
    products = np.dstack([*(dot(a, b) for a, b in pairs), np.ones(seen.shape[:2], np.float32)])
    unexplained = (UNEXPLAINED * float(expected.mean()) + 4) ** 2 * 3
    glare: Array = np.zeros(seen.shape[:2], np.float32)
    shade = glare
    left = miss
    for width, lenience in LOCAL_STEPS:
        weights = 1 / (1 + dot(left, left) / (unexplained * lenience)) ** 3
        ee, ep, pp, em, pm, say = cv2.split(_spread(products * weights[..., None], width))
        # Where few patches have a say, the wider estimate stands. Glare is taken to be rarer than shade.
        hold = HOLD * unexplained / UNEXPLAINED**2
        ee, pp = ee + hold + NO_CHANGE * say, pp + hold + NO_CHANGE * say
        em, pm = em + hold * shade, pm + hold * glare
        glare = np.clip((ee * pm - ep * em) / (ee * pp - ep * ep), *GLARE_RANGE)
        shade = (em - ep * glare) / ee
        left = miss - shade[..., None] * expected - glare[..., None] * pale
    # Two lamps of different colours tint one end of the board.
    weights = (1 / (1 + dot(left, left) / unexplained * 2) ** 3)[..., None]
    width = LOCAL_STEPS[1][0]
    tint = _spread(left * expected * weights, width) / (
        _spread(expected * expected * weights, width) + NO_TINT
    )
    return (1 + shade - glare)[..., None] + tint, cv2.merge([glare * WHITE] * 3)


def _spread(values: Array, width: int) -> Array:
    return cv2.GaussianBlur(values, (width, width), width / 3.5, borderType=cv2.BORDER_REFLECT)
