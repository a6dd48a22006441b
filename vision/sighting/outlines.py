"""Fitting a piece's outline to the edges that the empty board does not have."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from vision.locating.view import Array, sample
from vision.sighting.shapes import RAYS, Shape, WindowPose, turning
from vision.sighting.windows import Window

RAY_PX = 7
"""How far a ray runs each way from the outline."""
FAINTEST_EDGE = 5.0
"""Colour distance across two pixels. Less is noise or the soft rim of a shadow."""
EDGE_SHARE = 0.11
"""Of the step between a piece and the board: what an edge of that piece must reach."""
ASKEW = 1.5
"""An edge counts for half where it leaves the outline by the angle of this cotangent, 34 degrees."""
DEEPEST_SHADE = 0.4
"""The share of the board's brightness that a shadow leaves."""
BRIGHTEST_SHADE = 1.15
"""And what light thrown back by a sleeve may raise it to."""
SAME_COLOUR = 0.14
"""Two colours are alike within this share of their brightness."""
NOISE_COLOUR = 12
"""The colour distance that is allowed besides, since a dark board's noise is no smaller."""
SLOPE_SHARE = 0.6
"""An edge counts for what it has over this share of the slope on either side of it."""
RESIZING = 0.3
"""What an outline loses for each share by which it is not the piece's size."""
AS_GOOD = 0.01
"""Poses whose outlines show this nearly alike are averaged."""
EDGED = 0.45
"""The strength, from 0 to 1, at which a ray has found an edge."""
IN_SHADOW = 0.5
"""What a missing edge counts for where only the board or its own shadow lies beyond it."""
RUNNING_ON = 2.5
"""And where the piece's own colour runs on, as a finger does from its tip."""
SIZES = (0.88, 0.94, 1.0, 1.06, 1.12)


@dataclass(frozen=True, eq=False)
class TracedOutline:
    """What each ray across the outline found."""

    pose: WindowPose
    size: float
    """As a share of the shape's."""
    edged: Array
    owed: Array
    """What a missing edge counts for: nothing where the board has the piece's own colour."""
    printed: Array
    """The empty board has an edge there too."""
    clear: Array
    """Outside the piece the board shows, in shade or not."""
    outside_mm: Array
    sharpness: float
    """Mean strength of the edge, 0 to 1."""


def length(colours: Array) -> Array:
    return np.asarray(np.sqrt((colours * colours) @ np.ones(3, np.float32)))


def unlike_shade(seen: Array, empty: Array) -> Array:
    """The colour distance from the empty board, however deep a shadow lies on it."""
    ones = np.ones(3, np.float32)
    shade = np.clip(((seen * empty) @ ones) / ((empty * empty) @ ones + 1), DEEPEST_SHADE, BRIGHTEST_SHADE)
    return length(seen - shade[..., None] * empty)


def trace(window: Window, pose: WindowPose, size: float = 1.0) -> TracedOutline:
    """The outline as it is at this pose."""
    rays = _Rays(window, pose, size)
    inside, behind = rays.seen[:, RAY_PX - 3], rays.empty[:, RAY_PX + 2]
    outside, board = rays.seen[:, -2], rays.empty[:, -2]
    strength = rays.edges[:, RAY_PX - 2 : RAY_PX + 1].max(1)
    clear = unlike_shade(outside, board) < SAME_COLOUR * length(board) + NOISE_COLOUR
    under = rays.empty[:, RAY_PX - 3]
    is_shadow = (unlike_shade(inside, under) < SAME_COLOUR * length(under) / 2).mean() > 0.5
    beyond = rays.seen[:, [RAY_PX + 2, -2]] - inside[:, None]
    bulges, runs_on = length(beyond.transpose(1, 0, 2)) < SAME_COLOUR * length(inside) + FAINTEST_EDGE
    camouflaged = length(inside - behind) < 3 * rays.needed
    return TracedOutline(
        pose,
        size,
        edged=strength >= EDGED,
        owed=np.where(
            clear,
            np.where(camouflaged, 0, np.where(bulges | is_shadow, 1, IN_SHADOW)),
            np.where(runs_on, RUNNING_ON, 1),
        ),
        printed=length(behind - under) > 4 * FAINTEST_EDGE,
        clear=clear,
        outside_mm=window.to_mm(rays.points[:, RAY_PX + 3]),
        sharpness=float(rays.edges[:, RAY_PX - 1].mean()),
    )


