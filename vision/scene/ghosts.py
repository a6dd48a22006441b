"""An arm that was taken into the background, and has since left, would pass for an arm that stays."""

import cv2
import numpy as np

from vision.locating.view import Array
from vision.scene import masks
from vision.scene.bare import Bare, Reference

SHOWS_MORE = 0.1
"""In a ghost, the board shows in this much more of its place than it did in the background."""
RIM_CELLS = 3
SHARPER = 1.3
"""Or, as beside the board, its outline is this much sharper in the background than in the picture."""


def ghosts_among(
    arms: list[Array], picture: Array, background: Array, bare: Bare, reference: Reference
) -> list[Array]:
    """Those of the masks of still `arms` that are in `background`, which `bare` was fitted to."""
    showing = reference.fitted_to(picture).showing
    return [
        arm
        for arm in arms
        if _share(showing, arm) > _share(bare.showing, arm) + SHOWS_MORE
        or _sharpness(background, arm) > SHARPER * _sharpness(picture, arm)
    ]


def _share(mask: Array, within: Array) -> float:
    return float(cv2.mean(mask, within)[0]) / 255


def _sharpness(picture: Array, arm: Array) -> float:
    rim = cv2.subtract(arm, cv2.erode(arm, masks.SQUARE, iterations=RIM_CELLS))
    return float(np.sum(cv2.mean(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, masks.SQUARE), rim)))
