"""Notices which places are disturbed, and reads each again once it has settled."""

from math import dist, inf

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.reports import Image
from vision.scene import Scene
from vision.sighting import Sighter, Sighting
from vision.striker.places import Look, Place
from vision.striker.tabletop import Tabletop, nearest

SETTLE_S = 0.15
"""Still and free of hands for this long, a place is read."""
HELD_S = 0.5
"""A card or a keeper that lies still for this long is read even with a finger on it."""
HAND_GAP_MM = 8.0
"""A hand this close to a chip has not left it: the outline of a hand may lack its fingertips."""
SPECK_MM2 = 20.0
"""Less movement or hand than this on a place is noise."""
UNKNOWN_SHARE = 0.4
"""So much of a piece's area differing from the empty board is a piece, not a shadow's edge."""
RETRY_S, RETRIES = 0.3, 3
"""Something that could not be read is tried again, in case a blur or a shadow was to blame."""
CHIP_LOOKS_A_FRAME = 3
"""A card costs about as much as these, so a frame reads one card or these."""


class Lookout:
    def __init__(self, table: Tabletop, sighter: Sighter) -> None:
        self._table, self._sighter = table, sighter
        self._groups = {place: group for group in table.groups for place in group if place.kinds}
        self._places = sorted(self._groups, key=lambda place: not _is_for_cards(place))
        self._holdable = {*table.zones.values(), *filter(_is_for_cards, self._places)}
        count = len(self._places)
        self._moved_t, self._hand_t = np.full(count, -inf), np.full(count, -inf)
        self._held = np.zeros(count, bool)
        self._retries = [0] * count
        self._boxes: tuple[NDArray[np.intp], NDArray[np.intp]] | None = None
        self._last_t = -inf

    def update(self, scene: Scene) -> None:
        self._notice(scene)
        budget = CHIP_LOOKS_A_FRAME
        for index in self._due(scene.t):
            budget -= CHIP_LOOKS_A_FRAME if _is_for_cards(self._places[index]) else 1
            self._read(scene, index)
            if budget <= 0:
                break
        self._last_t = scene.t

    def _notice(self, scene: Scene) -> None:
        if self._boxes is None:
            self._boxes = self._cells(scene, 0.0), self._cells(scene, HAND_GAP_MM)
        speck = SPECK_MM2 / scene.grid.cell_mm**2
        moving = _counts(scene.moving, self._boxes[0]) > speck
        hands = _counts(scene.hands, self._boxes[1]) > speck
        if scene.interrupted:
            moving[:] = hands[:] = True
        self._held &= ~moving
        hands &= ~self._held
        self._moved_t[moving], self._hand_t[hands] = scene.t, scene.t
        for index in np.flatnonzero(moving | hands):
            if self._places[index].clear:
                self._places[index].hidden_t = self._last_t
            if moving[index]:
                self._retries[index] = 0
        if scene.relit:
            for place in self._places:
                place.recheck = True

    def _cells(self, scene: Scene, gap_mm: float) -> NDArray[np.intp]:
        """Rows of top, bottom, left, right: where a piece that lies fairly on each place would be."""
        height, width = scene.moving.shape
        boxes = []
        for place in self._places:
            radius_mm = self._table.width_mm(place.kinds[0]) / 2
            if not _is_for_cards(place):
                radius_mm += place.reach_mm / 4 + gap_mm
            rows, columns = scene.grid.around(place.at_mm, radius_mm)
            boxes.append((*rows.indices(height)[:2], *columns.indices(width)[:2]))
        return np.array(boxes, np.intp).reshape(-1, 4)

    def _due(self, t: float) -> list[int]:
        """The places to read now, the most urgent first."""
        changed, rechecks = [], []
        for index, place in enumerate(self._places):
            if place.clear:
                if place.recheck or (place.look.unknown and self._may_retry(index, t - place.look.read_t)):
                    rechecks.append(index)
                continue
            still_s = t - self._moved_t[index]
            if min(still_s, t - self._hand_t[index]) >= SETTLE_S or (
                place in self._holdable and self._may_retry(index, still_s - HELD_S + RETRY_S, True)
            ):
                changed.append(index)
        return changed + rechecks

    def _may_retry(self, index: int, waited_s: float, growing: bool = False) -> bool:
        tries = self._retries[index]
        return tries < RETRIES and waited_s >= RETRY_S * (1 + tries * growing)

    def _read(self, scene: Scene, index: int) -> None:
        place = self._places[index]
        found = self._find(scene, place)
        under_hand = not place.clear and scene.t - self._hand_t[index] < SETTLE_S
        if under_hand and not found:
            self._retries[index] += 1
            return
        self._held[index] |= under_hand
        unknown = not found and place in self._holdable and self._is_occupied(scene, place)
        if place.hidden_t is None:
            self._retries[index] += 1
            old = place.looks.pop()
            place.record(Look(found, old.from_t, old.to_t, scene.t, unknown))
        else:
            to_t = self._moved_t[index] if under_hand else max(self._moved_t[index], self._hand_t[index])
            handled = bool(self._hand_t[index] > place.hidden_t)
            place.record(Look(found, place.hidden_t, float(to_t), scene.t, unknown, handled))

    def _find(self, scene: Scene, place: Place) -> tuple[Sighting, ...]:
        (x, y), reach = place.at_mm, place.reach_mm
        box_mm = (x - reach, y - reach, x + reach, y + reach)
        return tuple(
            sighting
            for sighting in self._sighter.within(scene.frame.pixels, scene.view, box_mm, place.kinds)
            if nearest(self._groups[place], sighting.at_mm) is place
            and (_is_for_cards(place) or dist(sighting.at_mm, place.at_mm) <= reach)
        )

    def _is_occupied(self, scene: Scene, place: Place) -> bool:
        return scene.occupied(place.at_mm, self._table.width_mm(place.kinds[0]) / 2) > UNKNOWN_SHARE


def _is_for_cards(place: Place) -> bool:
    return place.kinds[0].startswith("card:")


def _counts(mask: Image, boxes: NDArray[np.intp]) -> NDArray[np.float64]:
    """How many of the mask's cells are set in each box."""
    if not cv2.hasNonZero(mask):
        return np.zeros(len(boxes))
    sums = cv2.integral(mask)
    top, bottom, left, right = boxes.T
    return np.asarray((sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]) / 255)
