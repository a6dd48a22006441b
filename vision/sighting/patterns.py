"""Finding printed faces by their relief: light and dark against the nearest surroundings, in grey.

Relief is the same in sun and shade, under any lamp and from any printer, so no light has to be known.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating.view import Array, sample
from vision.sighting.coarse import CoarseGrid, peaks
from vision.sighting.shapes import WindowPose
from vision.sighting.templates import Template
from vision.sighting.windows import Window

SURROUND_PROBES, SURROUND_CELLS = 3.0, 1.0
"""The blur that gives a place's surroundings, on a face and in the coarse picture: about 4 pixels each."""
SOFT_PROBES = 1.2
"""The blur that wipes out the stripes or checks on a card's back, which would fit at every repeat."""
FAINT = 0.05
"""Contrast under this logarithm is noise or shading, and is not raised to full strength."""
SETTLE_STEPS, SETTLED_PX = 5, 0.15
"""A pattern is fitted in at most so many steps, until one is this short."""
SCALES = (0.9, 1.2)
"""From a print that was shrunk to fit its page, to a piece that is held a sixth of the way to the camera."""
ALL_EDGE_MM = 35
"""Near an edge, relief depends on the ground. So a smaller face, a chip's or a die's, is sought both on its
own mean grey and as it lay in its sample."""
FAINT_WAYS = 0.005
"""The share of the coarse patterns' variance that is left out. A die's then take a third of the work."""
CLOSE, RIVALS = 0.85, 4
"""Angles and templates that correlate this share as well as the best are tried too: at most so many."""
BEYOND_RIVALS = 0.92
"""No other angle is tried after one that fits this well. A star in a square that is a fifth of a turn out
reaches 0.87."""


def _blurred(picture: Array, blur: float) -> Array:
    return cv2.GaussianBlur(picture, (2 * int(2 * blur) + 1,) * 2, blur, borderType=cv2.BORDER_REFLECT)


def _relief(levels: Array, around: Callable[[Array], Array]) -> Array:
    """Raised to one strength everywhere, so that neither a sunbeam's edge nor a finger outweighs the rest."""
    band = levels - around(levels)
    return np.asarray(band / cv2.sqrt(around(band * band) + np.float32(FAINT**2)))


def _close_to_the_best(scores: Array) -> list[int]:
    ranked: list[int] = np.argsort(-scores)[:RIVALS].tolist()
    return ranked[:1] + [n for n in ranked[1:] if scores[n] > CLOSE * scores[ranked[0]]]


