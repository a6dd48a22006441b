"""Fits a drawing of a resting puck to the frame, against the print around it.

A circle through the rim is good to about a millimetre, as it cannot tell the top's edge from the wall's or
the shadow's. So a disc with a wall and a shadow is drawn over the board's own picture, and adjusted until it
looks like the frame. Places are x + iy, in millimetres from where the rim put the puck.
"""

from dataclasses import dataclass
from math import exp
from typing import NamedTuple, Self

import cv2
import numpy as np

from referee.geometry import Point, box_round
from vision.games.billon.trail import Ellipse
from vision.locating.view import Array, as_points, sample
from vision.scene import Scene

BAND_MM = np.linspace(-2.2, 3.5, 14)
"""Where the frame is compared, across the outline. It takes in a shadow, and little of a coin's relief."""
SURROUND_MM = 14
"""The print within this of the outline gives the board's colours and its exact place."""
PX_PER_MM = 2.5
LENS_BLUR_PX = 0.85
MISFIT = 0.16
"""The share of the board's brightness by which a sample may miss the drawing. A finger misses by more."""
ALIKE_IN_THE_BAND, ALIKE_AROUND = 40, 20
"""So many samples count as one, since a flaw of the drawing or of the print spoils their neighbours too."""
FOOT_ROUNDING_MM = 0.28
"""The foot of a wall is rounded and lies in its own shadow, so the wall shows this much narrower there."""
UNSEEN_WALL = 1 / 3
"""A puck that seems thinner than it should be may have a wall that does not show, and then stands nearer to
the camera: on average by this share of the missing wall's lean, and at most by all of it."""
DEVIATIONS = 2.3
"""The error of a place, in the fit's own deviations. Across a rim it holds for 8 simulated stops in 9."""
OFF_THE_RIM_MM = 1.0
"""A drawing this far from the rim's circle may have taken a grey coin for its shadow, and the shadow for the
coin. So it is fitted once more, with the shadow on the other side."""
ROUNDS, STRIDE = 5, 1.6
"""Each round goes further than it works out, since weighing misfits down makes its steps too short."""


class _Drawing(NamedTuple):
    """The defaults are a standard deviation of each quantity about its usual value."""

    x: float = 1.5
    y: float = 1.5
    radius_mm: float = 0.6
    log_height: float = 0.25
    shadow_x: float = 0.6
    shadow_y: float = 0.6
    """How far the shadow reaches, as a share of the height."""
    shadow_depth: float = 0.12
    wall_brightness: float = 0.25
    """As a share of the top's."""
    blur_mm: float = 0.15
    outer_ring: float = 0.15
    inner_ring: float = 0.15
    """How much brighter the top is at 1 and at 2 mm from its edge, where a coin or a button has a lip."""


_DOUBTS = np.array(_Drawing())
_NUDGE = 0.03
_NUDGES = np.vstack([np.zeros(len(_DOUBTS)), np.diag(_DOUBTS * _NUDGE)])
_HEADINGS = np.exp(2j * np.pi * np.arange(28) / 28)
_SPIRAL = _HEADINGS[:, None] * np.exp(0.9j * np.arange(24))
_PLACE_DOUBT_MM = 0.3
"""How far out the scene's view of the board may be in any one place."""


@dataclass(frozen=True)
class Gauging:
    at_mm: Point
    error_mm: float
    error_shape: Ellipse
    """The edges that show least leave the most doubt, such as the one that lies against the shadow."""
    radius_mm: float
    height_mm: float
    """Only a slanting camera can tell. One straight above leaves it as it was given."""


