"""What was seen, frame by frame, since the puck was last seen at rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from math import inf

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.billon.glimpses import TOUCH_MM
from vision.locating.view import Array, sample
from vision.scene.grid import Grid

CLEAR, UNSURE, AT_HAND, OUT_OF_SIGHT = range(4)
"""What a place may be in one frame; UNSURE if a hand might not show there. The edge of the picture
may hide a hand, and counts as one."""
SLOW_MM_S = 330.0
"""A faster puck is blurred and cannot be about to stop, so its rim is not worth a look."""
FOLLOWED_S = 0.15
"""Two frames of the slowest camera. An older fix says little of where the puck is now."""
MOST_OBSERVATIONS = 48
"""Over a second of frames, which holds any slide. A longer trail is thinned where it shows least."""


@dataclass(frozen=True)
class Fix:
    """The puck, or something like it, in one frame."""

    t: float
    at_mm: Point
    error_mm: float
    odds: float
    """The logarithm of how much likelier it is to be the puck than chance, if the puck was expected there."""
    round: bool = False
    """Its rim was seen, and has the puck's size."""
    touched: bool = False
    rimless: bool = False
    """Its rim was looked for, and hardly showed: it is a blur, or no puck."""


@dataclass(frozen=True, eq=False)
class Observation:
    t: float
    fixes: tuple[Fix, ...]
    hands: Array
    may_hide_a_hand: Array
    in_picture: Array
    grid: Grid
    radius_mm: float
    picture: Array
    differs: Array

    def looks_at(self, places_mm: Array) -> tuple[Array, Array, Array]:
        """At places x + iy: the colour, whether it is unlike the empty board, and whether that is unsure."""
        cells = places_mm / self.grid.cell_mm - (0.5 + 0.5j)
        x, y = cells.real.astype(np.float32), cells.imag.astype(np.float32)
        colours, differs, unclear = (
            cv2.remap(whole[self.grid.board], x, y, cv2.INTER_LINEAR, borderValue=(beyond,))
            for whole, beyond in ((self.picture, 0), (self.differs, 0), (self.may_hide_a_hand, 255))
        )
        return colours, differs > 127, unclear > 0

    def share_in_hand(self, places_mm: Array) -> float:
        """Of places given as x + iy."""
        cells = places_mm / self.grid.cell_mm + complex(*self.grid.to_cell((0, 0)))
        return float(sample(self.hands, np.c_[cells.real, cells.imag]).mean()) / 255

    def state_at(self, at_mm: Point) -> int:
        column, row = self.grid.to_cell(at_mm)
        rows, columns = self._states.shape
        return int(
            self._states[
                min(max(int(row / 2 + 1.5), 0), rows - 1), min(max(int(column / 2 + 1.5), 0), columns - 1)
            ]
        )

    @cached_property
    def _states(self) -> Array:
        """On every other cell, inside a border for all that lies off the grid."""
        hands, unsure, in_picture = (
            cv2.resize(mask.view(np.uint8), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_NEAREST)
            for mask in (self.hands, self.may_hide_a_hand, self.in_picture)
        )
        unseen = cv2.threshold(in_picture, 0, OUT_OF_SIGHT, cv2.THRESH_BINARY_INV)[1]
        hands = cv2.max(_marked(cv2.max(hands, unseen), AT_HAND), _marked(unsure, UNSURE))
        reach = _disc(round((self.radius_mm + TOUCH_MM) / self.grid.cell_mm))
        states = cv2.max(cv2.dilate(hands, reach), unseen)
        return cv2.copyMakeBorder(states, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(OUT_OF_SIGHT,))


class States:
    """What any place was in any of some frames, from CLEAR to OUT_OF_SIGHT."""

    def __init__(self, frames: Sequence[Observation]) -> None:
        self._step_mm = 2 * frames[0].grid.cell_mm
        self._corners = np.array([complex(*frame.grid.to_mm((0, 0))) for frame in frames])
        self._heights, self._widths = np.array([frame._states.shape for frame in frames]).T
        self._firsts = np.cumsum(self._heights * self._widths) - self._heights * self._widths
        self._all = np.concatenate([frame._states.ravel() for frame in frames])

    def at(self, frames: Array, places_mm: Array) -> Array:
        """For the frames of these numbers, and places given as x + iy. The two are broadcast together."""
        cells = (places_mm - self._corners[frames]) / self._step_mm + (1.5 + 1.5j)
        rows = cells.imag.clip(0, self._heights[frames] - 1).astype(int)
        columns = cells.real.clip(0, self._widths[frames] - 1).astype(int)
        return np.asarray(self._all.take(self._firsts[frames] + rows * self._widths[frames] + columns))


def _marked(mask: Array, state: int) -> Array:
    return cv2.threshold(mask, 0, state, cv2.THRESH_BINARY)[1]


@cache
def _disc(diameter: int) -> Array:
    line = np.arange(-((diameter - 1) // 2), (diameter + 1) // 2)
    return np.asarray(np.hypot(line, line[:, None]) < diameter / 2, np.uint8)


@dataclass
class Trail:
    start: Fix
    observations: list[Observation] = field(default_factory=list)
    bare_t: float = inf
    """When the board was first seen where the puck lay."""
    is_plainly_gone: bool = False
    """The board has been seen there in a light in which no pale hand could pass for it."""
    blind_s: float = 0.0
    """For how long the camera gave no picture of the board meanwhile."""

    def add(self, observation: Observation) -> None:
        seen = self.observations
        seen.append(observation)
        if len(seen) > MOST_OBSERVATIONS:
            older = range(1, MOST_OBSERVATIONS // 2)
            del seen[min(older, key=lambda n: (seen[n + 1].t - seen[n - 1].t) * _worth(seen[n]))]

    @property
    def start_is_bare(self) -> bool:
        return self.bare_t < inf

    @property
    def fixes(self) -> list[Fix]:
        return [fix for observation in self.observations for fix in observation.fixes]


def _worth(observation: Observation) -> float:
    return float(np.exp(max((fix.odds for fix in observation.fixes), default=0)))
