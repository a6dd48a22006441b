"""Card Striker sheets in several styles, with the truth about them. None is a shop's."""

from dataclasses import dataclass
from itertools import product
from math import dist

import cv2
import numpy as np

PX_PER_MM = 2
SIZE_MM = (550, 380)
CORNERS_PX = [(200, 60), (1075, 50), (1100, 665), (185, 675)]
PERSON = (255, 0, 255)
FILLS = [(240, 240, 240), (60, 60, 215), (60, 200, 240), (110, 185, 110), (200, 130, 60)]
"""The fourth is nearly the grass's colour."""
GRASS, MOWN = (90, 165, 80), (100, 175, 92)


@dataclass(frozen=True)
class Sheet:
    pixels: np.ndarray
    squares: list
    solid: set
    dotted: set
    goal_zones: list
    faint: list
    """The squares of nearly the grass's colour that have no outline."""


def px(at_mm):
    return tuple(round(value * PX_PER_MM) for value in at_mm)


def sheet(seed, corners=0, outlined=True):
    """21 squares on grass with a centre circle. Each is a disc, or else has so many corners."""
    rng = np.random.default_rng(seed)
    pixels = np.full((*px(SIZE_MM)[::-1], 3), 235, np.uint8)
    for n in range(10):
        cv2.rectangle(pixels, px((50 + 45 * n, 60)), px((95 + 45 * n, 320)), (GRASS, MOWN)[n % 2], -1)
    cv2.circle(pixels, px((275, 190)), 48 * PX_PER_MM, (235, 235, 235), 2, cv2.LINE_AA)
    grid = list(product(range(7), range(3)))
    squares = [(83 + 64 * x + rng.uniform(-3, 3), 105 + 85 * y + rng.uniform(-6, 6)) for x, y in grid]
    solid = {(n, n + 3) for n in range(18)} | {
        (n, n + 1) for n in range(20) if n % 3 < 2 and rng.random() < 0.4
    }
    dotted = {
        (n, m)
        for (n, a), (m, b) in product(enumerate(grid), repeat=2)
        if b[0] - a[0] == abs(b[1] - a[1]) == 1 and rng.random() < 0.6
    }
    ink = [(40, 40, 40), (250, 250, 250)][seed % 2]
    for a, b in solid:
        cv2.line(pixels, px(squares[a]), px(squares[b]), ink, 5, cv2.LINE_AA)
    for a, b in dotted:
        for at in np.linspace(squares[a], squares[b], round(dist(squares[a], squares[b]) / 6)):
            cv2.circle(pixels, px(at), 3, ink, -1, cv2.LINE_AA)
    turn = (np.arange(corners or 48) + 0.5) / (corners or 48) * 2 * np.pi
    faint = []
    for at in squares:
        radius = 20 if corners == 4 else 16
        rim = [np.array([px(corner) for corner in at + radius * np.c_[np.cos(turn), np.sin(turn)]])]
        fill = FILLS[rng.integers(len(FILLS))]
        faint += [at] * (fill == FILLS[3] and not outlined)
        cv2.fillPoly(pixels, rim, fill, cv2.LINE_AA)
        if outlined:
            cv2.polylines(pixels, rim, True, ink, 2, cv2.LINE_AA)
        if rng.random() < 0.4:
            cv2.putText(pixels, "SHOOT", px((at[0] - 11, at[1] + 2)), 0, 0.45, (30, 30, 30), 1, cv2.LINE_AA)
    goal_zones = [(x, 190 + 32 * n) for x in (28, 522) for n in (-1, 0, 1)]
    for x, y in [*goal_zones, *((65 + 35 * n, 30) for n in range(13))]:
        cv2.rectangle(pixels, px((x - 14, y - 14)), px((x + 14, y + 14)), (50, 50, 50), 2)
    soft = cv2.GaussianBlur(pixels, (0, 0), 1.1) * np.linspace(0.7, 1, pixels.shape[1])[:, None]
    noisy = np.clip(soft + rng.normal(0, 3, pixels.shape), 0, 255).astype(np.uint8)
    return Sheet(noisy, squares, solid, dotted, goal_zones, faint)


def on_a_table(flat, corners_px=CORNERS_PX):
    """With people standing by, in a colour that the board does not have."""
    room = np.full((720, 1280, 3), (60, 90, 130), np.uint8)
    for x in (*range(20, 150, 30), *range(1140, 1280, 30)):
        room[:, x : x + 12] = PERSON
    height, width = flat.shape[:2]
    corners = np.float32([(0, 0), (width, 0), (width, height), (0, height)]) - 0.5
    warp = cv2.getPerspectiveTransform(corners, np.float32(corners_px))
    return cv2.warpPerspective(flat, warp, (1280, 720), room, borderMode=cv2.BORDER_TRANSPARENT)


def with_pieces(flat):
    """Four chips and fourteen cards, and where their middles are in millimetres."""
    flat, rng = flat.copy(), np.random.default_rng(0)
    chips = [(115 + 64 * n, 350) for n in range(4)]
    cards = [(65 + 70 * (n % 7), 105 + 150 * (n // 7)) for n in range(14)]
    for at in chips:
        cv2.circle(flat, px(at), 24, rng.integers(0, 160, 3).tolist(), -1, cv2.LINE_AA)
    for x, y in cards:
        face = cv2.resize(
            rng.integers(0, 255, (4, 3, 3), np.uint8), px((56, 80)), interpolation=cv2.INTER_NEAREST
        )
        left, top = px((x - 28, y - 40))
        flat[top : top + face.shape[0], left : left + face.shape[1]] = cv2.rectangle(
            face, (0, 0), (111, 159), (20, 20, 20), 6
        )
    return flat, chips + cards


def in_photo(at_mm, corners_px=CORNERS_PX):
    corners = np.float32([(0, 0), (SIZE_MM[0], 0), SIZE_MM, (0, SIZE_MM[1])])
    warp = cv2.getPerspectiveTransform(corners, np.float32(corners_px))
    return cv2.perspectiveTransform(np.float32([[at_mm]]), warp)[0, 0].tolist()
