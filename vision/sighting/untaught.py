"""Finding a disc that has no samples, such as any coin, button or counter, by its outline alone.

It serves single photos. A game's watcher follows such a piece by its own means.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from referee.geometry import Box
from vision.locating.view import Array, sample
from vision.sighting import outlines
from vision.sighting.candidates import Candidate
from vision.sighting.edges import Edges, outline_peaks
from vision.sighting.shapes import Shape, WindowPose
from vision.sighting.templates import unexplained_by_board
from vision.sighting.windows import LitPicture, Window

SIZES = (0.68, 0.78, 0.89, 1.0, 1.12, 1.25, 1.38)
"""As shares of the stated diameter: for 22 mm, from 14 to 33 mm with the outline's own leeway."""
CHANGED = 22.0
"""The colour distance from the empty board at which a spot is half taken to be covered."""
SHADOW_COUNTS = 0.3
"""The share of that distance that counts where a shadow could account for it."""
LEAST_COVERED = 0.5
LEAST_UNEXPLAINED = 8.0
"""The share of a face, and the grey levels, by which it must differ from the empty board."""
LEAST_EDGED = 0.6
OUTLINED = 0.84
"""Stricter than for a taught piece, since nothing else tells a disc from a sweet or an eraser."""
LEAST_CLEAR = 0.5
"""The share of its surroundings that must be bare board."""
NEARLY_AS_GOOD = 0.8
"""Outlines of other sizes are tried if they score this share of the best."""
MOST_CONFIDENCE = 0.7
"""Less than any piece that is proved by its pattern, so that such a piece wins the place."""
MOST_PLACES = 24


def changed(seen: Array, empty: Array) -> Array:
    """From 0 to 1: how surely something other than the board shows. A shadow counts for less."""
    distance = (1 - SHADOW_COUNTS) * outlines.unlike_shade(seen, empty)
    distance = distance + SHADOW_COUNTS * outlines.length(seen - empty)
    return np.asarray(distance**2 / (distance**2 + CHANGED**2))


class DiscDetector:
    def __init__(self, kind: str, shape: Shape) -> None:
        self.kinds, self.shape = (kind,), shape

    def candidates(self, picture: LitPicture, centres_mm: Box) -> Iterator[Candidate]:
        window = picture.window(self.shape, centres_mm, slack=1.6)
        edges = Edges(window, centres_mm, max(SIZES))
        scores = np.array([edges.scores(size) for size in SIZES])
        for row, column in outline_peaks(scores.max(0), MOST_PLACES):
            # A button's inner ring may be as sharp as its rim: of good outlines, the widest is the piece's.
            pose, here = edges.pose(row, column), scores[:, row, column]
            widest_first = [
                size for size, score in zip(SIZES, here, strict=True) if score > NEARLY_AS_GOOD * here.max()
            ][::-1]
            yield from islice(filter(None, (self._examine(window, pose, size) for size in widest_first)), 1)

    def _examine(self, window: Window, start: WindowPose, size: float) -> Candidate | None:
        pose, size, _ = outlines.fit(window, start, size)
        outline = outlines.trace(window, pose, size)
        face = pose.place(self.shape.probes * size)
        covered = float(changed(sample(window.seen, face), sample(window.empty, face)).mean())
        if (
            covered < LEAST_COVERED
            or outline.edged.mean() < LEAST_EDGED
            or outline.clear.mean() < LEAST_CLEAR
        ):
            return None
        if unexplained_by_board(window, pose, size) < LEAST_UNEXPLAINED:
            return None
        return Candidate(
            self.kinds[0],
            window,
            pose,
            MOST_CONFIDENCE * outline.sharpness,
            outline=outline,
            outlined=OUTLINED,
        )
