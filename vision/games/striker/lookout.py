"""Notices which places are disturbed, and has each read again once it has settled."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.games.striker.places import Look, Place
from vision.games.striker.reader import Reader, is_occupied
from vision.games.striker.tabletop import Tabletop
from vision.reports import Image
from vision.scene import Scene
from vision.sighting import Sighter, Sighting

SETTLE_S = 0.15
"""Still and free of hands for this long, a place is read."""
SHADED_SETTLE_S = 1.0
"""The same for the ball in an arm's shadow, where a finger of the board's own colour may be holding it."""
HELD_S = 0.5
"""A card or a keeper that lies still for this long is read even with a finger on it."""
UNSEEN_HAND_S = 0.8
"""A hand may have come and gone in a longer gap. In a shorter one, pieces shift only with a bump."""
HAND_GAP_MM = 8.0
"""A hand this close to a chip has not left it: the outline of a hand may lack its fingertips."""
SPECK_MM2 = 20.0
"""Less movement or hand than this on a place is noise."""
RETRY_S, RETRIES = 0.4, 2
"""Something that could not be read is tried again, in case a blur or a shadow was to blame."""


@dataclass(eq=False)
class Watch:
    """What has been going on at one place."""

    place: Place
    holdable: bool
    """A finger on the piece does not mean that it is still being moved."""
    moved_t: float = -inf
    hand_t: float = -inf
    held: bool = False
    """It was read under the hand that still rests there."""
    retries: int = 0
    settle_s: float = SETTLE_S

    def disturb(self, moving: bool, hand: bool, t: float, last_t: float) -> None:
        """A chip that is handled before its place was ever read was not there from the start."""
        if moving:
            self.moved_t, self.held, self.retries = t, False, 0
        if not self.held:
            self.hand_t = t if hand else self.hand_t
            overtaken = hand and self.place.hidden_t == -inf and not self.place.for_cards
            if self.place.clear or overtaken:
                self.place.hidden_t = last_t

    def is_free(self, t: float) -> bool:
        return t - max(self.moved_t, self.hand_t) >= self.settle_s

    def wants_close_look(self, t: float) -> bool:
        """Whether it is worth one though it has not come free: it was unreadable, or lies under a finger."""
        place, may_retry = self.place, self.retries < RETRIES
        if place.hidden_t is None:
            return place.recheck or (may_retry and place.look.unknown and t - place.look.read_t >= RETRY_S)
        return (
            self.holdable
            and may_retry
            and t - max(self.moved_t, place.hidden_t) >= HELD_S + self.retries * RETRY_S
        )

    def note(self, scene: Scene, found: tuple[Sighting, ...]) -> None:
        place, t = self.place, scene.t
        unknown = not found and self.holdable and is_occupied(scene, place)
        if place.hidden_t is None:
            self.retries += 1
            old = place.looks.pop()
            place.record(Look(found, old.from_t, old.to_t, t, unknown))
        elif self.is_free(t) or found:
            self.held = not self.is_free(t)
            to_t = max(self.moved_t, place.hidden_t if self.held else self.hand_t)
            place.record(Look(found, place.hidden_t, to_t, t, unknown, self.hand_t > place.hidden_t))
        else:
            self.retries += 1


class Lookout:
    def __init__(self, table: Tabletop, sighter: Sighter) -> None:
        self._reader = Reader(table, sighter)
        places = [place for group in table.groups for place in group if place.kinds]
        self._watches = [Watch(place, place.for_cards or place in table.zones.values()) for place in places]
        self._watch_of = {watch.place: watch for watch in self._watches}
        self._squares = [n for n, place in enumerate(places) if place in table.ball.places.values()]
        self._boxes: tuple[NDArray[np.intp], NDArray[np.intp]] | None = None
        self._last_t = -inf

    def update(self, scene: Scene, wanted: Sequence[Place]) -> None:
        """Reads only the places that are `wanted`, in that order, with at most one close look a frame."""
        self._notice(scene)
        changed, doubtful = [], []
        for watch in (self._watch_of[place] for place in wanted if place.kinds):
            if not watch.place.clear and watch.is_free(scene.t):
                found = self._reader.at_a_glance(scene, watch.place)
                if found is None:
                    changed.append(watch)
                else:
                    watch.note(scene, found)
            elif watch.wants_close_look(scene.t):
                doubtful.append(watch)
        if queue := changed or doubtful:
            queue[0].note(scene, self._reader.closely(scene, queue[0].place))
        self._last_t = scene.t

    def _notice(self, scene: Scene) -> None:
        if self._boxes is None:
            self._boxes = self._cells(scene, 0.0), self._cells(scene, HAND_GAP_MM)
        speck = SPECK_MM2 / scene.grid.cell_mm**2
        moving = _counts(scene.moving, self._boxes[0]) > speck
        hands = _counts(scene.hands, self._boxes[1]) > speck
        shaded = _counts(scene.arms, self._boxes[0]) > speck
        for index in self._squares:
            self._watches[index].settle_s = SHADED_SETTLE_S if shaded[index] else SETTLE_S
        moving |= scene.interrupted or scene.relit
        hands |= scene.t - self._last_t > UNSEEN_HAND_S
        for index in np.flatnonzero(moving | hands).tolist():
            self._watches[index].disturb(bool(moving[index]), bool(hands[index]), scene.t, self._last_t)

    def _cells(self, scene: Scene, gap_mm: float) -> NDArray[np.intp]:
        """Rows of top, bottom, left, right: where a piece that lies fairly on each place would be."""
        height, width = scene.moving.shape
        boxes = []
        for place in (watch.place for watch in self._watches):
            margin_mm = 0 if place.for_cards else place.reach_mm / 4 + gap_mm
            rows, columns = scene.grid.around(place.at_mm, place.width_mm / 2 + margin_mm)
            boxes.append((*rows.indices(height)[:2], *columns.indices(width)[:2]))
        return np.array(boxes, np.intp).reshape(-1, 4)


def _counts(mask: Image, boxes: NDArray[np.intp]) -> NDArray[np.float64]:
    """How many of the mask's cells are set in each box."""
    if not cv2.countNonZero(mask):
        return np.zeros(len(boxes))
    sums = cv2.integral(mask)
    top, bottom, left, right = boxes.T
    return np.asarray((sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]) / 255)
