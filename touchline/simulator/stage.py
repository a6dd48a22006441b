"""Everything on and over the table through time, and its picture at any moment."""

from dataclasses import dataclass, replace
from math import dist, exp
from random import Random
from typing import Any, NamedTuple

import cv2
import numpy as np
from cv2.typing import MatLike

from referee.board import Board
from referee.inputs import InputError
from referee.messages import Message
from touchline.simulator.conditions import Conditions
from touchline.simulator.picture import props
from touchline.simulator.picture.ground import Ground
from touchline.simulator.picture.layers import Canvas, Layer
from touchline.simulator.picture.lens import Lens
from touchline.simulator.picture.light import BodyShadow, LightField, Lighting, RoomLight, from_the_middle
from touchline.simulator.picture.metering import Metering
from touchline.simulator.picture.people import Limb, draw_limb
from touchline.simulator.picture.pieces import Placement, draw_piece
from touchline.simulator.picture.sensor import Sensor
from touchline.simulator.picture.shake import Shake
from touchline.simulator.picture.sprites import Artwork, Colour, Sprite, size_of
from touchline.simulator.tracks import Track
from vision.reports import Image

Thing = Track[Placement]
Hand = Track[Limb]

COVERED_GAIN = 0.04
"""The light that leaks past a hand over the lens."""
MOST_DEFOCUS_PX = 7
MIRRORS_A_HAND_MM = 70
"""A coin takes on the colour of a hand that is nearer than about this."""


@dataclass(frozen=True)
class Dial:
    """Something that goes from 0, off, to 1."""

    share: float = 0


class Drawn(NamedTuple):
    what: Placement | Limb
    layers: list[Layer]


