"""Tells when the die has been rolled, and what it shows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import dist, inf

import cv2

from referee.board import Piece
from referee.geometry import Box, Point
from vision.locating.view import Array
from vision.scene import Scene, masks
from vision.sighting import Sighter, Sighting

PREFIX = "die:"
STRAY_MM = 12.0
"""A die may stop this far outside its tray."""
SETTLE_S = 0.13
"""A die that lies still this long has stopped; a tumbling one rests on a face for less."""
TRIES = 3
TRY_EVERY_S = 0.15
"""A close look is costly: a patch that is no die is given this many, until it moves."""
QUIET_S = 1.5
"""A tray in which nothing has moved for this long is left alone."""
MOVED_MM = 5.0
BUMPED_MM = 20.0
"""A die that has moved further was rolled, even if it shows the same colour. A bumped board slides it."""
SAME_PLACE_MM = 2.0
"""Two readings of one die agree this well, even if the camera was knocked between them."""
USUAL_SIDE_MM = 16.0
NARROWEST_MM = 9.0
"""A die shows wider than this, even a white one by its spots alone."""
SAME_LOOK = 0.9
"""The correlation, in any light, of a die with itself while nobody has touched it."""
SLACK_MM = 6.0
PLAINLY_THERE = 0.3
"""A die must make this share of its place unlike the tray, for its absence to show."""


@dataclass(frozen=True)
class Roll:
    sighting: Sighting
    from_t: float
    """When the die was picked up, or last seen elsewhere."""
    landed_after_t: float
    """When the tray was last seen with nothing new in it."""
    to_t: float
    watched: bool
    """False if the camera was blind for some of it."""

    @property
    def colour(self) -> str:
        return self.sighting.kind.removeprefix(PREFIX)


@dataclass(frozen=True)
class Patch:
    """Something in the tray, as the board's plane shows it."""

    at_mm: Point
    size_mm: Point
    moved_t: float

    @property
    def key(self) -> tuple[float, int]:
        """The same from frame to frame, and another for a patch that is beside it."""
        return self.moved_t, round(self.at_mm[0] / BUMPED_MM)


