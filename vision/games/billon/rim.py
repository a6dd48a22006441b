"""The second step in finding the puck: a circle fitted to its rim, in the camera's own pixels.

Whatever a puck mirrors or has printed on it, its rim is an edge that the empty board lacks.
"""

from dataclasses import dataclass
from math import dist, hypot, tau

import cv2
import numpy as np

from referee.geometry import Point
from vision.locating.view import Array, as_points, sample
from vision.scene import Scene, masks

RAYS = 32
STEPS = 18
"""Samples along one radius."""
REACH = 8
"""The steps by which the middle may lie from where it is looked for."""
FAINTEST_EDGE = 4.0
"""In steps of `masks.logarithm`: an edge of 4% counts as half of one, or twice the noise if that is more."""
NOISE_POWER = 5
"""In a noisy picture, that edge has this many times the squared slope that a third of the board is under."""
PLAIN_EDGE = 0.55
"""An edge this plain counts in full."""
WORTH_REFITTING = (0.45, 0.85)
"""With less of its rim than the first a thing is no puck; with more than the second, it is well fitted."""
BROAD_WALL = 0.25
"""In radii, as a slanting camera sees it. Beside a broader wall, the puck's foot can pass for its top, so its
whole outline is fitted first. Beside a narrower one, the top alone places it better in path-traced films."""
WALL_LIKE_A_TOP = 0.6
"""With a wall this broad, a glimpse may be of the foot or of the top alone, and one's edge may be fitted as
the other's. So the top is also looked for nearer to the camera, and further off."""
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
LEAST_SEEN = 0.3
"""The error grows as less of the rim shows, down to this share."""
ERROR_PX = 0.4
ERROR_OF_WALL = 0.35
"""Either edge of a puck's wall may be taken for its rim: this share of its width in the picture."""

_ANGLES = np.arange(RAYS) * tau / RAYS
_RAYS = np.c_[np.cos(_ANGLES), np.sin(_ANGLES)]
_FINE_RAYS = as_points(np.exp(1j * (_ANGLES + np.array([[-1], [1]]) * tau / (4 * RAYS)))).reshape(-1, 2)
"""Every ray turned a little one way, then every ray turned the other."""
_RIM = REACH + 3
_RADII = (1 + np.arange(-_RIM, _RIM + 1) / STEPS).astype(np.float32)
_POLAR = _FINE_RAYS[:, None] * _RADII[:, None]
_SHIFTS = np.array(
    [(x, y) for x in range(-REACH, REACH + 1) for y in range(-REACH, REACH + 1) if hypot(x, y) <= REACH]
)
_ALONG = _SHIFTS @ _RAYS.T
_CROSSINGS = _ALONG + np.sqrt(STEPS**2 - (_SHIFTS**2).sum(1)[:, None] + _ALONG**2) - STEPS
_VOTES = np.rint(_CROSSINGS).astype(int) + _RIM + np.arange(RAYS) * len(_RADII)
"""For each shift of the circle, the sample at which it crosses each ray."""
_LOGARITHM = masks.logarithm(np.arange(256, dtype=np.uint8)).astype(np.float32)
_SUM = np.ones(3, np.float32)
_AXES = np.array([(0, 0), (1, 0), (0, 1)])
_NEARBY = np.array([np.arange(-2, 3), np.ones(5)], np.float32).T
_FIVE_STEPS = np.ones((1, 5), np.uint8)
_INSIDE = 3
_LESS_BRIGHTNESS = np.eye(3, dtype=np.float32) - np.float32(0.8 / 3)
_MOMENTS = np.c_[_RAYS**2, _RAYS.prod(1)]
_FOURFOLD = np.c_[np.cos(4 * _ANGLES), np.sin(4 * _ANGLES), np.ones(RAYS)]
_STEADY = 0.1
_ASTRIDE_CELLS = np.array([-1.2, 1.2])[:, None, None]
_STEPS_AT_THE_RIM = np.array(
    [(1, -1, -1, 1), (0, 0, 1, -1), (0, 1, 0, -1), (0, 1, 0, 0), (1, 0, 0, 0)], np.float32
)
"""From the colours inside and outside the rim, in the frame and on the empty board."""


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
    wall_mm = 2 * np.subtract(shown_at(scene, near_mm, height_mm), near_mm)
    wall = hypot(*wall_mm) / radius_mm
    with_wall = wall > BROAD_WALL
    disc = _fit(scene, near_mm, radius_mm, height_mm, colour, with_wall)
    least, well_fitted = WORTH_REFITTING
    # In flat light the wall has the top's colour, and in hard light that of the shadow beside it.
    tries_mm = [np.array(disc.at_mm)] if wall > 1 / STEPS and disc.outlined > least else []
    if wall > WALL_LIKE_A_TOP:
        tries_mm += [at_mm + side * wall_mm for at_mm in tries_mm for side in (-1, 1)]
        tries_mm += [near_mm + side * wall_mm / 2 for side in (-1, 1)]
    for x, y in tries_mm:
        if disc.outlined < well_fitted:
            other = _fit(scene, (float(x), float(y)), radius_mm, height_mm, colour, not with_wall)
            disc = other if other.outlined > disc.outlined else disc
    return disc


