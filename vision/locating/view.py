"""How one picture shows the board: from millimetres to pixels and back."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from math import atan2, degrees, hypot, inf, radians, tan
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from referee.geometry import Box, Point
from vision.reports import Image

Array = NDArray[Any]
"""Points or pixels, of the type that OpenCV or NumPy gave."""

BEND_CELLS = 14
"""Along the board's longer side: fine enough for a fold or a taped seam."""
USUAL_LENS_DEG = 62
"""The angle across the picture that is assumed where perspective is too slight to measure it."""
LENS_DOUBT = 0.3
"""How far the logarithm of a real focal length strays from the usual lens's."""
SQUARENESS_DOUBT = 0.012
"""How far from square a board comes out through the right lens, for folds and misplaced corners."""
GRID_STEP_PX = 8
"""A rectifying map is worked out at this spacing and interpolated between."""
NO_MAP: Any = None
"""The second map for `cv2.remap`, where the first holds both axes."""


def corners_of(box: Box) -> Array:
    """Clockwise from the top left."""
    left, top, right, bottom = box
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)], float)


def project(homography: Array, points: ArrayLike) -> Array:
    given = np.asarray(points, float)
    if not given.size:
        return given
    return cv2.perspectiveTransform(given.reshape(-1, 1, 2), homography).reshape(given.shape)


def as_points(places: Array) -> Array:
    """Places x + iy, with x and y along a last axis."""
    return np.ascontiguousarray(places, np.complex64).view(np.float32).reshape(*places.shape, 2)