class Die:
    def __init__(self, sighter: Sighter, tray_mm: Box, faces: list[Piece], colours: set[str]) -> None:
        self._sighter = sighter
        left, top, right, bottom = tray_mm
        self._box_mm = (left - STRAY_MM, top - STRAY_MM, right + STRAY_MM, bottom + STRAY_MM)
        self._kinds = sorted(PREFIX + colour for colour in colours)
        sides_mm = (face.diameter_mm or max(face.size_mm or ()) for face in faces)
        self._side_mm = max(sides_mm, default=USUAL_SIDE_MM)
        self.lying: Sighting | None = None
        """The die as it was last read."""
        self.taken_t: float | None = None
        """When it was seen to have left that place."""
        self._filled = 0.0
        self._look: Array
        self._bare_t = self._stirred_t = self._tried_t = self._read_t = -inf
        self._tries: Counter[tuple[float, int]] = Counter()
        self._blind = False
        self._at_first: Array | None = None
        """The table as it lay when no die could be read in the quiet tray."""

    def watch(self, scene: Scene, puck_mm: Point | None) -> Roll | None:
        """The roll that ends in this frame, if any. A puck beside the tray is never taken for the die."""
        cells = scene.grid.within(self._box_mm)
        if scene.relit:
            self._stirred_t = scene.t
            self._tries.clear()
        if scene.interrupted or scene.moving[cells].any():
            self._stirred_t = scene.t
            self._blind |= scene.interrupted
            self._read_t = -inf if scene.interrupted else self._read_t
            self._notice_absence(scene)
        if scene.t - self._stirred_t > QUIET_S:
            if self._at_first is None and self.lying is None and not scene.arms[cells].any():
                self._at_first = scene.picture.copy()
            self._tries.clear()
            return None
        if self._read_t > self._stirred_t + SETTLE_S or scene.t - self._tried_t < TRY_EVERY_S:
            return None
        if self._may_lie_as_it_did(scene):
            return None
        patches = list(self._new_patches(scene))
        if not patches and not scene.arms[cells].any():
            self._bare_t = scene.t
        still = [patch for patch in patches if scene.t - patch.moved_t >= SETTLE_S]
        patch = min(still, key=lambda p: (self._tries[p.key], -p.size_mm[0] * p.size_mm[1]), default=None)
        sighting = self._read(scene, patch) if patch and self._tries[patch.key] < TRIES else None
        if sighting is None or (puck_mm and dist(sighting.at_mm, puck_mm) < self._side_mm / 2):
            return None
        return self._settled(scene, sighting)

    def forget(self) -> None:
        """However the die lies when it is next seen, that is no roll."""
        self.lying = self.taken_t = self._at_first = None

    def _notice_absence(self, scene: Scene) -> None:
        if self.lying and self.taken_t is None and not scene.interrupted and self._filled > PLAINLY_THERE:
            gone = self._filling(scene, self.lying) < self._filled / 4
            self.taken_t = scene.t if gone else None

    def _may_lie_as_it_did(self, scene: Scene) -> bool:
        """An arm that passes over the tray is no reason for a close look."""
        if self.lying is None or self.taken_t is not None or self._blind:
            return False
        return scene.covered(_shown_at(scene, self.lying), 0) or self._looks_like(
            self._look, scene, self.lying
        )

    def _look_of(self, picture: Array, scene: Scene, die: Sighting) -> Array:
        return picture[scene.grid.around(_shown_at(scene, die), self._side_mm / 2)].copy()

    def _looks_like(self, look: Array, scene: Scene, die: Sighting) -> bool:
        place = scene.picture[
            scene.grid.around(_shown_at(scene, die), self._side_mm / 2 + scene.grid.cell_mm)
        ]
        fits = place.shape[0] >= look.shape[0] and place.shape[1] >= look.shape[1]
        return fits and bool(cv2.matchTemplate(place, look, cv2.TM_CCOEFF_NORMED).max() > SAME_LOOK)

    def _filling(self, scene: Scene, die: Sighting) -> float:
        return scene.occupied(_shown_at(scene, die), self._side_mm / 3)

    def _new_patches(self, scene: Scene) -> Iterator[Patch]:
        """What has moved in the tray since the die was last read, and is no hand."""
        grid = scene.grid
        rows, columns = cells = grid.within(self._box_mm)
        stirred: Array = cv2.dilate(
            (scene.moved_t[cells] > self._read_t).view("uint8"), masks.SQUARE, iterations=2
        )
        shadows = scene.arms[cells] & masks.shaded(scene.picture[cells], scene.empty[cells])
        things: Array = scene.differs[cells] & ~(scene.hands[cells] | shadows) & stirred
        things = cv2.morphologyEx(things, cv2.MORPH_CLOSE, masks.SQUARE)
        corner = columns.start, rows.start
        for outline in cv2.findContours(things, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=corner)[0]:
            left, top, width, height = cv2.boundingRect(outline)
            if min(width, height) * grid.cell_mm > NARROWEST_MM:
                at_mm = grid.to_mm((left + width / 2 - 0.5, top + height / 2 - 0.5))
                moved_t = scene.t - scene.still_s(at_mm, self._side_mm / 2)
                yield Patch(at_mm, (width * grid.cell_mm, height * grid.cell_mm), round(moved_t, 3))

    def _read(self, scene: Scene, patch: Patch) -> Sighting | None:
        self._tries[patch.key] += 1
        self._tried_t = scene.t
        x, y = scene.view.to_mm(scene.view.to_px(patch.at_mm), self._side_mm / 2).tolist()
        across, down = (max(side - self._side_mm, 0) / 2 + SLACK_MM for side in patch.size_mm)
        box_mm = x - across, y - down, x + across, y + down
        for sighting in self._sighter.within(scene.frame.pixels, scene.view, box_mm, self._kinds)[:1]:
            shown_mm, reach_mm = _shown_at(scene, sighting), self._side_mm / 2
            if scene.still_s(shown_mm, reach_mm) >= SETTLE_S and not scene.covered(shown_mm, reach_mm):
                return sighting
        return None

    def _settled(self, scene: Scene, sighting: Sighting) -> Roll | None:
        before = self.lying
        if before is None:
            # The die that lies there at first has not been rolled, even if it took a while to be read.
            rolled = self._at_first is not None and not self._looks_like(
                self._look_of(self._at_first, scene, sighting), scene, sighting
            )
        else:
            least_mm = BUMPED_MM if self._blind and sighting.kind == before.kind else MOVED_MM
            moved_mm = dist(sighting.at_mm, before.at_mm)
            left = self.taken_t is not None or moved_mm > least_mm
            same_place = self._blind and moved_mm < SAME_PLACE_MM
            as_it_was = same_place or self._looks_like(self._look, scene, before)
            rolled = left and not (sighting.kind == before.kind and as_it_was)
        roll = Roll(sighting, self.taken_t or scene.t - 1, self._bare_t, scene.t, not self._blind)
        self.lying, self.taken_t, self._read_t, self._blind = sighting, None, scene.t, False
        self._filled = self._filling(scene, sighting)
        self._look = self._look_of(scene.picture, scene, sighting)
        self._tries.clear()
        return roll if rolled else None


def _shown_at(scene: Scene, sighting: Sighting) -> Point:
    """Where the top face shows on the board's plane."""
    x, y = scene.view.to_mm(sighting.at_px).tolist()
    return x, y
