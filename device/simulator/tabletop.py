"""Scripts life at a table: what hands do to any piece, and the mishaps that both games share.

A verb lays movements on the stage from `t` onwards and moves `t` past them. Nothing is drawn until
`frames` is read. Lengths are the board's millimetres.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import atan2, degrees, dist
from random import Random
from typing import Any, Generic

from device.simulator.conditions import Conditions
from device.simulator.picture.people import Limb, Person, Shape
from device.simulator.picture.pieces import Pose
from device.simulator.stage import Hand, Stage, Thing
from device.simulator.tracks import Track, ahead, sliding
from referee.board import Board
from referee.game import S
from referee.geometry import SIDES, Point, Side
from referee.inputs import Json
from referee.match import Match, Ruling
from vision.reports import Frame

HOVER_MM = 45
CARRY_MM = 14
HEAD_MM = 150
OUT_OF_SIGHT_MM = 70
"""Hands come from and go to this far beyond the picture, shadow and all."""
SEATS = {"home": (0.05, 1.9), "away": (0.95, 1.9)}
"""Where the players' shoulders are, in board widths and heights."""


@dataclass(frozen=True)
class Play:
    """What truly happened, and when it was there to be seen."""

    t: float
    ruling: Ruling[Any]
    tapped: bool = False
    """The board gives the camera no way to see it, so the players tap it in."""
    implied: bool = False
    """It shows only in that play goes on."""


def heading(start: Point, end: Point) -> float:
    return degrees(atan2(end[1] - start[1], end[0] - start[0]))


def travel_s(mm: float) -> float:
    """How long a brisk hand takes."""
    return 0.2 + mm / 1600


