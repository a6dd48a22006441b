"""Finding a disc that has no samples, such as any coin, button or counter, by its outline alone."""

from collections.abc import Iterator

import cv2
import numpy as np

from referee.geometry import Box
from vision.locating.view import Array, sample
from vision.sighting import outlines
from vision.sighting.search import centres_mask, disc_kernel, shrunk
from vision.sighting.shapes import Pose, Shape
from vision.sighting.suspects import Suspect
from vision.sighting.windows import Picture, Window

SIZES = (0.7, 0.84, 1.0, 1.18, 1.36)
"""As shares of the stated diameter: for 22 mm, from 14 to 33 mm with the outline's own leeway."""
COARSE = 2
CHANGED = 22.0
"""The colour distance from the empty board at which a spot is half taken to be covered."""
STANDS_OUT = 0.18
LEAST_COVERED = 0.6
OUTLINED = 0.84
"""Stricter than for a taught piece, since nothing else tells a disc from a sweet or an eraser."""
LEAST_CLEAR = 0.5
MOST_PLACES = 24


def changed(seen: Array, empty: Array) -> Array:
    """From 0 to 1: how surely something other than the board shows. A shadow counts for less."""
    distance = 0.7 * outlines.unlike_shade(seen, empty) + 0.3 * outlines.length(seen - empty)
    return np.asarray(distance**2 / (distance**2 + CHANGED**2))


class DiscFinder:
    def __init__(self, kind: str, shape: Shape) -> None:
        self._kind, self._shape = kind, shape
        self._kernels = [_disc_against_ring(size * shape.reach_px / COARSE) for size in SIZES]

    def suspects(self, picture: Picture, centres_mm: Box) -> Iterator[Suspect]:
        window = picture.window(self._shape, centres_mm, slack=1.6)
        change = changed(shrunk(window.seen, COARSE), shrunk(window.empty, COARSE))
        scores = np.array([cv2.filter2D(change, -1, kernel) for kernel in self._kernels])
        best = scores.max(0) * centres_mask(window, centres_mm, COARSE)
        rows, columns = np.nonzero((best >= cv2.dilate(best, np.ones((5, 5)))) & (best > STANDS_OUT))
        for n in np.argsort(-best[rows, columns])[:MOST_PLACES]:
            x, y = ((float(cell[n]) + 0.5) * COARSE - 0.5 for cell in (columns, rows))
            likeliest = int(scores[:, rows[n], columns[n]].argmax())
            if suspect := self._examine(window, Pose(x, y), SIZES[max(likeliest - 2, 0) : likeliest + 2]):
                yield suspect

    def _examine(self, window: Window, start: Pose, sizes: tuple[float, ...]) -> Suspect | None:
        fits = [outlines.fit(window, start, size) for size in sizes]
        fits = [outlines.fit(window, pose, size) for pose, size, _ in fits]
        # A button's inner ring may be as sharp as its rim: of good outlines, the widest is the piece's.
        good = 0.93 * max(score for _, _, score in fits)
        pose, size, _ = max((fit for fit in fits if fit[2] >= good), key=lambda fit: fit[1])
        outline = outlines.trace(window, pose, size)
        face = pose.place(self._shape.probes * size)
        covered = float(changed(sample(window.seen, face), sample(window.empty, face)).mean())
        if covered < LEAST_COVERED or outline.clear.mean() < LEAST_CLEAR:
            return None
        return Suspect(self._kind, window, pose, 0.7 * outline.sharpness, outline=outline, outlined=OUTLINED)


def _disc_against_ring(radius: float) -> Array:
    outer = disc_kernel(radius + 2.5)
    inner = disc_kernel(radius)
    inner = np.pad(inner, (len(outer) - len(inner)) // 2)
    ring = outer - inner
    return np.asarray(inner / inner.sum() - ring / ring.sum())
