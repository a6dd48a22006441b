"""Finding pieces that have samples: by their pattern if they have one, else by colour and outline."""

from collections.abc import Iterator, Sequence
from math import hypot

import numpy as np

from referee.geometry import Box
from vision.sighting import outlines
from vision.sighting.edges import WORTH_TRACING, Edges, peaks
from vision.sighting.looks import Album, Likeness, Look, unexplained_by_board
from vision.sighting.search import Search
from vision.sighting.shapes import Pose
from vision.sighting.suspects import LEAST_EDGED, OUTLINED, Suspect
from vision.sighting.windows import Picture, Window

PATTERNED = 9.0
BOLD = 18.0
"""Contrasts, in grey levels, from which a face can be known by its pattern, and must be."""
SAME_PATTERN = 0.8
"""The correlation that proves a piece without its outline."""
SURE_PATTERN = 0.87
"""Under this, the colour must be twice as close."""
SIMILAR_PATTERN = 0.55
UNLIKE = 0.45
"""Correlations over which a pattern is worth settling again, and under which it is something else."""
PATTERN_STRAYS = 6.0
PLAIN_STRAYS = 4.5
"""Standard deviations by which the mean colour may differ, with and without a pattern to go by."""
PLAIN_MARKS = 17.0
"""Grey levels of shine and shading that a plain face may have beyond its sample's."""
BETTER_THAN_EMPTY = 0.75
"""A piece should leave at most this share of what the empty board leaves unexplained."""
CHANGED = 9.0
"""Grey levels of difference from the empty board that are not the light's doing."""
MOST_PLACES = 300


class TaughtFinder:
    """Finds the pieces of one shape."""

    def __init__(self, looks: Sequence[Look]) -> None:
        self._album, self._search = Album(looks), Search(looks)
        self._has_plain = any(look.contrast < PATTERNED for look in looks)

    def suspects(self, picture: Picture, centres_mm: Box) -> Iterator[Suspect]:
        shape = self._album.shape
        window = picture.window(shape, centres_mm)
        room = np.prod(np.subtract(centres_mm[2:], centres_mm[:2]) / min(shape.size_mm) + 1)
        found: list[Suspect] = []
        for pose, look in self._places(window, centres_mm, min(int(room) + 1, MOST_PLACES)):
            if not any(_accounts_for(suspect, pose) for suspect in found):
                found += filter(None, [self._examine(window, pose, look)])
        return iter(found)

    def _places(self, window: Window, centres_mm: Box, most: int) -> Iterator[tuple[Pose, Look | None]]:
        yield from self._search.places(window, centres_mm, most)
        if window.shape.is_disc and self._has_plain:
            edges = Edges(window, centres_mm)
            yield from ((edges.pose(*peak), None) for peak in peaks(edges.scores(), WORTH_TRACING, most))

    def _examine(self, window: Window, pose: Pose, look: Look | None) -> Suspect | None:
        if look and look.contrast >= PATTERNED:
            like = self._by_pattern(window, pose, look)
            if proven := _proven(window, like):
                return proven
            if like.correlation < UNLIKE and look.contrast >= BOLD and not self._has_plain:
                return None
        return self._by_outline(window, pose)

    def _by_pattern(self, window: Window, pose: Pose, look: Look) -> Likeness:
        settled = look.settle(window, pose)
        like = self._album.compare(window, settled)
        if like.correlation >= SIMILAR_PATTERN and (like.look is not look or like.pose != settled):
            like = self._album.compare(window, like.look.settle(window, like.pose))
        return like

    def _by_outline(self, window: Window, start: Pose) -> Suspect | None:
        pose, size, _ = outlines.fit(window, start)
        like = self._album.compare(window, pose)
        look = like.look
        if look.contrast >= PATTERNED and like.correlation >= SIMILAR_PATTERN:
            if proven := _proven(window, self._by_pattern(window, like.pose, look)):
                return proven
        elif look.contrast >= BOLD:
            return None
        if like.colour_strays > PLAIN_STRAYS or like.marks > PLAIN_MARKS + look.spread:
            return None
        unexplained = unexplained_by_board(window, pose)
        explains = like.misfit < BETTER_THAN_EMPTY * unexplained
        if not explains and (look.contrast >= BOLD or like.misfit > unexplained + 2 * CHANGED):
            return None
        outline = outlines.trace(window, pose, size)
        if not explains and unexplained < CHANGED and (outline.edged & ~outline.printed).mean() < LEAST_EDGED:
            return None
        # The less its colour speaks for it, the more its outline must.
        doubt = 0.06 * max(like.colour_strays - 1.5, 0) + 0.12 * (not explains)
        confidence = (float(outline.edged.mean()) + outline.sharpness) / 2 / (1 + 0.7 * like.cost)
        least_edged = LEAST_EDGED + 2 * doubt + 0.25 * (look.contrast >= BOLD)
        demands = (min(OUTLINED + doubt, 0.9), min(least_edged, 0.75))
        return Suspect(look.kind, window, like.pose, confidence, like.cost, like.rivals, outline, *demands)


def _accounts_for(suspect: Suspect, pose: Pose) -> bool:
    reach_px = 2.5 if suspect.outline else 1.4 * float(suspect.window.shape.half_px.min())
    return hypot(pose.x - suspect.pose.x, pose.y - suspect.pose.y) < reach_px


def _proven(window: Window, like: Likeness) -> Suspect | None:
    """A piece whose pattern leaves no doubt."""
    if (
        like.correlation < SAME_PATTERN
        or like.look.contrast < PATTERNED
        or like.colour_strays > PATTERN_STRAYS
    ):
        return None
    if like.correlation < SURE_PATTERN and like.colour_strays > PATTERN_STRAYS / 2:
        return None
    if like.misfit > BETTER_THAN_EMPTY * unexplained_by_board(window, like.pose):
        return None
    confidence = like.correlation * (1 - min(like.cost, 1) / 4)
    return Suspect(like.look.kind, window, like.pose, confidence, like.cost, like.rivals)
