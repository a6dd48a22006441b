"""A coarse search for pieces with little or no pattern: where a template explains more than the board."""

from collections.abc import Sequence

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating.view import Array
from vision.sighting.coarse import CoarseGrid, peaks
from vision.sighting.shapes import WindowPose
from vision.sighting.templates import Template
from vision.sighting.windows import Window

HALF_WIDTH_CELLS = 4
"""Colour needs fewer cells than a pattern."""
UNCHANGED = 4.0
"""Grey levels of difference from the empty board under which nothing is looked for."""
COLOUR_WEIGHT = 0.15
"""Of the mean colour against the pattern, since shade and glare change it more."""


class ColourSearch:
    def __init__(self, templates: Sequence[Template]) -> None:
        self._grid = grid = CoarseGrid(templates[0].shape, HALF_WIDTH_CELLS)
        reach = grid.cells.max()
        self._footprint = np.zeros((2 * reach + 1,) * 2, np.float32)
        self._footprint[tuple((grid.cells + reach).T)] = grid.weights.mean(0)
        faces = np.array([grid.turned(grid.softened(each.alone(each.picture))) for each in templates])
        self._colours = np.einsum("lapc,ap->alc", faces, grid.weights)
        patterns = faces.transpose(1, 0, 2, 3) - self._colours[:, :, None]
        weighted = patterns * grid.weights[:, None, :, None]
        self._powers = (weighted * patterns).sum((2, 3)) + 1
        self._patterns = np.ascontiguousarray(weighted.reshape(self._powers.size, -1).T)

    def places(self, window: Window, centres_mm: Box, left_share: float, most: int) -> list[WindowPose]:
        """Best first, where a template leaves under this share of what the empty board leaves unexplained."""
        grid, noise = self._grid, 3 * UNCHANGED**2
        seen, empty = grid.shrunk(window.seen), grid.shrunk(window.empty)
        change = cv2.filter2D(((seen - empty) ** 2) @ np.ones(3, np.float32), -1, self._footprint)
        costs, turns = np.full(change.shape, np.inf, np.float32), np.zeros(change.shape, int)
        for cells in grid.batches((change > noise) & grid.centres(window, centres_mm)):
            by_angle = self._costs(grid.patches(seen, cells).transpose(1, 0, 2))
            costs.flat[cells], turns.flat[cells] = by_angle.min(1), by_angle.argmin(1)
        places = peaks(-(costs + noise) / (change + 1), -left_share, most)
        return [grid.pose(row, column, turns[row, column]) for row, column in places]

    def _costs(self, patches: Array) -> Array:
        """The best template's, for each patch and angle."""
        weights = self._grid.weights.T
        colours = patches.transpose(0, 2, 1) @ weights
        brightness = (colours * colours).sum(1)
        variance = ((patches * patches) @ np.ones(3, np.float32)) @ weights - brightness
        shared = (patches.reshape(len(patches), -1) @ self._patterns).reshape(-1, *self._powers.shape)
        # The pattern's strength may differ from the sample's, at a price equal to the misfit that it saves.
        costs = self._powers - np.maximum(shared + self._powers, 0) ** 2 / (2 * self._powers)
        alike = (colours.transpose(2, 0, 1) @ self._colours.transpose(0, 2, 1)).transpose(1, 0, 2)
        costs += COLOUR_WEIGHT * ((self._colours**2).sum(2) - 2 * alike)
        return np.asarray(costs.min(2) + variance + COLOUR_WEIGHT * brightness)
