"""Tells whether a hand travelled with the puck, even where the puck itself did not show.

A hand that pushes or carries it lies much the same way at the end as it did at the start. After a flick, what
covers the end is another hand, or another part of one. Arrays have a row for each frame.
"""

from collections.abc import Sequence
from math import dist

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.billon.trail import FOLLOW_THROUGH_MM, Observation
from vision.locating.view import NO_MAP, Array, sample
from vision.scene import masks

FINGERS_MM = (15.0, 60.0)
"""The ring that is compared: clear of the puck, and too small for a turn of the wrist to matter much."""
STEP_MM = 2.5
HALF_EDGE = 5.0
"""In steps of `masks.logarithm`, the slope that counts as half an edge."""
QUICKEST_S = 0.25
"""Hardly any hand makes a move in less."""
FEW_EDGES = 50.0
"""So many samples of edge may agree by chance."""
AGREEMENTS, ODDS = (0.01, 0.05, 0.12), (-2.5, 0.0, 3.0)
"""The logarithm of the odds for a hand's move, by how well the edges agree. They were checked on 380
simulated moves that were otherwise in doubt. The first are kept mild, since real fingers bend."""

_LINE = np.arange(-FINGERS_MM[1], FINGERS_MM[1] + 1, STEP_MM)
_OFFSETS_MM = _LINE + 1j * _LINE[:, None]
_RING = (np.abs(_OFFSETS_MM) > FINGERS_MM[0]) & (np.abs(_OFFSETS_MM) < FINGERS_MM[1])
_WAYS = np.exp(1j * np.pi * np.arange(4) / 4)


def escort_odds(frames: Sequence[Observation], start_mm: Point, rest_mm: Point) -> float:
    """What a push and a carry gain or lose. The ends are where the puck shows."""
    before, after = (np.array([_edges(frame, at_mm) for frame in frames]) for at_mm in (start_mm, rest_mm))
    # The straight side of any arm agrees with itself, so edges have to agree whichever way they run.
    agreeing = np.min([(before * way).real @ (after * way).real.T for way in _WAYS], axis=0)
    edges = np.sqrt(np.outer(*(np.square(np.abs(each)).sum(1) for each in (before, after))))
    t = np.array([frame.t for frame in frames])
    agreement = (agreeing / (edges + FEW_EDGES))[t - t[:, None] > QUICKEST_S].max(initial=0)
    # A flicking finger goes the whole of a short way with the puck too.
    most = np.interp(dist(start_mm, rest_mm) / FOLLOW_THROUGH_MM, (1, 2), (0, ODDS[2]))
    return float(min(np.interp(np.sqrt(agreement), np.sqrt(AGREEMENTS), ODDS), most))


def _edges(frame: Observation, at_mm: Point) -> Array:
    """Those of hands, in the ring round a place. An edge points uphill, and is at most 1 long."""
    cells = frame.cells_at(complex(*at_mm) + _OFFSETS_MM)
    hands, unsure, differs = (
        cv2.remap(mask, cells, NO_MAP, cv2.INTER_NEAREST)
        for mask in (frame.hands, frame.may_hide_a_hand, frame.differs)
    )
    in_hand = cv2.dilate(cv2.max(hands, cv2.min(unsure, differs)), masks.SQUARE)[_RING] > 0
    grey = masks.logarithm(cv2.cvtColor(sample(frame.picture, cells), cv2.COLOR_BGR2GRAY))
    across, down = (cv2.Sobel(grey, cv2.CV_32F, x, 1 - x, ksize=1)[_RING] for x in (1, 0))
    slopes = across + 1j * down
    steepness = np.abs(slopes)
    return np.asarray(slopes * in_hand * steepness / (steepness**2 + HALF_EDGE**2))
