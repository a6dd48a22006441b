"""Reading an ordinary die of any colour, without samples, by the pattern of its pips.

Round spots suggest where a face may lie: each spot as a one, and each pair as the ends of a diagonal. The
picture there is then correlated with all six faces, so a pip that was missed as a spot still counts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import hypot, pi, sqrt

import cv2
import numpy as np

from referee.board import Board
from referee.geometry import Box, box_round
from vision.games.billon.sides import BROAD_SIDE
from vision.locating.view import Array, as_points, sample
from vision.sighting import outlines
from vision.sighting.candidates import LEAST_CLEAR, Candidate
from vision.sighting.edges import Edges, outline_kernel
from vision.sighting.shapes import Shape, WindowPose
from vision.sighting.windows import LitPicture, Window

DIE = Shape(False, (15.0, 15.0), 16.0)
SIZES = (0.75, 0.87, 1.0, 1.14, 1.3, 1.45)
"""Dice run from 11 to 22 mm."""
DISC_SIZES = (0.68, *SIZES, 1.6, 1.75, 1.9, 2.1)
OFF_CENTRE_MM = 4.5
"""The sizes of coins and buttons, and how far from their middle a hole may be."""
SPREADS = (0.4, 0.68)
"""How far out the corner pips lie, as a share of the way to the die's edge."""
SPREADS_OF_A_ONE = (0.42, 0.58)
"""A lone pip does not tell how large its face is, so these are tried."""
PIP_RADII = (0.3, 0.4, 0.75)
"""In pip spacings. The last is only for the large one of a Japanese die."""
PIP_BLURS_PX = (1.4, 3.0)
FAINTEST_PIP = 4.0
"""A round spot's curvature, which is about a third of its contrast in grey levels."""
MOST_SPOTS = 400
LIKE_A_FACE = 0.76
"""The least correlation."""
PER_PIP = 0.025
"""What each pip adds to a face's merit, since a part of a face can look like a lower one."""
LEAST_SQUARE = (0.36, 0.3, 0.15, 0.2, 0.1, 0.1)
"""For each number, the share of a square outline that must show. Coins and buttons have holes."""
GAP_SHARES = (0, 0.3, 0.7, 0.3, 0.7, 0.95)
"""For each number, the share of the pips' contrast that may be left between them. A six's run together."""
ROUNDER, ROUND = 1.35, 0.6
"""Pips lie on a disc, not a die, if a circle shows this much better than a square, and at least this well."""
FACES_APART = 2.4
"""In pip spacings. Faces that are nearer are readings of the same one."""
BESIDE_A_PIP = 0.35
"""Corners and the ends of lines are spots too, but with less than this share of a nearby pip's strength."""
WORTH_NUDGING = 0.8
"""The share of `LIKE_A_FACE` that a face needs before its pose is refined."""
PLAIN_GROUND, MOSTLY_PLAIN = 0.3, 0.85
"""The rest of a face varies by less than this share of the pips' contrast, over this share of it."""
CONFIDENCE = 0.65
"""For each unit of merit. It leaves pips less sure than a face that matches a sample."""
PROOF = 1.02
"""A face of this merit stands whatever is round it. Beside the board, the table may look like a hand."""
PRINTED = 0.85
"""A face is only print if the empty board fits it this well, as a share of how well pips do."""

_PLACES = np.array([-1 - 1j, 1 + 1j, 0, 1 - 1j, -1 + 1j, -1, 1, -1j, 1j])
_FACES = [(2,), (0, 1), (0, 1, 2), (0, 1, 3, 4), (0, 1, 2, 3, 4), (0, 1, 3, 4, 5, 6), (0, 1, 3, 4, 7, 8)]
"""The `_PLACES` of the pips of 1 to 6, the last either way round."""
_LINE = np.linspace(-1.45, 1.45, 15)
_PROBES = np.array([x + 1j * y for x in _LINE for y in _LINE if hypot(x, y) < 1.85])
"""In pip spacings: the part of a face that is flat, however rounded its corners."""
_SHADING = np.linalg.qr(np.c_[np.ones(len(_PROBES)), _PROBES.real, _PROBES.imag, np.abs(_PROBES) ** 4])[0]
_SHADING = _SHADING.astype(np.float32)
_PLACING = as_points(np.array([_PROBES * 0 + 1, _PROBES * 0 + 1j, _PROBES, _PROBES * 1j])).reshape(4, -1)
"""From the x and y of a face's middle and of its spacing, to the x and y of each probe."""


