"""Reading an ordinary die of any colour, without samples, by the pattern of its pips."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import atan2, hypot, pi

import cv2
import numpy as np

from referee.board import Board
from referee.geometry import Box
from vision.locating.view import Array, sample
from vision.sighting import outlines
from vision.sighting.candidates import Candidate
from vision.sighting.edges import Edges
from vision.sighting.shapes import Shape, WindowPose, turning
from vision.sighting.templates import centred, unexplained_by_board
from vision.sighting.windows import LitPicture, Window

DIE = Shape(False, (15.0, 15.0), 16.0)
SIZES = (0.75, 0.87, 1.0, 1.14, 1.3, 1.45)
"""Dice run from 11 to 22 mm."""
PIP_BLURS_PX = (1.5, 3.0)
"""For ordinary pips, and for the one large pip of a Japanese die."""
PIP_STRENGTH = 9.0
"""A round spot's curvature. About a third of its contrast in grey levels."""
MOST_PIPS = 40
SPREADS = (0.42, 0.68)
"""How far out the corner pips lie, as a share of the way to the die's edge."""
OFF_PLACE = 0.36
"""How far from its place a pip may be, in pip spacings."""
LEAST_SQUARE = 0.33
SHOWS_THROUGH = 0.55
"""The correlation with the empty board at which a face is only print."""
OUTLINED = 0.6
"""Two of a top face's edges may meet sides of its own colour."""
PLACES = np.array([(-1, -1), (1, 1), (0, 0), (1, -1), (-1, 1), (-1, 0), (1, 0), (0, -1), (0, 1)], np.float32)
FACES = {(0, 1), (0, 1, 2), (0, 1, 3, 4), (0, 1, 2, 3, 4), (0, 1, 3, 4, 5, 6), (0, 1, 3, 4, 7, 8)}
"""The PLACES of the pips of 2 to 6, the last either way round."""


def pip_detectors(board: Board) -> list["PipDetector"]:
    colours = getattr(board.layout, "pips", None)
    return [PipDetector([f"die:{colour}" for colour in colours])] if colours else []


class PipDetector:
    def __init__(self, kinds: Sequence[str]) -> None:
        """`kinds` are what to call the faces 1 to 6."""
        self.kinds = kinds

    def candidates(self, picture: LitPicture, centres_mm: Box) -> Iterator[Candidate]:
        window = picture.window(DIE, centres_mm, slack=1.2)
        for pips in _pips(window):
            used: set[int] = set()
            for members, pose, spacing in sorted(_faces(pips), key=lambda face: -len(face[0])):
                if used.isdisjoint(members) and (die := self._examine(window, pips[members], pose, spacing)):
                    used.update(members if len(members) > 2 else ())
                    yield die

    def _examine(self, window: Window, pips: Array, pose: WindowPose, spacing: float) -> Candidate | None:
        """The die, if these pips lie on a plain square face. A lone pip has no spacing and no angle."""
        half = float(DIE.half_px[0])
        sizes = [size for size in SIZES if not spacing or SPREADS[0] <= spacing / (size * half) <= SPREADS[1]]
        if not sizes or not _is_plain_between(window, pips, pose, sizes[0]):
            return None
        steps = [round(pose.angle % (pi / 2) / (pi / 24))] if spacing else range(0, 12, 2)
        x, y = window.to_mm(np.array([pose.x, pose.y])).tolist()
        edges = Edges(window, (x, y, x, y), max(sizes))
        square, size, angle = max(
            (float(edges.scores(size, step * pi / 24).max()), size, step * pi / 24)
            for size in sizes
            for step in steps
        )
        if square < LEAST_SQUARE or not _is_plain_between(
            window, pips, WindowPose(pose.x, pose.y, angle), size
        ):
            return None
        if _is_printed(window, WindowPose(pose.x, pose.y, angle), size):
            return None
        fitted = outlines.fit(window, WindowPose(pose.x, pose.y, angle), size)[0]
        outline = outlines.trace(window, fitted, size)
        confidence = 0.4 + 0.03 * len(pips) + 0.25 * float(outline.edged.mean())
        middle = WindowPose(pose.x, pose.y, fitted.angle)
        kind = self.kinds[len(pips) - 1]
        return Candidate(kind, window, middle, confidence, outline=outline, outlined=OUTLINED)


