"""What was seen, frame by frame, since the puck was last seen at rest."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.billon.glimpses import TOUCH_MM
from vision.locating.view import Array
from vision.scene.grid import Grid

CLEAR, AT_HAND, OUT_OF_SIGHT = 0, 1, 2
"""What a place may be in one frame."""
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


@dataclass(frozen=True, eq=False)
class Observation:
    t: float
    fixes: tuple[Fix, ...]
    hands: Array
    in_picture: Array
    grid: Grid
    radius_mm: float

    def state_at(self, at_mm: Point) -> int:
        return int(self.states_at(np.array(complex(*at_mm))))

    def states_at(self, places_mm: Array) -> Array:
        """CLEAR, AT_HAND or OUT_OF_SIGHT for a puck at each place, given as x + iy."""
        cells = (places_mm - complex(*self.grid.to_mm((0, 0)))) / (2 * self.grid.cell_mm) + (1.5 + 1.5j)
        rows, columns = self._states.shape
        row, column = cells.imag.clip(0, rows - 1).astype(int), cells.real.clip(0, columns - 1).astype(int)
        return np.asarray(self._states[row, column])

    @cached_property
    def _states(self) -> Array:
        """On every other cell, inside a border for all that lies off the grid."""
        states = np.where(self.in_picture[::2, ::2], np.uint8(CLEAR), np.uint8(OUT_OF_SIGHT))
        if cv2.countNonZero(self.hands):
            gaps = cv2.distanceTransform(cv2.bitwise_not(self.hands[::2, ::2]), cv2.DIST_L2, 3)
            states[gaps < (self.radius_mm + TOUCH_MM) / (2 * self.grid.cell_mm)] = AT_HAND
        return cv2.copyMakeBorder(states, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(OUT_OF_SIGHT,))


@dataclass
class Trail:
    start: Fix
    observations: list[Observation] = field(default_factory=list)
    start_is_bare: bool = False
    """The board has been seen where the puck lay."""
    blind_s: float = 0.0
    """For how long the camera gave no picture of the board meanwhile."""

    def add(self, observation: Observation) -> None:
        seen = self.observations
        seen.append(observation)
        if len(seen) > MOST_OBSERVATIONS:
            older = range(1, MOST_OBSERVATIONS // 2)
            del seen[min(older, key=lambda n: (seen[n + 1].t - seen[n - 1].t) * _worth(seen[n]))]

    @property
    def fixes(self) -> list[Fix]:
        return [fix for observation in self.observations for fix in observation.fixes]


def _worth(observation: Observation) -> float:
    return float(np.exp(max((fix.odds for fix in observation.fixes), default=0)))
