"""Tells from the colours round the puck on its way whether a hand came along.

The mask of hands misses skin that is nearly the board's colour. But fingers that hold the puck keep to one
side of it, and look the same from frame to frame. Arrays have a row for each frame.
"""

from collections.abc import Sequence

import numpy as np

from referee.geometry import Point
from vision.games.billon.explanations import Explanation
from vision.games.billon.paths import PUSHING
from vision.games.billon.trail import FOLLOW_THROUGH_MM, FOLLOWED_S, Observation
from vision.lighting.shading import BLACK_LEVELS
from vision.locating.view import Array, as_points, sample
from vision.scene import masks

RING_MM = (6.0, 34.0)
"""Beyond the puck's rim: clear of its own shadow and blur, and no farther than the knuckles."""
PLAIN_CHANGE = 0.08
"""A colour whose logarithm is this far from the board's counts in full, so that bold print counts no more."""
BRIGHTNESS = 0.3
"""What a change of brightness counts for beside one of hue, as a shadow may have made it."""
APART_MM = 15.0
"""A finger's width. Once the puck has gone this far, what lay still no longer agrees with itself."""
UNKNOWN_AGREEMENT = 0.2
"""For a move with no two frames that far apart: between a flick's and a hand's."""
BY_CHANCE = 0.15
"""Half of all flicks show signs this plain. Fainter ones say nothing: a hand may not show, or hide all."""

_SIDES = np.exp(2j * np.pi * np.arange(16) / 16)
_SPOKES = np.exp(2j * np.pi * np.arange(64) / 64)
_STEPS = np.linspace(*RING_MM, 12)[:, None]
_IS_ON_SIDE = np.tile((_SPOKES[:, None] / _SIDES).real > 0.9, (len(_STEPS), 1))
_TO_OPPONENTS = (masks.OPPONENTS.T * (1, 1, BRIGHTNESS)).astype(np.float32)


def surrounding_signs(
    frames: Sequence[Observation], push: Explanation, start_mm: Point, rest_mm: Point
) -> float:
    """From 0 to 1. `push` gives the timing; the ends are where the puck shows."""
    start, way = complex(*start_mm), complex(*rest_mm) - complex(*start_mm)
    during = [one for one in frames if push.left_t - FOLLOWED_S < one.t < push.stop_t + FOLLOWED_S]
    during = during or [frames[-1]]
    shares = PUSHING.way(np.interp([one.t for one in during], (push.left_t, push.stop_t), (0, 1)))
    changes = np.array(
        [_changes(one, start + share * way) for one, share in zip(during, shares, strict=True)]
    )
    ways_mm = shares * abs(way)
    is_past_the_finger = ways_mm >= min(FOLLOW_THROUGH_MM, 0.9 * ways_mm[-1])
    are_apart = ways_mm - ways_mm[:, None] > min(APART_MM, abs(way) / 2)
    signs = np.sqrt(_one_sidedness(changes[is_past_the_finger]) * _agreement(changes, are_apart))
    return max(float(signs) - BY_CHANCE, 0)


def _changes(frame: Observation, at: complex) -> Array:
    """How each place in the ring differs from the empty board, less what all do. Each is at most 1 long."""
    middle = complex(*frame.grid.to_cell((at.real, at.imag)))
    cells = as_points(middle + (frame.radius_mm + _STEPS) * _SPOKES / frame.grid.cell_mm)
    now, bare = (sample(whole, cells) + np.float32(BLACK_LEVELS) for whole in (frame.picture, frame.empty))
    changes = np.log(now / bare).reshape(-1, 3) @ _TO_OPPONENTS
    changes -= np.median(changes, axis=0)
    return np.asarray(changes / np.maximum(np.linalg.norm(changes, axis=1, keepdims=True), PLAIN_CHANGE))


def _one_sidedness(changes: Array) -> float:
    """From 0 to 1: by how much more the same side of the ring has changed than its quiet sides have."""
    sides = np.linalg.norm(changes, axis=2) @ _IS_ON_SIDE / _IS_ON_SIDE.sum(0)
    return float((sides - np.quantile(sides, 0.25, axis=1, keepdims=True)).mean(0).max())


def _agreement(changes: Array, pairs: Array) -> float:
    """From 0 to 1: the mean correlation between these pairs of frames."""
    if not pairs.any():
        return UNKNOWN_AGREEMENT
    rows = changes.reshape(len(changes), -1)
    rows = rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1)
    return max(float((rows @ rows.T)[pairs].mean()), 0)