class Stage:
    """Pictures must be taken in order of time. Only what has changed since the last is drawn again."""

    def __init__(self, board: Board, conditions: Conditions) -> None:
        self.board = board
        self.conditions = conditions = conditions.in_effect()
        edition = board.editions().get(conditions.edition, board) if conditions.edition else board
        is_grey = bool(board.markers) and "mono" in conditions.habits
        self.artwork = Artwork(edition, conditions.faded, is_grey)
        self.lens = Track(Lens.over(board.size_mm, conditions))
        self.light = Track(RoomLight.of(conditions))
        self.sun, self.lid, self.defocus = Track(Dial()), Track(Dial()), Track(Dial())
        self.body_shadows: list[Track[BodyShadow]] = []
        self.shake = Shake(conditions)
        self.things: list[Thing] = []
        self.hands: list[Hand] = []
        self.held: list[Thing] = []
        self.idle_hands: list[Hand] = []
        """These and the held things take no part in the play."""
        self._sensor = Sensor(conditions)
        self._metering = Metering()
        self._field = LightField(conditions, self._sensor.floor)
        table_top = props.table_top(Random(f"table {conditions.seed}"))
        self._ground = Ground(self.artwork.ground(1.3 * self.lens.last.px_per_mm), table_top)
        self._drawn_through: Lens | None = None
        self._canvas = Canvas(table_top)
        self._lit = np.zeros((*conditions.size_px[::-1], 3), np.uint8)
        self._drawn: dict[Thing | Hand, Drawn] = {}

    @property
    def rests_t(self) -> float:
        """When the last piece or playing hand that is scripted stops."""
        tracks: list[Thing | Hand] = [*self.things, *self.hands]
        return max((track.settles_t for track in tracks), default=0)

    def sprite(self, kind: str, nth: int = 0) -> Sprite:
        """A piece of the board's, by its `nth` sample, or a stray."""
        draw = Random(f"{kind} {nth} {self.conditions.seed}")
        piece = self.artwork.piece(kind)
        if piece and piece.samples:
            return self.artwork.sprite(piece, nth)
        if piece and "coin" in self.conditions.habits:
            return props.polished_coin(size_of(piece)[0], draw)
        if piece:
            return props.disc(self.conditions.disc, size_of(piece)[0], draw)
        if kind in props.STRAYS:
            return props.STRAYS[kind](draw)
        cause = Message("no_piece_to_simulate", "has no piece %(kind)s to simulate", {"kind": kind})
        raise InputError(cause, self.board.path)

    def picture(self, t: float) -> Image:
        if "slow" in self.conditions.habits:
            earlier = self._scene(t - 0.5 / self.conditions.fps).copy()
            scene = cv2.addWeighted(earlier, 0.5, self._scene(t), 0.5, 0)
        else:
            scene = self._scene(t)
        scene = self.shake.apply(scene, t)
        if blur_px := round(self.defocus.at(t).share * MOST_DEFOCUS_PX / 2):
            scene = cv2.blur(scene, (2 * blur_px + 1, 2 * blur_px + 1))
        if closed := self.lid.at(t).share:
            scene = cv2.convertScaleAbs(scene, alpha=1 - closed * (1 - COVERED_GAIN))
        if "webcam" in self.conditions.habits:
            self._metering.measure(scene, t)
        return self._sensor.expose(scene, t)

    def _scene(self, t: float) -> MatLike:
        """Lit, as a still and perfect camera would see it. Valid until the next call."""
        lens, light = self.lens.at(t), self.light.at(t)
        if moved := lens != self._drawn_through:
            self._canvas, self._drawn_through, self._drawn = Canvas(self._ground.draw(lens)), lens, {}
        changed = self._canvas.show(self._layers(t, lens, light))
        shadows = tuple(shadow.at(t) for shadow in self.body_shadows)
        relit = self._field.update(Lighting(light, self.sun.at(t).share, shadows, self._metering.gain))
        for rect in [(0, 0, *lens.size_px)] if moved or relit else changed:
            self._field.light(self._canvas.picture, rect, self._lit)
        return self._lit

    def _layers(self, t: float, lens: Lens, light: RoomLight) -> list[Layer]:
        """From the lowest up."""
        for cast in (self.things, self.hands, self.idle_hands):
            _drop_the_departed(cast, t)
        things = sorted(self.things, key=lambda thing: (thing.is_changing(t), thing.at(t).top_mm))
        flat = [hand for hand in self.idle_hands if hand.last.shape == "flat"]
        raised = [hand for hand in self.idle_hands if hand not in flat]
        tracks: list[Thing | Hand] = [*things, *flat, *self.hands, *self.held, *raised]
        self._drawn = {track: self._draw(track, t, lens, light) for track in tracks}
        return [layer for drawn in self._drawn.values() for layer in drawn.layers]

    def _sheen(self, coin: Placement, t: float, lens: Lens, light: RoomLight) -> Colour:
        """Metal is bright where it mirrors the lamp, dark elsewhere, and takes a near hand's colour."""
        place = from_the_middle(lens.project([coin.at_mm]), lens.size_px)[0]
        sheen = np.full(3, 0.45 + 1.1 * exp(-((dist(place, light.glare_at) / 0.4) ** 2)))
        for hand in (*self.hands, *self.idle_hands):
            if (limb := hand.at(t)).present:
                share = 0.8 * exp(-((dist(limb.at_mm, coin.at_mm) / MIRRORS_A_HAND_MM) ** 2))
                sheen += share * (np.array(limb.person.skin) / 300 - sheen)
        blue, green, red = sheen.round(2).tolist()
        return blue, green, red

    def _draw(self, track: Thing | Hand, t: float, lens: Lens, light: RoomLight) -> Drawn:
        what, last = track.at(t), self._drawn.get(track)
        if isinstance(what, Placement) and what.sprite.polished:
            what = replace(what, sheen=self._sheen(what, t, lens, light))
        if last and (last.what is what or last.what == what):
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
            return Drawn(what, draw_limb(what, travel_mm, lens, light))
        return Drawn(what, draw_piece(what, travel_mm, lens, light))


def _drop_the_departed(tracks: list[Track[Any]], t: float) -> None:
    tracks[:] = [track for track in tracks if track.last.present or track.settles_t > t]
