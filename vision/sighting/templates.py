"""What the pieces of one shape look like, and which of them a face is most like."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

import cv2
import numpy as np

from vision.lighting.glare import WHITE
from vision.locating.view import Array, sample
from vision.sighting.ink import in_grey
from vision.sighting.shapes import Shape, WindowPose, turning
from vision.sighting.windows import Window, fine_detail, flatten

SHADE_DOUBT = 0.17
GLARE_DOUBT = 0.1
HUE_DOUBT = 0.055
NOISE = 6.0
"""How far a face's mean colour strays after the light is evened: as shares of it, and in grey levels."""
EVENING_DOUBT = 0.4
"""The share of a correction that may not hold for a piece, since the board may shine where it does not."""
CONTRASTS = (0.55, 1.4)
"""How much weaker or stronger than in its sample a pattern may show."""
PLAIN_MISFIT = 11.0
"""Grey levels by which shine and wear mark even a plain face."""
COVERED = 0.25
"""The share of a face that may lie under something else."""
COLOUR_WEIGHT = 0.02
"""What a squared standard deviation of mean colour adds to a template's cost."""
SETTLE_STEPS, LONGEST_STEP_PX, SETTLED_PX = 6, 2.0, 0.15
"""A pattern is fitted in at most so many steps of at most this length, until a step is this short."""
OUTLIER, OVERSTEP = 1.5, 1.3
"""Misfits are cut off at this many times the pattern's spread. Steps are stretched to make up for it."""
SCALES = np.linspace(0.91, 1.21, 11, dtype=np.float32)
"""From a print that was shrunk to fit its page, to a piece that is held a sixth of the way to the camera."""
MISPLACED_PX = 1.4
"""How far the empty board's picture may be out of register."""
FAINTEST_PRINT, STRONGEST_PRINT = 0.2, 1.6
"""How much of its contrast the board's own print may show, between glare and a hard light."""
BOLD_PRINT = 20.0
SHOWS_THROUGH = 0.78
"""Where print of that contrast shows with this correlation, nothing lies on it, whatever the ink's colour."""