@dataclass(frozen=True, eq=False)
class Band:
    """Samples across the outline. Arrays run over drawings, channels, the band's width and its headings."""

    places: Array
    """A row of x and a row of y."""
    lean: complex
    """How far a point shows from its foot, for each millimetre of its height."""
    seen: Array
    board: Array
    """The frame and the bare board, in `MISFIT`s."""
    usual: Array
    """The drawing to expect, if nothing is known but the puck's rough size."""
    origin: complex
    """Where on the board the places are measured from."""
    view_error: complex
    """How far out the print showed the view to be. `origin` allows for it, but may be as far out itself."""

    @classmethod
    def round(cls, scene: Scene, near_mm: Point, radius_mm: float, height_mm: float) -> Self:
        x, y, z = scene.view.camera_mm
        lean = (complex(*near_mm) - complex(x, y)) / z
        blur_mm = LENS_BLUR_PX / scene.view.px_per_mm
        leaning_mm = np.maximum((_HEADINGS * np.conj(lean)).real, 0) * height_mm
        places = _HEADINGS * (radius_mm + leaning_mm + BAND_MM[:, None])
        seen, board, misplaced = _frame_and_board(scene, near_mm, places, blur_mm)
        usual = np.array(_Drawing(0, 0, radius_mm, np.log(max(height_mm, 1)), 0, 0, 0.3, 0.7, blur_mm, 0, 0))
        misfit = MISFIT * float(board.mean()) + 1
        rows = as_points(places.ravel()).T.copy()
        origin = complex(*near_mm) - misplaced
        return cls(rows, lean, seen / misfit, board / misfit, usual, origin, misplaced)

    def fitted(self, start: Array, usual: Array, doubt_shares: Array) -> tuple[Array, Array]:
        """The likeliest drawing, and the covariance of its place. It may stray from `usual` by these shares
        of the usual deviations."""
        drawing, stiffness = start.copy(), np.diag(doubt_shares**-2.0)
        for _ in range(ROUNDS):
            misses = self.misses(drawing + _NUDGES)
            misses *= 1 / np.sqrt(1 + np.einsum("cwh,cwh->wh", misses[0], misses[0]) / 3)
            missed = misses[0].ravel()
            slopes = (misses[1:].reshape(len(usual), -1) - missed) / _NUDGE
            noise = ALIKE_IN_THE_BAND * float(missed @ missed) / len(missed) + 1e-3
            doubts = cv2.invert(slopes @ slopes.T / noise + stiffness)[1]
            pull = slopes @ missed / noise + stiffness @ ((drawing - usual) / _DOUBTS)
            drawing -= STRIDE * doubts @ pull * _DOUBTS
        return drawing, doubts[:2, :2] * _DOUBTS[0] ** 2

    def gauging(self, drawing: Array, covariance: Array) -> Gauging:
        found = _Drawing(*drawing.tolist())
        height_mm, usual_mm = (exp(_Drawing(*each).log_height) for each in (drawing, self.usual))
        unseen = self.lean * max(usual_mm - height_mm, 0)
        at = self.origin + complex(found.x, found.y) - UNSEEN_WALL * unseen
        others = as_points(np.array([self.view_error, unseen]))
        squares, ways = np.linalg.eigh(DEVIATIONS**2 * covariance + others.T @ others)
        short, long = ((ways[0] + 1j * ways[1]) * np.sqrt(squares)).tolist()
        shape = long / abs(long), short / abs(long)
        return Gauging((at.real, at.imag), abs(long), shape, found.radius_mm, height_mm)

    def misses(self, drawings: Array) -> Array:
        """In `MISFIT`s. At each heading the top has whatever colour fits best, as a coin's varies."""
        x, y, radius, log_height, shadow_x, shadow_y, depth, wall, blur, outer, inner = drawings.astype(
            np.float32
        ).T[..., None]
        across, down = self.places[0] - x, self.places[1] - y
        height, steepness = np.exp(log_height), 0.85 / blur
        lean_x, lean_y = self.lean.real * height, self.lean.imag * height

        def beyond(way_x: Array, way_y: Array) -> Array:
            """How far each place is from the middle of a disc that is moved this way."""
            return np.asarray(np.sqrt(np.square(across - way_x) + np.square(down - way_y)) - radius)

        def swept(way_x: Array, way_y: Array) -> Array:
            length = way_x * way_x + way_y * way_y + 1e-6
            share = np.minimum(np.maximum(across * (way_x / length) + down * (way_y / length), 0), 1)
            return beyond(share * way_x, share * way_y)

        beyond_mm = beyond(lean_x, lean_y)
        outlines = (
            beyond_mm,
            swept(lean_x, lean_y) + FOOT_ROUNDING_MM,
            swept(shadow_x * height, shadow_y * height),
        )
        top, foot, shadow = 0.5 - 0.5 * np.tanh(np.array(outlines) * steepness)
        body = np.maximum(top, foot)
        lip = 1 + outer * np.exp(-2 * (beyond_mm + 1) ** 2) + inner * np.exp(-2 * (beyond_mm + 2) ** 2)
        own, showing = (
            each.reshape(len(drawings), *self.board.shape[1:])
            for each in (top * lip + (body - top) * wall, (1 - body) * (1 - depth * shadow))
        )
        left = self.seen - showing[:, None] * self.board
        colour = np.einsum("dcwh,dwh->dch", left, own) / (np.einsum("dwh,dwh->dh", own, own)[:, None] + 1e-3)
        left -= np.einsum("dwh,dch->dcwh", own, colour)
        return np.asarray(left)


def likeliest_drawing(band: Band) -> tuple[Array, Array]:
    """As `Band.fitted`, with no help from other rests."""
    anything = np.ones(len(band.usual))
    first = band.fitted(_likeliest_start(band), band.usual, anything)
    found = _Drawing(*first[0].tolist())
    if abs(complex(found.x, found.y)) <= OFF_THE_RIM_MM:
        return first
    mirrored = _Drawing(*band.usual)._replace(shadow_x=-found.shadow_x, shadow_y=-found.shadow_y)
    fits = first, band.fitted(np.array(mirrored), band.usual, anything)
    return fits[_best_of(band, np.array([drawing for drawing, _ in fits]))]


