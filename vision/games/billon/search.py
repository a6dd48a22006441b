"""Where in a scene a puck that has left its place may be."""

from math import dist, pi

import cv2
import numpy as np

from referee.billon.layout import BillonLayout
from referee.geometry import Point, inside
from vision.games.billon.flight import beyond_mm
from vision.games.billon.journey import SAME_FLIGHT_S, Journey
from vision.games.billon.puck import Puck, Spot, colour_at
from vision.locating.view import Array
from vision.scene import Scene

FOUND = 0.3
"""The score at which something is taken for the puck anywhere."""
PLAIN = 0.42
"""The score at which nothing else need be looked at."""
EXPECTED = 0.14
"""The score that is enough where the puck is known to be, or to be heading."""
OTHER_COLOUR = 0.55
"""The score that a disc needs in a colour of its own, as a coin has in glare or on its other side."""
PATCH_AREAS = (0.5, 8.0)
"""The size of a puck with its shadow or its blur, as a share of its own."""
TOUCH_SHARE = 0.07
"""A hand that fills this share of the ring round the puck is touching it."""
HAND_REACH_MM = 70.0
"""So far round a flicked puck's place, there is more of the hand behind it than finger beyond it."""


def search(scene: Scene, puck: Puck, backdrop: Array, journey: Journey, layout: BillonLayout) -> Spot | None:
    """The likeliest place: by colour and shape, else by where it was heading, else by shape, else a blur."""
    if spot := _next_on_its_way(scene, puck, backdrop, journey):
        return spot
    new = scene.unlike(backdrop)
    spots = [spot for spot in puck.anywhere(scene, backdrop, new) if spot.score > FOUND]
    if layout.die_tray_mm and not journey.flight:
        spots = [spot for spot in spots if not inside(spot.at_mm, layout.die_tray_mm)]
    if not spots and not journey.from_off_table:
        patches = _loose_patches(scene, puck, new & scene.differs)
        on_pitch = [at_mm for at_mm in patches if beyond_mm(at_mm, layout.pitch_mm) < puck.radius_mm]
        spots = _in_other_colour(scene, puck, backdrop, on_pitch) or _ahead(scene, puck, backdrop, journey)
        if not spots and scene.t - journey.start.t < SAME_FLIGHT_S:
            spots = _blurs(scene, puck, patches, journey.start.at_mm)
    return max(spots, key=lambda spot: spot.score, default=None)


def is_held(scene: Scene, at_mm: Point, radius_mm: float, before_mm: Point) -> bool:
    """A hand that has the board's own colour still gives itself away by moving."""
    grid = scene.grid
    cells = grid.around(at_mm, radius_mm + 4 * grid.cell_mm)
    if not scene.arms[cells].any():
        return False
    beyond_rim = (grid.distances_mm(cells, at_mm) - radius_mm) / grid.cell_mm
    ring = (beyond_rim > 1.5) & (beyond_rim < 4) & scene.in_picture[cells]
    wake = grid.distances_mm(cells, before_mm) < radius_mm + 2 * grid.cell_mm
    touching = (scene.hands[cells] > 0) | ((scene.moving[cells] & scene.arms[cells] > 0) & ~wake)
    return bool(np.count_nonzero(touching & ring) > TOUCH_SHARE * np.count_nonzero(ring))


def _next_on_its_way(scene: Scene, puck: Puck, backdrop: Array, journey: Journey) -> Spot | None:
    """A puck that was plainly seen a moment ago is looked for only where it was heading."""
    heading_mm = journey.heading_for(scene.t)
    strayed = journey.flight is not None and journey.last.held  # A sleeve over a marker can look like it.
    if heading_mm is None or journey.last.score < PLAIN or strayed:
        return None
    spot = puck.near(scene, backdrop, heading_mm, puck.radius_mm)
    return spot if spot.score > PLAIN else None


def _loose_patches(scene: Scene, puck: Puck, new: Array) -> list[Point]:
    """The middles of new patches of about the puck's size."""
    area_cells = pi * (puck.radius_mm / scene.grid.cell_mm) ** 2
    middles = []
    for outline in cv2.findContours(new, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if PATCH_AREAS[0] < cv2.contourArea(outline) / area_cells < PATCH_AREAS[1]:
            moments = cv2.moments(outline)
            middles.append(
                scene.grid.to_mm((moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]))
            )
    return middles[:3]


def _in_other_colour(scene: Scene, puck: Puck, backdrop: Array, places_mm: list[Point]) -> list[Spot]:
    spots = (
        Puck(colour_at(scene, at_mm, puck.radius_mm), puck.radius_mm).near(
            scene, backdrop, at_mm, puck.radius_mm
        )
        for at_mm in places_mm
        if not scene.covered(at_mm, 0)
    )
    return [spot for spot in spots if spot.score > OTHER_COLOUR]


def _ahead(scene: Scene, puck: Puck, backdrop: Array, journey: Journey) -> list[Spot]:
    """A faint puck, such as a black one in a black hole, where its slide should have brought it."""
    if not journey.flight:
        return []
    stop_mm, error_mm = journey.flight.stop_mm()
    if error_mm > 2 * puck.radius_mm:
        return []
    spot = puck.near(scene, backdrop, journey.flight.point_at(stop_mm), error_mm + puck.radius_mm)
    return [spot] if spot.score > EXPECTED and not scene.covered(spot.at_mm, puck.radius_mm) else []


def _blurs(scene: Scene, puck: Puck, places_mm: list[Point], start_mm: Point) -> list[Spot]:
    """What appears just as the puck vanishes could be the puck, too fast to show its shape."""
    return [
        Spot(at_mm, EXPECTED, blurred=True)
        for at_mm in places_mm
        if scene.still_s(at_mm, puck.radius_mm / 2) == 0
        and dist(at_mm, start_mm) > 2 * puck.radius_mm
        and _is_ahead_of_the_hand(scene, start_mm, at_mm)
    ]


def _is_ahead_of_the_hand(scene: Scene, start_mm: Point, at_mm: Point) -> bool:
    """A flick sends the puck away from the hand. A patch on the hand's side is a part of the arm."""
    rows, columns = cells = scene.grid.around(start_mm, HAND_REACH_MM)
    hand = cv2.moments(scene.hands[cells])
    if not hand["m00"]:
        return True
    hand_mm = scene.grid.to_mm(
        (columns.start + hand["m10"] / hand["m00"], rows.start + hand["m01"] / hand["m00"])
    )
    return bool(np.subtract(at_mm, start_mm) @ np.subtract(start_mm, hand_mm) > 0)
