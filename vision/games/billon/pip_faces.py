"""Finds the faces of an ordinary die in a grey picture, by the pattern of their pips.

Round spots suggest where a face may lie: each spot as a one, and each pair as the ends of a diagonal. The
picture there is then correlated with all six faces, so a pip that was missed as a spot still counts.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, compress
from math import hypot, sqrt

import cv2
import numpy as np

from vision.locating.view import Array, as_points, sample
from vision.sighting import outlines
from vision.sighting.shapes import HALF_WIDTH_PX

SIZES = (0.75, 0.87, 1.0, 1.14, 1.3, 1.45)
"""Of a die, as shares of the 15 mm that a window is cut for: dice run from 11 to 22 mm."""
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
PER_PIP = 0.025
"""What each pip adds to a face's merit, since a part of a face can look like a lower one."""
GAP_SHARES = (0, 0.3, 0.7, 0.3, 0.7, 0.95)
"""For each number, the share of the pips' contrast that may be left between them. A six's run together."""
BESIDE_A_PIP = 0.35
"""Corners and the ends of lines are spots too, but with less than this share of a nearby pip's strength."""
WORTH_NUDGING = 0.8
"""The share of the least correlation that a face needs before its pose is refined."""
PLAIN_GROUND, MOSTLY_PLAIN = 0.3, 0.85
"""The rest of a face varies by less than this share of the pips' contrast, over this share of it."""
FLAT_REACH = 1.45
"""In pip spacings: every face is flat at least this far from its middle, along either of its axes."""
PRINTED = 0.85
"""A face is only print if the empty board fits it this well, as a share of how well pips do."""

_PLACES = np.array([-1 - 1j, 1 + 1j, 0, 1 - 1j, -1 + 1j, -1, 1, -1j, 1j])
_FACES = [(2,), (0, 1), (0, 1, 2), (0, 1, 3, 4), (0, 1, 2, 3, 4), (0, 1, 3, 4, 5, 6), (0, 1, 3, 4, 7, 8)]
"""The `_PLACES` of the pips of 1 to 6, the last either way round."""
_LINE = np.linspace(-FLAT_REACH, FLAT_REACH, 15)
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
_MISPRINTS_PX = np.array([0, 1.5, -1.5, 1.5j, -1.5j])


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

    @property
    def pips(self) -> Array:
        """In pip spacings, from its middle."""
        return _PLACES[list(_DRAWN[self.pattern][0])]

    def has_a_pip_of(self, other: "PipFace") -> bool:
        """Then the two are readings of one face, or the other runs over an edge of the cube."""
        pips = (other.middle + other.spacing * other.pips - self.middle) / self.spacing
        return bool(np.maximum(np.abs(pips.real), np.abs(pips.imag)).min() < FLAT_REACH)


def faces_in(grey: Array, printed: Array, signs: Iterable[int], least: float) -> Iterator[PipFace]:
    """Those whose pips are lighter than their ground (+1) or darker (-1). `printed` is the empty board.

    They have at least the `least` correlation.
    """
    for sign, spots in _spots(grey, printed, signs):
        if faces := list(_faces(sign * grey, spots, least)):
            yield from compress(faces, ~_are_printed(faces, grey, printed))


def _spots(grey: Array, printed: Array, signs: Iterable[int]) -> Iterator[tuple[int, Array]]:
    """For each sign, the round spots that the empty board lacks."""
    small, large = (_spottiness(grey, blur) for blur in PIP_BLURS_PX)
    old = cv2.dilate(np.abs(_spottiness(printed, PIP_BLURS_PX[0])), np.ones((3, 3)))
    same = cv2.blur(cv2.absdiff(grey, printed), (7, 7)) < 4 * FAINTEST_PIP
    for sign in signs:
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


def _faces(grey: Array, spots: Array, least: float) -> Iterator[PipFace]:
    """The faces that these spots belong to, in a picture whose pips are lighter than their ground."""
    diagonals = spots[:, None] - spots
    spreads = np.abs(diagonals) / (2 * sqrt(2) * HALF_WIDTH_PX)
    first, second = np.nonzero(
        np.triu((spreads > SPREADS[0] * SIZES[0]) & (spreads < SPREADS[1] * SIZES[-1]))
    )
    ones = HALF_WIDTH_PX * np.array(SPREADS_OF_A_ONE)
    middles = np.concatenate([spots.repeat(len(ones)), (spots[first] + spots[second]) / 2])
    spacings = np.concatenate([np.tile(ones, len(spots)), diagonals[first, second] / (2 + 2j)])
    is_one = np.arange(len(middles)) < len(ones) * len(spots)
    allowed = is_one[:, None] == (_NUMBERS == 1)
    rough = (_correlations(grey, middles, spacings) * allowed).max(1, initial=0)
    best = np.flatnonzero(rough > WORTH_NUDGING * least)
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
        if face[-1] > least:
            yield PipFace(*face)


def _correlations(grey: Array, middles: Array, spacings: Array) -> Array:
    return np.asarray(_patterns_of(_probed(grey, middles, spacings)) @ _PATTERNS.T)


def _probed(grey: Array, middles: Array, spacings: Array) -> Array:
    points = (as_points(np.array([middles, spacings]).T).reshape(-1, 4) @ _PLACING).reshape(
        -1, len(_PROBES), 2
    )
    return sample(grey, points) if len(points) else points[..., 0]


def is_plain_between(picture: Array, face: PipFace, size: float) -> bool:
    """Whether each pip stands apart on a ground of one colour, as the parts of a bar or a symbol do not."""
    pips, (_, radius) = face.pips, _DRAWN[face.pattern]
    reach = max(0.8 * size * HALF_WIDTH_PX / abs(face.spacing), radius + 0.55)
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


def _are_printed(faces: list[PipFace], grey: Array, printed: Array) -> Array:
    """For each, whether the board's own print shows its pattern, even a little out of place."""
    middles, spacings, correlations = np.array([(f.middle, f.spacing, f.correlation) for f in faces]).T
    seen = _patterns_of(_probed(grey, middles, spacings))
    nearby = _probed(printed, (middles[:, None] + _MISPRINTS_PX).ravel(), spacings.repeat(len(_MISPRINTS_PX)))
    fits = np.einsum("fnp,fp->fn", _patterns_of(nearby).reshape(len(faces), -1, len(_PROBES)), seen)
    return np.asarray(fits.max(1) > PRINTED * correlations.real)