def _patterns_of(values: Array) -> Array:
    """Rows of probes without their shading, at unit length."""
    patterns = values - values @ _SHADING @ _SHADING.T
    return np.asarray(
        patterns / (np.sqrt(np.einsum("fp,fp->f", patterns, patterns))[:, None] + 1e-6), np.float32
    )


_DRAWN = [(face, radius) for face in _FACES for radius in PIP_RADII[: 3 if len(face) == 1 else 2]]
_NUMBERS = np.array([len(face) for face, _ in _DRAWN])
_PATTERNS = _patterns_of(
    np.array(
        [
            (1 / (1 + np.exp((np.abs(_PROBES[:, None] - _PLACES[list(face)]) - radius) / 0.11))).sum(1)
            for face, radius in _DRAWN
        ]
    )
)
_NUDGES = np.array([(0, 1), (0.12, 1), (-0.12, 1), (0.12j, 1), (-0.12j, 1), (0, 1.07), (0, 0.93)])
_NUDGES = np.vstack([_NUDGES, [(0, np.exp(0.08j)), (0, np.exp(-0.08j))]])
"""Small shifts, in spacings, and small changes of size and angle."""


@dataclass(frozen=True)
class PipFace:
    """In a window's pixels, as x + iy."""

    middle: complex
    spacing: complex
    """From the middle to the place of a six's middle pip."""
    pattern: int
    """Its index in `_DRAWN`."""
    correlation: float

    @property
    def number(self) -> int:
        return int(_NUMBERS[self.pattern])

    @property
    def merit(self) -> float:
        return self.correlation + PER_PIP * self.number


def pip_detectors(board: Board) -> list["PipDetector"]:
    colours = getattr(board.layout, "pips", None)
    return [PipDetector([f"die:{colour}" for colour in colours])] if colours else []


class PipDetector:
    shape = DIE

    def __init__(self, kinds: Sequence[str]) -> None:
        """`kinds` are what to call the faces 1 to 6."""
        self.kinds = kinds
        self._squares = {(s, n): outline_kernel(DIE, s, n * pi / 24) for s in SIZES for n in range(12)}

    def candidates(self, picture: LitPicture, centres_mm: Box) -> Iterator[Candidate]:
        window = picture.window(DIE, centres_mm, slack=1.2)
        found = list(self._dice_in(window))
        if not found and (relit := window.across_a_sunbeam()):
            found += self._dice_in(relit)
        return iter(found)

    def _dice_in(self, window: Window) -> Iterator[Candidate]:
        grey, printed = (cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (window.seen, window.empty))
        faces = [face for sign, spots in _spots(grey, printed) for face in _faces(sign * grey, spots)]
        taken: list[PipFace] = []
        for face in sorted(faces, key=lambda face: -face.merit):
            if any(abs(face.middle - other.middle) < FACES_APART * abs(other.spacing) for other in taken):
                continue
            is_on_a_cube = any(_may_be_on_top(window, face, side) for side in taken)
            if not _is_printed(face, grey, printed) and (die := self._outlined(window, face, is_on_a_cube)):
                taken.append(face)
                yield die

    def _outlined(self, window: Window, face: PipFace, is_on_a_cube: bool) -> Candidate | None:
        """The die, if the pips lie on a square to suit them or on a cube. A one shows no size or angle."""
        spread = abs(face.spacing) / float(DIE.half_px[0])
        sizes = [size for size in SIZES if face.number == 1 or SPREADS[0] <= spread / size <= SPREADS[1]]
        steps = range(0, 12, 2) if face.number == 1 else [round(np.angle(face.spacing) / (pi / 24)) % 12]
        x, y = window.to_mm(np.array([face.middle.real, face.middle.imag])).tolist()
        edges = Edges(window, (x, y, x, y), max(SIZES))
        square, size, angle = max(
            (
                (float(edges.scores_of(self._squares[s, n]).item()), s, n * pi / 24)
                for s in sizes
                for n in steps
            ),
            default=(0, 1, 0),
        )
        if not sizes or (square < LEAST_SQUARE[face.number - 1] and not is_on_a_cube):
            return None
        pose = WindowPose(face.middle.real, face.middle.imag, angle)
        # The light is known on the table, and a sunbeam's edge may cross the die's top elsewhere.
        if not any(_is_plain_between(picture, face, size) for picture in (window.seen, window.raw)):
            return None
        if face.number in (1, 2, 4) and not is_on_a_cube:
            nearby_mm = box_round((x, y), OFF_CENTRE_MM)
            discs = Edges(replace(window, shape=replace(DIE, is_disc=True)), nearby_mm, max(DISC_SIZES))
            # The top of a rounded die is a disc too, but one that hugs its pips.
            wide = (s for s in DISC_SIZES if face.number == 1 or s > min(spread / SPREADS[0], max(SIZES)))
            if max(float(discs.scores(size).max()) for size in wide) > max(ROUNDER * square, ROUND):
                return None
        outline, kind = outlines.trace(window, pose, size), self.kinds[face.number - 1]
        confidence, least_clear = CONFIDENCE * face.merit, 0 if face.merit > PROOF else LEAST_CLEAR
        return Candidate(
            kind,
            window,
            pose,
            confidence,
            outline=outline,
            outlined=0,
            least_edged=0,
            least_clear=least_clear,
        )


