"""What a camera does to every colour of the board alike: exposure, white balance, saturation and black."""

import cv2
import numpy as np

from vision.locating.view import Array

USUAL_CHANGES = np.array([0.5, 0.2, 0.2, 0.2, 0.12, 20, 5, 5, 5])
"""Of exposure, each colour's gain, saturation, black level, and each colour's black."""
STEP_SLACK, STEP_SLACK_SHARE = 60, 0.1
"""In squared levels, and as a share of its own square: how far out a step on the bare board may be."""
FAINTEST_CHANNEL = 0.03
"""A channel that the fit would put out altogether keeps this much, so that it can be divided by."""
MODEL_ERROR = 1.5
"""Grey levels by which the fitted colours are wrong for the board as a whole."""


class ColourMeter:
    def __init__(self, empty: Array) -> None:
        """`empty` is a coarse picture of the reference, in floats."""
        self._empty = empty
        effects = _effects(empty)
        self._effects, self._step_effects = effects.reshape(-1, 3 * len(USUAL_CHANGES)), _steps(effects)
        self._empty_steps = _steps(empty)

    def fit(self, seen: Array) -> tuple[Array, Array]:
        """The colour matrix and black level that turn the reference into what is seen.

        The board's mean colour tells the exposure. Steps between neighbouring cells tell the contrast, and
        are blind to shade that comes on gradually.
        """
        seen_cells, empty, steps = seen.reshape(-1, 3), self._empty.reshape(-1, 3), _steps(seen)
        rough = np.median((seen_cells[::3] + 8) / (empty[::3] + 8), axis=0)
        misses = seen_cells - empty * rough
        weights = 1 / (1 + dot(misses, misses) / (np.median(dot(misses, misses)) + 9)) ** 2
        weights /= weights.sum()
        mean_effects, mean_change = (weights @ self._effects).reshape(3, -1), weights @ (seen_cells - empty)
        effects, change = (
            self._step_effects.reshape(-1, len(USUAL_CHANGES)),
            (steps - self._empty_steps).ravel(),
        )
        misses = steps - self._empty_steps * rough
        lenience = STEP_SLACK + STEP_SLACK_SHARE * dot(steps, steps)
        for _ in range(2):
            weights = 1 / (1 + dot(misses, misses) / lenience) ** 3
            weighted = effects.T * np.repeat(weights / weights.sum(), 3)
            left = (
                weighted @ effects
                + mean_effects.T @ mean_effects
                + np.diag((MODEL_ERROR / USUAL_CHANGES) ** 2)
            )
            amounts = np.linalg.solve(left, weighted @ change + mean_effects.T @ mean_change)
            misses = (change - effects @ amounts.astype(np.float32)).reshape(-1, 3)
        gains = np.maximum(1 + amounts[0] + amounts[1:4], FAINTEST_CHANNEL)
        saturation = np.clip(amounts[4] / gains.mean(), -0.5, 0.5)
        return gains[:, None] * (np.eye(3) + saturation * (np.eye(3) - 1 / 3)), amounts[5] + amounts[6:]


def _steps(cells: Array) -> Array:
    """Differences between diagonal neighbours, in one list."""
    return np.asarray(cells[1:, 1:] - cells[:-1, :-1]).reshape(-1, *cells.shape[2:])


def _effects(colours: Array) -> Array:
    """What each of USUAL_CHANGES adds to these colours: as a last axis."""
    each, ones = np.eye(3, dtype=np.float32), np.ones_like(colours)
    tint = colours - colours.mean(-1, keepdims=True)
    effects = [colours, *(colours * one for one in each), tint, ones, *(ones * one for one in each)]
    return np.stack(effects, -1)


def dot(a: Array, b: Array) -> Array:
    """Of two pictures, colour by colour."""
    return np.asarray((a * b) @ np.ones(3, np.float32))


def largest_channel(picture: Array) -> Array:
    blue, green, red = cv2.split(picture)
    return np.asarray(np.maximum(np.maximum(blue, green), red))