def _best_of(band: Band, drawings: Array) -> int:
    return int(np.log1p(np.square(band.misses(drawings)).mean(1)).sum((1, 2)).argmin())


def _likeliest_start(band: Band) -> Array:
    """The shadow may fall any way, and may have drawn the rim's circle after it."""
    shadows = np.repeat(0.6 * _HEADINGS[::4], 2)
    middles = np.resize([0.4 * band.lean, 0], len(shadows)) - np.resize([0.15, 0.5], len(shadows)) * shadows
    starts = np.tile(band.usual, (len(shadows), 1))
    starts[:, :2] = np.c_[middles.real, middles.imag] * np.exp(_Drawing(*band.usual).log_height)
    starts[:, 4:6] = np.c_[shadows.real, shadows.imag]
    return np.asarray(starts[_best_of(band, starts)])


def _frame_and_board(
    scene: Scene, near_mm: Point, places: Array, blur_mm: float
) -> tuple[Array, Array, complex]:
    """At these places, the frame and the bare board in the frame's light; and how far out the view is."""
    outline_mm = float(np.abs(places).max())
    reach_mm = outline_mm + SURROUND_MM - BAND_MM[-1]
    box = box_round(near_mm, reach_mm)
    seen = scene.view.rectify(scene.frame.pixels, PX_PER_MM, box).astype(np.float32)
    printed = cv2.GaussianBlur(
        scene.reference.printed(PX_PER_MM, box).astype(np.float32), (0, 0), blur_mm * PX_PER_MM
    )
    slopes = [cv2.Sobel(printed, -1, across, 1 - across, scale=PX_PER_MM / 8) for across in (1, 0)]
    rings = _SPIRAL * np.linspace(outline_mm, reach_mm - 1, _SPIRAL.shape[1])
    at = as_points(np.concatenate([rings.ravel(), places.ravel()]))
    px = (at + reach_mm) * PX_PER_MM - 0.5
    # Each has a row for each channel. The frame's colours are foretold from the terms.
    frame, inks, *slopes = (sample(picture, px).T for picture in (seen, printed, *slopes))
    terms, slope = np.ones((6, len(at))), np.array(slopes, float, order="C")
    terms[3], terms[4:] = 128, 4 * at.T
    ring, band = slice(rings.size), slice(rings.size, None)
    around, ring_terms = np.array(frame[:, ring], float, order="C"), terms[:, ring]
    on_board = _on_the_board(at + near_mm, scene.view.size_mm, blur_mm)
    is_print = on_board[ring] == 1
    weights, shift, stiffness = is_print.astype(float), np.zeros(2), np.eye(2) / _PLACE_DOUBT_MM**2
    terms[:3] = inks
    for _ in range(ROUNDS):
        weighted = ring_terms * weights
        colours = cv2.solve(weighted @ ring_terms.T + np.eye(6), weighted @ around.T)[1].T
        misses = around - colours @ ring_terms
        squares = np.square(misses).sum(0) / 3
        weights = is_print / (1 + squares / (4 * _middle(squares[is_print]) + 1))
        pulls = colours[:, :3] @ slope[..., ring]
        noise = ALIKE_AROUND * (weights @ squares) / (is_print.sum() + 1) + 1
        weighted = (pulls * weights / noise).reshape(2, -1)
        left, right = (
            weighted @ pulls.reshape(2, -1).T + stiffness,
            weighted @ misses.ravel() + stiffness @ shift,
        )
        shift -= cv2.solve(left, right[:, None])[1].ravel()
        terms[:3] = inks - (shift @ slope.reshape(2, -1)).reshape(3, -1)
    # A puck on a line may hang over the board's edge, and the reference does not show today's table.
    table = _middle(around[:, on_board[ring] == 0])[:, None]
    frame, board = (
        np.array(each, np.float32, order="C").reshape(3, *places.shape)
        for each in (frame[:, band], table + on_board[band] * (colours @ terms[:, band] - table))
    )
    return frame, board, complex(*shift)


def _on_the_board(places_mm: Array, size_mm: Point, blur_mm: float) -> Array:
    """For each place, the share of what the camera sees there that is the board and not the table."""
    inside_mm = np.minimum(places_mm, size_mm - places_mm).min(1)
    return np.asarray(np.clip(0.5 + inside_mm / (3 * blur_mm), 0, 1))


def _middle(values: Array) -> Array:
    """The median along the last axis, or 0 if that is empty."""
    if not values.size:
        return np.zeros(values.shape[:-1])
    middle = values.shape[-1] // 2
    return np.asarray(np.partition(values, middle)[..., middle])
