"""Which way a finger that waits at the puck is about to send it: away from its tip.

Directions are x + iy, of length one.
"""

from collections.abc import Sequence
from math import radians, sqrt, tau
from typing import NamedTuple

import numpy as np

from referee.geometry import Point
from vision.locating.view import Array
from vision.scene import Scene
from vision.scene.hands import FINGERTIP_MM2

AIMING_S = 0.5
"""For about this long, a finger waits at the puck before it flicks."""
TIP_MM = 18.0
"""Beyond the puck's rim: far enough for the last joint of that finger."""
ONE_SIDED = 0.9
"""The mean direction from a fingertip to the puck is this long. That from a palm or a grip is shorter."""
SPREAD, ANYWHERE = radians(20), 0.2
"""The standard deviation of a flick about its aim, and the share that owe nothing to it, as the finger that
was seen was another. Simulated flicks stray by 10°; twice that is a guess at a child's."""


class Aim(NamedTuple):
    t: float
    direction: complex


def aim_at(scene: Scene, shown_mm: Point, radius_mm: float) -> Aim | None:
    """Of a puck that shows there, if a hand is on just one side of it."""
    grid = scene.grid
    rows, columns = cells = grid.around(shown_mm, radius_mm + TIP_MM)
    down, across = scene.hands[cells].nonzero()
    to_the_puck = complex(*grid.to_cell(shown_mm)) - complex(columns.start, rows.start) - (across + 1j * down)
    apart_mm = np.abs(to_the_puck) * grid.cell_mm
    from_the_tip = to_the_puck[(apart_mm > radius_mm) & (apart_mm < radius_mm + TIP_MM)]
    if len(from_the_tip) * grid.cell_mm**2 < FINGERTIP_MM2 / 4:
        return None
    mean = complex((from_the_tip / np.abs(from_the_tip)).mean())
    return Aim(scene.t, mean / abs(mean)) if abs(mean) > ONE_SIDED else None


def odds_of_aim(aims: Sequence[Aim], left_t: Array, ways: Array) -> Array:
    """For moves that left at these times and went these ways: the logarithm of how much likelier the last aim
    before each makes its way than any other. It is 0 where no aim was seen."""
    if not aims:
        return np.zeros(len(ways))
    times, directions = map(np.array, zip(*aims, strict=True))
    last = times.searchsorted(left_t, "right") - 1
    likeness = np.exp(-np.square(np.angle(ways / directions[last]) / SPREAD) / 2)
    odds = np.log(ANYWHERE + (1 - ANYWHERE) * likeness * sqrt(tau) / SPREAD)
    return np.asarray(odds * ((last >= 0) & (left_t - times[last] < AIMING_S)))