def sample(picture: Array, points_px: Array) -> Array:
    """A picture's values at points of any shape that ends in 2. Beyond its edge, the edge repeats."""
    where = np.asarray(points_px, np.float32).reshape(-1, points_px.shape[-2] if points_px.ndim > 1 else 1, 2)
    values = cv2.remap(picture, where, NO_MAP, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return values.reshape(points_px.shape[:-1] + picture.shape[2:])


@lru_cache(maxsize=8)
def bend_nodes_mm(size_mm: Point) -> Array:
    """The rows of places at which a View records how the board bends. The array is shared, and read-only."""
    across, down = (
        np.linspace(0, side, max(3, round(BEND_CELLS * side / max(size_mm))) + 1) for side in size_mm
    )
    nodes = np.dstack(np.meshgrid(across, down))
    nodes.flags.writeable = False
    return nodes


def camera_of(
    homography: Array, size_px: tuple[int, int], longest_focal_px: float = inf
) -> tuple[float, float, float]:
    """As `View.camera_mm`. It expects the usual focal length, or the longest if that is less."""
    width, height = size_px
    centred = np.array([[1, 0, (1 - width) / 2], [0, 1, (1 - height) / 2], [0, 0, 1]]) @ homography
    strays = np.linspace(-1, 1, 81)
    focals = min(max(size_px) / 2 / tan(radians(USUAL_LENS_DEG / 2)), longest_focal_px) * np.exp(strays)
    poses = centred / np.stack([focals, focals, np.ones_like(focals)], 1)[..., None]
    # Through the right lens, the board's two axes are equally long and at right angles.
    stretch = np.linalg.svd(poses[..., :2], compute_uv=False)
    unsquare = np.log(stretch[:, 0] / stretch[:, 1])
    best = np.argmin((unsquare / SQUARENESS_DOUBT) ** 2 + (strays / LENS_DOUBT) ** 2)
    pose = poses[best] / stretch[best].mean()
    axes = np.column_stack([pose[:, 0], pose[:, 1], np.cross(pose[:, 0], pose[:, 1])])
    x, y, z = np.linalg.solve(axes, -pose[:, 2])
    return float(x), float(y), abs(float(z))


@dataclass(frozen=True, eq=False)
class View:
    homography: Array
    """From millimetres to pixels, for a flat board through a perfect lens."""
    bend_mm: Array
    """What the lens, folds and tape add to each of `bend_nodes_mm` before the homography."""
    size_mm: Point
    size_px: tuple[int, int]
    agreement: float = 1.0
    """The share of the board's detail that was seen where this view puts it."""
    table_bend_mm: Array | None = None
    """`bend_mm` with as many more nodes on every side. Without it, the bend at the board's edge runs on."""

    @classmethod
    def from_homography(cls, homography: Array, size_mm: Point, size_px: tuple[int, int]) -> Self:
        return cls(homography, np.zeros_like(bend_nodes_mm(size_mm)), size_mm, size_px)

    @classmethod
    def from_corners(cls, corners_px: ArrayLike, size_mm: Point, size_px: tuple[int, int]) -> Self:
        corners_mm = corners_of((0, 0, *size_mm)).astype(np.float32)
        homography = cv2.getPerspectiveTransform(corners_mm, np.asarray(corners_px, np.float32))
        return cls.from_homography(homography, size_mm, size_px)

    @classmethod
    def from_nodes(cls, nodes_px: Array, size_mm: Point, size_px: tuple[int, int]) -> Self | None:
        """The view that shows `bend_nodes_mm` at these pixels, if any can."""
        nodes_mm = bend_nodes_mm(size_mm)
        homography, _ = cv2.findHomography(nodes_mm.reshape(-1, 2), nodes_px.reshape(-1, 2))
        if homography is None or not np.linalg.det(homography):
            return None
        return cls(homography, project(np.linalg.inv(homography), nodes_px) - nodes_mm, size_mm, size_px)

    def moved(self, motion: Array) -> Self:
        """The view after the picture has moved a little, by this affine map of its pixels."""
        # The camera's place and the scale are costly to work out, and a sway hardly changes them.
        homography = self.homography.copy()
        homography[:2] = motion @ self.homography
        moved = type(self)(
            homography, self.bend_mm, self.size_mm, self.size_px, self.agreement, self.table_bend_mm
        )
        vars(moved).update(camera_mm=self.camera_mm, px_per_mm=self.px_per_mm)
        return moved

    def seen_from(self, camera_mm: tuple[float, float, float], **changes: Any) -> Self:
        """This view with some fields changed, for a camera whose place is known already."""
        view = replace(self, **changes)
        vars(view)["camera_mm"] = camera_mm
        return view

    def to_px(self, points_mm: ArrayLike, height_mm: float = 0) -> Array:
        """Where points this high above the board show. Takes and gives any shape that ends in 2."""
        points = np.asarray(points_mm, float)
        if height_mm:
            points = self.behind(points, height_mm)
        return project(self.homography, points + self._bend_at(points))

    def behind(self, points_mm: Array, height_mm: float) -> Array:
        """The places on the board that are hidden by points this high above it."""
        return np.asarray(self._foot_mm + (points_mm - self._foot_mm) * self._magnification(height_mm))

    def to_mm(self, points_px: ArrayLike, height_mm: float = 0) -> Array:
        """The places on the board under points that are this high above it."""
        bent = project(self._inverse, points_px)
        points = bent
        for _ in range(2 if self.table_bend_mm is None else 4):
            points = bent - self._bend_at(points)
        if height_mm:
            points = self._foot_mm + (points - self._foot_mm) / self._magnification(height_mm)
        return points

    def outline_px(self) -> Array:
        """The board's edge, clockwise from its top left corner."""
        nodes = bend_nodes_mm(self.size_mm)
        return self.to_px(np.vstack([nodes[0, :-1], nodes[:-1, -1], nodes[-1, :0:-1], nodes[:0:-1, 0]]))

    def grid_px(self, px_per_mm: float, box_mm: Box | None = None, height_mm: float = 0) -> Array:
        """For each pixel of `rectify`'s picture, where it lies in the camera's: a map for `cv2.remap`."""
        left, top, right, bottom = box_mm or (0, 0, *self.size_mm)
        width, height = (max(1, round(side * px_per_mm)) for side in (right - left, bottom - top))
        step = GRID_STEP_PX
        # One coarse cell more on each side, since `resize` does not extrapolate.
        coarse = np.empty((height // step + 3, width // step + 3, 2))
        coarse[..., 0] = left + (np.arange(coarse.shape[1]) - 0.5) * step / px_per_mm
        coarse[..., 1] = top + (np.arange(coarse.shape[0])[:, None] - 0.5) * step / px_per_mm
        fine = cv2.resize(self.to_px(coarse, height_mm).astype(np.float32), None, fx=step, fy=step)
        return fine[step : step + height, step : step + width]

    def rectify(
        self, pixels: Array, px_per_mm: float, box_mm: Box | None = None, height_mm: float = 0
    ) -> Image:
        """The board, or a box of it, as if seen from straight above. Beyond the picture its edge repeats."""
        grid = self.grid_px(px_per_mm, box_mm, height_mm)
        return self.averaged(pixels, px_per_mm, grid).at(grid)

    def averaged(self, pixels: Array, px_per_mm: float, grid_px: Array | None = None) -> "Averaged":
        """The picture made ready for grids of this scale: all of it, or the part that this grid covers."""
        shrink = int(self.px_per_mm / px_per_mm + 0.3)
        if shrink < 2:
            return Averaged(pixels)
        corners = (
            [[0, 0], list(self.size_px)]
            if grid_px is None
            else [grid_px[row, column].tolist() for row in (0, -1) for column in (0, -1)]
        )
        (left, columns), (top, rows) = (
            _cells_over([corner[axis] for corner in corners], pixels.shape[1 - axis], shrink)
            for axis in (0, 1)
        )
        if not (columns and rows):
            return Averaged(pixels)
        part = pixels[top : top + rows * shrink, left : left + columns * shrink]
        small, scale = cv2.resize(part, (columns, rows), interpolation=cv2.INTER_AREA), 1 / shrink
        return Averaged(
            small, np.array([(scale, 0, (0.5 - left) * scale - 0.5), (0, scale, (0.5 - top) * scale - 0.5)])
        )

    def shows(self, points_px: Array) -> Array:
        """Whether each point is inside the picture."""
        x, y = points_px[..., 0], points_px[..., 1]
        return np.asarray((x >= -1) & (y >= -1) & (x <= self.size_px[0]) & (y <= self.size_px[1]))

    @cached_property
    def px_per_mm(self) -> float:
        """The picture's scale, averaged over the board."""
        corners = project(self.homography, corners_of((0, 0, *self.size_mm))).astype(np.float32)
        return float(np.sqrt(cv2.contourArea(corners) / np.prod(self.size_mm)))

    @cached_property
    def camera_mm(self) -> tuple[float, float, float]:
        """The place on the board's plane that the camera is above, and its height."""
        return camera_of(self.homography, self.size_px)

    @property
    def mirrored(self) -> bool:
        """Whether the camera mirrors its picture, as many do for video calls. `rectify` undoes that."""
        corners = project(self.homography, corners_of((0, 0, *self.size_mm))).astype(np.float32)
        return cv2.contourArea(corners, oriented=True) < 0

    def turned(self, across: int, down: int) -> Self:
        """The view if the board lay in the same place, with each axis kept (1) or reversed (-1)."""
        width, height = self.size_mm
        turn = np.array([[across, 0, width * (across < 0)], [0, down, height * (down < 0)], [0, 0, 1]])
        bend_mm = self.bend_mm[::down, ::across] * (across, down)
        return replace(self, homography=self.homography @ turn, bend_mm=bend_mm, table_bend_mm=None)

    def in_mirror(self) -> Self:
        """The view in the picture flipped from left to right."""
        flip = np.array([[-1, 0, self.size_px[0] - 1], [0, 1, 0], [0, 0, 1]])
        return replace(self, homography=flip @ self.homography)

    @property
    def tilt_deg(self) -> float:
        """How far from straight above the board's centre the camera is."""
        x, y, height = self.camera_mm
        return degrees(atan2(hypot(x - self.size_mm[0] / 2, y - self.size_mm[1] / 2), height))

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(self.homography)

    @cached_property
    def _foot_mm(self) -> Array:
        return np.array(self.camera_mm[:2])

    def _magnification(self, height_mm: float) -> float:
        return 1 / max(0.5, 1 - height_mm / self.camera_mm[2])

    def _bend_at(self, points_mm: Array) -> Array:
        if not points_mm.size:
            return points_mm
        rows, columns = self.bend_mm.shape[:2]
        cells = points_mm * ((columns - 1) / self.size_mm[0], (rows - 1) / self.size_mm[1])
        bend_mm = self.bend_mm if self.table_bend_mm is None else self.table_bend_mm
        return sample(bend_mm, cells + (len(bend_mm) - rows) / 2)


@dataclass(frozen=True, eq=False)
class Averaged:
    """A picture that is averaged down for a sparse grid, so that no thin line is skipped."""

    pixels: Array
    from_px: Array | None = None
    """The affine map from the whole picture's pixels, unless this is that picture."""

    def at(self, grid_px: Array) -> Array:
        return sample(self.pixels, grid_px if self.from_px is None else cv2.transform(grid_px, self.from_px))


def _cells_over(places_px: list[float], side_px: int, cell_px: int) -> tuple[int, int]:
    """The first pixel and the count of the cells that cover these places along one side of a picture."""
    first, last = min(places_px), max(places_px)
    slack = 2 * cell_px + 0.03 * (last - first)
    start = int(max(min(first - slack, side_px - cell_px), 0))
    return start, int(min(max(last + slack, start + cell_px), side_px) - start) // cell_px
