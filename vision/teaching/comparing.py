"""Telling what lies on a board in a picture from what is printed on it."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.locating import Locator, View
from vision.locating.view import Array, sample
from vision.reports import Image

WORKING_PX = 400
"""Along the board."""
SLIP_PX = 2
"""How far the print may lie from where the view puts it."""
SAME = 0.16
"""The difference in the logarithm of a colour channel that noise and uneven light can make."""
DARK = 20.0
"""Added to grey levels before taking the logarithm, since dark pixels are mostly noise."""
LIGHT_SPREAD_PX = 25
LEAST_SHOWN = 0.6
"""The share of the board that a picture of the pieces must take in."""
LEAST_RECOGNISED = 0.35
"""The share of the print, and of the whole, that must look as on the empty board. Pieces cover the rest."""


@dataclass(frozen=True, eq=False)
class Comparison:
    """A picture against the empty board, both from straight above."""

    view: View
    px_per_mm: float
    light: Array
    """What each channel of the empty board is multiplied by in this picture, after adding `DARK`."""
    covered: Array
    """Where something lies on the board."""
    shown_share: float
    recognised_share: float

    @property
    def shows_the_board(self) -> bool:
        return self.shown_share >= LEAST_SHOWN and self.recognised_share >= LEAST_RECOGNISED

    def in_picture(self, flat: Array, step_px: int = 1) -> Array:
        """Something of this comparison's grid, as the picture shows it at every `step_px` pixels."""
        return sample(flat, places_mm(self.view, step_px) * self.px_per_mm - 0.5)


def compare(pixels: Image, view: View, locator: Locator) -> Comparison:
    px_per_mm = WORKING_PX / max(view.size_mm)
    shown = view.shows(view.grid_px(px_per_mm))
    seen, empty = (
        np.log(cv2.GaussianBlur(flat, (0, 0), 0.8).astype(np.float32) + DARK)
        for flat in (view.rectify(pixels, px_per_mm), locator.empty(px_per_mm))
    )
    ratio = seen - empty
    usual = np.median(ratio[shown], axis=0) if shown.any() else np.zeros(3)
    light = np.zeros_like(ratio) + usual
    for allowed in (2 * SAME, SAME, SAME):
        bare = (shown & (np.abs(ratio - light).max(2) < allowed)).astype(np.float32)
        weight = _spread(bare)[..., None] + 1e-3
        light = usual + _spread((ratio - usual).astype(np.float32) * bare[..., None]) / weight
    slip = np.ones((2 * SLIP_PX + 1,) * 2, np.uint8)
    darkest, lightest = cv2.erode(empty, slip), cv2.dilate(empty, slip)
    covered = shown & (np.maximum(darkest - (seen - light), seen - light - lightest).max(2) > SAME)
    printed = shown & ((lightest - darkest).max(2) > 2 * SAME)
    has_edge = cv2.morphologyEx(seen, cv2.MORPH_GRADIENT, slip).max(2) > SAME
    shares = [(~covered)[shown].mean() if shown.any() else 0]
    if not locator.featureless and printed.any():
        shares.append((has_edge & ~covered)[printed].mean())
    gain = np.exp(light).astype(np.float32)
    return Comparison(view, px_per_mm, gain, covered, float(shown.mean()), float(min(shares)))


def places_mm(view: View, step_px: int = 1) -> Array:
    """For every `step_px` pixels of a view's picture, the place on the board's plane that it shows."""
    across, down = (np.arange(0, side, step_px, dtype=np.float32) for side in view.size_px)
    rows = [view.to_mm(np.dstack(np.meshgrid(across, band))) for band in np.array_split(down, 8)]
    return np.vstack(rows, dtype=np.float32)


def _spread(values: Array) -> Array:
    size = 2 * LIGHT_SPREAD_PX + 1
    return cv2.blur(cv2.blur(values, (size, size)), (size, size))
