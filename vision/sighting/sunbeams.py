"""The light at the straight edge of a sunbeam or a shadow, which is too sharp for the board's own light map.

It is the same all along the edge, and a piece covers only a part of that. So the median along the edge of the
picture against the empty board gives the light on the piece as well.
"""

import cv2
import numpy as np

from vision.locating.view import Array, sample

DIRECTIONS = 24
"""Slopes vote for lines in this many directions. The winner is then fitted to its voters."""
EDGE_PX = 7
"""How far to either side the light of an edge goes on changing."""
PLACES_ALONG = 25


def light_across_edge(log_ratio: Array) -> Array:
    """The logarithm of the light at each pixel, from that of a picture's ratio to the empty board."""
    height, width = log_ratio.shape[:2]
    middle, normal = _strongest_line(log_ratio[..., 1])
    along = middle + np.arange(-(reach := max(height, width)), reach)[:, None] * (normal[1], -normal[0])
    along = along[((along >= 0) & (along < (width, height))).all(1)]
    offsets = np.arange(-EDGE_PX, EDGE_PX + 1)
    across = sample(log_ratio, along[:: len(along) // PLACES_ALONG + 1, None] + offsets[:, None] * normal)
    # Taken step by step, so that it does not matter what lies under each part of the edge.
    profile = np.cumsum(np.median(np.diff(across, axis=1, prepend=across[:, :1]), axis=0), axis=0)
    profile += np.median(across[:, 0], axis=0)
    distances = np.add.outer(
        *((np.arange(log_ratio.shape[n]) - middle[1 - n]) * normal[1 - n] for n in (0, 1))
    )
    return np.dstack([np.interp(distances, offsets, channel) for channel in profile.T]).astype(np.float32)


def _strongest_line(picture: Array) -> tuple[Array, Array]:
    """A point on the line across which the picture brightens most, and the direction in which it does."""
    slopes = np.dstack([cv2.Sobel(picture, -1, *order, ksize=5) for order in ((1, 0), (0, 1))])[::2, ::2]
    points = np.dstack(np.meshgrid(*(2 * np.arange(n) for n in slopes.shape[1::-1]))).reshape(-1, 2)
    slopes = slopes.reshape(-1, 2)
    strengths, step = np.hypot(*slopes.T) + 1e-6, 2 * np.pi / DIRECTIONS
    directions = np.rint(np.arctan2(slopes[:, 1], slopes[:, 0]) / step).astype(int) % DIRECTIONS
    normals = np.c_[np.cos(directions * step), np.sin(directions * step)]
    lanes = (((points * normals).sum(1) + sum(picture.shape)) / EDGE_PX).astype(int)
    votes = np.bincount(lanes * DIRECTIONS + directions, strengths, (lanes.max() + 1) * DIRECTIONS)
    pooled = cv2.blur(votes.reshape(-1, DIRECTIONS), (1, 3))
    lane, direction = np.unravel_index(pooled.argmax(), pooled.shape)
    weights = strengths**2 * ((directions == direction) & (np.abs(lanes - lane) <= 1))
    for _ in range(3):
        middle, normal = weights @ points / weights.sum(), weights @ slopes
        spread = (points - middle).T * weights @ (points - middle)
        thinnest = np.linalg.eigh(spread)[1][:, 0]
        normal = thinnest * np.copysign(1, thinnest @ normal)
        is_near = np.abs((points - middle) @ normal) < EDGE_PX / 2
        weights = np.maximum(slopes @ normal, 0) ** 2 * is_near + 1e-12
    return middle, normal
