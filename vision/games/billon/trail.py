"""What was seen, frame by frame, since the puck was last seen at rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import dist, inf
from typing import Self

import cv2
import numpy as np

from referee.geometry import Point
from vision.games.billon.aiming import Aim
from vision.games.billon.explanations import Explanation, How
from vision.games.billon.glimpses import TOUCH_MM
from vision.locating.view import NO_MAP, Array, sample
from vision.scene import Scene
from vision.scene.grid import Grid

CLEAR, UNSURE, AT_HAND, OUT_OF_SIGHT = range(4)
"""What a place may be in one frame; UNSURE if a hand might not show there. The edge of the picture
may hide a hand, and counts as one."""
SLOW_MM_S = 330.0
"""A faster puck is blurred and cannot be about to stop, so its rim is not worth a look."""
FOLLOWED_S = 0.15
"""Two frames of the slowest camera. An older fix says little of where the puck is now."""
FOLLOW_THROUGH_MM = 25.0
"""A flicking finger comes from this far behind the puck, and may stay with it for as far."""
NEWS_MM = 4.0
"""A puck that is seen this far from where it was has moved. Frames that show less of a move count as one."""
MOST_OBSERVATIONS = 48
"""Over a second of frames, which holds any slide. A longer trail is thinned where it shows least."""

Ellipse = tuple[complex, complex]
"""Its two half axes, as x + iy."""
CIRCLE: Ellipse = (1, 1j)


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
    error_shape: Ellipse = CIRCLE
    """How much of `error_mm` there is in each direction."""


@dataclass(eq=False)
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
    empty: Array
    states: Array = field(init=False)
    """From CLEAR to OUT_OF_SIGHT: on every other cell, inside a border for all that lies off the grid."""

    @classmethod
    def of(cls, scene: Scene, fixes: tuple[Fix, ...], radius_mm: float) -> Self:
        masks = scene.hands, scene.may_hide_a_hand, scene.in_picture
        looks = scene.picture.copy(), scene.differs.copy(), scene.empty
        return cls(scene.t, fixes, *masks, scene.grid, radius_mm, *looks)

    def __post_init__(self) -> None:
        # Worked out frame by frame, so that a call does not wait for all frames' at once.
        self.states = self._states()

    def looks_at(self, board_cells: Array) -> list[Array]:
        """The colours, the mask of what is unlike the empty board, and the mask of where that is unsure.

        `board_cells` are columns and rows, counted from the board's corner.
        """
        board = self.grid.board
        return [
            cv2.remap(whole[board], board_cells, NO_MAP, cv2.INTER_LINEAR, borderValue=(beyond,))
            for whole, beyond in ((self.picture, 0), (self.differs, 0), (self.may_hide_a_hand, 255))
        ]

    def share_in_hand(self, board_cells: Array) -> float:
        rows, columns = self.grid.board
        return cv2.mean(sample(self.hands, np.add(board_cells, (columns.start, rows.start))))[0] / 255

    def state_at(self, at_mm: Point) -> int:
        column, row = self.grid.to_cell(at_mm)
        rows, columns = self.states.shape
        return int(
            self.states[
                min(max(int(row / 2 + 1.5), 0), rows - 1), min(max(int(column / 2 + 1.5), 0), columns - 1)
            ]
        )

    def _states(self) -> Array:
        unseen = (~self.in_picture).view(np.uint8) * OUT_OF_SIGHT
        cells = np.maximum(np.maximum(self.hands & AT_HAND, self.may_hide_a_hand & UNSURE), unseen)
        cells = cells[::2].view("<u2").astype(np.uint8)  # Every other column, ten times as fast as a slice.
        reach = _disc(round((self.radius_mm + TOUCH_MM) / self.grid.cell_mm))
        near = cv2.dilate(cv2.threshold(cells, AT_HAND, AT_HAND, cv2.THRESH_TRUNC)[1], reach)
        states = cv2.max(near, cells)
        return cv2.copyMakeBorder(states, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(OUT_OF_SIGHT,))


class States:
    """What any place was in any of some frames, from CLEAR to OUT_OF_SIGHT."""

    def __init__(self, frames: Sequence[Observation]) -> None:
        self._steps_per_mm = 1 / (2 * frames[0].grid.cell_mm)
        self._origins = np.array(
            [complex(*frame.grid.to_cell((0, 0))) / 2 + (1.5 + 1.5j) for frame in frames]
        )
        heights, self._widths = np.array([frame.states.shape for frame in frames]).T
        self._last_rows, self._last_columns = heights - 1.0, self._widths - 1.0
        self._firsts = (heights * self._widths).cumsum() - heights * self._widths
        self._all = np.concatenate([frame.states.ravel() for frame in frames])

    def at(self, frames: Array, places_mm: Array) -> Array:
        """For the frames of these numbers, and places given as x + iy. The two are broadcast together."""
        cells = places_mm * self._steps_per_mm + self._origins[frames]
        rows = np.minimum(np.maximum(cells.imag, 0), self._last_rows[frames]).astype(int)
        columns = np.minimum(np.maximum(cells.real, 0), self._last_columns[frames]).astype(int)
        return np.asarray(self._all.take(self._firsts[frames] + rows * self._widths[frames] + columns))


@cache
def _disc(diameter: int) -> Array:
    line = np.arange(-((diameter - 1) // 2), (diameter + 1) // 2)
    return np.asarray(np.hypot(line, line[:, None]) < diameter / 2, np.uint8)


@dataclass
class Trail:
    start: Fix
    observations: list[Observation] = field(default_factory=list)
    aims: list[Aim] = field(default_factory=list)
    """Those of any finger at the start, from shortly before the first observation until it was bare."""
    bare_t: float = inf
    """When the board was first seen where the puck lay."""
    is_plainly_gone: bool = False
    """The board has been seen there in a light in which no pale hand could pass for it."""
    blind_s: float = 0.0
    """For how long the camera gave no picture of the board meanwhile."""
    stops: dict[float, Fix] = field(default_factory=dict)
    """The rests of discs that were not taken for the puck, by the time at which each was noticed."""
    slides: dict[How, Explanation] = field(default_factory=dict)
    """Of each kind with no end in sight, the best that has been a contender at any weighing."""

    def add(self, observation: Observation) -> None:
        seen = self.observations
        seen.append(observation)
        if len(seen) > MOST_OBSERVATIONS:
            older = range(1, MOST_OBSERVATIONS // 2)
            del seen[min(older, key=lambda n: (seen[n + 1].t - seen[n - 1].t) * _worth(seen[n]))]

    def note_slides(self, contenders: Sequence[Explanation]) -> None:
        for one in contenders:
            is_unfinished = one.how in (How.FLICKED_OUT, How.FLICKED_OUT_OF_SIGHT)
            if is_unfinished and one.score >= self.slides.get(one.how, one).score:
                self.slides[one.how] = one

    @property
    def possible_ends_mm(self) -> list[Point]:
        """Where glimpsed slides would end, and where a disc has last turned up."""
        stops_mm = [stop.at_mm for stop in self.stops.values()]
        return [slide.path_mm[-1] for slide in self.slides.values()] + stops_mm[-1:]

    def up_to(self, rest: Fix) -> tuple[Self, Fix]:
        """The frames that tell how the puck came to lie there, and the rest with the time when it did.

        A rest at a hand is passed over at first, as it may be a knuckle. What hands do next is no clue.
        """
        for noticed_t, stop in self.stops.items():
            if stop.touched and dist(stop.at_mm, rest.at_mm) < NEWS_MM:
                frames = [one for one in self.observations if one.t <= noticed_t]
                return replace(self, observations=frames), replace(rest, t=stop.t)
        return self, rest

    @property
    def start_is_bare(self) -> bool:
        return self.bare_t < inf

    def may_end_at_another_disc(self, rest: Fix) -> bool:
        """Whether one may have been brought over the puck in a hand, whose arm has hidden the puck since."""
        start, way_mm = self.start, dist(self.start.at_mm, rest.at_mm)
        on_the_way = (
            fix
            for fix in self.fixes
            if start.t < fix.t < rest.t - FOLLOWED_S / 2
            and dist(start.at_mm, fix.at_mm) + dist(fix.at_mm, rest.at_mm) < way_mm + FOLLOW_THROUGH_MM
        )
        was_free = any(not (fix.touched or fix.rimless) for fix in on_the_way)
        return way_mm > 2 * FOLLOW_THROUGH_MM and not (was_free or self.start_is_bare)

    @property
    def fixes(self) -> list[Fix]:
        return [fix for observation in self.observations for fix in observation.fixes]


def _worth(observation: Observation) -> float:
    return float(np.exp(max((fix.odds for fix in observation.fixes), default=0)))
