"""What became of the puck between one rest and the next."""

from dataclasses import dataclass
from math import dist, inf, sqrt
from typing import Self

import numpy as np

from referee.geometry import Box, Point
from vision.games.billon.explanations import SURE_LEAD, TWICE_SEEN, Explanation, How, contenders
from vision.games.billon.paths import LONGEST_SLIDE_S
from vision.games.billon.pitch import OUT_MM, beyond_mm, crossing, onto
from vision.games.billon.puck import Puck
from vision.games.billon.trail import Fix
from vision.scene import Scene

SHORTEST_MM = 8.0
"""A puck that moves less was nudged by the finger that was taking aim."""
GONE_S = 0.3
"""A slide is given up this long after it should have stopped in plain view."""
PAST_THE_LINE_S = 0.1
"""A puck that stops short of the line has shown by this long after it would have crossed it."""
MISSING_S = 1.5
"""A puck that has not been seen for this long, with no hand in the way, is missing."""


@dataclass(frozen=True)
class Move:
    start: Fix
    rest: Fix | None
    """None if the puck has not been seen to stop."""
    explanations: tuple[Explanation, ...]
    """The best, and those that it does not clearly beat."""
    t: float
    lead: float
    """Of the best flick over every other kind of explanation."""

    @classmethod
    def weighed(cls, start: Fix, rest: Fix | None, explanations: list[Explanation], t: float) -> Self:
        flick, other = (
            max((one.score for one in explanations if one.how.is_a_flick is kind), default=-inf)
            for kind in (True, False)
        )
        return cls(start, rest, tuple(contenders(explanations)), t, flick - other)

    @property
    def best(self) -> Explanation:
        return self.explanations[0]

    @property
    def flicks(self) -> list[Explanation]:
        return [one for one in self.explanations if one.how.is_a_flick]

    @property
    def is_surely_a_flick(self) -> bool:
        return len(self.flicks) == len(self.explanations)

    @property
    def may_be_a_flick(self) -> bool:
        return bool(self.flicks) or self.best.how is How.UNSEEN

    def may_be(self, how: How) -> bool:
        return any(one.how is how for one in self.explanations)

    def ends_mm(self, how: How) -> list[Point]:
        return [one.path_mm[-1] for one in self.explanations if one.how is how]

    def is_over(self, scene: Scene, puck: Puck, last: Fix, pitch_mm: Box) -> bool:
        """For a slide last seen at `last`: whether nothing is gained by waiting to see it stop."""
        near = [one for one in self.flicks if beyond_mm(one.path_mm[-1], pitch_mm) <= OUT_MM]
        patience_s = LONGEST_SLIDE_S if self.is_surely_a_flick else MISSING_S
        is_plain = self.best.score > TWICE_SEEN and self.lead > SURE_LEAD
        if not is_plain and scene.t - self.best.left_t < patience_s:
            return False  # The fixes may be of something else, and the puck yet turn up on the pitch.
        if not near and beyond_mm(last.at_mm, pitch_mm) > OUT_MM:
            return True
        if not near:
            way_mm = np.linspace(last.at_mm, onto(self.best.path_mm[-1], pitch_mm), 8).tolist()
            wait_s = PAST_THE_LINE_S if self.is_surely_a_flick else GONE_S
            is_due = scene.t - last.t >= wait_s and scene.t > self._crossing_t(pitch_mm) + PAST_THE_LINE_S
            return is_due and not any(scene.covered((x, y), 0) for x, y in way_mm)
        # Whatever lies at its end may be a hand that has not been told from the board.
        wait_s = GONE_S if puck.is_bare(scene, self.best.path_mm[-1]) else MISSING_S
        ends_mm = [one.path_mm[-1] for one in near]
        is_hidden = any(
            puck.is_touched(scene, at) or puck.has_stirred(scene, at, scene.t - wait_s) for at in ends_mm
        )
        return not is_hidden and scene.t > max(last.t, *(one.stop_t for one in near)) + GONE_S

    def _crossing_t(self, pitch_mm: Box) -> float:
        """When the best slide leaves the pitch."""
        best = self.best
        to_go = dist(crossing(self.start.at_mm, best.path_mm[-1], pitch_mm), best.path_mm[-1]) / self.way_mm
        return best.stop_t - (best.stop_t - best.left_t) * sqrt(to_go)

    @property
    def way_mm(self) -> float:
        return dist(self.start.at_mm, self.best.path_mm[-1])