def _may_be_on_top(window: Window, face: PipFace, side: PipFace) -> bool:
    """Whether `face` lies where the top would, if the other were a side that a slanting camera sees."""
    at_mm = window.to_mm(np.array([side.middle.real, side.middle.imag]))
    lean = complex(*(window.view.behind(at_mm, DIE.height_mm) - at_mm)) / DIE.height_mm
    apart = (face.middle - side.middle) / abs(side.spacing)
    is_beyond = (apart * lean.conjugate()).real > BROAD_SIDE * abs(apart)
    return bool(is_beyond and abs(apart) < 2 * FACES_APART and face.correlation > side.correlation)


def _spots(grey: Array, printed: Array) -> Iterator[tuple[int, Array]]:
    """Round spots that the empty board lacks: the light ones (+1), then the dark ones (-1)."""
    small, large = (_spottiness(grey, blur) for blur in PIP_BLURS_PX)
    old = cv2.dilate(np.abs(_spottiness(printed, PIP_BLURS_PX[0])), np.ones((3, 3)))
    same = cv2.blur(cv2.absdiff(grey, printed), (7, 7)) < 4 * FAINTEST_PIP
    for sign in (1, -1):
        strength = np.maximum(sign * small, 0.8 * sign * large)
        least = np.maximum(
            cv2.dilate(strength, np.ones((5, 5))), BESIDE_A_PIP * cv2.dilate(strength, np.ones((15, 15)))
        )
        rows, columns = np.nonzero(
            (strength >= np.maximum(least, FAINTEST_PIP)) & ~(same & (old > strength / 3))
        )
        yield sign, (columns + 1j * rows)[np.argsort(-strength[rows, columns])[:MOST_SPOTS]]


def _spottiness(grey: Array, blur_px: float) -> Array:
    """The lesser curvature, which is great only in a round spot. Positive where the spot is light."""
    soft = cv2.GaussianBlur(grey, (0, 0), blur_px) * (blur_px**2 + 0.6)
    xx, yy = cv2.Sobel(soft, -1, 2, 0, ksize=1), cv2.Sobel(soft, -1, 0, 2, ksize=1)
    mean, apart = (xx + yy) / 2, cv2.magnitude((xx - yy) / 2, cv2.Sobel(soft, -1, 1, 1, scale=0.25))
    return np.asarray(-np.sign(mean) * np.maximum(np.abs(mean) - apart, 0))


