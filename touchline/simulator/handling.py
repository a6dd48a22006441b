"""Scripts what hands do to any piece.

A verb lays movements on the stage from `t` onwards and moves `t` past them. Lengths are the board's
millimetres.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from math import atan2, cos, degrees, dist, pi
from random import Random
from typing import Any

from referee.geometry import SIDES, Point, Side, inside
from touchline.simulator.picture.people import Limb, Person, Shape
from touchline.simulator.picture.pieces import Placement
from touchline.simulator.picture.sprites import Sprite
from touchline.simulator.stage import Hand, Stage, Thing
from touchline.simulator.tracks import Track, ahead, between, sliding

HOVER_MM = 45
CARRY_MM = 14
TURN_OVER_S = 0.3
OUT_OF_SIGHT_MM = 70
"""Hands come from and go to this far beyond the picture, shadow and all."""
SLIP_RATE = 0.5
SLIP_MM = (1, 6)
SEATS = {"home": (0.05, 1.9), "away": (0.95, 1.9)}
"""Where the players' shoulders are, in board widths and heights."""


def heading(start: Point, end: Point) -> float:
    return degrees(atan2(end[1] - start[1], end[0] - start[0]))


def travel_s(mm: float) -> float:
    """How long a brisk hand takes."""
    return 0.2 + mm / 1600


class Handling(ABC):
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.habits = stage.conditions.habits
        self.t = 0.0
        self.draw = Random(f"script {stage.conditions.seed}")
        self.people = {side: Person.random(self.draw) for side in SIDES}

    @property
    @abstractmethod
    def mover(self) -> Side:
        """Whose hand it is, where a verb is given no side."""

    def touch_table(self, holding: Thing | None = None) -> None:
        """A hand lands, which may sway the stand and drag the paper."""
        self.stage.shake.touch(self.t)
        lens = self.stage.lens
        on_paper = holding is None or inside(holding.last.at_mm, (0, 0, *self.stage.board.size_mm))
        if "slip" in self.habits and on_paper and lens.settles_t <= self.t and self.draw.random() < SLIP_RATE:
            shift_mm, turn_deg = lens.last.board_shift_mm, lens.last.board_turn_deg
            way_deg = heading(shift_mm, self.near((0, 0), 20))
            to_mm = ahead(shift_mm, way_deg, self.draw.uniform(*SLIP_MM))
            self.slide_board(to_mm, turn_deg + self.draw.uniform(-0.4, 0.4), self.draw.uniform(0.1, 0.25))

    def slide_board(self, shift_mm: Point, turn_deg: float, seconds: float) -> None:
        """To this place on the table, without waiting. What lies beside the board stays where it is."""
        lens, board = self.stage.lens, (0, 0, *self.stage.board.size_mm)
        before = lens.at(self.t)
        lens.glide(self.t, seconds, sliding, board_shift_mm=shift_mm, board_turn_deg=turn_deg)

        def left_behind(pose: Placement, start_t: float, share: float) -> Placement:
            now = lens.at(start_t + share * seconds)
            angle_deg = pose.angle_deg + before.board_turn_deg - now.board_turn_deg
            return replace(pose, at_mm=now.from_table(before.to_table(pose.at_mm)), angle_deg=angle_deg)

        for thing in self.stage.things:
            if thing.last.present and thing.settles_t <= self.t and not inside(thing.last.at_mm, board):
                thing.follow(self.t, seconds, partial(left_behind, thing.last, self.t))

    def wait(self, seconds: float) -> None:
        self.t += seconds

    @contextmanager
    def meanwhile(self, after_s: float = 0) -> Iterator[None]:
        """What is scripted inside begins after `after_s` and overlaps what is scripted next."""
        start = self.t
        self.t += after_s
        yield
        self.t = start

    def at_once(self, verbs: Iterable[Callable[[], object]], apart_s: float) -> None:
        """Starts them all within `apart_s`, and waits for the last."""
        ends = [self.t]
        for verb in verbs:
            with self.meanwhile(self.draw.uniform(0, apart_s)):
                verb()
                ends.append(self.t)
        self.t = max(ends)

    def near(self, at_mm: Point, within_mm: float) -> Point:
        return ahead(at_mm, self.draw.uniform(0, 360), within_mm * self.draw.random() ** 0.5)

    def seat_deg(self, at_mm: Point, side: Side | None = None) -> float:
        """The way from a place to a player's shoulder; by default the attacker's."""
        (x, y), (width, height) = SEATS[side or self.mover], self.stage.board.size_mm
        return heading(at_mm, (x * width, y * height)) + self.draw.uniform(-15, 15)

    def outside(self, at_mm: Point, heading_deg: float, margin_mm: float = OUT_OF_SIGHT_MM) -> Point:
        return self.stage.lens.at(self.t).beyond_edge(at_mm, heading_deg, margin_mm)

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
        person = self.people[side or self.mover]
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

    def lying(self, pose: Placement) -> Thing:
        """Something that has been there all along."""
        self.stage.things.append(thing := Track(pose))
        return thing

    def grip_mm(self, pose: Placement, from_deg: float) -> Point:
        """A small piece is held by its middle, a large one by its edge."""
        return ahead(pose.at_mm, from_deg, max(min(pose.sprite.size_mm) / 2 - 8, 0))

    def bring(
        self, pose: Placement, side: Side | None = None, thing: Thing | None = None
    ) -> tuple[Thing, float]:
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
        self.stage.shake.touch(self.t)
        return thing, self._let_go(hand)

    def move(
        self,
        thing: Thing,
        *stops_mm: Point,
        side: Side | None = None,
        slide: bool = False,
        face: Sprite | None = None,
    ) -> float:
        """Takes a piece to each stop, not letting go until the last. Gives the time of letting go."""
        pose = replace(thing.last, sprite=face or thing.last.sprite)
        if not pose.present or not self.stage.lens.at(self.t).sees([pose.at_mm], 20)[0]:
            return self.bring(replace(pose, at_mm=stops_mm[-1], lift_mm=0), side, thing)[1]
        if "slide" in self.habits and pose.sprite is thing.last.sprite:
            on_the_way = between(pose.at_mm, stops_mm[0], self.draw.uniform(0.3, 0.7))
            slide, stops_mm = True, (self.near(on_the_way, 10), *stops_mm)
        hand = self.reach(pose.at_mm, "point" if slide else "pinch", side, lift_mm=pose.top_mm + 2)
        self.wait(self.draw.uniform(0.08, 0.16))
        thing.set(self.t, pose)
        self.touch_table(thing)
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

    def turn_over(self, thing: Thing, face: Sprite, side: Side | None = None) -> float:
        """Gives the time at which the new face lies flat."""
        down = thing.last
        up = replace(down, sprite=face)
        from_deg = self.seat_deg(down.at_mm, side)
        hand = self.reach(self.grip_mm(down, from_deg), side=side, from_deg=from_deg, lift_mm=3)

        def turning(share: float) -> Placement:
            squash = max(abs(cos(pi * share)), 0.05)
            return replace(down if share < 0.5 else up, squash=squash, lift_mm=20 * (1 - squash))

        thing.follow(self.t, TURN_OVER_S, turning)
        self.move_hand(hand, hand.last.at_mm, 25, TURN_OVER_S / 2)
        self.move_hand(hand, hand.last.at_mm, 3, TURN_OVER_S / 2)
        turned_t = self.t
        self.withdraw(hand)
        return turned_t


def _raised(flat: Any, share: float, arc_mm: float) -> Any:
    return replace(flat, lift_mm=flat.lift_mm + 4 * share * (1 - share) * arc_mm)