def _fit(
    scene: Scene, near_mm: Point, radius_mm: float, height_mm: float, colour: Array | None, with_wall: bool
) -> Disc:
    step_mm = radius_mm / STEPS
    middle_height_mm = height_mm if with_wall else 2 * height_mm
    x, y = shown_at(scene, near_mm, middle_height_mm)
    points = _POLAR
    if with_wall:
        wall = np.abs(_FINE_RAYS @ np.array([x - near_mm[0], y - near_mm[1]], np.float32)) / float(radius_mm)
        points = points + (_FINE_RAYS * wall[:, None])[:, None]
    edges, colours, showing = _edges(scene, (x, y), radius_mm, points, colour)
    across, down = _SHIFTS[cv2.blur(edges, (3, 1)).take(_VOTES).sum(1).argmax()].tolist()
    if max(abs(across), abs(down)) > 1:
        x, y, across, down = x + across * step_mm, y + down * step_mm, 0, 0
        edges, colours, showing = _edges(scene, (x, y), radius_mm, points, colour)
    nearby = edges[:, _RIM - 2 : _RIM + 3]
    weights = np.minimum(nearby.max(1) / PLAIN_EDGE, 1)
    leverage, plainness = ((nearby * nearby * nearby) @ _NEARBY).T
    offsets = leverage / (plainness + 1e-9)
    for _ in range(2):
        strays = np.square((offsets - _RAYS @ (across, down)) / ON_RIM)
        on_rim = weights / (1 + strays * strays * strays)
        across, down = _best_shift(on_rim, offsets)
    x, y = x + across * step_mm, y + down * step_mm
    printed, hidden = _board_at_the_rim(scene, (x, y), radius_mm, on_rim)
    on_rim *= ~printed
    *fourfold, seen = (on_rim @ _FOURFOLD).tolist()
    # A square die touches a circle at four places.
    square = max(hypot(*fourfold) - CHANCE_SQUARE * RAYS, 0) * (colour is None)
    excused = float((1 - on_rim) @ np.maximum(EXCUSED * (printed | hidden), ~showing))
    wider = float(on_rim @ (offsets - _RAYS @ (across, down))) / (seen + 1)
    wall_mm = 2 * dist(shown_at(scene, near_mm, height_mm), near_mm)
    error_mm = LEAST_ERROR_MM + ERROR_PX / scene.view.px_per_mm + ERROR_OF_WALL * wall_mm
    return Disc(
        standing_at(scene, (x, y), middle_height_mm),
        radius_mm + wider * step_mm,
        (seen - square) / max(RAYS - excused, RAYS * LEAST_ARC[colour is not None]),
        error_mm / max(seen / RAYS, LEAST_SEEN),
        on_rim @ colours / (seen + 1e-6),
    )


