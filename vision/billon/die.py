"""Tells when the die has been rolled, and what it shows."""

from dataclasses import dataclass
from math import dist

import cv2

from referee.board import Piece
from referee.geometry import Box, Point
from vision.scene import Scene, masks
from vision.sighting import Sighter, Sighting

PREFIX = "die:"
STRAY_MM = 12.0
"""A die may stop this far outside its tray."""
SETTLE_S = 0.14
"""A die that lies still this long has stopped; a tumbling one rests on a face for less."""
READ_EVERY_S = 0.12
GIVE_UP_S = 1.0
"""A tray that has been quiet this long is not read again until something in it moves."""
MOVED_MM = 5.0
BUMPED_MM = 20.0
"""A die that has moved further was rolled, even if it shows the same colour. A bumped board slides it."""
USUAL_SIDE_MM = 16.0
SMALLEST_PATCH = 0.15
"""The share of its face by which a die at least shows, even a white one on white."""
SLACK_MM = 6.0
PLAINLY_THERE = 0.3
"""A die must make this share of its place unlike the tray, for its absence to show."""


@dataclass(frozen=True)
class Roll:
    sighting: Sighting
    from_t: float
    to_t: float
    watched: bool
    """False if the camera was blind for some of it."""

    @property
    def colour(self) -> str:
        return self.sighting.kind.removeprefix(PREFIX)


class Die:
    def __init__(self, sighter: Sighter, tray_mm: Box, faces: list[Piece], colours: set[str]) -> None:
        self._sighter = sighter
        left, top, right, bottom = tray_mm
        self._box_mm = (left - STRAY_MM, top - STRAY_MM, right + STRAY_MM, bottom + STRAY_MM)
        self._kinds = sorted(PREFIX + colour for colour in colours)
        self._side_mm = max(
            (face.diameter_mm or max(face.size_mm or ()) for face in faces), default=USUAL_SIDE_MM
        )
        self.lying: Sighting | None = None
        """The die as it was last read."""
        self.taken_t: float | None = None
        """When it was seen to have left that place."""
        self._shown_mm: Point = (0, 0)
        self._filled = 0.0
        self._stirred_t = self._read_t = -GIVE_UP_S
        self._due = True
        self._blind = False
        self._looked = False
        self._misses = 0

    def watch(self, scene: Scene) -> Roll | None:
        """The roll that ends in this frame, if any."""
        cells = scene.grid.within(self._box_mm)
        if scene.interrupted or scene.moving[cells].any():
            self._stirred_t, self._due = scene.t, True
            self._blind |= scene.interrupted
            self._notice_absence(scene)
        if not self._due or scene.t - self._read_t < READ_EVERY_S:
            return None
        free = scene.arms[cells] == 0
        quiet_s = scene.t - scene.moved_t[cells][free].max() if free.any() else 0
        if quiet_s < SETTLE_S:
            return None
        self._read_t = scene.t
        sighting = self._read(scene)
        if sighting is None:
            self._due = scene.t - self._stirred_t < GIVE_UP_S
            self._looked |= not self._due and bool(free.all())
            return None
        return self._settled(scene, sighting)

    def forget(self) -> None:
        """However the die lies when it is next seen, that is no roll."""
        self.lying, self.taken_t, self._looked = None, None, False

    def _notice_absence(self, scene: Scene) -> None:
        if (
            self.lying is None
            or self.taken_t is not None
            or scene.interrupted
            or self._filled < PLAINLY_THERE
        ):
            return
        if scene.occupied(self._shown_mm, self._side_mm / 3) < self._filled / 4:
            self.taken_t = scene.t

    def _read(self, scene: Scene) -> Sighting | None:
        box_mm = self._likeliest_place(scene)
        sightings = (
            self._sighter.within(scene.frame.pixels, scene.view, box_mm, self._kinds) if box_mm else []
        )
        if sightings and self._lies_clear(scene, _shown_at(scene, sightings[0])):
            return sightings[0]
        self._misses += bool(box_mm)
        return None

    def _likeliest_place(self, scene: Scene) -> Box | None:
        """A close look is costly, so it goes to one patch of the tray at a time, the largest first."""
        grid = scene.grid
        rows, columns = cells = grid.within(self._box_mm)
        things = cv2.morphologyEx(scene.differs[cells] & ~scene.hands[cells], cv2.MORPH_CLOSE, masks.SQUARE)
        outlines = cv2.findContours(
            things, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(columns.start, rows.start)
        )[0]
        least_cells = SMALLEST_PATCH * (self._side_mm / grid.cell_mm) ** 2
        patches = sorted((o for o in outlines if cv2.contourArea(o) > least_cells), key=cv2.contourArea)
        if not patches:
            return None
        left, top, width, height = cv2.boundingRect(patches[-1 - self._misses % len(patches)])
        middle_mm = grid.to_mm((left + width / 2 - 0.5, top + height / 2 - 0.5))
        if scene.still_s(middle_mm, 0.6 * self._side_mm) < SETTLE_S:
            return None
        x, y = scene.view.to_mm(scene.view.to_px(middle_mm), self._side_mm / 2).tolist()
        across, down = (
            max(side * grid.cell_mm - self._side_mm, 0) / 2 + SLACK_MM for side in (width, height)
        )
        return x - across, y - down, x + across, y + down

    def _lies_clear(self, scene: Scene, shown_mm: Point) -> bool:
        reach_mm = 0.6 * self._side_mm
        return scene.still_s(shown_mm, reach_mm) >= SETTLE_S and not scene.covered(shown_mm, reach_mm)

    def _settled(self, scene: Scene, sighting: Sighting) -> Roll | None:
        before = self.lying
        if before is None:
            rolled = self._looked  # The die that lies there at first has not been rolled.
        else:
            moved_mm = dist(sighting.at_mm, before.at_mm)
            slid = self._blind and sighting.kind == before.kind and moved_mm < BUMPED_MM
            rolled = self.taken_t is not None or (moved_mm > MOVED_MM and not slid)
        roll = Roll(sighting, self.taken_t or scene.t - 1, scene.t, not self._blind)
        self.lying, self.taken_t, self._due, self._blind = sighting, None, False, False
        self._shown_mm, self._misses = _shown_at(scene, sighting), 0
        self._filled = scene.occupied(self._shown_mm, self._side_mm / 3)
        return roll if rolled else None


def _shown_at(scene: Scene, sighting: Sighting) -> Point:
    """Where the top face shows on the board's plane."""
    x, y = scene.view.to_mm(sighting.at_px).tolist()
    return x, y
