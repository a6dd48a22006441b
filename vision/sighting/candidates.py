"""Things that may be pieces, and the choice among those that claim the same place."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import degrees, dist

import numpy as np

from referee.geometry import Point
from vision.locating.view import Array
from vision.sighting.outlines import TracedOutline
from vision.sighting.shapes import WindowPose, turning
from vision.sighting.templates import Likeness
from vision.sighting.windows import Window

OUTLINED = 0.72
"""The share of its outline that a plain piece must show. A fingertip shows little over half."""
LEAST_EDGED = 0.3
"""The share that it must show even if neighbours, or a board of its own colour, hide the rest."""
LEAST_CLEAR = 0.3
"""The share of its surroundings that must be board or other pieces. A knuckle has only hand round it."""
WHOLE = 0.9
"""An outline so complete that it stands whatever is round it, such as glare."""
OVERLAP = 0.22
"""The share of one face that may lie within another's before they are taken for one thing."""
PART_OF = 0.6
"""A face with this share inside a piece's outline may be a picture on that piece, or its side."""
NEAR = 1.2
"""Two candidates are compared if they are closer than this many times their reaches."""
LEAST_ERROR_MM, HEIGHT_ERROR = 0.5, 0.04
"""A place is uncertain by this much even in a sharp picture, and by this share of the piece's height."""
COST_FLOOR = 0.03
"""Costs that differ by less than this differ by noise."""


@dataclass(frozen=True)
class Sighting:
    kind: str
    at_mm: Point
    """The place on the board under the middle of the piece."""
    at_px: Point
    """The middle of its top face."""
    error_mm: float
    confidence: float
    """From 0 to 1."""
    angle_deg: float = 0.0
    """Clockwise from the way its sample lay."""
    margin: float = 1.0
    """How much better `kind` fits than `runner_up`, from 0 (a toss-up) to 1."""
    runner_up: str | None = None
    size_mm: Point = (0.0, 0.0)
    is_disc: bool = True
    sample: int = 0
    """Which of its kind's samples it is most like, counted from 0."""
    sample_margin: float = 0.0
    """How much better that sample fits than the others, from 0 to 1."""
    scale: float = 1.0
    """The size of a box's pattern against that sample's. It shows larger when held above the table."""
    by_samples: bool = True
    """False if it was known without them, as an ordinary die is."""


@dataclass(frozen=True, eq=False)
class Candidate:
    kind: str
    window: Window
    pose: WindowPose
    confidence: float
    likeness: Likeness | None = None
    """Given where it was compared with samples."""
    outline: TracedOutline | None = None
    """Given where the face alone does not prove that this is a piece."""
    outlined: float = OUTLINED
    least_edged: float = LEAST_EDGED
    least_clear: float = LEAST_CLEAR

    @cached_property
    def at_mm(self) -> Point:
        x, y = self.window.to_mm(np.array([self.pose.x, self.pose.y])).tolist()
        return x, y

    @property
    def cost(self) -> float:
        return self.likeness.cost if self.likeness else 1.0

    @property
    def size(self) -> float:
        return self.outline.size if self.outline else 1.0

    @cached_property
    def reach_mm(self) -> float:
        """With room for its side, which a slanting camera sees."""
        shape = self.window.shape
        lean_mm = dist(self.at_mm, self.window.view.behind(np.array(self.at_mm), shape.height_mm))
        return self.size * shape.reach_px / shape.px_per_mm + lean_mm

    @cached_property
    def face_mm(self) -> Array:
        """Points on the board that its top face hides."""
        face = self.window.to_mm(self.pose.place(self.window.shape.probes[::3] * self.size))
        return self.window.view.behind(face, self.window.shape.height_mm)

    def hides(self, points_mm: Array, slack_px: float = 0) -> Array:
        """Whether its top or its side is in front of these places on the board."""
        shape, at = self.window.shape, np.array(self.at_mm)
        top = self.window.view.behind(at, shape.height_mm)
        centres = at + np.linspace(0, 1, 4)[:, None, None] * (top - at)
        own = (points_mm - centres) * shape.px_per_mm / self.size @ turning(-self.pose.angle)
        return np.asarray((shape.depth(own) > -slack_px).any(0))

    def is_near(self, other: "Candidate") -> bool:
        return dist(self.at_mm, other.at_mm) < NEAR * (self.reach_mm + other.reach_mm)

    def stands_out(self, neighbours: Iterable["Candidate"]) -> bool:
        """Whether its outline shows wherever no other piece touches it."""
        if not (outline := self.outline):
            return True
        outside = self.window.view.behind(outline.outside_mm, self.window.shape.height_mm)
        touched = self.hides(outside)
        for other in neighbours:
            touched |= other.hides(outside, slack_px=1)
        edged, missing = outline.edged.mean(), (outline.owed * ~(outline.edged | touched)).mean()
        return bool(
            edged >= self.least_edged
            and edged >= self.outlined * (edged + missing)
            and (edged >= WHOLE or (outline.clear | touched).mean() >= self.least_clear)
        )

    def sighting(self, rivals: dict[str, float]) -> Sighting:
        shape, view, like = self.window.shape, self.window.view, self.likeness
        runner_up = min(rivals, key=lambda kind: rivals[kind], default=None)
        margin = self._margin_over(rivals[runner_up]) if runner_up else 1.0
        x, y = view.to_px(self.at_mm, shape.height_mm).tolist()
        pixel_mm = max(1 / view.px_per_mm, 1 / shape.px_per_mm)
        error_mm = (
            LEAST_ERROR_MM + pixel_mm * (0.5 + 2 * (1 - self.confidence)) + HEIGHT_ERROR * shape.height_mm
        )
        size_mm = shape.scaled(self.size).size_mm
        angle_deg = degrees(self.pose.angle) % 360
        return Sighting(
            self.kind,
            self.at_mm,
            (x, y),
            error_mm,
            self.confidence,
            angle_deg,
            margin,
            runner_up,
            size_mm,
            shape.is_disc,
            like.template.sample if like else 0,
            self._margin_over(like.other_sample_cost) if like and like.other_sample_cost else 0.0,
            self.pose.scale,
            like is not None,
        )

    def _margin_over(self, rival_cost: float) -> float:
        return max(1 - (self.cost + COST_FLOOR) / (rival_cost + COST_FLOOR), 0)