@dataclass(frozen=True, eq=False)
class Template:
    """One sample's face, upright in the middle of `picture`."""

    kind: str
    sample: int
    """Which of its kind's samples it is, counted from 0."""
    shape: Shape
    picture: Array
    evening: Array
    """What evening out the light added to its mean colour."""
    is_greyed: bool = False
    """It has lost its colour, as in a black-and-white print."""

    @classmethod
    def cut(cls, kind: str, number: int, window: Window, pose: WindowPose) -> "Template":
        reach = int(window.shape.reach_px) + 3
        line = np.arange(-reach, reach + 1, dtype=np.float32)
        picture = sample(window.seen, pose.place(np.dstack(np.meshgrid(line, line))))
        points = pose.place(window.shape.probes)
        evening = mean_colour(sample(window.seen, points) - sample(window.raw, points))
        return cls(kind, number, window.shape, picture, evening)

    def greyed(self) -> "Template":
        return replace(self, picture=in_grey(self.picture), is_greyed=True)

    def flattened(self) -> "Template":
        """As `Window.flattened` shows it."""
        return replace(self, picture=flatten(self.alone), evening=self.evening * 0, is_greyed=True)

    @property
    def alone(self) -> Array:
        """Its picture, with nothing of the board that its sample lay on."""
        line = np.arange(len(self.picture)) - len(self.picture) // 2
        on_face = (self.shape.depth(np.dstack(np.meshgrid(line, line))) > 0.5)[..., None]
        return np.where(on_face, self.picture, self.face.mean(0))

    def at(self, points_px: Array) -> Array:
        return sample(self.picture, points_px + len(self.picture) // 2)

    @cached_property
    def face(self) -> Array:
        return self.at(self.shape.probes)

    @cached_property
    def pattern(self) -> Array:
        return np.asarray((self.face - self.face.mean(0)).ravel())

    @cached_property
    def detail(self) -> Array:
        return sample(fine_detail(self.picture), self.shape.probes + len(self.picture) // 2)

    @cached_property
    def spread(self) -> float:
        return float(self.pattern.std())

    @cached_property
    def contrast(self) -> float:
        """Grey levels of artwork, to which a highlight or the shading of a ball adds little."""
        x, y = self.shape.probes.T
        shading = np.c_[np.ones_like(x), x, y, x * x, x * y, y * y]
        artwork = self.face - shading @ np.linalg.lstsq(shading, self.face, rcond=None)[0]
        return float(np.abs(artwork - np.median(artwork, axis=0)).mean())

    @cached_property
    def colour_doubt(self) -> Array:
        """The covariance of the face's mean colour."""
        colour = self.face.mean(0)
        shade, glare = SHADE_DOUBT * colour, GLARE_DOUBT * (WHITE - colour)
        anyhow = (NOISE**2 + (HUE_DOUBT * colour.mean()) ** 2 + (0.1 * colour.std()) ** 2) * np.eye(3)
        return np.asarray(np.outer(shade, shade) + np.outer(glare, glare) + anyhow)

    @cached_property
    def _steering(self) -> Array:
        """From a face's misfit to the move that mends it."""
        probes = self.shape.probes
        across, down = (self.at(probes + step) - self.at(probes - step) for step in np.eye(2) / 2)
        turn = (down * probes[:, :1] - across * probes[:, 1:]) / self.shape.reach_px
        slopes = np.array([(slope - slope.mean(0)).ravel() for slope in (across, down, turn)])
        normal = slopes @ slopes.T
        return np.linalg.solve(normal + np.eye(3) * (0.01 * np.trace(normal) + 1), slopes).astype(np.float32)

    def scale_in(self, window: Window, pose: WindowPose) -> float:
        """How much larger than its sample a face shows: more than 1 where it is held above the table."""
        details = sample(window.detail, pose.place(self.shape.probes * SCALES[:, None, None]))
        return float(
            SCALES[np.argmax(details @ (self.detail - self.detail.mean()) / (details.std(1) + 1e-6))]
        )

    def settle(self, window: Window, pose: WindowPose) -> WindowPose:
        """The nearby pose at which the pattern fits best."""
        power = float(self.pattern @ self.pattern) + 1
        for _ in range(SETTLE_STEPS):
            seen = centred(sample(window.seen, pose.place(self.shape.probes)))
            misfit = self.pattern - seen * np.sqrt(power / (seen @ seen + 1))
            limit = OUTLIER * self.spread
            along, across, turn = np.clip(
                OVERSTEP * self._steering @ np.clip(misfit, -limit, limit), -LONGEST_STEP_PX, LONGEST_STEP_PX
            ).tolist()
            pose = pose.moved(along, across, turn / self.shape.reach_px)
            if max(abs(along), abs(across), abs(turn)) < SETTLED_PX:
                break
        return pose


def mean_colour(face: Array) -> Array:
    return np.asarray(np.full(len(face), 1 / len(face), np.float32) @ face)


def centred(face: Array) -> Array:
    return np.asarray((face - mean_colour(face)).ravel())


@dataclass(frozen=True)
class Likeness:
    template: Template
    pose: WindowPose
    cost: float
    """About 0.1 for the very piece; over 1 for something else."""
    correlation: float
    """Of the patterns, leaving out the part that fits worst."""
    detail: float
    """The correlation of their fine detail, which the edge of a shadow or of the board cannot feign."""
    colour_strays: float
    """In standard deviations."""
    misfit: float
    """Grey levels left unexplained, light allowed for."""
    marks: float
    """The same, the mean colour aside."""
    rivals: dict[str, float]
    """The cost of each other kind."""
    other_sample_cost: float | None
    """The least cost of its own kind's other samples, if it has any."""


class Gallery:
    """The templates of one shape, at every turn that leaves the outline as it is."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self.templates, self.shape = templates, templates[0].shape
        probes = np.array([self.shape.probes @ turning(-angle) for angle in self.shape.turns])
        faces = np.array([template.at(probes) for template in templates])
        self._colours = faces.mean(2)[:, 0]
        self._patterns = (faces - faces.mean(2, keepdims=True)).reshape(*faces.shape[:2], -1)
        self._powers = (self._patterns**2).sum(2) + 1
        self._evenings = np.array([template.evening for template in templates])
        self._doubts = np.array([template.colour_doubt for template in templates])

    def compare(self, window: Window, pose: WindowPose) -> Likeness:
        points = pose.place(self.shape.probes)
        face = sample(window.seen, points)
        seen, every = centred(face), np.arange(len(self.templates))
        shared = self._patterns @ seen
        turns = shared.argmax(1)
        patterns = self._patterns[every, turns]
        gains = np.clip(shared[every, turns] / self._powers[every, turns], *CONTRASTS)
        squares = ((seen - gains[:, None] * patterns) ** 2).reshape(len(every), -1, 3) @ np.full(
            3, 1 / 3, np.float32
        )
        tolerance = PLAIN_MISFIT**2 + 0.5 * float(seen @ seen) / len(seen)
        # No one spot, such as a highlight or a crumb, may outweigh the rest.
        misfits = (squares / (1 + squares / (4 * tolerance))).mean(1)
        off = mean_colour(face) - self._colours
        strays = self._strays(off, mean_colour(face - sample(window.raw, points)))
        costs = misfits / tolerance + COLOUR_WEIGHT * strays
        best = int(costs.argmin())
        template = self.templates[best]
        rivals = {
            self.templates[n].kind: float(costs[n])
            for n in np.argsort(-costs)
            if self.templates[n].kind != template.kind
        }
        pose = pose.moved(0, 0, float(self.shape.turns[turns[best]]))
        siblings = (
            float(cost)
            for cost, other in zip(costs, self.templates, strict=True)
            if other.kind == template.kind and other.sample != template.sample
        )
        return Likeness(
            template,
            pose,
            float(costs[best]),
            _uncovered_correlation(face, patterns[best].reshape(-1, 3), squares[best]),
            correlation(sample(window.detail, pose.place(self.shape.probes)), template.detail),
            float(np.sqrt(strays[best])),
            float(np.sqrt(misfits[best] + 0.25 * (off[best] ** 2).mean())),
            float(np.sqrt(misfits[best])),
            rivals,
            min(siblings, default=None),
        )

    def _strays(self, off: Array, evening: Array) -> Array:
        """Squared standard deviations. The more the light had to be changed, the less sure a colour is."""
        change = (EVENING_DOUBT * (evening - self._evenings))[..., None]
        doubts = self._doubts + change * change.transpose(0, 2, 1)
        return np.asarray((off * np.linalg.solve(doubts, off[..., None])[..., 0]).sum(1))


def correlation(first: Array, second: Array) -> float:
    a, b = (np.ravel(values) - cv2.mean(values)[0] for values in (first, second))
    return float(a @ b) / (sqrt(float(a @ a) * float(b @ b)) + 1e-6)


def _uncovered_correlation(face: Array, pattern: Array, squares: Array) -> float:
    """The mean of the correlation over the whole face and over the part that is surely not covered."""
    kept = np.argpartition(squares, count := int(len(squares) * (1 - COVERED)))[:count]
    pairs = ((centred(face[part]), centred(pattern[part])) for part in (kept, slice(None)))
    return sum(float(a @ b / np.sqrt((a @ a + 1) * (b @ b + 1))) for a, b in pairs) / 2


def unexplained_by_board(window: Window, pose: WindowPose, size: float = 1.0) -> float:
    """Grey levels by which a face differs from the empty board, even if that is a little out of place."""
    nudges = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], np.float32)[:, None] * MISPLACED_PX
    points = pose.place(window.shape.probes * size)
    face = sample(window.seen, points)
    boards = sample(window.empty, points + nudges)
    board = boards[np.abs(boards - face).reshape(len(nudges), -1).sum(1).argmin()]
    pattern, printed = centred(face), centred(board)
    shared, power = float(pattern @ printed), float(printed @ printed) + 1
    is_bold = power > BOLD_PRINT**2 * len(printed)
    if (
        is_bold
        and FAINTEST_PRINT < shared / power < STRONGEST_PRINT
        and shared > SHOWS_THROUGH * np.sqrt(power * (pattern @ pattern))
    ):
        return 0.0
    misfit = pattern - np.clip(shared / power, *CONTRASTS) * printed
    off = mean_colour(face) - mean_colour(board)
    return float(np.sqrt(misfit @ misfit / len(misfit) + 0.25 * (off @ off) / 3))
