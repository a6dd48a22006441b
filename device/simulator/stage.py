"""Everything on and over the table through time, and its picture at any moment."""

from dataclasses import dataclass
from random import Random
from typing import Any

import cv2
from cv2.typing import MatLike

from device.simulator.conditions import Conditions
from device.simulator.picture import props
from device.simulator.picture.ground import draw_ground, light_ground
from device.simulator.picture.layers import Layer, Rect, overlap, part
from device.simulator.picture.lens import Lens
from device.simulator.picture.light import Light
from device.simulator.picture.people import Limb, draw_limb
from device.simulator.picture.pieces import Pose, draw_piece
from device.simulator.picture.sensor import Sensor
from device.simulator.picture.sprites import Artwork, Sprite, size_of
from device.simulator.tracks import Track
from referee.board import Board
from referee.geometry import Point
from referee.inputs import InputError
from referee.messages import Message
from vision.reports import Image

Thing = Track[Pose]
Hand = Track[Limb]
Moving = tuple[Pose | Limb, Point]
"""With how far it travels during the exposure."""

COVERED_GAIN = 0.04
"""The light that leaks past a hand over the lens."""


@dataclass(frozen=True)
class Lid:
    closed: float = 0


class Stage:
    """Pictures must be taken in order of time. Only what has changed since the last is drawn again."""

    def __init__(self, board: Board, conditions: Conditions) -> None:
        self.board = board
        self.conditions = conditions
        self.artwork = Artwork(board)
        self.lens = Track(Lens.over(board.size_mm, conditions))
        self.light = Track(Light.of(conditions))
        self.lid = Track(Lid())
        self.things: list[Thing] = []
        self.hands: list[Hand] = []
        self._sensor = Sensor(conditions)
        self._board_face = self.artwork.ground(1.3 * self.lens.last.px_per_mm)
        self._table_top = props.table_top(Random(f"table {conditions.seed}"))
        self._seen_with: tuple[Lens | None, Light | None] = None, None
        self._unlit = self._ground = self._canvas = self._board_face
        self._layers: dict[Moving, list[Layer]] = {}

    def sprite(self, kind: str, nth: int = 0) -> Sprite:
        """A piece of the board's, by its `nth` sample, or a stray."""
        draw = Random(f"{kind} {nth} {self.conditions.seed}")
        piece = self.artwork.piece(kind)
        if piece and piece.samples:
            return self.artwork.sprite(piece, nth)
        if piece:
            return props.puck(self.conditions.puck, size_of(piece)[0], draw)
        if kind in props.STRAYS:
            return props.STRAYS[kind](draw)
        cause = Message("no_piece_to_simulate", "has no piece %(kind)s to simulate", {"kind": kind})
        raise InputError(cause, self.board.path)

    def picture(self, t: float) -> Image:
        lens, light = self.lens.at(t), self.light.at(t)
        if (lens, light) != self._seen_with:
            self._draw_ground(lens, light)
        self._draw_changes(self._moving(t), lens, light)
        scene: MatLike = self._canvas
        if closed := self.lid.at(t).closed:
            scene = cv2.convertScaleAbs(scene, alpha=1 - closed * (1 - COVERED_GAIN))
        return self._sensor.expose(scene, t)

    def _draw_ground(self, lens: Lens, light: Light) -> None:
        if lens != self._seen_with[0]:
            self._unlit = draw_ground(self._board_face, self._table_top, lens)
        self._ground = light_ground(self._unlit, lens, light, self._sensor.floor)
        self._canvas = self._ground.copy()
        self._seen_with, self._layers = (lens, light), {}

    def _moving(self, t: float) -> list[Moving]:
        """From the lowest to the highest."""
        tracks: list[Track[Any]]
        for tracks in (self.things, self.hands):  # type: ignore[assignment]
            tracks[:] = [track for track in tracks if track.last.present or track.settles_t > t - 5]
        half_s = self.conditions.exposure_s / 2
        moving = []
        for track in (*sorted(self.things, key=lambda thing: thing.at(t).top_mm), *self.hands):
            now, before, after = (track.at(when) for when in (t, t - half_s, t + half_s))
            if now.present:
                dx, dy = after.at_mm[0] - before.at_mm[0], after.at_mm[1] - before.at_mm[1]
                moving.append((now, (dx, dy) if before.present and after.present else (0.0, 0.0)))
        return moving

    def _draw_changes(self, moving: list[Moving], lens: Lens, light: Light) -> None:
        old = self._layers
        new = {item: old[item] if item in old else self._draw(item, lens, light) for item in moving}
        gone = [layer.rect for item in old if item not in new for layer in old[item]]
        come = [layer.rect for item in new if item not in old for layer in new[item]]
        layers = [layer for item in new for layer in new[item]]
        for rect in _in_strips(gone + come, lens.size_px):
            self._canvas[part(rect)] = self._ground[part(rect)]
            for layer in layers:
                layer.lay(self._canvas, rect)
        self._layers = new

    def _draw(self, item: Moving, lens: Lens, light: Light) -> list[Layer]:
        what, travel_mm = item
        if isinstance(what, Limb):
            return draw_limb(what, travel_mm, lens, light, self._sensor.floor)
        return draw_piece(what, travel_mm, lens, light, self._sensor.floor)


def _in_strips(rects: list[Rect], size_px: tuple[int, int], strip_px: int = 120) -> list[Rect]:
    """Covers the rectangles with at most one to each strip of the picture, so no pixel is drawn twice."""
    covering = []
    for top in range(0, size_px[1], strip_px) if rects else ():
        strip = (0, top, size_px[0], min(top + strip_px, size_px[1]))
        if parts := [shared for rect in rects if (shared := overlap(rect, strip))]:
            left, upper, right, lower = zip(*parts, strict=True)
            covering.append((min(left), min(upper), max(right), max(lower)))
    return covering
