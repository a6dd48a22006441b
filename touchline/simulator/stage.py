"""Everything on and over the table through time, and its picture at any moment."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import cv2

from referee.board import Board
from referee.inputs import InputError
from referee.messages import Message
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture import props
from touchline.simulator.picture.ground import draw_ground, light_ground
from touchline.simulator.picture.layers import Canvas, Layer
from touchline.simulator.picture.lens import Lens
from touchline.simulator.picture.light import Light
from touchline.simulator.picture.people import Limb, draw_limb
from touchline.simulator.picture.pieces import Pose, draw_piece
from touchline.simulator.picture.sensor import Sensor
from touchline.simulator.picture.sprites import Artwork, Sprite, size_of
from touchline.simulator.tracks import Track
from vision.reports import Image

Thing = Track[Pose]
Hand = Track[Limb]

COVERED_GAIN = 0.04
"""The light that leaks past a hand over the lens."""


@dataclass(frozen=True)
class Lid:
    closed: float = 0


class Drawn(NamedTuple):
    what: Pose | Limb
    layers: list[Layer]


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
        self._unlit = self._board_face
        self._canvas = Canvas(self._unlit)
        self._drawn: dict[Thing | Hand, Drawn] = {}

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
        self.things[:], self.hands[:] = _still_to_be_seen(self.things, t), _still_to_be_seen(self.hands, t)
        lens, light = self.lens.at(t), self.light.at(t)
        if (lens, light) != self._seen_with:
            if lens != self._seen_with[0]:
                self._unlit = draw_ground(self._board_face, self._table_top, lens)
            self._canvas = Canvas(light_ground(self._unlit, lens, light, self._sensor.floor))
            self._seen_with, self._drawn = (lens, light), {}
        resting = [thing for thing in self.things if not thing.is_changing(t)]
        resting.sort(key=lambda thing: thing.at(t).top_mm)
        moving = [thing for thing in self.things if thing not in resting]
        drawn, self._drawn = self._drawn, {}
        tracks: list[Thing | Hand] = [*self.things, *self.hands]
        for track in tracks:
            self._drawn[track] = self._draw(track, t, drawn.get(track), lens, light)
        scene = self._canvas.show(self._layers(resting), self._layers([*moving, *self.hands]))
        if closed := self.lid.at(t).closed:
            scene = cv2.convertScaleAbs(scene, alpha=1 - closed * (1 - COVERED_GAIN))
        return self._sensor.expose(scene, t)

    def _layers(self, tracks: Sequence[Thing | Hand]) -> list[Layer]:
        return [layer for track in tracks for layer in self._drawn[track].layers]

    def _draw(self, track: Thing | Hand, t: float, last: Drawn | None, lens: Lens, light: Light) -> Drawn:
        what = track.at(t)
        if last and last.what is what:
            return last
        if not what.present:
            return Drawn(what, [])
        travel_mm = 0.0, 0.0
        if track.is_changing(t):
            half_s = self.conditions.exposure_s / 2
            ends = track.at(t - half_s), track.at(t + half_s)
            (x0, y0), (x1, y1) = (end.at_mm if end.present else what.at_mm for end in ends)
            travel_mm = x1 - x0, y1 - y0
        if isinstance(what, Limb):
            return Drawn(what, draw_limb(what, travel_mm, lens, light, self._sensor.floor))
        return Drawn(what, draw_piece(what, travel_mm, lens, light, self._sensor.floor))


def _still_to_be_seen(tracks: list[Track[Any]], t: float) -> list[Track[Any]]:
    return [track for track in tracks if track.last.present or track.settles_t > t]