def choose(candidates: Iterable[Candidate]) -> list[Sighting]:
    """The pieces, surest first."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.confidence)
    near = {one: [other for other in ranked if other is not one and one.is_near(other)] for one in ranked}
    ranked = [one for one in ranked if not any(_is_part_of(one, other) for other in near[one])]
    chosen = _apart([one for one in ranked if one.stands_out([])], near)
    # Touching pieces hide part of each other's outlines. So take all that would pass beside their neighbours,
    # then drop any that only passed thanks to a neighbour which was itself dropped.
    hopeful = [one for one in ranked if one not in chosen and one.stands_out(_beside(one, near[one]))]
    while True:
        together = _apart(chosen + hopeful, near)
        failed = [
            one
            for one in together[len(chosen) :]
            if not one.stands_out(other for other in near[one] if other in together)
        ]
        if not failed:
            return [one.sighting(_rivals(one, near[one])) for one in ranked if one in together]
        hopeful = [one for one in hopeful if one not in failed]


def _apart(ranked: list[Candidate], near: dict[Candidate, list[Candidate]]) -> list[Candidate]:
    """Each candidate that does not clash with an earlier one."""
    kept: list[Candidate] = []
    for one in ranked:
        if not any(other in kept and _clash(one, other) for other in near[one]):
            kept.append(one)
    return kept


def _beside(one: Candidate, near: list[Candidate]) -> list[Candidate]:
    return [other for other in near if not _clash(one, other)]


def _clash(one: Candidate, other: Candidate) -> bool:
    return bool(max(one.hides(other.face_mm).mean(), other.hides(one.face_mm).mean()) > OVERLAP)


def _is_part_of(one: Candidate, other: Candidate) -> bool:
    """Whether it is only a picture on a larger piece, or the side of a cube."""
    if other.hides(one.face_mm).mean() < PART_OF or not other.stands_out([]):
        return False
    larger = np.prod(other.window.shape.size_mm) > 2 * np.prod(one.window.shape.size_mm) * one.size**2
    is_side = other.window.shape.height_mm and one.hides(other.face_mm).mean() < OVERLAP
    return bool((larger and not other.outline) or is_side)


def _rivals(one: Candidate, near: list[Candidate]) -> dict[str, float]:
    """Its own rivals, and kinds of another shape that were seen in the same place.

    One that was not compared with samples has no cost to set against theirs.
    """
    if not one.likeness:
        return {}
    same_place = (other for other in near if dist(one.at_mm, other.at_mm) < min(one.window.shape.size_mm) / 4)
    others = {other.kind: other.cost for other in same_place if other.window.shape != one.window.shape}
    return {kind: cost for kind, cost in (others | one.likeness.rivals).items() if kind != one.kind}