def fit(
    window: Window, pose: WindowPose, size: float = 1.0, sizes: tuple[float, ...] = SIZES
) -> tuple[WindowPose, float, float]:
    """The pose and size, within three pixels, at which most of the outline has an edge; and how much has."""
    moves, votes = _moves(window.shape, sizes)
    scores = votes @ _Rays(window, pose, size).edges.ravel()
    best = scores >= scores.max() - AS_GOOD
    along, across, angle, factor = moves[best].mean(0).tolist()
    return pose.moved(along, across, angle), size * factor, float(scores.max())


class _Rays:
    def __init__(self, window: Window, pose: WindowPose, size: float) -> None:
        rim, outward = window.shape.rim
        steps = np.arange(-RAY_PX, RAY_PX + 1, dtype=np.float32)[:, None]
        self.points = pose.place(rim[:, None] * size + outward[:, None] * steps)
        aside = (outward[:, ::-1] * (-1, 1) @ turning(pose.angle))[:, None].astype(np.float32)
        sides = np.array([self.points + aside, self.points - aside])
        seen, empty = sample(window.seen, sides), sample(window.empty, sides)
        self.seen, self.empty = (seen[0] + seen[1]) / 2, (empty[0] + empty[1]) / 2
        slope, printed = (colours[:, 2:] - colours[:, :-2] for colours in (self.seen, self.empty))
        new = np.minimum(length(slope), length(slope - printed))
        # An edge that runs across the outline, not along it, belongs to something else.
        cross, printed = ((colours[0] - colours[1])[:, 1:-1] for colours in (seen, empty))
        askew = np.minimum(length(cross), length(cross - printed))
        step = length(self.seen[:, RAY_PX - 3] - self.empty[:, RAY_PX - 3]).mean()
        self.needed = max(FAINTEST_EDGE, EDGE_SHARE * float(step))
        needed = np.minimum(self.needed, FAINTEST_EDGE + EDGE_SHARE * length(self.seen[:, 1:-1]) / 2)
        # A hard shadow's edge is a slope too, but a wide one: only what stands above its neighbours counts.
        padded = cv2.copyMakeBorder(new, 0, 0, 3, 3, cv2.BORDER_REPLICATE)
        peaks = np.maximum(new - SLOPE_SHARE * np.minimum(padded[:, :-6], padded[:, 6:]), 0)
        ridge = new / (np.maximum(np.maximum(padded[:, 2:-4], padded[:, 4:-2]), new) + 1e-3)
        self.edges = peaks / (peaks + needed) * ridge**2 * new**4 / (new**4 + (ASKEW * askew) ** 4 + 1e-3)


@lru_cache(maxsize=32)
def _moves(shape: Shape, sizes: tuple[float, ...]) -> tuple[Array, Array]:
    """Small changes of pose and size, and for each the weights with which it reads the rays' edges."""
    shifts = np.arange(-3, 3.1, 0.75)
    angles = [0] if shape.is_disc else np.linspace(-2.4, 2.4, 5) / shape.reach_px
    moves = np.stack(np.meshgrid(shifts, shifts, angles, sizes if shape.is_disc else [1]), -1).reshape(-1, 4)
    rim, outward = shape.rim
    leverage = rim[:, 0] * outward[:, 1] - rim[:, 1] * outward[:, 0]
    along, across, angle, factor = moves.T[..., None]
    out = along * outward[:, 0] + across * outward[:, 1] + angle * leverage + (factor - 1) * shape.half_px[0]
    if shape.is_disc:
        out -= (along * outward[:, 1] - across * outward[:, 0]) ** 2 / (2 * shape.half_px[0])
    votes = np.maximum(1 - np.abs(out[..., None] - np.arange(1 - RAY_PX, RAY_PX)), 0) / RAYS
    return moves, (votes.reshape(len(moves), -1) * (1 - RESIZING * np.abs(factor - 1))).astype(np.float32)
