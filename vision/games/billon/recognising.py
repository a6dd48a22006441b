"""Whatever disc lies where the referee has the puck is the puck: that is how it is learnt, and replaced."""

from math import dist, inf

from referee.geometry import Box, Point
from vision.games.billon.moves import MISSING_S
from vision.games.billon.pitch import ON_THE_SPOT_MM
from vision.games.billon.puck import WHOLLY_ROUND, Puck
from vision.games.billon.search import RECHECK_S
from vision.games.billon.trail import Fix
from vision.scene import Scene


class Recogniser:
    def __init__(self, stated: Puck, pitch_mm: Box) -> None:
        """`stated` is the puck as the board file gives it."""
        self._stated, self._anywhere_mm = stated, dist(pitch_mm[:2], pitch_mm[2:])
        self._looked_t = -inf
        self._looked_mm: Point | None = None

    def puck_at(self, scene: Scene, spot_mm: Point, known: Puck | None) -> tuple[Puck, Fix] | None:
        """The disc on the referee's spot, and its place. Until a puck is `known`, it may lie anywhere."""
        if scene.t - self._looked_t < RECHECK_S or (known and not self._may_be_news(scene, spot_mm, known)):
            return None
        self._looked_t, self._looked_mm = scene.t, spot_mm
        if known:
            found = self._stated.resized_to(scene, spot_mm, ON_THE_SPOT_MM)
            return found if found and known.may_give_way_to(scene, found[0], found[1].at_mm) else None
        scene.unlearn(spot_mm, ON_THE_SPOT_MM)  # A coin may mirror the paper's very colour.
        found = self._stated.resized_to(scene, spot_mm, ON_THE_SPOT_MM)
        return found or self._stated.resized_to(scene, spot_mm, self._anywhere_mm, WHOLLY_ROUND)

    def _may_be_news(self, scene: Scene, spot_mm: Point, known: Puck) -> bool:
        """Whether something lies there, clear of hands, that has not just been looked at."""
        if known.is_touched(scene, spot_mm) or not scene.occupied(spot_mm, ON_THE_SPOT_MM):
            return False
        since_s, still_s = scene.t - self._looked_t, scene.still_s(spot_mm, self._stated.radius_mm)
        has_settled_anew = RECHECK_S / 2 < still_s < since_s + RECHECK_S
        return has_settled_anew or spot_mm != self._looked_mm or since_s >= MISSING_S