def _pips(window: Window) -> Iterator[Array]:
    """Round spots that the empty board lacks: the dark ones, then the light ones."""
    grey, printed = (np.ascontiguousarray(picture[..., 1]) for picture in (window.seen, window.empty))
    small, large = (_spottiness(grey, blur) for blur in PIP_BLURS_PX)
    old = cv2.dilate(np.abs(_spottiness(printed, PIP_BLURS_PX[0])), np.ones((3, 3)))
    same = cv2.blur(cv2.absdiff(grey, printed), (7, 7)) < 2 * PIP_STRENGTH
    for sign in (1, -1):
        strength = np.maximum(sign * small, 0.8 * sign * large)
        peaks = (strength > PIP_STRENGTH) & (strength >= cv2.dilate(strength, np.ones((5, 5))))
        rows, columns = np.nonzero(peaks & ~(same & (old > strength / 3)))
        # Corners and the ends of lines are spots too, but far weaker ones than the pips beside them.
        points, strengths = np.c_[columns, rows].astype(np.float32), strength[rows, columns]
        order = np.argsort(-strengths)[: 4 * MOST_PIPS]
        points, strengths = points[order], strengths[order]
        beside = np.linalg.norm(points[:, None] - points, axis=2) < 1.3 * DIE.half_px[0]
        yield points[strengths > 0.6 * (beside * strengths).max(1, initial=0)][:MOST_PIPS]


def _spottiness(grey: Array, blur_px: float) -> Array:
    """The lesser curvature, which is great only in a round spot. Positive where the spot is dark."""
    soft = cv2.GaussianBlur(grey, (0, 0), blur_px) * (blur_px**2 + 0.6)
    xx, yy = cv2.Sobel(soft, -1, 2, 0, ksize=1), cv2.Sobel(soft, -1, 0, 2, ksize=1)
    mean, apart = (xx + yy) / 2, cv2.magnitude((xx - yy) / 2, cv2.Sobel(soft, -1, 1, 1, scale=0.25))
    return np.asarray(np.sign(mean) * np.maximum(np.abs(mean) - apart, 0))


def _faces(pips: Array) -> Iterator[tuple[list[int], WindowPose, float]]:
    """Each group of pips that makes a face, with its pose and spacing. All but the one have a diagonal."""
    apart = np.linalg.norm(pips[:, None] - pips, axis=2)
    half = float(DIE.half_px[0])
    for n in np.flatnonzero((apart < 0.6 * half).sum(1) == 1):
        yield [int(n)], WindowPose(*pips[n].tolist()), 0.0
    for a, b in combinations(range(len(pips)), 2):
        spacing = float(apart[a, b]) / hypot(2, 2)
        if not SPREADS[0] * SIZES[0] <= spacing / half <= SPREADS[1] * SIZES[-1]:
            continue
        (x, y), (across, down) = ((pips[a] + pips[b]) / 2).tolist(), pips[b] - pips[a]
        pose = WindowPose(x, y, atan2(down, across) - pi / 4)
        own = (pips - (x, y)) @ turning(-pose.angle) / spacing
        members = np.flatnonzero(np.abs(own).max(1) < 1 + OFF_PLACE)
        off = np.linalg.norm(own[members, None] - PLACES, axis=2)
        if off.min(1).max() < 1.4 * OFF_PLACE and tuple(sorted(off.argmin(1))) in FACES:
            yield members.tolist(), pose, spacing


def _is_printed(window: Window, pose: WindowPose, size: float) -> bool:
    """Whether the board's own print explains this face, if only as much of it as glare has left."""
    points = pose.place(DIE.probes * size)
    seen, printed = (centred(sample(picture, points)) for picture in (window.seen, window.empty))
    alike = seen @ printed > SHOWS_THROUGH * np.sqrt((seen @ seen) * (printed @ printed))
    return bool(alike or unexplained_by_board(window, pose, size) < 0.5 * seen.std())


def _is_plain_between(window: Window, pips: Array, pose: WindowPose, size: float) -> bool:
    """Whether the face is of one colour apart from these pips, and they stand out from it."""
    points = pose.place(DIE.probes * size * 0.85)
    pip_px = size * float(DIE.half_px[0]) * (0.6 if len(pips) == 1 else 0.36)
    between = points[np.linalg.norm(points[:, None] - pips, axis=2).min(1) > pip_px]
    if not len(between):
        return False
    face = sample(window.seen, between)
    colour = np.median(face, axis=0)
    contrast = outlines.length(sample(window.seen, pips) - colour).min()
    return bool(np.percentile(outlines.length(face - colour), 90) < 0.33 * contrast)