class PatternSearch:
    """Correlates every template at every angle with every place of a coarse picture, in one product."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self._grid = grid = CoarseGrid(templates[0].shape)
        around = partial(_blurred, blur=SURROUND_CELLS * grid.factor)
        self._count = len(templates)
        pictures = [template.alone(template.levels) for template in templates]
        if min(templates[0].shape.size_mm) < ALL_EDGE_MM:
            pictures += [template.levels for template in templates]
        reliefs = (_relief(grid.softened(picture), around) for picture in pictures)
        faces = np.array([grid.turned(relief) for relief in reliefs])
        patterns = faces - (faces * grid.weights).sum(2, keepdims=True)
        weighted = (
            patterns * grid.weights / np.sqrt((patterns**2 * grid.weights).sum(2, keepdims=True) + 1e-6)
        )
        weighted = weighted.reshape(-1, weighted.shape[2]).astype(float)
        variances, ways = np.linalg.eigh(weighted.T @ weighted)
        ways = ways[:, variances.cumsum() >= FAINT_WAYS * variances.sum()]
        self._ways, self._patterns = ways.T.astype(np.float32, "C"), (weighted @ ways).astype(np.float32)
        """The principal components of the patterns, and how much of each every pattern has."""

    def places(
        self, window: Window, centres_mm: Box, least: float, most: int
    ) -> Iterator[tuple[list[WindowPose], int]]:
        """Best first: each with the angles that fit about equally, and the number of its template."""
        grid = self._grid
        seen = _relief(grid.shrunk(window.levels), partial(_blurred, blur=SURROUND_CELLS))
        scores = np.zeros(seen.shape, np.float32)
        for cells in grid.batches(grid.centres(window, centres_mm)):
            scores.flat[cells] = self._correlations(seen, cells, best_only=True).max((0, 1))
        for row, column in peaks(scores, least, most):
            fits = self._correlations(seen, np.array([row * seen.shape[1] + column]))
            fits = fits.reshape(-1, len(grid.weights))
            number = int(fits.max(1).argmax())
            turns = fits[number].take(np.arange(-1, len(grid.weights) + 1), mode="wrap")
            is_peak = fits[number] >= np.maximum(turns[:-2], turns[2:])
            poses = [grid.pose(row, column, n) for n in _close_to_the_best(fits[number] * is_peak)]
            yield poses, number % self._count

    def _correlations(self, seen: Array, cells: Array, best_only: bool = False) -> Array:
        """By template and like turn of the outline, or the best of those; then by angle and by cell."""
        patches, weights = self._grid.patches(seen, cells), self._grid.weights[: self._grid.period]
        spreads = np.sqrt(weights @ (patches * patches) - (weights @ patches) ** 2 + np.float32(FAINT))
        shared = (self._patterns @ (self._ways @ patches)).reshape(-1, *spreads.shape)
        return np.asarray((shared.max(0, keepdims=True) if best_only else shared) / spreads)


@dataclass(frozen=True)
class PatternFit:
    """How well each template fits one face, and how it lies then."""

    correlations: Array
    poses: list[WindowPose]


class Reliefs:
    """The reliefs of one shape's templates, each from its face alone. `soft` ones lack fine print."""

    def __init__(self, templates: Sequence[Template], soft: bool) -> None:
        self._shape, self._soft = (shape := templates[0].shape), soft
        self._grid, self._on_face = shape.probe_grid
        self._weights = self._on_face.astype(np.float32)
        self._shares = self._weights / np.maximum(_blurred(self._weights, SURROUND_PROBES), 1e-6)
        middle = WindowPose(*(len(templates[0].levels) // 2,) * 2)
        turned = [middle.moved(0, 0, -angle) for angle in shape.turns[: 1 if soft else None]]
        self.faces = np.array([[self.at(each.levels, pose) for pose in turned] for each in templates])
        self._steering = [self._steering_of(template, middle) for template in templates]

    def at(self, levels: Array, pose: WindowPose) -> Array:
        """The relief of the face there, at unit length unless it is all but plain."""
        grid = sample(levels, pose.place(self._grid))
        face = _relief(_blurred(grid, SOFT_PROBES) if self._soft else grid, self._around)[self._on_face]
        face -= face.sum() / len(face)
        return np.asarray(face / (float(face @ face) + FAINT**2 * len(face)) ** 0.5)

    def _around(self, picture: Array) -> Array:
        return np.asarray(_blurred(picture * self._weights, SURROUND_PROBES) * self._shares)

    def _moved(self, pose: WindowPose, step_px: Array) -> WindowPose:
        """Along, across, round and outwards, each by how far it moves the face's farthest point."""
        along, across, turn, growth = step_px.tolist()
        scale = min(max(pose.scale + growth / self._shape.reach_px, SCALES[0]), SCALES[1])
        return pose.moved(along, across, turn / self._shape.reach_px).scaled_to(scale)

    def _steering_of(self, template: Template, middle: WindowPose) -> Array:
        """From a face's misfit to the step that mends it. A round pattern is hardly turned."""
        steps = np.vstack([np.eye(4), -np.eye(4)]) / 2
        faces = np.array([self.at(template.levels, self._moved(middle, step)) for step in steps])
        slopes = faces[:4] - faces[4:]
        normal = slopes @ slopes.T
        return np.linalg.solve(normal + np.eye(4) * (np.trace(normal) / 100 + 1e-6), slopes).astype(
            np.float32
        )

    def settle(self, window: Window, pose: WindowPose, number: int) -> tuple[float, WindowPose, Array]:
        """The best correlation of a template nearby, its pose, and the relief there."""
        face, best = self.faces[number, 0], (-np.inf, pose, self.faces[number, 0])
        for _ in range(SETTLE_STEPS):
            seen = self.at(window.levels, pose)
            if (correlation := float(seen @ face)) < best[0]:
                break
            best = correlation, pose, seen
            step_px = self._steering[number] @ (face - seen / max(correlation, 0.5))
            if np.abs(step_px).max() < SETTLED_PX:
                break
            pose = self._moved(pose, step_px)
        return best


class PatternFitter:
    """Settles templates on a place that the coarse search has found, first softly and then sharply."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self._soft, self.sharp = Reliefs(templates, soft=True), Reliefs(templates, soft=False)
        self._turns = templates[0].shape.turns

    def fit(
        self, window: Window, starts: Sequence[WindowPose], number: int, least: float
    ) -> PatternFit | None:
        """From where one template was found. None unless some template correlates at `least`."""
        tries = []
        for start in starts:
            softly, pose, _ = self._soft.settle(window, start, number)
            tries += [self.sharp.settle(window, pose, number)] if softly > least else []
            if not tries or tries[-1][0] > BEYOND_RIVALS:
                break
        if not tries:
            return None
        _, pose, seen = max(tries, key=lambda settled: settled[0])
        shared = self.sharp.faces @ seen
        correlations, turns = shared.max(1), shared.argmax(1)
        if correlations.max() < least:
            return None
        poses = [pose.moved(0, 0, angle) for angle in self._turns[turns].tolist()]
        for n in _close_to_the_best(correlations):
            if n != number or turns[n]:
                correlations[n], poses[n], _ = self.sharp.settle(window, poses[n], n)
        return PatternFit(correlations, poses)
