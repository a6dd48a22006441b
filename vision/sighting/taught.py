"""Finding pieces that have samples: by their pattern if they have one, else by colour and outline."""

from collections.abc import Iterator, Sequence
from math import hypot, pi

import numpy as np

from referee.geometry import Box, Point
from vision.locating.view import sample
from vision.sighting import outlines
from vision.sighting.looks import Album, Likeness, Look, centred, mean_colour
from vision.sighting.search import Search
from vision.sighting.shapes import Pose, Shape
from vision.sighting.suspects import Suspect
from vision.sighting.windows import Picture, Window

PATTERNED = 13.0
"""The contrast, in grey levels, from which a face can be known by its pattern."""
SAME_PATTERN = 0.8
"""The correlation that proves a piece without its outline."""
SIMILAR_PATTERN = 0.55
PATTERN_STRAYS = 6.0
PLAIN_STRAYS = 3.6
"""Standard deviations by which the mean colour may differ, with and without a pattern to go by."""
PLAIN_COST = 1.3
BETTER_THAN_EMPTY = 0.75
"""A piece must leave at most this share of what the empty board leaves unexplained."""
MOST_PLACES = 300
MISSTATED_SIZES = (0.7, 0.82, 1.2, 1.4)
"""Tried on a sample whose outline is not where its stated diameter puts it."""


def learn(kind: str, shape: Shape, picture: Picture, at_mm: Point) -> Look:
    """The look of the piece whose middle is at about this place."""
    window = picture.window(shape, (*at_mm, *at_mm), slack=1.7)
    given = window.pose_at(at_mm)
    if shape.is_disc:
        pose, size = _disc_at(window, given)
    else:
        count = round(shape.reach_px * 4 / len(shape.turns))
        starts = (given.moved(0, 0, (n / count - 0.5) * 2 * pi / len(shape.turns)) for n in range(count))
        pose, size, _ = max((outlines.fit(window, start) for start in starts), key=lambda fit: fit[2])
        pose = outlines.fit(window, pose)[0]
    if size != 1:
        x, y = window.to_mm(np.array([pose.x, pose.y])).tolist()
        window = picture.window(shape.scaled(size), (x, y, x, y))
        pose = window.pose_at((x, y))
    return Look.cut(kind, window, pose)


def _disc_at(window: Window, given: Pose) -> tuple[Pose, float]:
    pose, _, score = outlines.fit(window, given)
    other, size, better = max(
        (outlines.fit(window, given, s) for s in MISSTATED_SIZES), key=lambda fit: fit[2]
    )
    if better > 1.25 * score and outlines.trace(window, other, size).clear.mean() > 0.5:
        return other, round(size, 1)
    return (pose if score > 0.35 else given), 1


class TaughtFinder:
    """Finds the pieces of one shape."""

    def __init__(self, looks: Sequence[Look]) -> None:
        self._album, self._search = Album(looks), Search(looks)

    def suspects(self, picture: Picture, centres_mm: Box) -> Iterator[Suspect]:
        shape = self._album.shape
        window = picture.window(shape, centres_mm)
        room = np.prod(np.subtract(centres_mm[2:], centres_mm[:2]) / min(shape.size_mm) + 1)
        proven: list[Pose] = []
        for pose, look in self._search.places(window, centres_mm, min(int(room) + 1, MOST_PLACES)):
            if any(hypot(pose.x - at.x, pose.y - at.y) < 1.4 * shape.half_px.min() for at in proven):
                continue
            if suspect := self._examine(window, pose, look):
                proven += [] if suspect.outline else [suspect.pose]
                yield suspect

    def _examine(self, window: Window, pose: Pose, look: Look) -> Suspect | None:
        if look.contrast >= PATTERNED:
            like = self._by_pattern(window, pose, look)
            alike = like.correlation >= SAME_PATTERN and like.look.contrast >= PATTERNED
            if alike and like.colour_strays <= PATTERN_STRAYS and _beats_empty(window, like):
                confidence = like.correlation * (1 - min(like.cost, 1) / 4)
                return Suspect(like.look.kind, window, like.pose, confidence, like.cost, like.rivals)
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
        if like.colour_strays > PLAIN_STRAYS or like.cost > PLAIN_COST or not _beats_empty(window, like):
            return None
        if like.look.contrast >= 2 * PATTERNED and like.correlation < SIMILAR_PATTERN:
            return None
        outline = outlines.trace(window, pose, size)
        confidence = (0.5 * float(outline.edged.mean()) + 0.5 * outline.sharpness) * (1 - like.cost / 3)
        return Suspect(like.look.kind, window, like.pose, confidence, like.cost, like.rivals, outline)


def _beats_empty(window: Window, like: Likeness) -> bool:
    """Whether the piece explains the face better than the empty board does, even a little out of place."""
    nudges = np.array([(0, 0), (1.2, 0), (-1.2, 0), (0, 1.2), (0, -1.2)], np.float32)[:, None]
    points = like.pose.place(window.shape.probes)
    face = sample(window.seen, points)
    boards = sample(window.empty, points + nudges)
    board = boards[np.abs(boards - face).sum((1, 2)).argmin()]
    pattern, printed = centred(face), centred(board)
    gain = np.clip(pattern @ printed / (printed @ printed + 1), 0.6, 1.3)
    misfit = pattern - gain * printed
    off = mean_colour(face) - mean_colour(board)
    return bool(
        like.misfit < BETTER_THAN_EMPTY * np.sqrt(misfit @ misfit / len(misfit) + 0.25 * (off @ off) / 3)
    )