class Tabletop(ABC, Generic[S]):
    ball: Thing

    def __init__(self, board: Board, conditions: Conditions, match: Match[S]) -> None:
        self.stage = Stage(board, conditions)
        self.match = match
        """The truth, as far as the script has got."""
        self.plays: list[Play] = []
        self.t = 0.0
        self.draw = Random(f"script {conditions.seed}")
        self.people = {side: Person.random(self.draw) for side in SIDES}
        self.pieces: dict[str, Thing] = {}
        """Those of which there is one, by kind."""
        self._frame_number = 0
        self._losses = Random(f"dropped {conditions.seed}")
        self._connected = Track(True)

    @abstractmethod
    def ball_place(self) -> Point:
        """Where the match has the ball."""

    @abstractmethod
    def tidy(self) -> None:
        """Puts whatever is out of place where the match has it."""

    def frames(self) -> Iterator[Frame]:
        """The frames not yet taken, as far as the script has got."""
        conditions = self.stage.conditions
        while (t := self._frame_number / conditions.fps) < self.t:
            self._frame_number += 1
            if self._losses.random() >= conditions.dropped and self._connected.at(t):
                yield Frame(self.stage.picture(t), t)

    def record(self, action: Json, t: float, tapped: bool = False, implied: bool = False) -> None:
        """Enters a play in the true match, unless the rules refuse it."""
        ruling = self.match.play(action)
        if not ruling.refused:
            self.match = ruling.match
            self.plays.append(Play(t, ruling, tapped, implied))

    def wait(self, seconds: float) -> None:
        self.t += seconds

    @contextmanager
    def meanwhile(self, after_s: float = 0) -> Iterator[None]:
        """What is scripted inside begins after `after_s` and overlaps what is scripted next."""
        start = self.t
        self.t += after_s
        yield
        self.t = start

    def near(self, at_mm: Point, within_mm: float) -> Point:
        return ahead(at_mm, self.draw.uniform(0, 360), within_mm * self.draw.random() ** 0.5)

    # Hands

    def seat_deg(self, at_mm: Point, side: Side | None = None) -> float:
        """The way from a place to a player's shoulder; by default the attacker's."""
        (x, y), (width, height) = SEATS[side or self.match.state.attacker], self.stage.board.size_mm
        return heading(at_mm, (x * width, y * height)) + self.draw.uniform(-15, 15)

    def outside(self, at_mm: Point, heading_deg: float, margin_mm: float = OUT_OF_SIGHT_MM) -> Point:
        return ahead(at_mm, heading_deg, self.stage.lens.at(self.t).to_edge_mm(at_mm, heading_deg, margin_mm))

    def reach(
        self,
        at_mm: Point,
        shape: Shape = "pinch",
        side: Side | None = None,
        from_deg: float | None = None,
        lift_mm: float = 8,
    ) -> Hand:
        """A hand comes in from outside the picture."""
        from_deg = self.seat_deg(at_mm, side) if from_deg is None else from_deg
        start = self.outside(at_mm, from_deg, OUT_OF_SIGHT_MM * (3 if shape == "head" else 1))
        person = self.people[side or self.match.state.attacker]
        hand = Track(Limb(person, shape, start, from_deg, max(lift_mm, HOVER_MM), present=False))
        hand.set(self.t, replace(hand.last, present=True))
        self.stage.hands.append(hand)
        self.move_hand(hand, at_mm, lift_mm)
        return hand

    def move_hand(self, hand: Hand, to_mm: Point, lift_mm: float, seconds: float | None = None) -> None:
        seconds = seconds or travel_s(dist(hand.last.at_mm, to_mm))
        hand.glide(self.t, seconds, at_mm=to_mm, lift_mm=lift_mm)
        self.t += seconds

    def withdraw(self, hand: Hand, holding: Thing | None = None) -> None:
        limb, start = hand.last, self.t
        away = self.outside(
            limb.at_mm, limb.heading_deg, OUT_OF_SIGHT_MM * (3 if limb.shape == "head" else 1)
        )
        self.move_hand(hand, away, max(limb.lift_mm, HOVER_MM))
        hand.set(self.t, replace(hand.last, present=False))
        if holding:
            to_mm = ahead(holding.last.at_mm, limb.heading_deg, dist(limb.at_mm, away))
            holding.glide(start, self.t - start, at_mm=to_mm, lift_mm=HOVER_MM - 8)
            holding.set(self.t, replace(holding.last, present=False))

    # Any piece

    def lying(self, pose: Pose) -> Thing:
        """Something that has been there all along."""
        self.stage.things.append(thing := Track(pose))
        return thing

    def grip_mm(self, pose: Pose, from_deg: float) -> Point:
        """A chip is held by its middle, a card by its edge."""
        return ahead(pose.at_mm, from_deg, max(min(pose.sprite.size_mm) / 2 - 8, 0))

    def bring(self, pose: Pose, side: Side | None = None, thing: Thing | None = None) -> tuple[Thing, float]:
        """Carries something in and puts it down. Also gives the time at which it is let go."""
        start, from_deg = self.t, self.seat_deg(pose.at_mm, side)
        grip = self.grip_mm(pose, from_deg)
        hand = self.reach(grip, side=side, from_deg=from_deg, lift_mm=pose.top_mm + 2)
        held_at = ahead(pose.at_mm, from_deg, dist(grip, hand.at(start).at_mm))
        held = replace(pose, at_mm=held_at, lift_mm=HOVER_MM - 8, present=True)
        thing = thing or self.lying(replace(held, present=False))
        if thing not in self.stage.things:
            self.stage.things.append(thing)
        thing.set(start, held)
        thing.glide(start, self.t - start, at_mm=pose.at_mm, lift_mm=0)
        return thing, self._let_go(hand)

    def move(self, thing: Thing, *stops_mm: Point, side: Side | None = None, slide: bool = False) -> float:
        """Takes a piece to each stop, not letting go until the last. Gives the time of letting go."""
        pose = thing.last
        if not pose.present or not self.stage.lens.at(self.t).sees([pose.at_mm], 20)[0]:
            return self.bring(replace(pose, at_mm=stops_mm[-1], lift_mm=0), side, thing)[1]
        hand = self.reach(pose.at_mm, "point" if slide else "pinch", side, lift_mm=pose.top_mm + 2)
        self.wait(self.draw.uniform(0.08, 0.16))
        for n, stop in enumerate(stops_mm):
            self.wait(self.draw.uniform(0.4, 0.9) if n else 0)
            self.take_along(hand, thing, stop, 0 if slide else CARRY_MM)
        return self._let_go(hand)

    def take_along(self, hand: Hand, thing: Thing, to_mm: Point, arc_mm: float) -> None:
        """Moves hand and piece together, in an arc of this height."""
        seconds = 1.3 * travel_s(dist(thing.last.at_mm, to_mm))
        tracks: tuple[Track[Any], ...] = (hand, thing)
        for track in tracks:
            flat = Track(track.last)
            flat.glide(0, 1, at_mm=to_mm)
            track.follow(self.t, seconds, lambda share, flat=flat: _raised(flat.at(share), share, arc_mm))  # type: ignore[misc]
        self.t += seconds

    def _let_go(self, hand: Hand) -> float:
        self.wait(self.draw.uniform(0.08, 0.2))
        let_go_t = self.t
        self.withdraw(hand)
        return let_go_t

    def take(self, thing: Thing, side: Side | None = None) -> None:
        """Takes something off the table."""
        pose = thing.last
        from_deg = self.seat_deg(pose.at_mm, side)
        hand = self.reach(self.grip_mm(pose, from_deg), side=side, from_deg=from_deg, lift_mm=pose.top_mm + 2)
        self.wait(0.1)
        self.withdraw(hand, thing)

    def is_at(self, thing: Thing, at_mm: Point, within_mm: float) -> bool:
        return thing.last.present and dist(thing.last.at_mm, at_mm) <= within_mm

    def put_back(self, off_mm: Point = (0, 0)) -> None:
        """Carries the ball to where the match has it."""
        x, y = self.ball_place()
        self.move(self.ball, (x + off_mm[0], y + off_mm[1]))

    # Mishaps

    def cover(self, at_mm: Point, seconds: float) -> None:
        """A wrist hides the place."""
        from_deg = self.seat_deg(at_mm)
        person = self.people[self.match.state.attacker]
        wrist = self.stage.lens.at(self.t).above(at_mm, HOVER_MM + 25)
        aside = ahead(wrist, from_deg + (90 if person.left_handed else -90), 17 * person.size)
        hand = self.reach(ahead(aside, from_deg, -120 * person.size), "flat", None, from_deg, HOVER_MM)
        self._linger(hand, seconds)

    def lean(self, at_mm: Point, seconds: float) -> None:
        """A head hides the place."""
        crown = self.stage.lens.at(self.t).above(at_mm, HEAD_MM)
        self._linger(self.reach(crown, "head", lift_mm=HEAD_MM), seconds)

    def _linger(self, hand: Hand, seconds: float) -> None:
        self.move_hand(hand, self.near(hand.last.at_mm, 4), hand.last.lift_mm, seconds)
        self.withdraw(hand)

    def drop(self, at_mm: Point, kind: str = "eraser") -> Thing:
        """Leaves an `eraser`, a `sweet` or a second piece of some kind on the board."""
        return self.bring(Pose(self.stage.sprite(kind), at_mm, self.draw.uniform(0, 360)))[0]

    def knock(self, degrees: float = 1.5) -> None:
        """The camera swings, and settles looking this far to one side."""
        lens = self.stage.lens.at(self.t)
        way = heading(lens.nod_deg, self.near((0, 0), degrees))
        for swing, seconds in ((1.6, 0.07), (0.7, 0.1), (1, 0.1)):
            self.stage.lens.glide(self.t, seconds, nod_deg=ahead(lens.nod_deg, way, swing * degrees))
            self.wait(seconds)

    def bump(self, by_mm: Point = (15, 8), turn_deg: float = 3, seconds: float = 0.2) -> None:
        """The board slides on the table, with all that lies on it."""
        lens = self.stage.lens.at(self.t)
        shift = lens.board_shift_mm[0] + by_mm[0], lens.board_shift_mm[1] + by_mm[1]
        turn = lens.board_turn_deg + turn_deg
        self.stage.lens.glide(self.t, seconds, sliding, board_shift_mm=shift, board_turn_deg=turn)
        self.wait(seconds)

    def turn_board(self) -> None:
        self.bump((0, 0), 180, 1.2)

    def lamp(
        self, brightness: float | None = None, warmth: float | None = None, seconds: float = 0.1
    ) -> None:
        """A switch, or with more `seconds` a cloud."""
        changes = {"brightness": brightness, "warmth": warmth}
        self.stage.light.glide(self.t, seconds, **{k: v for k, v in changes.items() if v is not None})
        self.wait(seconds)

    def cover_lens(self, seconds: float) -> None:
        for closed, held_s in ((1, seconds), (0, 0)):
            self.stage.lid.glide(self.t, 0.1, closed=closed)
            self.wait(0.1 + held_s)

    def drop_out(self, seconds: float) -> None:
        """No frames arrive."""
        self._connected.set(self.t, False)
        self.wait(seconds)
        self._connected.set(self.t, True)


def _raised(flat: Any, share: float, arc_mm: float) -> Any:
    return replace(flat, lift_mm=flat.lift_mm + 4 * share * (1 - share) * arc_mm)
