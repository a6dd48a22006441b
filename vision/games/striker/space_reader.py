"""Notices which spaces are disturbed, and reads each again once it has settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import dist, inf

import cv2
import numpy as np

from referee.geometry import box_round
from vision.games.striker.artwork import BARE
from vision.games.striker.position import TablePosition
from vision.games.striker.spaces import Space, SpaceReading
from vision.games.striker.timing import HELD_STILL_S, HOVER_S, SETTLE_S
from vision.reports import Image
from vision.scene import Scene
from vision.scene.grid import Grid
from vision.scene.masks import Boxes
from vision.sighting import Sighter, Sighting

RETRIES = 2
"""A space that is unreadable, or has a still hand or shadow on it, is tried again this often."""
OFF_CENTRE_MM = 2.0
"""How far past a chip in the middle of its space a hand or a movement counts as being on it."""
HAND_GAP_MM = 13.0
"""A hand this close to a space may still have a finger on its chip."""
PARTLY_COVERED = 0.2
"""What a fingertip on a chip takes from the confidence of its sighting. Light alone takes about 0.1."""
SPECK_MM2 = 20.0
"""Less movement, hand or change than this on a space is noise."""
UNKNOWN_SHARE = 0.35
"""So much of a chip's area differing from the empty board is a thing, not a shadow's edge."""
MUCH_NEARER = 0.4
"""A space that is this much nearer to how it last looked than to the empty board needs no close look."""


@dataclass(eq=False)
class SpaceActivity:
    """What has been going on at one space."""

    space: Space
    rivals: Sequence[Space]
    """All the spaces for its kind of chip. A chip is on the nearest of them."""
    in_goal: bool
    """A keeper counts with a finger on it, and is always looked for closely: to miss one is a goal."""
    is_square: bool
    """Only the ball is tried on one space after another, so only it must wait for a hovering hand."""
    moved_t: float = -inf
    hand_t: float = -inf
    near_t: float = -inf
    """When a hand was last beside it."""
    held: bool = False
    """It was read under the hand that still rests there."""
    retries: int = 0
    last_look: tuple[Image, tuple[Sighting, ...]] | None = None
    """Its part of the scene's picture at the last close look, and what was found then."""

    def disturb(self, moving: bool, hand: bool, t: float, last_t: float) -> None:
        if moving:
            self.moved_t, self.held, self.retries = t, False, 0
        if not self.held:
            self.hand_t = t if hand else self.hand_t
            # A chip that is handled before its space was ever read was not there from the start.
            if self.space.clear or (hand and self.space.hidden_t == -inf):
                self.space.hidden_t = last_t

    def is_free(self, t: float) -> bool:
        """Where a fingertip may be on it unseen, the ball must lie still for longer."""
        still_s = t - max(self.moved_t, self.hand_t)
        return still_s >= (HOVER_S if self.is_square and t - self.near_t < SETTLE_S else SETTLE_S)

    def wants_another_look(self, t: float) -> bool:
        """Whether a close look is due though the space has not just come free."""
        space, may_retry = self.space, not self.is_square and self.retries < RETRIES
        if space.hidden_t is None:
            return space.recheck or (
                may_retry
                and self.in_goal
                and space.reading.unknown
                and t - space.reading.read_t >= HELD_STILL_S
            )
        return may_retry and t - max(self.moved_t, space.hidden_t) >= (1 + self.retries) * (
            HELD_STILL_S if self.in_goal else HOVER_S
        )

    def note(self, scene: Scene, found: tuple[Sighting, ...]) -> None:
        space, t = self.space, scene.t
        unknown = not found and scene.occupied(space.at_mm, space.width_mm / 2) > UNKNOWN_SHARE
        if space.hidden_t is None:
            self.retries += 1
            old = space.readings.pop()
            space.record(SpaceReading(found, old.from_t, old.to_t, t, unknown))
        elif found and self._may_be_under_a_finger(found[0], t):
            return
        elif self.is_free(t) or found:
            self.held = not self.is_free(t)
            to_t = max(self.moved_t, space.hidden_t if self.held else self.hand_t)
            space.record(
                SpaceReading(
                    found, space.hidden_t, to_t, t, unknown, max(self.hand_t, self.near_t) > space.hidden_t
                )
            )
        else:
            self.retries += 1

    def _may_be_under_a_finger(self, chip: Sighting, t: float) -> bool:
        """A finger of the board's own colour shows only in that the chip looks less like itself."""
        if self.in_goal or t - self.moved_t > HOVER_S:
            return False
        before = (reading.found[0] for space in self.rivals for reading in space.readings if reading.found)
        return chip.confidence < max((seen.confidence for seen in before), default=0) - PARTLY_COVERED

    def notice_if_vacated(self, scene: Scene) -> None:
        """A glimpse of bare board between moving hands is enough to show that the chip has gone."""
        space = self.space
        if space.hidden_t is None or self.in_goal or not space.reading.found:
            return
        if scene.occupied(space.reading.found[0].at_mm, space.width_mm / 2) < BARE:
            space.readings.append(SpaceReading((), space.hidden_t, scene.t, scene.t, handled=True))

    def at_a_glance(self, scene: Scene) -> tuple[Sighting, ...] | None:
        """What lies on a space that is bare, or as it was at the last close look. Otherwise None."""
        space, grid = self.space, scene.grid
        # Even a chip at the limit of the reach has a quarter of its width in here, which is more than `BARE`.
        middle = grid.around(space.at_mm, space.reach_mm - space.width_mm / 4)
        differs_mm2 = cv2.countNonZero(scene.differs[middle]) * grid.cell_mm**2
        if not self.in_goal and differs_mm2 < BARE * space.width_mm**2:
            return ()
        cells = grid.around(space.at_mm, space.reach_mm)
        if not self.last_look or self.last_look[0].shape != scene.picture[cells].shape:
            return None
        picture, found = self.last_look
        from_last, from_empty = (
            _distance(scene.picture[cells], each) for each in (picture, scene.empty[cells])
        )
        return found if from_last < MUCH_NEARER * from_empty else None

    def closely(self, scene: Scene, sighter: Sighter) -> tuple[Sighting, ...]:
        space = self.space
        box_mm = box_round(space.at_mm, space.reach_mm)
        sightings = sighter.within(scene.frame.pixels, scene.view, box_mm, [str(space.kind)], scene.lighting)
        found = tuple(sighting for sighting in sightings if self._is_here(sighting))
        space.examined_t = scene.t
        self.last_look = scene.picture[scene.grid.around(space.at_mm, space.reach_mm)].copy(), found
        return found

    def _is_here(self, chip: Sighting) -> bool:
        nearest = min(self.rivals, key=lambda space: dist(space.at_mm, chip.at_mm))
        return nearest is self.space and dist(chip.at_mm, nearest.at_mm) <= nearest.reach_mm


