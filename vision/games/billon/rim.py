"""The second step in finding the puck: a circle fitted to its rim, in the camera's own pixels.

Whatever a puck mirrors or has printed on it, its rim is an edge that the empty board lacks.
"""

from dataclasses import dataclass
from math import dist, hypot, tau

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array, sample
from vision.scene import Scene, masks

RAYS = 32
STEPS = 18
"""Samples along one radius."""
REACH = 8
"""The steps by which the middle may lie from where it is looked for."""
FAINTEST_EDGE = 4.0
"""In steps of `masks.logarithm`: an edge of 4% counts as half of one, or twice the noise if that is more."""
PLAIN_EDGE = 0.55
"""An edge this plain counts in full."""
WORTH_REFITTING = (0.45, 0.85)
"""With less of its rim than the first a thing is no puck; with more than the second, it is well fitted."""
EXCUSED = 0.8
"""How far a ray is left out of the count where no rim could show."""
LEAST_ARC = (0.68, 0.33)
"""The share of rays that count, whatever is excused: for any disc, and for one in the puck's colour."""
CHANCE_SQUARE = 0.07
"""The strength of a fourfold pattern round the rim that any partly hidden disc may show."""
ON_RIM = 1.1
"""The steps within which an edge belongs to the circle."""
SAME_COLOUR = 14.0
"""In steps of `masks.logarithm`. No rim is expected where the board is this like the puck."""
MOSTLY = 0.6
"""A thing that has the board's colour along more of its rim than this is likelier a patch of the board."""
LEAST_ERROR_MM = 0.3
"""What a printer and the fit of the board leave, however well the rim shows."""
ERROR_PX = 0.4
ERROR_OF_WALL = 0.35
"""Either edge of a puck's wall may be taken for its rim: this share of its width in the picture."""

_ANGLES = np.arange(2 * RAYS) * tau / (2 * RAYS) - tau / (4 * RAYS)
_FINE_RAYS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)].astype(np.float32)
_RAYS = np.c_[np.cos(np.arange(RAYS) * tau / RAYS), np.sin(np.arange(RAYS) * tau / RAYS)]
_RIM = REACH + 3
_RADII = (1 + np.arange(-_RIM, _RIM + 1) / STEPS).astype(np.float32)
_SHIFTS = np.array(
    [(x, y) for x in range(-REACH, REACH + 1) for y in range(-REACH, REACH + 1) if hypot(x, y) <= REACH]
)
_ALONG = _SHIFTS @ _RAYS.T
_CROSSINGS = _ALONG + np.sqrt(STEPS**2 - (_SHIFTS**2).sum(1)[:, None] + _ALONG**2) - STEPS
_VOTES = np.rint(_CROSSINGS).astype(int) + _RIM + np.arange(RAYS) * len(_RADII)
"""For each shift of the circle, the sample at which it crosses each ray."""
_SUM = np.ones((1, 3), np.float32)
_AXES = np.array([(0, 0), (1, 0), (0, 1)])
_NEARBY = np.arange(-2, 3)
_FIVE_STEPS = np.ones((1, 5), np.uint8)
_INSIDE = 3
_LESS_BRIGHTNESS = np.eye(3) - 0.8 / 3
_FOURFOLD = np.exp(4j * np.arange(RAYS) * tau / RAYS)
_STEADY = 0.1 * np.eye(2)
_ASTRIDE_CELLS = np.array([-1.2, 1.2])[:, None, None]


@dataclass(frozen=True, eq=False)
class Disc:
    at_mm: Point
    radius_mm: float
    outlined: float
    """The share of its rim that shows, of what could. A fingertip has about half, and so has a die."""
    error_mm: float
    colour: Array
    """Just inside its rim, in steps of `masks.logarithm`."""


def fit_disc(
    scene: Scene, near_mm: Point, radius_mm: float, height_mm: float, colour: Array | None = None
) -> Disc:
    """The best circle of that size whose middle is within half a radius.

    Given a `Disc.colour`, whatever has another colour is taken to lie over the puck.
    """
    disc = _fit(scene, near_mm, radius_mm, height_mm, colour, with_wall=False)
    lean_mm = 2 * dist(shown_at(scene, near_mm, height_mm), near_mm)
    if lean_mm > radius_mm / STEPS and WORTH_REFITTING[0] < disc.outlined < WORTH_REFITTING[1]:
        # A slanting camera sees the wall too. In flat light it has the top's colour, and widens the outline.
        walled = _fit(scene, disc.at_mm, radius_mm, height_mm, colour, with_wall=True)
        return walled if walled.outlined > disc.outlined else disc
    return disc


