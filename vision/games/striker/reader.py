"""Reads what lies on a place, with a close look only if the small picture cannot tell."""

from math import dist

import cv2
import numpy as np

from vision.games.striker.places import Place
from vision.games.striker.tabletop import Tabletop
from vision.reports import Image
from vision.scene import Scene
from vision.scene.grid import Cells
from vision.sighting import Sighter, Sighting

BARE_SHARE = 0.12
"""If less than this share of a piece's area differs from the empty board, no piece is there."""
UNKNOWN_SHARE = 0.35
"""So much of a piece's area differing from the empty board is a thing, not a shadow's edge."""
SAME_SHARE = 0.02
"""A place is as it was if less than this share of a piece's area has changed."""
SAME_LEVELS, SAME_CONTRAST = 10, 0.1
"""A cell has changed if it differs by these grey levels, and by this share of the place's brightness."""
LEAST_CONFIDENCE, LEAST_MARGIN = 0.5, 0.3
"""Below both, only an outline was found, which all cards share."""
NEAT_REACH = 0.25
"""Most cards lie within this share of their width from the slot's middle, which is quicker to search."""


class Reader:
    def __init__(self, table: Tabletop, sighter: Sighter) -> None:
        self._sighter = sighter
        self._groups = {place: group for group in table.groups for place in group}
        self._goals = set(table.zones.values())
        """Never taken for bare at a glance: a faint keeper that is overlooked would make a goal."""
        self._last_read: dict[Place, tuple[Image, tuple[Sighting, ...]]] = {}

    def at_a_glance(self, scene: Scene, place: Place) -> tuple[Sighting, ...] | None:
        """What lies on a place that is bare, or as it was when last read. Otherwise None."""
        cells = _cells(scene, place)
        piece_cells = (place.width_mm / scene.grid.cell_mm) ** 2
        if place not in self._goals and cv2.countNonZero(scene.differs[cells]) < BARE_SHARE * piece_cells:
            return ()
        if place not in self._last_read:
            return None
        picture, found = self._last_read[place]
        return found if _count_changed(picture, scene.picture[cells]) < SAME_SHARE * piece_cells else None

    def closely(self, scene: Scene, place: Place) -> tuple[Sighting, ...]:
        found = self._within(scene, place, NEAT_REACH * place.width_mm) if place.for_cards else ()
        found = found or self._within(scene, place, place.reach_mm)
        self._last_read[place] = scene.picture[_cells(scene, place)].copy(), found
        return found

    def _within(self, scene: Scene, place: Place, reach_mm: float) -> tuple[Sighting, ...]:
        x, y = place.at_mm
        box_mm = (x - reach_mm, y - reach_mm, x + reach_mm, y + reach_mm)
        sightings = self._sighter.within(scene.frame.pixels, scene.view, box_mm, place.kinds)
        return tuple(sighting for sighting in sightings if self._is_on(place, sighting))

    def _is_on(self, place: Place, sighting: Sighting) -> bool:
        if min(self._groups[place], key=lambda other: dist(other.at_mm, sighting.at_mm)) is not place:
            return False
        if place.for_cards:
            return sighting.confidence >= LEAST_CONFIDENCE or sighting.margin >= LEAST_MARGIN
        return dist(sighting.at_mm, place.at_mm) <= place.reach_mm


def _cells(scene: Scene, place: Place) -> Cells:
    """Enough to show a good part of any piece within reach, and little of its neighbours."""
    return scene.grid.around(place.at_mm, place.reach_mm * (0.75 if place.for_cards else 1))


def _count_changed(before: Image, now: Image) -> int:
    """How many cells differ, once a change of light has been taken out."""
    gain = (np.array(cv2.mean(now)[:3]) + 1) / (np.array(cv2.mean(before)[:3]) + 1)
    difference = cv2.absdiff(now, cv2.transform(before, np.diag(gain)))
    return int(np.count_nonzero(difference.max(axis=2) > max(SAME_LEVELS, SAME_CONTRAST * now.mean())))


def is_occupied(scene: Scene, place: Place) -> bool:
    return scene.occupied(place.at_mm, place.width_mm / 2) > UNKNOWN_SHARE
