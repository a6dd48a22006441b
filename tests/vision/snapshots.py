"""A pinhole camera over flat artwork, and small boards to teach. It shares no geometry with vision."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
import tomli_w

from referee.board import load_board

SIDE_SHADE = 0.7


@dataclass(frozen=True, eq=False)
class Laid:
    """A piece on the board. `face` is a picture of its top, and `side` of each of a box's sides."""

    kind: str
    face: np.ndarray
    size_mm: tuple[float, float]
    is_disc: bool
    height_mm: float
    at_mm: tuple[float, float]
    angle_deg: float = 0
    side: np.ndarray | None = None

    def outline_mm(self, square=False):
        around = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        unit = np.c_[np.cos(around), np.sin(around)] if self.is_disc and not square else _corners((2, 2)) - 1
        c, s = np.cos(np.radians(self.angle_deg)), np.sin(np.radians(self.angle_deg))
        return unit * self.size_mm / 2 @ [[c, s], [-s, c]] + self.at_mm


def plain(colour, side_px=8):
    return np.full((side_px, side_px, 3), colour, np.uint8)


def disc(kind, colour, at_mm, diameter_mm=22, height_mm=4):
    return Laid(kind, plain(colour), (diameter_mm, diameter_mm), True, height_mm, at_mm)


def _corners(size):
    return np.array([(0, 0), (size[0], 0), size, (0, size[1])], float)


@dataclass(frozen=True)
class Camera:
    board_mm: tuple[float, float]
    size_px: tuple[int, int] = (960, 600)
    tilt_deg: float = 0
    spin_deg: float = 0
    fill: float = 0.75
    barrel: float = 0
    gains: tuple[float, float, float] = (1, 1, 1)
    noise: float = 2

    @property
    def _focal_px(self):
        return self.size_px[0] / 2 / np.tan(np.radians(31))

    @property
    def _axes(self):
        tilt, spin = np.radians([self.tilt_deg, self.spin_deg])
        return cv2.Rodrigues(np.array([-tilt, 0, 0]))[0] @ cv2.Rodrigues(np.array([0, 0, spin]))[0]

    @property
    def at_mm(self):
        """With z downward."""
        reach = max(np.divide(self.board_mm, self.size_px)) * self._focal_px / self.fill
        return np.array([*np.divide(self.board_mm, 2), 0]) - reach * self._axes[2]

    def _pinhole(self, points_mm, height_mm=0):
        points = np.atleast_2d(points_mm)
        seen = (np.c_[points, -np.broadcast_to(height_mm, len(points))] - self.at_mm) @ self._axes.T
        return seen[:, :2] / seen[:, 2:] * self._focal_px + np.subtract(self.size_px, 1) / 2

    def _unbent(self, points_px):
        centre = np.subtract(self.size_px, 1) / 2
        off = points_px - centre
        return centre + off * (1 + self.barrel * (off**2).sum(-1, keepdims=True) / (centre @ centre))

    def to_px(self, points_mm, height_mm=0):
        points = ideal = self._pinhole(points_mm, height_mm)
        for _ in range(12):
            points = points + ideal - self._unbent(points)
        return points

    def shoot(self, artwork, pieces=(), table=(70, 105, 150)):
        picture = np.full((*self.size_px[::-1], 3), table, np.uint8)
        corners = self._pinhole(_corners(self.board_mm))
        _paste(picture, artwork, corners, corners)
        for piece in sorted(pieces, key=lambda piece: piece.height_mm):
            self._stand(picture, piece)
        if self.barrel:
            grid = np.dstack(np.meshgrid(*map(np.arange, self.size_px)))
            picture = cv2.remap(picture, self._unbent(grid).astype(np.float32), None, cv2.INTER_LINEAR)
        light = np.linspace(0.8, 1, self.size_px[0], dtype=np.float32)[:, None] * np.float32(self.gains)
        noise = self.noise * np.random.default_rng(0).standard_normal(picture.shape, np.float32)
        lit = (20 + 0.85 * cv2.GaussianBlur(picture, (0, 0), 0.7).astype(np.float32)) * light
        return np.clip(lit + noise, 0, 255).astype(np.uint8)

    def _stand(self, picture, piece):
        rim, height = piece.outline_mm(), piece.height_mm
        side = piece.side if piece.side is not None else plain(piece.face[1, 1])
        for a, b in pairwise([*rim, rim[0]]):
            quad = self._pinhole([b, a, a, b], np.array([height, height, 0, 0]))
            if cv2.contourArea(quad.astype(np.float32), oriented=True) > 0.5:
                _paste(picture, (side * SIDE_SHADE).astype(np.uint8), quad, quad)
        _paste(picture, piece.face, self._pinhole(piece.outline_mm(True), height), self._pinhole(rim, height))