def _faces(grey: Array, spots: Array) -> Iterator[PipFace]:
    """The faces that these spots belong to, in a picture whose pips are lighter than their ground."""
    half = float(DIE.half_px[0])
    diagonals = spots[:, None] - spots
    spreads = np.abs(diagonals) / (2 * sqrt(2) * half)
    first, second = np.nonzero(
        np.triu((spreads > SPREADS[0] * SIZES[0]) & (spreads < SPREADS[1] * SIZES[-1]))
    )
    ones = half * np.array(SPREADS_OF_A_ONE)
    middles = np.concatenate([spots.repeat(len(ones)), (spots[first] + spots[second]) / 2])
    spacings = np.concatenate([np.tile(ones, len(spots)), diagonals[first, second] / (2 + 2j)])
    is_one = np.arange(len(middles)) < len(ones) * len(spots)
    allowed = is_one[:, None] == (_NUMBERS == 1)
    rough = (_correlations(grey, middles, spacings) * allowed).max(1, initial=0)
    best = np.flatnonzero(rough > WORTH_NUDGING * LIKE_A_FACE)
    if not len(best):
        return
    middles, spacings, each = middles[best], spacings[best], np.arange(len(best))
    for _ in range(2):
        middles, spacings = (
            middles[:, None] + spacings[:, None] * _NUDGES[:, 0],
            spacings[:, None] * _NUDGES[:, 1],
        )
        fits = _correlations(grey, middles.ravel(), spacings.ravel()).reshape(len(best), len(_NUDGES), -1)
        fits = (fits * allowed[best, None]).reshape(len(best), -1)
        nudges, patterns = np.divmod(fits.argmax(1), len(_NUMBERS))
        middles, spacings = middles[each, nudges], spacings[each, nudges]
    for face in zip(
        middles.tolist(), spacings.tolist(), patterns.tolist(), fits.max(1).tolist(), strict=True
    ):
        if face[-1] > LIKE_A_FACE:
            yield PipFace(*face)


def _correlations(grey: Array, middles: Array, spacings: Array) -> Array:
    return np.asarray(_patterns_of(_probed(grey, middles, spacings)) @ _PATTERNS.T)


def _probed(grey: Array, middles: Array, spacings: Array) -> Array:
    points = (as_points(np.array([middles, spacings]).T).reshape(-1, 4) @ _PLACING).reshape(
        -1, len(_PROBES), 2
    )
    return sample(grey, points) if len(points) else points[..., 0]


def _is_plain_between(picture: Array, face: PipFace, size: float) -> bool:
    """Whether each pip stands apart on a ground of one colour, as the parts of a bar or a symbol do not."""
    places, radius = _DRAWN[face.pattern]
    pips = _PLACES[list(places)]
    reach = max(0.8 * size * float(DIE.half_px[0]) / abs(face.spacing), radius + 0.55)
    probes = _PROBES * reach / np.abs(_PROBES).max()
    ground = probes[np.abs(probes[:, None] - pips).min(1) > radius + 0.25]
    gaps = [(a + b) / 2 for a, b in combinations(pips, 2) if abs(a - b) < 1.5] or [0] * (len(pips) > 1)
    points = face.middle + face.spacing * np.concatenate([pips, gaps, ground])
    colours = sample(picture, as_points(points)).astype(np.float32)
    unlike = outlines.length(colours - np.sort(colours[-len(ground) :], axis=0)[len(ground) // 2])
    at_pips, at_gaps, at_ground = (
        unlike[: len(pips)],
        unlike[len(pips) : -len(ground)],
        unlike[-len(ground) :],
    )
    contrast = at_pips.mean()
    is_apart = not gaps or at_gaps.mean() < GAP_SHARES[len(pips) - 1] * contrast
    is_plain = np.count_nonzero(at_ground < PLAIN_GROUND * contrast) > MOSTLY_PLAIN * len(ground)
    return bool(is_apart and is_plain and at_pips.min() > contrast / 2)


def _is_printed(face: PipFace, grey: Array, printed: Array) -> bool:
    """Whether the board's own print shows this pattern, even a little out of place."""
    middles = face.middle + np.array([0, 1.5, -1.5, 1.5j, -1.5j])
    spacings = np.full(len(middles), face.spacing)
    seen = _patterns_of(_probed(grey, middles[:1], spacings[:1]))[0]
    return bool((_patterns_of(_probed(printed, middles, spacings)) @ seen).max() > PRINTED * face.correlation)
