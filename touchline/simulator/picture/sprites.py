"""The board and its pieces as flat pictures, cut from the board file's photos."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from cv2.typing import MatLike

from referee.board import Board, Piece, Sample
from referee.geometry import Point
from referee.inputs import InputError, read_bytes
from referee.messages import Message
from touchline.simulator.picture.lens import Floats, corners, turning

Colour = tuple[float, float, float]
"""Blue, green, red."""

PICTURE_LIMIT_BYTES = 64 << 20
CHIP_HEIGHT_MM = 2
"""For a piece whose height the board file leaves out."""
CUTTING_PX_PER_MM = 4
LUMINANCE = (0.11, 0.59, 0.3)


@dataclass(frozen=True, eq=False)
class Sprite:
    """A piece's top face, which fills `face` from edge to edge. A fourth channel is its opacity."""

    face: MatLike
    size_mm: Point
    height_mm: float
    round: bool
    sides: tuple["Sprite", ...] = ()
    """The four sides of a box, where they are printed."""
    polished: bool = False

    @property
    def see_through(self) -> bool:
        return bool(self.face.shape[2] == 4)

    @cached_property
    def outline_mm(self) -> Floats:
        """About its middle."""
        if self.see_through and not self.round:
            hull = cv2.convexHull(cv2.findNonZero(self.face[..., 3])).reshape(-1, 2)
            return np.asarray((hull / self.face.shape[1::-1] - 0.5) * self.size_mm)
        if not self.round:
            return self.box_mm
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * self.size_mm / 2)

    @cached_property
    def box_mm(self) -> Floats:
        return np.asarray((corners(1, 1) - 0.5) * self.size_mm)

    @cached_property
    def edge_colour(self) -> Floats:
        """Its sides are the colour of the face near the rim."""
        height, width = self.face.shape[:2]
        x, y = ((self.outline_mm / self.size_mm * 0.8 + 0.5) * (width, height)).astype(int).T
        return np.asarray(np.median(self.face[y, x], axis=0))


class Artwork:
    """Takes every sample's picture to have the same view of the board as its photo."""

    def __init__(self, board: Board, faded: float = 0, grey: bool = False) -> None:
        """`faded` is the share of colour and contrast that is lost; `grey` loses all colour."""
        if board.photo is None:
            raise InputError(Message("no_photo_to_simulate", "has no photo to simulate"), board.path)
        self._board = board
        colour = 0 if grey else 1 - faded
        mix = colour * np.eye(3) + (1 - colour) * np.array(LUMINANCE)
        self._printer = np.column_stack([mix * (1 - faded / 2), np.full(3, 255 * faded / 2)])
        self._photo = board.photo
        self._to_px = cv2.getPerspectiveTransform(
            corners(*board.size_mm).astype(np.float32), np.array(board.photo.corners_px, np.float32)
        )
        self._pictures: dict[str, MatLike] = {}
        self._sprites: dict[Sample, Sprite] = {}

    def piece(self, kind: str) -> Piece | None:
        return next((piece for piece in self._board.pieces if piece.kind == kind), None)

    def ground(self, px_per_mm: float) -> MatLike:
        width, height = self._board.size_mm
        fine = self._cut(self._photo.file, (width / 2, height / 2), (width, height))
        size_px = round(width * px_per_mm), round(height * px_per_mm)
        return cv2.resize(fine, size_px, interpolation=cv2.INTER_AREA)

    def sprite(self, piece: Piece, nth: int) -> Sprite:
        sample = piece.samples[nth % len(piece.samples)]
        if sample not in self._sprites:
            at_px = np.array([[sample.at_px]], float)
            x, y = cv2.perspectiveTransform(at_px, np.linalg.inv(self._to_px))[0, 0]
            size_mm = size_of(piece)
            angle_deg = self._angle_deg(sample.file, (x, y), size_mm) if piece.size_mm else 0
            face = self._cut(sample.file, (x, y), size_mm, angle_deg)
            height_mm = CHIP_HEIGHT_MM if piece.height_mm is None else piece.height_mm
            self._sprites[sample] = Sprite(face, size_mm, height_mm, round=piece.size_mm is None)
        return self._sprites[sample]

    def _angle_deg(self, file: str, at_mm: Point, size_mm: Point) -> float:
        """A sample does not say how its box lies: take the angle with the most contrast along the outline."""
        side_mm = 2 * max(size_mm)
        around = self._cut(file, at_mm, (side_mm, side_mm)).astype(float)
        box = (corners(1, 1) - 0.5) * size_mm
        outline = np.linspace(box, np.roll(box, 1, axis=0), 20).reshape(-1, 2)

        def contrast(angle_deg: float) -> float:
            rims = [outline * (1 + grow_mm / np.array(size_mm)) @ turning(angle_deg) for grow_mm in (-2, 2)]
            x, y = ((np.array(rims) + side_mm / 2) * CUTTING_PX_PER_MM).astype(int).transpose(2, 0, 1)
            inner, outer = around[y, x]
            return float(np.sqrt(abs(inner - outer)).sum())

        angles = np.arange(-45, 45) if size_mm[0] == size_mm[1] else np.arange(-90, 90)
        scores = np.array([contrast(float(angle)) for angle in angles])
        near_best = (scores >= 0.97 * scores.max()) & (abs(angles - angles[scores.argmax()]) <= 4)
        return float(angles[near_best].mean())

    def _cut(self, file: str, at_mm: Point, size_mm: Point, angle_deg: float = 0) -> MatLike:
        width, height = (round(side * CUTTING_PX_PER_MM) for side in size_mm)
        to_mm = np.eye(3)
        to_mm[:2, :2] = turning(angle_deg).T / CUTTING_PX_PER_MM
        to_mm[:2, 2] = at_mm - to_mm[:2, :2] @ ((width - 1) / 2, (height - 1) / 2)
        return cv2.warpPerspective(
            self._picture(file),
            self._to_px @ to_mm,
            (width, height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )

    def _picture(self, file: str) -> MatLike:
        if file not in self._pictures:
            path = self._board.path.parent / file
            data = np.frombuffer(read_bytes(path, PICTURE_LIMIT_BYTES), np.uint8)
            picture = cv2.imdecode(data, cv2.IMREAD_COLOR) if data.size else None
            if picture is None:
                raise InputError(Message("no_picture_to_simulate", "is not a picture to simulate"), path)
            self._pictures[file] = cv2.transform(picture, self._printer)
        return self._pictures[file]


def size_of(piece: Piece) -> Point:
    return piece.size_mm or (piece.diameter_mm or 0, piece.diameter_mm or 0)
