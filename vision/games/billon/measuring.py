"""Where a puck at rest lies, and how far out that may be."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import dist

from referee.geometry import Point
from vision.games.billon.flight import Fix
from vision.scene import Scene
from vision.sighting import Sighter

ERROR_PX = 1.1
ERROR_OF_HEIGHT = 0.1
"""The least error: this many pixels, and this share of the height of the puck's wall."""
CLEAR_SCORE = 0.9
FAINTNESS_MM = 3.5
"""What the grid adds for each point by which a fix's score falls short of a clear one."""
PLAIN_SCORE = 0.68
"""Below this, a part of the puck is lost against the board, and the grid may place it millimetres out."""
SECOND_LOOK_MM = 4.0
CLOSE_LOOK_WEIGHT = 0.75


@dataclass(frozen=True)
class Place:
    at_mm: Point
    error_mm: float


@dataclass(frozen=True)
class Ruler:
    """Measures in one scene."""

    scene: Scene
    sighter: Sighter
    height_mm: float

    def measures(self, fix: Fix) -> Iterator[Place]:
        """Ever better ones, for as long as the caller is in doubt."""
        if fix.score > PLAIN_SCORE:
            yield self.roughly(fix)
        yield self._closely(fix)

    def roughly(self, fix: Fix) -> Place:
        return Place(fix.at_mm, self._least_error_mm + FAINTNESS_MM * max(CLEAR_SCORE - fix.score, 0.1))

    def _closely(self, fix: Fix) -> Place:
        """By its outline in the camera's own pixels. That is costly, so it is seldom done."""
        scene = self.scene
        seen = self.sighter.near(scene.frame.pixels, scene.view, fix.at_mm, SECOND_LOOK_MM, ["puck"])
        if seen is None:
            return self.roughly(fix)
        x, y = (
            rough + CLOSE_LOOK_WEIGHT * (fine - rough)
            for rough, fine in zip(fix.at_mm, seen.at_mm, strict=True)
        )
        return Place((x, y), self._least_error_mm + (1 - CLOSE_LOOK_WEIGHT) * dist(fix.at_mm, seen.at_mm))

    @property
    def _least_error_mm(self) -> float:
        return ERROR_PX / self.scene.view.px_per_mm + ERROR_OF_HEIGHT * self.height_mm
