"""The die where it was last read: whether it is still there, and whether it has been away."""

from math import dist

from referee.geometry import Point
from vision.games.billon.newcomers import Newcomer
from vision.games.billon.patches import SAME_THING, UNMOVED, Thing
from vision.games.billon.throws import Absence
from vision.scene import Scene
from vision.sighting import Sighting

MOVED_MM = 5.0
"""Two readings of a die that has not moved agree better than this, even if the camera was knocked."""
SLIPPED_MM = 1.5
"""If the die's ways on the board and on the table differ by more, the paper or the camera has moved."""
SAME_ANGLE_DEG = 4.0
"""Few throws leave the die within this of the angle that it had."""
SHORTEST_THROW_S, FARTHEST_KNOCK_MM = 0.3, 80.0
"""A die that is knocked by the puck or a sleeve stops sooner than the first, and within the second."""
OWN_SIDES = 1.8
"""In sides of the die: a slanting camera shows its other faces this near its top."""
TRACE = 1 / 3
"""A place is bare if less than this share of the die's look is left. Changing light leaves over 2/3."""


class LyingDie:
    def __init__(self, scene: Scene, sighting: Sighting, fits_well: bool) -> None:
        self.sighting = sighting
        self.fits_well = fits_well
        """If not, the reading may have been of something else, and the die may be anywhere."""
        x, y = scene.view.to_mm(sighting.at_px).tolist()
        self.top = Thing.at(scene, (x, y), max(sighting.size_mm))
        self._note_there(scene)

    def _note_there(self, scene: Scene) -> None:
        self.taken_t: float | None = None
        """When its place was first seen bare."""
        self.there_t, self._there_view = scene.t, scene.view
        """When it was last seen to lie so, and where the board then lay in the picture."""

    @property
    def shown_mm(self) -> Point:
        """Where the middle of its outline shows."""
        (x, y), (top_x, top_y) = self.sighting.at_mm, self.top.shown_mm
        return (x + top_x) / 2, (y + top_y) / 2

    def is_hidden(self, scene: Scene) -> bool:
        return self.taken_t is None and scene.covered(self.top.shown_mm, 0)

    def may_have_been_thrown(self, scene: Scene) -> bool:
        """Not while it shows in its place, nor just after a hand has come over that."""
        away_s = scene.t - self.there_t
        return away_s > 0 and not (self.is_hidden(scene) and away_s < SHORTEST_THROW_S)

    def is_beside(self, newcomer: Newcomer) -> bool:
        """Whether that may be this die again, or one of its sides."""
        return dist(newcomer.patch.shown_mm, self.top.shown_mm) < OWN_SIDES * self.top.side_mm

    def check(self, scene: Scene) -> None:
        """Call it for every frame."""
        top, is_taken = self.top, self.taken_t is not None
        # The last of a movement may not count as one, so the next frame is compared too.
        if not (is_taken or top.stirred_t(scene) >= self.there_t or scene.is_unclear(top.shown_mm)):
            self._note_there(scene)
            return
        now, bare = top.again_in(scene.picture, scene), top.again_in(scene.empty, scene)
        # The picture of the empty table may have the die in it, or lack a shadow that lies across the place.
        is_bare = now.distance(bare) < TRACE * top.distance(bare) or now.marks < TRACE * top.marks
        # No throw ends in the very same pose, so if it seemed taken, that was a pale hand or new light.
        if top.shows_in(scene.picture, scene, UNMOVED if is_taken or is_bare else SAME_THING):
            self._note_there(scene)
        elif is_bare and not (is_taken or self.is_hidden(scene)):
            self.taken_t = scene.t

    def absence_before(self, scene: Scene, sighting: Sighting, newcomer: Newcomer) -> Absence:
        """How surely it has been away, now that the newcomer has been read as this sighting."""
        on_the_board_mm = dist(sighting.at_mm, self.sighting.at_mm)
        lay_px = self._there_view.to_px(self.top.shown_mm)
        on_the_table_mm = dist(sighting.at_px, lay_px) / scene.view.px_per_mm
        # Where only one of the two distances has grown, it is the board or the camera that has moved.
        way_mm = min(on_the_board_mm, on_the_table_mm)
        if way_mm > FARTHEST_KNOCK_MM:
            return Absence.AWAY
        if newcomer.stop_t - self.there_t < SHORTEST_THROW_S:
            return Absence.STIRRED
        if way_mm > MOVED_MM:
            # One of its sides, or as much of its top as a sleeve leaves, reads as another face nearby.
            may_be_a_part = self.is_beside(newcomer) and self.taken_t is None
            return Absence.AWAY if newcomer.is_new and not may_be_a_part else Absence.SHIFTED
        # A slip of the board, a sway or new light makes the place of a die that has not moved seem bare.
        has_slipped = abs(on_the_board_mm - on_the_table_mm) > SLIPPED_MM
        may_seem_bare = has_slipped or (self._has_the_pose_of(sighting) and not newcomer.has_flown)
        came_back = newcomer.is_new and self.taken_t is not None and not may_seem_bare
        return Absence.BACK if came_back else Absence.STIRRED

    def _has_the_pose_of(self, sighting: Sighting) -> bool:
        """Some faces are the same after a quarter turn."""
        turn_deg = (sighting.angle_deg - self.sighting.angle_deg + 45) % 90 - 45
        return sighting.kind == self.sighting.kind and abs(turn_deg) < SAME_ANGLE_DEG
