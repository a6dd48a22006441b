"""Ordinary dice as shops sell them: sharp or rounded, of any colour, with small or large pips."""

import cv2
import numpy as np

from tests.vision.snapshots import Laid

COLOURS = [
    ((245, 245, 245), (20, 20, 20)),
    ((200, 225, 235), (40, 40, 40)),
    ((40, 40, 190), (240, 240, 240)),
    ((30, 30, 30), (230, 230, 230)),
    ((170, 90, 30), (240, 240, 240)),
    ((110, 160, 205), (30, 45, 70)),
    ((60, 210, 240), (25, 25, 25)),
]
"""Of the face and of the pips."""
PIPS = {1: [4], 2: [0, 8], 3: [0, 4, 8], 4: [0, 2, 6, 8], 5: [0, 2, 4, 6, 8], 6: [0, 2, 3, 5, 6, 8]}


def face(number, colours, spacing, radius, rounding):
    """96 pixels wide. A rounded die falls away into shade outside a circle, and its pips catch the lamp."""
    beyond = np.clip(np.hypot(*np.mgrid[-47.5:48, -47.5:48]) / 48 - 0.9, 0, 1)[..., None]
    picture = (np.array(colours[0]) * (1 - rounding * beyond)).astype(np.uint8)
    is_japanese = number == 1 and colours == COLOURS[0]
    for place in PIPS[number]:
        x, y = 48 + spacing * (place % 3 - 1), 48 + spacing * (place // 3 - 1)
        size, colour = (2 * radius, (40, 40, 210)) if is_japanese else (radius, colours[1])
        cv2.circle(picture, (x, y), size, colour, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(picture, (x + 3, y - 2), 2, (255, 255, 255), cv2.FILLED, cv2.LINE_AA)
    return picture


def any_die(kinds, number, at_mm, draw):
    style = COLOURS[draw.integers(len(COLOURS))], int(draw.integers(22, 30)), int(draw.integers(8, 11))
    side_mm, rounding = draw.uniform(12, 20), draw.uniform(0, 1.2)
    beside = draw.choice([other for other in PIPS if other not in (number, 7 - number)])
    top, wall = (face(each, *style, rounding) for each in (number, beside))
    return Laid(kinds[number - 1], top, (side_mm, side_mm), False, side_mm, at_mm, draw.uniform(0, 90), wall)