def _best_shift(weights: Array, offsets: Array) -> Point:
    """By least squares, the shift of the circle that moves it out along each ray by its offset."""
    (xx, yy, xy), (x, y) = (weights @ _MOMENTS).tolist(), ((weights * offsets) @ _RAYS).tolist()
    xx, yy = xx + _STEADY, yy + _STEADY
    return (yy * x - xy * y) / (xx * yy - xy * xy), (xx * y - xy * x) / (xx * yy - xy * xy)


def colour_distance(colours: Array, other: Array) -> Array:
    """In steps of `masks.logarithm`. Brightness counts for a fifth, as a coin's changes tenfold."""
    return _length((colours - other) @ _LESS_BRIGHTNESS)


def _length(colours: Array) -> Array:
    return np.asarray(np.sqrt((colours * colours) @ _SUM))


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
    scene: Scene, shown_mm: Point, radius_mm: float, points: Array, colour: Array | None
) -> tuple[Array, Array, Array]:
    """For each ray and step, from 0 to 1, how plainly a sharp edge crosses it at right angles.

    And for each ray, the colour just inside the rim, and whether that may be the puck's. The `points` are
    in radii from the middle.
    """
    (x, y), (right_x, right_y), (below_x, below_y) = scene.view.to_px(radius_mm * _AXES + shown_mm).tolist()
    to_px = np.array([(right_x - x, below_x - x, x), (right_y - y, below_y - y, y)])
    fine = cv2.LUT(sample(scene.frame.pixels, cv2.transform(points, to_px)), _LOGARITHM)
    left, right = fine[:RAYS], fine[RAYS:]
    both, slopes = left + right, np.zeros(fine.shape, np.float32)
    slopes[:RAYS, 1:-1], slopes[RAYS:] = (both[:, 2:] - both[:, :-2]) / 2, left - right
    radial, sideways = ((slopes * slopes).reshape(-1, 3) @ _SUM).reshape(2, RAYS, -1)
    board = radial[:, _RIM + 3 :].flatten()
    board.partition(board.size // 3)
    noise = float(board[board.size // 3])
    # Only an edge's crest counts, and only as far as it stands above the slope of a shadow.
    crests = radial / (cv2.dilate(radial, _FIVE_STEPS[:, :3]) + 1e-6)
    slope = cv2.erode(radial, _FIVE_STEPS)
    edges = (radial - sideways - slope / 2) / (radial + sideways + max(FAINTEST_EDGE**2, NOISE_POWER * noise))
    edges, inside = np.maximum(edges, 0) * crests, left[:, _RIM - _INSIDE]
    if colour is None:
        return edges, inside, np.ones(RAYS, bool)
    like = colour_distance(left, colour) < SAME_COLOUR
    return edges * np.roll(like, _INSIDE, axis=1), inside, like[:, _RIM - _INSIDE]


def _board_at_the_rim(scene: Scene, shown_mm: Point, radius_mm: float, on_rim: Array) -> tuple[Array, Array]:
    """The rays whose edge is only the board's print, and those where the board has the puck's colour."""
    points = (radius_mm / scene.grid.cell_mm + _ASTRIDE_CELLS) * _RAYS + scene.grid.to_cell(shown_mm)
    samples = np.concatenate([sample(whole, points) for whole in (scene.picture, scene.empty)])
    colours = cv2.LUT(samples, _LOGARITHM)
    steps = (_STEPS_AT_THE_RIM @ colours.reshape(len(colours), -1)).reshape(-1, RAYS, 3)
    steps[3:] -= on_rim @ colours[0] / (on_rim.sum() + 1e-6)
    new_step, printed_step, covered, unlike_outside, unlike_inside = _length(steps)
    hidden = np.maximum(covered, np.maximum(unlike_outside, unlike_inside)) < SAME_COLOUR
    return new_step < printed_step / 2, hidden & (np.count_nonzero(hidden) < MOSTLY * RAYS)