def _paste(picture, artwork, corners_px, outline_px):
    """Draws artwork stretched to four corners, cut to an outline, at double size to smooth its edges."""
    left, top = np.maximum(outline_px.min(0) - 1, 0).astype(int)
    right, bottom = np.maximum(outline_px.max(0) + 2, 0).astype(int)
    part = picture[top:bottom, left:right]
    if not part.size:
        return
    corners, outline = ((points - (left, top)) * 2 + 0.5 for points in (corners_px, outline_px))
    warp = cv2.getPerspectiveTransform(np.float32(_corners(artwork.shape[1::-1]) - 0.5), np.float32(corners))
    fine = cv2.resize(part, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    drawn = cv2.warpPerspective(artwork, warp, fine.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
    mask = cv2.fillPoly(np.zeros(fine.shape[:2], np.uint8), [np.int32(outline * 16)], 1, shift=4)
    part[:] = cv2.resize(cv2.copyTo(drawn, mask, fine), part.shape[1::-1], interpolation=cv2.INTER_AREA)


def with_hand(picture, tip_px, skin, finger_px):
    """An arm from the picture's lower edge, one finger pointing, with its shadow."""
    x, y = np.round(tip_px).astype(int).tolist()
    w = round(finger_px)
    mask = np.zeros(picture.shape[:2], np.uint8)
    for dx, top, width in ((0, 0, w), (w + 1, 2 * w, w), (2 * w + 2, 5 * w // 2, w), (w, 6 * w, 4 * w)):
        cv2.line(mask, (x + dx, y + top), (x + dx, len(mask)), 255, width)
    shadow = cv2.GaussianBlur(np.roll(mask, -2 * w, 1), (0, 0), 2)
    shaded = picture * (1 - 0.35 / 255 * shadow)[..., None]
    return np.where(mask[..., None] > 0, skin, shaded).astype(np.uint8)


def doodles(size_mm, seed=0, paper=(225, 230, 230)):
    """A board that a child might have drawn, at 2 pixels a millimetre."""
    rng = np.random.default_rng(seed)
    size = np.multiply(size_mm, 2).astype(int)
    artwork = np.full((size[1], size[0], 3), paper, np.uint8)
    cv2.rectangle(artwork, (20, 20), (size - 20).tolist(), (60, 60, 60), 3)
    for n in range(45):
        colour, at = rng.integers(20, 170, 3).tolist(), rng.integers(25, size - 40).tolist()
        cv2.putText(artwork, chr(65 + n % 26), at, cv2.FONT_HERSHEY_SIMPLEX, 1.1, colour, 2, cv2.LINE_AA)
    return artwork


def go_board():
    """440 mm square, with lines every 23 mm from 13 mm."""
    artwork = plain((100, 170, 215), 880)
    for at in range(26, 880, 46):
        artwork[at - 1 : at + 1, 26:854] = artwork[26:854, at - 1 : at + 1] = 30
    return artwork


def teach(folder, artwork, camera, samples=(), off_px=(0, 0), stated=1, **more):
    """The board that teaching leaves, with taps `off_px` out and sizes `stated` times the truth."""
    cv2.imwrite(str(folder / "empty.png"), camera.shoot(artwork))
    cv2.imwrite(str(folder / "pieces.png"), camera.shoot(artwork, samples))
    pieces = []
    for piece in samples:
        size = [side * stated for side in piece.size_mm]
        at_px = (camera.to_px(piece.at_mm, piece.height_mm)[0] + off_px).tolist()
        pieces.append(
            {
                "kind": piece.kind,
                "height_mm": piece.height_mm,
                "samples": [{"file": "pieces.png", "at_px": at_px}],
            }
            | ({"diameter_mm": size[0]} if piece.is_disc else {"size_mm": size})
        )
    photo = {"file": "empty.png", "corners_px": camera.to_px(_corners(camera.board_mm)).tolist()}
    data = {"format": 1, "name": "test", "size_mm": list(camera.board_mm), "photo": photo, "pieces": pieces}
    (folder / "board.toml").write_text(tomli_w.dumps(data | more))
    return load_board(folder / "board.toml")


def pip_face(number, colour=(245, 245, 245), pip=(20, 20, 20), radius=9):
    places = {1: "4", 2: "08", 3: "048", 4: "0268", 5: "02468", 6: "023568"}[number]
    face = plain(colour, 96)
    for place in map(int, places):
        cv2.circle(face, (22 + 26 * (place % 3), 22 + 26 * (place // 3)), radius, pip, -1, cv2.LINE_AA)
    return face
