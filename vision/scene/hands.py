"""Hands are told by their size and by their reach to the edge of the picture, never by skin colour."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.locating.view import Array
from vision.scene import masks
from vision.scene.grid import Cells

FINGERTIP_MM2 = 150
"""Less than this at the edge of the picture is no hand."""
LARGER_THAN_A_CHIP_MM2 = 1000
"""In an arm's shadow, a solid thing this large is taken for a part of the hand."""
REST_S = 8.0
"""A hand that has not stirred for this long is a thing that was left on the table."""
STILL_SHARE = 0.9


def find_arms(changed: Array, moved_t: Array, t: float, cell_mm: float) -> Array:
    """A mask of the changes that reach in from outside: arms, their shadows, and whatever these touch."""
    arms = np.zeros_like(changed)
    for outline, cells, at_edge in _blobs(cv2.dilate(changed, masks.SQUARE), FINGERTIP_MM2 / cell_mm**2):
        if at_edge and t - moved_t[cells].max() < REST_S:
            cv2.drawContours(arms, [outline], 0, (255,), cv2.FILLED)
    return arms


def find_hands(arms: Array, changed: Array, picture: Array, background: Array, cell_mm: float) -> Array:
    """A mask of the solid part of `arms`."""
    hands = np.zeros_like(arms)
    left, top, width, height = cv2.boundingRect(arms)
    if not width:
        return hands
    box = np.s_[top : top + height, left : left + width]
    solid = np.zeros_like(arms)
    solid[box] = arms[box] & changed[box] & ~masks.shaded(picture[box], background[box])
    solid = cv2.morphologyEx(masks.despeckled(solid), cv2.MORPH_CLOSE, masks.SQUARE)
    for outline, _, at_edge in _blobs(solid, FINGERTIP_MM2 / cell_mm**2):
        if at_edge or cv2.contourArea(outline) * cell_mm**2 > LARGER_THAN_A_CHIP_MM2:
            cv2.drawContours(hands, [outline], 0, (255,), cv2.FILLED)
    return hands


def has_still_arm(arms: Array, moved_t: Array, since_t: float, cell_mm: float) -> bool:
    """Whether one of the `arms` has hardly stirred since then."""
    return any(
        cv2.mean((moved_t[cells] < since_t).view(np.uint8), arms[cells])[0] > STILL_SHARE
        for _, cells, _ in _blobs(arms, FINGERTIP_MM2 / cell_mm**2)
    )


def _blobs(mask: Array, least_cells: float) -> Iterator[tuple[Array, Cells, bool]]:
    """Each blob's outline and bounding cells, and whether it touches the edge."""
    for outline in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if cv2.contourArea(outline) >= least_cells:
            left, top, width, height = cv2.boundingRect(outline)
            right, bottom = left + width, top + height
            at_edge = min(left, top, mask.shape[1] - right, mask.shape[0] - bottom) == 0
            yield outline, np.s_[top:bottom, left:right], at_edge
