"""What the pieces of one shape look like, and which of them a face is most like."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

import numpy as np

from vision.lighting.glare import WHITE
from vision.locating.view import Array, sample
from vision.sighting.ink import in_grey
from vision.sighting.shapes import PROBE_PX, Shape, WindowPose, turning
from vision.sighting.windows import SURROUND_PX, Window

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
COLOUR_WEIGHT = 0.02
"""What a squared standard deviation of mean colour adds to a template's cost."""
NUDGES_PX = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)], np.float32) * PROBE_PX
"""How the empty board's picture may be out of register."""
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
    levels: Array
    """Its picture in its own light, as in `Window.levels`."""

    @classmethod
    def cut(cls, kind: str, number: int, window: Window, pose: WindowPose) -> "Template":
        reach = int(window.shape.reach_px) + SURROUND_PX
        line = np.arange(-reach, reach + 1, dtype=np.float32)
        grid, points = pose.place(np.dstack(np.meshgrid(line, line))), pose.place(window.shape.probes)
        evening = mean_colour(sample(window.seen, points) - sample(window.raw, points))
        return cls(
            kind, number, window.shape, sample(window.seen, grid), evening, sample(window.levels, grid)
        )

    def greyed(self) -> "Template":
        """As a black-and-white printer makes it."""
        return replace(self, picture=in_grey(self.picture))

    def alone(self, picture: Array) -> Array:
        """Either of its pictures, with nothing of the board that its sample lay on."""
        line = np.arange(len(picture)) - len(picture) // 2
        on_face, alone = self.shape.depth(np.dstack(np.meshgrid(line, line))) > 0.5, picture.copy()
        alone[~on_face] = picture[on_face].mean(0)
        return alone

    def at(self, points_px: Array) -> Array:
        return sample(self.picture, points_px + len(self.picture) // 2)

    @cached_property
    def face(self) -> Array:
        return self.at(self.shape.probes)

    @cached_property
    def spread(self) -> float:
        return float(centred(self.face).std())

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


@dataclass(frozen=True)
class Looks:
    """How one face compares with each of a gallery's templates, in the units of `Likeness`, squared."""

    templates: Sequence[Template]
    pose: WindowPose
    turns: Array
    costs: Array
    strays: Array
    marks: Array
    colour_misfits: Array

    def likeness(self, number: int, costs: Array) -> Likeness:
        """To one template, with these costs for it and its rivals."""
        template, ranked = self.templates[number], np.argsort(-costs).tolist()
        others = [(self.templates[n], float(costs[n])) for n in ranked]
        siblings = (
            c for other, c in others if other.kind == template.kind and other.sample != template.sample
        )
        return Likeness(
            template,
            self.pose.moved(0, 0, float(self.turns[number])),
            float(costs[number]),
            sqrt(self.strays[number]),
            sqrt(self.marks[number] + self.colour_misfits[number]),
            sqrt(self.marks[number]),
            {other.kind: cost for other, cost in others if other.kind != template.kind},
            min(siblings, default=None),
        )


class Gallery:
    """The colours of the templates of one shape, at every turn that leaves the outline as it is."""

    def __init__(self, templates: Sequence[Template]) -> None:
        self.templates, self.shape = templates, templates[0].shape
        probes = np.array([self.shape.probes @ turning(-angle) for angle in self.shape.turns])
        faces = np.array([template.at(probes) for template in templates])
        self._colours = faces.mean(2)[:, 0]
        self._patterns = (faces - faces.mean(2, keepdims=True)).reshape(*faces.shape[:2], -1)
        self._powers = (self._patterns**2).sum(2) + 1
        self._evenings = np.array([template.evening for template in templates])
        self._doubts = np.array([template.colour_doubt for template in templates])

    def look_at(self, window: Window, pose: WindowPose) -> Looks:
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
        angles = self.shape.turns[turns]
        return Looks(self.templates, pose, angles, costs, strays, misfits, _colour_misfit(off))

    def _strays(self, off: Array, evening: Array) -> Array:
        """Squared standard deviations. The more the light had to be changed, the less sure a colour is."""
        change = (EVENING_DOUBT * (evening - self._evenings))[..., None]
        doubts = self._doubts + change * change.transpose(0, 2, 1)
        return np.asarray((off * np.linalg.solve(doubts, off[..., None])[..., 0]).sum(1))


def _colour_misfit(off: Array) -> Array:
    """Squared grey levels. A mean colour that is off counts for half, as the light may be to blame."""
    return np.asarray((off * off).mean(-1) / 4)


def unexplained_by_board(window: Window, pose: WindowPose, size: float = 1.0) -> float:
    """Grey levels by which a face differs from the empty board, even if that is a little out of place."""
    points = pose.place(window.shape.probes * size)
    face = sample(window.seen, points)
    boards = sample(window.empty, points + NUDGES_PX[:, None])
    board = boards[np.abs(boards - face).reshape(len(boards), -1).sum(1).argmin()]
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
    return float(np.sqrt(misfit @ misfit / len(misfit) + _colour_misfit(off)))
