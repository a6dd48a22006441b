"""Finds a puck that flew too fast to be glimpsed, by the smear that it left in single frames.

Such a smear is in one frame but not in those before and after, is as wide as the puck, and points back to
where the puck lay. Arrays have a row for each heading from there, and a column for each step of one radius.
"""

from dataclasses import replace
from math import inf, log, sqrt, tau

import cv2
import numpy as np

from vision.games.billon.glimpses import summit
from vision.games.billon.puck import GLIMPSE_ERROR, UNLIKELY
from vision.games.billon.trail import CLEAR, Fix, Observation, Trail
from vision.locating.view import NO_MAP, Array, as_points
from vision.scene import masks

BEFORE_BARE_S, AFTER_BARE_S = 0.6, 0.25
"""When a smear is looked for, about the time at which the puck's place was first seen bare. The flicking
finger may hide that place for a while."""
FRAMES_AT_ONCE = 3
"""Each costs as much as the rest of a frame."""
RADIUS_PX = 2.5
"""The picture is shrunk until the puck has this radius."""
BESIDE, BESIDE_WEIGHT = 1.8, 2.0
"""In radii, where nothing may have changed on either side of a smear; and how heavily that counts."""
NOISE = 1.5
"""In steps of `masks.logarithm`."""
SHORTEST_STEPS = 3
PLAIN_SMEAR, SMEAR_ODDS = 30.0, 7.0
"""The contrast, summed along it, that three smears in four have, and the odds of such a fix. Clear of hands,
other things reach it in about one frame of a thousand."""

_HEADINGS = np.exp(2j * np.pi * np.arange(360) / 360).astype(np.complex64)[:, None]
_HAND_MARGIN = np.ones((7, 7), np.uint8)
_MEAN = np.ones((1, 3)) / 3


class SmearSearch:
    def __init__(self) -> None:
        self._searched_t = -inf

    def go_on(self, trail: Trail, backdrop: Array) -> None:
        """Adds fixes to the trail's next few frames. `backdrop` stands in for the frame before its first."""
        frames = trail.observations
        since_t, until_t = max(self._searched_t, trail.bare_t - BEFORE_BARE_S), trail.bare_t + AFTER_BARE_S
        for n in [n for n, frame in enumerate(frames[:-1]) if since_t < frame.t < until_t][:FRAMES_AT_ONCE]:
            frame, self._searched_t = frames[n], frames[n].t
            pictures = frames[n - 1].picture if n else backdrop, frame.picture, frames[n + 1].picture
            if len({picture.shape for picture in pictures}) == 1 and (
                smear := _smear(frame, _fleeting(frame, pictures), complex(*trail.start.at_mm))
            ):
                frames[n] = replace(frame, fixes=(*frame.fixes, smear))


def _fleeting(frame: Observation, pictures: tuple[Array, Array, Array]) -> Array:
    """On a small picture, how far the middle frame is from the median. A passing edge leaves nothing."""
    scale = RADIUS_PX * frame.grid.cell_mm / frame.radius_mm
    before, now, after = (
        masks.logarithm(cv2.resize(picture, None, fx=scale, fy=scale)) for picture in pictures
    )
    median = cv2.max(cv2.min(before, now), cv2.min(cv2.max(before, now), after))
    change = cv2.GaussianBlur(cv2.subtract(now, median, dtype=cv2.CV_32F), (3, 3), 0)
    return cv2.sqrt(cv2.transform(change * change, _MEAN))


def _smear(frame: Observation, fleeting: Array, start: complex) -> Fix | None:
    px_per_mm, corner = RADIUS_PX / frame.radius_mm, complex(*frame.grid.box_mm[:2])
    hands = cv2.dilate(cv2.resize(frame.hands, fleeting.shape[::-1]), _HAND_MARGIN)
    if fleeting[hands == 0].max(initial=0) < 2 * NOISE:
        return None
    origin_px = (start - corner) * px_per_mm - (0.5 + 0.5j)
    steps = np.arange(1.5, max(fleeting.shape) / RADIUS_PX)

    def along(picture: Array, aside: float) -> Array:
        places = origin_px + _HEADINGS * ((steps + 1j * aside) * RADIUS_PX).astype(np.complex64)
        return cv2.remap(picture, as_points(places), NO_MAP, cv2.INTER_LINEAR)

    middle = along(fleeting, 0)
    beside = np.maximum(along(fleeting, BESIDE), along(fleeting, -BESIDE))
    gains = np.where(along(hands, 0) > 0, -PLAIN_SMEAR, middle - BESIDE_WEIGHT * beside - NOISE)
    sums = cv2.copyMakeBorder(gains.cumsum(1), 0, 0, 1, 0, cv2.BORDER_CONSTANT, value=(0,))
    runs = sums - np.minimum.accumulate(sums, axis=1)
    heading, end = np.unravel_index(runs.argmax(), runs.shape)
    run = slice(int(sums[heading, : end + 1].argmin()), int(end))
    if run.stop - run.start < SHORTEST_STEPS:
        return None
    turn = summit(np.roll(middle[:, run].sum(1), 1 - heading), 1) * tau / len(_HEADINGS)
    way = _HEADINGS[heading, 0] * np.exp(1j * turn)
    at = start + way * np.average(steps[run], weights=middle[heading, run]) * frame.radius_mm
    at_mm = float(at.real), float(at.imag)
    # Among much else that has come and gone, something like a smear is met by chance.
    clutter = np.count_nonzero(fleeting > 2 * NOISE) / (2 * RADIUS_PX**2 * (run.stop - run.start + 1))
    odds = SMEAR_ODDS * sqrt(min(runs[heading, end] / PLAIN_SMEAR, 1)) - log(max(clutter, 1))
    odds -= UNLIKELY * (frame.state_at(at_mm) != CLEAR)
    return Fix(frame.t, at_mm, GLIMPSE_ERROR * frame.radius_mm, odds, rimless=True)
