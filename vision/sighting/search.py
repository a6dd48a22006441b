"""A coarse search for places worth a close look: every template at every angle, in one matrix product."""

from collections.abc import Sequence
from math import ceil, pi

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating.view import Array, sample
from vision.sighting.shapes import WindowPose, turning
from vision.sighting.templates import Template
from vision.sighting.windows import Window

HALF_WIDTH_CELLS = 4
COARSE_BLUR_CELLS = 0.72
"""What shrinking and softening do to the coarse picture."""
UNCHANGED = 4.0
"""Grey levels of difference from the empty board under which nothing is looked for."""
COLOUR_WEIGHT = 0.15
"""Of the mean colour against the pattern, since shade and glare change it more."""
PROMISING = 0.7
"""A template must leave less than this share of what the empty board leaves unexplained."""
PROMISING_BOX = 0.95
"""Looser, since a card's fine artwork fits less well between coarse cells."""
BATCH = 1500
"""Places compared at once, which bounds the memory."""


def shrunk(picture: Array, factor: int) -> Array:
    height, width = (side // factor for side in picture.shape[:2])
    cells = picture[: height * factor, : width * factor]
    return cv2.GaussianBlur(cv2.resize(cells, (width, height), interpolation=cv2.INTER_AREA), (3, 3), 0.65)


def centres_mask(window: Window, centres_mm: Box, factor: int) -> Array:
    """The coarse cells at which a centre in the box may show best."""
    cells = (window.to_px(np.reshape(centres_mm, (2, 2))) + 0.5) / factor - 0.5
    (left, top), (right, bottom) = np.floor(cells[0]).astype(int), np.ceil(cells[1]).astype(int)
    mask = np.zeros([side // factor for side in window.seen.shape[:2]], bool)
    mask[top : bottom + 1, left : right + 1] = True
    return mask


class CoarseSearch:
    def __init__(self, templates: Sequence[Template], fineness: float = 1.0) -> None:
        shape = templates[0].shape
        self._factor = max(
            1, round(max(shape.half_px.min(), shape.reach_px / 2.5) / (HALF_WIDTH_CELLS * fineness))
        )
        reach = shape.reach_px / self._factor
        line = np.arange(-int(reach), int(reach) + 1)
        cells = np.dstack(np.meshgrid(line, line)).reshape(-1, 2)
        self._cells = cells[np.hypot(*cells.T) < reach - 0.4]
        count = 4 * ceil(reach * 1.1)
        self._angles = np.arange(count) * 2 * pi / count
        points = np.array([self._cells * self._factor @ turning(-angle) for angle in self._angles])
        masks = np.clip(shape.depth(points) / self._factor + 0.4, 0, 1) + 1e-6
        self._masks = (masks / masks.sum(1, keepdims=True)).astype(np.float32)
        self._footprint = np.zeros((len(line), len(line)), np.float32)
        self._footprint[tuple((self._cells + int(reach)).T)] = self._masks.mean(0)
        faces = np.array([self._soft(template, points) for template in templates])
        self._colours = np.einsum("lapc,ap->alc", faces, self._masks)
        patterns = faces.transpose(1, 0, 2, 3) - self._colours[:, :, None]
        weighted = patterns * self._masks[:, None, :, None]
        self._powers = (weighted * patterns).sum((2, 3)) + 1
        self._patterns = np.ascontiguousarray(weighted.reshape(count * len(templates), -1).T)
        self._templates = templates
        self._promising = PROMISING if shape.is_disc else PROMISING_BOX

    def _soft(self, template: Template, points: Array) -> Array:
        """The template as the coarse picture shows it."""
        blurred = cv2.GaussianBlur(template.alone, (0, 0), COARSE_BLUR_CELLS * self._factor)
        return sample(blurred, points + len(blurred) // 2)

    def places(self, window: Window, centres_mm: Box, most: int) -> list[tuple[WindowPose, Template]]:
        """The likeliest poses with the template that suggested each, best first."""
        seen, empty = shrunk(window.seen, self._factor), shrunk(window.empty, self._factor)
        change = cv2.filter2D(((seen - empty) ** 2) @ np.ones(3, np.float32), -1, self._footprint)
        rows, columns = np.nonzero(
            (change > 3 * UNCHANGED**2) & centres_mask(window, centres_mm, self._factor)
        )
        if not len(rows):
            return []
        costs = np.full(change.shape, np.inf, np.float32)
        choices = np.zeros(change.shape, int)
        for start in range(0, len(rows), BATCH):
            at = rows[start : start + BATCH], columns[start : start + BATCH]
            costs[at], choices[at] = self._best_templates(seen, *at)
        shares = (costs + 3 * UNCHANGED**2) / (change + 1)
        rows, columns = np.nonzero(
            (shares <= cv2.erode(shares, np.ones((3, 3)))) & (shares < self._promising)
        )
        found = []
        for n in np.argsort(shares[rows, columns])[:most]:
            turn, template = divmod(int(choices[rows[n], columns[n]]), len(self._templates))
            x, y = ((float(cell[n]) + 0.5) * self._factor - 0.5 for cell in (columns, rows))
            found.append((WindowPose(x, y, float(self._angles[turn])), self._templates[template]))
        return found

    def _best_templates(self, seen: Array, rows: Array, columns: Array) -> tuple[Array, Array]:
        index = (rows * seen.shape[1] + columns)[:, None] + self._cells @ (1, seen.shape[1])
        patches = seen.reshape(-1, 3).take(index, axis=0, mode="clip")
        colours = (patches.transpose(0, 2, 1).reshape(-1, index.shape[1]) @ self._masks.T).reshape(
            len(rows), 3, -1
        )
        brightness = (colours * colours).sum(1)
        variance = ((patches * patches) @ np.ones(3, np.float32)) @ self._masks.T - brightness
        shared = (patches.reshape(len(rows), -1) @ self._patterns).reshape(len(rows), *self._powers.shape)
        # The pattern's strength may differ from the sample's, at a price equal to the misfit that it saves.
        costs = self._powers - np.maximum(shared + self._powers, 0) ** 2 / (2 * self._powers)
        alike = (colours.transpose(2, 0, 1) @ self._colours.transpose(0, 2, 1)).transpose(1, 0, 2)
        costs += COLOUR_WEIGHT * ((self._colours**2).sum(2) - 2 * alike)
        costs += (variance + COLOUR_WEIGHT * brightness)[..., None]
        flat = costs.reshape(len(rows), -1)
        return flat.min(1), flat.argmin(1)