class SpaceReader:
    def __init__(self, table: TablePosition, sighter: Sighter) -> None:
        self._sighter = sighter
        self._activities = {
            space: SpaceActivity(
                space, group, space in table.zones.values(), space in table.ball.spaces.values()
            )
            for group in table.groups
            for space in group
            if space.kind
        }
        for kind in {space.kind for space in self._activities if space.kind}:
            sighter.prepare([kind])
        self._in_order = list(self._activities.values())
        self._is_square = np.array([activity.is_square for activity in self._in_order], bool)
        self._has_a_hand = np.zeros_like(self._is_square)
        self._grid: Grid | None = None
        self._boxes = Boxes([])
        self._last_t = -inf

    def update(self, scene: Scene, wanted: Sequence[Space], may_look_closely: bool) -> bool:
        """Reads the `wanted` spaces, in that order, and tells whether that cost a close look."""
        self._notice(scene)
        changed, doubtful = [], []
        for activity in (self._activities[space] for space in dict.fromkeys(wanted) if space.kind):
            if not activity.space.clear and activity.is_free(scene.t):
                found = activity.at_a_glance(scene)
                if found is None:
                    changed.append(activity)
                else:
                    activity.note(scene, found)
            elif activity.wants_another_look(scene.t):
                doubtful.append(activity)
            else:
                activity.notice_if_vacated(scene)
        self._last_t = scene.t
        if not may_look_closely or not (queue := changed or doubtful):
            return False
        queue[0].note(scene, queue[0].closely(scene, self._sighter))
        return True

    def _notice(self, scene: Scene) -> None:
        if scene.grid is not self._grid:
            self._grid, self._boxes = scene.grid, self._boxes_on(scene.grid)
        speck = SPECK_MM2 / scene.grid.cell_mm**2
        (moving, moving_beside), (on, beside), (may_be_on, _) = (
            (self._boxes.counts(mask) > speck).reshape(2, -1)
            for mask in (scene.moving, scene.hands, scene.may_hide_a_finger)
        )
        # A hand cannot leave without moving, though the scene may lose one whose arm is the table's colour.
        self._has_a_hand = beside | (self._has_a_hand & ~moving_beside & (not scene.interrupted))
        beside = beside | ((self._has_a_hand | may_be_on) & self._is_square)
        moving |= scene.interrupted
        on |= scene.t - self._last_t > HOVER_S
        for index in beside.nonzero()[0].tolist():
            self._in_order[index].near_t = scene.t
        for index in (moving | on).nonzero()[0].tolist():
            self._in_order[index].disturb(bool(moving[index]), bool(on[index]), scene.t, self._last_t)

    def _boxes_on(self, grid: Grid) -> Boxes:
        """Where a chip that lies fairly on each space would be; then the same with room for a hand."""
        gaps_mm, spaces = (OFF_CENTRE_MM, HAND_GAP_MM), self._activities
        return Boxes([grid.around(s.at_mm, s.width_mm / 2 + gap_mm) for gap_mm in gaps_mm for s in spaces])


def _distance(picture: Image, other: Image) -> float:
    """Between two pictures, once a change of light has been taken out."""
    gain = (np.array(cv2.mean(picture)[:3]) + 1) / (np.array(cv2.mean(other)[:3]) + 1)
    return cv2.norm(picture, cv2.transform(other, np.diag(gain)))
