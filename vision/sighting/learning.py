"""Finding a piece's exact outline in a sample photo, where its place and size were given only roughly."""

from math import hypot, pi

import cv2
import numpy as np

from referee.board import Board
from referee.geometry import Point, box_round
from vision.locating import Locator
from vision.locating.view import Array
from vision.reports import Image
from vision.sighting import outlines
from vision.sighting.edges import Edges
from vision.sighting.shapes import Shape, WindowPose
from vision.sighting.windows import LitPicture, Window

OFF_CENTRE = 0.3
"""How far from a piece's middle its sample may be given, as a share of its width."""
OTHER_SIZES = (0.7, 0.78, 0.87, 0.93, 1.08, 1.17, 1.27, 1.38)
"""Tried where no outline of the stated size is there."""
CLEARLY_OUTLINED = 0.76
FAINTLY_OUTLINED = 0.22
"""Shares of the outline. Under the second, the sample's place is taken as given."""
A_LITTLE_BETTER, CLEARLY_BETTER = 1.05, 1.6
"""How much better another size must fit: a larger box, of which a printed border was found, or others."""
NEARER_IS_LIKELIER = 0.25
"""The handicap of the farthest outline, which may be made of the edges of samples laid side by side."""
FINE_PX = 1.2
"""A finer fit that moves the outline farther than this has slipped to a neighbour's edge."""
WITH_SHADOW = 1.35
"""How far a piece and its shadow reach, as a share of its own reach."""


def learn(shape: Shape, picture: LitPicture, at_mm: Point) -> tuple[Window, WindowPose]:
    """A window on the piece whose middle is at about this place, and exactly how it lies there."""
    window = picture.window(shape, (*at_mm, *at_mm), slack=1.9)
    off_mm = OFF_CENTRE * float(np.sqrt(np.prod(shape.size_mm)))
    edges = Edges(window, box_round(at_mm, off_mm), max(OTHER_SIZES))
    given = window.pose_at(at_mm)
    count = 1 if shape.is_disc else 2 * round(shape.reach_px * 1.2 / len(shape.turns))
    angles = (np.arange(count) - count // 2) / count * 2 * pi / len(shape.turns)
    score, pose, size = _best_outline(edges, 1.0, angles)
    if score < CLEARLY_OUTLINED:
        nearby = angles[np.argsort(np.abs(np.sin(2 * (angles - pose.angle))))[:6]]
        others = sorted(
            (_best_outline(edges, size, nearby) for size in OTHER_SIZES), key=lambda best: -best[0]
        )
        better = (other for other in others if other[0] > _needed(shape, score, other[2]))
        # The piece's real edge has the board outside it, unlike a border that is printed on it.
        outer = (other for other in better if outlines.trace(window, *other[1:]).clear.mean() > 0.5)
        score, pose, size = next(outer, (score, pose, size))
    if score <= FAINTLY_OUTLINED:
        pose = WindowPose(given.x, given.y, pose.angle)
    else:
        fitted = outlines.fit(window, pose, size)[0]
        pose = fitted if hypot(fitted.x - pose.x, fitted.y - pose.y) < FINE_PX else pose
    x, y = window.to_mm(np.array([pose.x, pose.y])).tolist()
    window = picture.window(shape.scaled(size), (x, y, x, y))
    return window, window.pose_at((x, y)).moved(0, 0, pose.angle)


def _needed(shape: Shape, stated_score: float, size: float) -> float:
    """How well another size must fit. Shadows and printed rings are round, and artwork has inner edges."""
    is_likely = size > 1 and not shape.is_disc
    return max(stated_score * (A_LITTLE_BETTER if is_likely else CLEARLY_BETTER), 2 * FAINTLY_OUTLINED)


def without_samples(board: Board, locator: Locator) -> Image:
    """The reference photo, with any samples that were taken from that very photo painted out."""
    mask = np.zeros(locator.reference.shape[:2], np.uint8)
    for piece in board.pieces:
        shape = Shape.of(piece)
        radius_px = WITH_SHADOW * shape.reach_px / shape.px_per_mm * locator.reference_view.px_per_mm
        for sample in piece.samples:
            if board.photo and sample.file == board.photo.file:
                cv2.circle(
                    mask, np.clip(sample.at_px, -1e6, 1e6).astype(int).tolist(), round(radius_px), (255,), -1
                )
    return (
        np.asarray(cv2.inpaint(locator.reference, mask, 3, cv2.INPAINT_TELEA))
        if mask.any()
        else locator.reference
    )


def _best_outline(edges: Edges, size: float, angles: Array) -> tuple[float, WindowPose, float]:
    """Of outlines that fit equally well, the one nearest the middle of the box."""
    scores = np.array([edges.scores(size, float(angle)) for angle in angles])
    down, across = (np.linspace(-1, 1, length) for length in scores.shape[1:])
    scores *= 1 - NEARER_IS_LIKELIER * np.sqrt(np.hypot(across, down[:, None]))
    turn, row, column = np.unravel_index(scores.argmax(), scores.shape)
    return float(scores.max()), edges.pose(int(row), int(column), float(angles[turn])), size
