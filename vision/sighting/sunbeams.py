"""The light at the straight edge of a sunbeam or a shadow, which is too sharp for the board's own light map.

It is the same all along the edge, and a piece covers only a part of that. So the median along the edge of the
picture against the empty board gives the light on the piece as well.
"""

from cmath import phase, rect

import cv2
import numpy as np

from vision.locating.view import Array, sample

DIRECTIONS, LANE_PX = 24, 7
"""Slopes vote for lines in so many directions and this far apart. The winner is then fitted to its voters."""
LEAST_STEP = 0.35
"""The logarithm of the light changes by more within a lane at a sunbeam's edge, and by less in soft shade."""

_TURNS_BACK = np.exp(-2j * np.pi * np.arange(DIRECTIONS) / DIRECTIONS)


def light_across_edge(seen: Array, empty: Array) -> Array | None:
    """The logarithm of the light at each pixel, from those of a picture and of the empty board.

    None if no edge runs through it. Edges that are parallel, as those of a window bar's shadow, all count.
    """
    log_ratio = seen - empty
    size = np.array(log_ratio.shape[1::-1])
    middle, normal = _longest_edge(log_ratio[..., 1], empty[..., 1])
    along = middle + np.arange(-size.max(), size.max())[:, None] * (normal[1], -normal[0])
    along = along[((along >= 0) & (along < size)).all(1)]
    if len(along) < size.min() / 2:
        return None
    offsets = np.arange(-(reach := max(size.min() // 4, LANE_PX)), reach + 1)
    across = sample(log_ratio, along[:: len(along) // DIRECTIONS + 1, None] + offsets[:, None] * normal)
    # Taken step by step, so that it does not matter what lies under each part of the edge.
    steps = np.sort(np.concatenate([across[:, :1], across[:, 1:] - across[:, :-1]], 1), axis=0)[
        len(across) // 2
    ]
    profile = np.cumsum(steps, axis=0, dtype=np.float32)
    if np.abs(profile[LANE_PX:] - profile[:-LANE_PX]).max() < LEAST_STEP:
        return None
    to_profile = np.array([[*normal, reach - middle @ normal], [0, 0, 0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(profile[None], to_profile, size.tolist(), None, flags, cv2.BORDER_REPLICATE)


def _slopes(picture: Array) -> list[Array]:
    """Across and down, at every other pixel. A sharp step gives its own height."""
    return [cv2.Sobel(picture[::2, ::2], -1, *order, scale=0.25) for order in ((1, 0), (0, 1))]


def _longest_edge(picture: Array, printed: Array) -> tuple[Array, Array]:
    """A point on that line, and the direction in which the picture brightens across it.

    A piece's outline is sharper than a sunbeam's, and bold print never quite cancels. So a slope counts for
    no more than the light's would, and for less where the `printed` board has one.
    """
    across, down = _slopes(picture)
    strengths, angles = cv2.cartToPolar(across, down)
    bold_print = cv2.dilate(cv2.magnitude(*_slopes(printed)), np.ones((3, 3))) / (2 * LEAST_STEP)
    strengths = np.minimum(strengths, LEAST_STEP) / (1 + bold_print * bold_print)
    rows, columns = steep = (strengths >= strengths.max() / 4).nonzero()
    points, slopes = 2 * columns + 2j * rows, across[steep] + 1j * down[steep]
    strengths, step = strengths[steep] + 1e-6, 2 * np.pi / DIRECTIONS
    directions = np.rint(angles[steep] / step).astype(int) % DIRECTIONS
    reaches = ((points - complex(*picture.shape[::-1]) / 2) * _TURNS_BACK[directions]).real
    strengths *= 1 - np.abs(reaches) / max(picture.shape)  # The piece lies in the middle.
    lanes = ((reaches + sum(picture.shape)) / LANE_PX).astype(int)
    votes = np.bincount(lanes * DIRECTIONS + directions, strengths, (lanes.max() + 1) * DIRECTIONS)
    pooled = cv2.blur(votes.reshape(-1, DIRECTIONS), (1, 3))
    lane, direction = divmod(int(pooled.argmax()), DIRECTIONS)
    weights = strengths**2 * ((directions == direction) & (np.abs(lanes - lane) <= 1))
    for _ in range(3):
        offsets = points - (middle := complex(weights @ points / weights.sum()))
        # Squaring doubles each offset's angle, so that the two ends of a line add up.
        normal = rect(1, (phase(weights @ (offsets * offsets)) + np.pi) / 2)
        uphill = (slopes * normal.conjugate()).real
        if weights @ uphill < 0:
            normal, uphill = -normal, -uphill
        is_near = np.abs((offsets * normal.conjugate()).real) < LANE_PX / 2
        weights = np.maximum(uphill, 0) ** 2 * is_near + 1e-12
    return np.array([middle.real, middle.imag]), np.array([normal.real, normal.imag])