def _fit(
    scene: Scene, near_mm: Point, radius_mm: float, height_mm: float, colour: Array | None, with_wall: bool
) -> Disc:
    step_mm = radius_mm / STEPS
    middle_height_mm = height_mm if with_wall else 2 * height_mm
    shown_mm = np.array(shown_at(scene, near_mm, middle_height_mm))
    wall = np.abs(_FINE_RAYS @ (shown_mm - near_mm)) / radius_mm * with_wall
    edges, colours, showing = _edges(scene, shown_mm, radius_mm, wall, colour)
    shift = _SHIFTS[cv2.blur(edges, (3, 1)).take(_VOTES).sum(1).argmax()]
    if np.abs(shift).max() > 1:
        shown_mm, shift = shown_mm + shift * step_mm, np.zeros(2)
        edges, colours, showing = _edges(scene, shown_mm, radius_mm, wall, colour)
    nearby = edges[:, _RIM - 2 : _RIM + 3]
    weights = np.minimum(nearby.max(1) / PLAIN_EDGE, 1)
    nearby = nearby * nearby * nearby
    offsets = nearby @ _NEARBY / (nearby.sum(1) + 1e-9)
    for _ in range(2):
        on_rim = weights / (1 + ((offsets - _RAYS @ shift) / ON_RIM) ** 6)
        weighted = _RAYS.T * on_rim
        shift = cv2.solve(weighted @ _RAYS + _STEADY, weighted @ offsets[:, None])[1].ravel()
    x, y = (shown_mm + shift * step_mm).tolist()
    printed, hidden = _board_at_the_rim(scene, (x, y), radius_mm, on_rim)
    on_rim *= ~printed
    seen = float(on_rim.sum())
    # A square die touches a circle at four places.
    square = max(float(abs(on_rim @ _FOURFOLD)) - CHANCE_SQUARE * RAYS, 0) * (colour is None)
    excused = float((1 - on_rim) @ np.maximum(EXCUSED * (printed | hidden), ~showing))
    wider = float(on_rim @ (offsets - _RAYS @ shift)) / (seen + 1)
    wall_mm = 2 * dist(shown_at(scene, near_mm, height_mm), near_mm)
    error_mm = LEAST_ERROR_MM + ERROR_PX / scene.view.px_per_mm + ERROR_OF_WALL * wall_mm
    return Disc(
        standing_at(scene, (x, y), middle_height_mm),
        radius_mm + wider * step_mm,
        (seen - square) / max(RAYS - excused, RAYS * LEAST_ARC[colour is not None]),
        error_mm / max(seen / RAYS, 0.3),
        on_rim @ colours / (seen + 1e-6),
    )


def colour_distance(colours: Array, other: Array) -> Array:
    """In steps of `masks.logarithm`. Brightness counts for a fifth, as a coin's changes tenfold."""
    return np.asarray(np.linalg.norm((colours - other) @ _LESS_BRIGHTNESS, axis=-1))


def shown_at(scene: Scene, at_mm: Point, height_mm: float) -> Point:
    """Where the middle of a piece's outline shows on the board's plane."""
    return _from_camera(scene, at_mm, 1 / (1 - height_mm / 2 / scene.view.camera_mm[2]))


def standing_at(scene: Scene, shown_mm: Point, height_mm: float) -> Point:
    """The reverse of `shown_at`."""
    return _from_camera(scene, shown_mm, 1 - height_mm / 2 / scene.view.camera_mm[2])


def _from_camera(scene: Scene, at_mm: Point, scale: float) -> Point:
    x, y, _ = scene.view.camera_mm
    return x + (at_mm[0] - x) * scale, y + (at_mm[1] - y) * scale


def _edges(
    scene: Scene, shown_mm: Array, radius_mm: float, wall: Array, colour: Array | None
) -> tuple[Array, Array, Array]:
    """For each ray and step, from 0 to 1, how plainly a sharp edge crosses it at right angles.

    And for each ray, the colour just inside the rim, and whether that may be the puck's.
    """
    middle, right, below = scene.view.to_px(shown_mm + radius_mm * _AXES)
    rays_px = _FINE_RAYS @ np.array([right - middle, below - middle])
    points = rays_px[:, None] * (_RADII + wall[:, None])[..., None] + middle
    fine = masks.logarithm(sample(scene.frame.pixels, points)).astype(np.float32)
    across = cv2.subtract(fine[::2], fine[1::2])
    outward = cv2.Sobel(cv2.add(fine[::2], fine[1::2]), -1, 1, 0, ksize=1, scale=0.5)
    radial, sideways = (cv2.transform(slope * slope, _SUM) for slope in (outward, across))
    board = radial[:, _RIM + 3 :].ravel()
    noise = float(np.partition(board, board.size // 3)[board.size // 3])
    # Only an edge's crest counts, and only as far as it stands above the slope of a shadow.
    crests = radial / (cv2.dilate(radial, _FIVE_STEPS[:, :3]) + 1e-6)
    slope = cv2.erode(radial, _FIVE_STEPS)
    edges = (radial - sideways - slope / 2) / (radial + sideways + max(FAINTEST_EDGE**2, 5 * noise))
    edges, inside = np.maximum(edges, 0) * crests, fine[::2, _RIM - _INSIDE]
    if colour is None:
        return edges, inside, np.ones(RAYS, bool)
    like = colour_distance(fine[::2], colour) < SAME_COLOUR
    return edges * np.roll(like, _INSIDE, axis=1), inside, like[:, _RIM - _INSIDE]


def _board_at_the_rim(scene: Scene, shown_mm: Point, radius_mm: float, on_rim: Array) -> tuple[Array, Array]:
    """The rays whose edge is only the board's print, and those where the board has the puck's colour."""
    points = (radius_mm / scene.grid.cell_mm + _ASTRIDE_CELLS) * _RAYS + scene.grid.to_cell(shown_mm)
    (inside, outside), (under, beside) = (
        masks.logarithm(sample(whole, points)).astype(np.float32) for whole in (scene.picture, scene.empty)
    )
    colour = on_rim @ inside / (on_rim.sum() + 1e-6)
    new_step, printed_step, covered, unlike_outside, unlike_inside = np.linalg.norm(
        [
            inside - outside - under + beside,
            under - beside,
            outside - beside,
            outside - colour,
            inside - colour,
        ],
        axis=2,
    )
    hidden = np.maximum(covered, np.maximum(unlike_outside, unlike_inside)) < SAME_COLOUR
    return new_step < printed_step / 2, hidden & (hidden.mean() < MOSTLY)
