"""What goes on beside the play: idle hands, leaning bodies, clouds and a hunting focus.

Each is a generator that scripts its next few moments and yields the time up to which it has got.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import dist
from random import Random

import numpy as np

from referee.geometry import Point, Side
from touchline.simulator.handling import HOVER_MM, OUT_OF_SIGHT_MM, SEATS, heading, travel_s
from touchline.simulator.picture.light import BodyShadow
from touchline.simulator.picture.people import Limb, Person, Shape
from touchline.simulator.stage import Hand, Stage
from touchline.simulator.tracks import Track, ahead

Routine = Iterator[float]

GLANCE_S = 0.5
"""How often someone who holds still checks that no piece lies under their hand."""
HAND_REACH_MM = 62
"""From the line of a flat hand and its arm to the furthest thing that they hide."""


def clouds(stage: Stage, draw: Random) -> Routine:
    t, sunny = 0.0, draw.random() < 0.7
    stage.sun.set(-1, replace(stage.sun.last, share=float(sunny)))
    while True:
        t += draw.uniform(3, 12) if sunny else draw.uniform(1, 6)
        seconds, sunny = draw.uniform(0.4, 2.5), not sunny
        stage.sun.glide(t, seconds, share=draw.uniform(0.7, 1) if sunny else draw.uniform(0, 0.25))
        yield (t := t + seconds)


def leaning(stage: Stage, draw: Random) -> Routine:
    shadow = Track(BodyShadow(radius=draw.uniform(0.3, 0.55)))
    stage.body_shadows.append(shadow)
    t = 0.0
    while True:
        t += draw.uniform(0.5, 5)
        way_deg = draw.uniform(0, 360)
        upright = ahead((0, 0), way_deg, 1.2)
        shadow.set(t, replace(shadow.last, at=upright))
        for _ in range(draw.randint(1, 3)):
            seconds, at = (
                draw.uniform(0.5, 1.2),
                ahead((0, 0), way_deg + draw.uniform(-40, 40), draw.random() * 0.6),
            )
            shadow.glide(t, seconds, at=at, depth=draw.uniform(0.25, 0.5))
            t += seconds + draw.uniform(0.3, 2)
        shadow.glide(t, 0.8, at=upright, depth=0)
        yield (t := t + 0.8)


def focus_hunting(stage: Stage, draw: Random) -> Routine:
    t = 0.0
    while True:
        t += draw.uniform(8, 40)
        for share in (draw.uniform(0.5, 1), 0):
            stage.defocus.glide(t, 0.25, share=share)
            t += 0.25
        yield t


def pointing(stage: Stage, person: Person, side: Side, draw: Random) -> Routine:
    """A finger wanders over the board, and points at the pieces too."""
    width, height = stage.board.size_mm
    t = draw.uniform(1, 4)
    while True:
        yield t
        hand = None
        for _ in range(draw.randint(2, 6)):
            at_mm = draw.uniform(0, width), draw.uniform(0, height)
            if draw.random() < 0.25:
                at_mm = draw.choice(_pieces_mm(stage, t) or [at_mm])
            hand = hand or _idle_hand(stage, person, "point", at_mm, _from_seat_deg(stage, at_mm, side), t)
            t = _glide(hand, t, at_mm, draw.uniform(20, 70), slowness=draw.uniform(1.2, 2.5))
            yield (t := t + draw.uniform(0.1, 0.9))
        assert hand
        t = _leave(stage, hand, t) + draw.uniform(0.5, 5)


def steadying(stage: Stage, person: Person, draw: Random) -> Routine:
    """A flat hand lies on the board's edge, and makes way for a piece."""
    width, height = stage.board.size_mm
    t = draw.uniform(1, 3)
    while True:
        yield t
        inwards_mm, x, y = draw.uniform(25, 70), draw.uniform(0, width), draw.uniform(0, height)
        edges = ((x, height), 90), ((x, height), 90), ((x, 0), 270), ((0, y), 180), ((width, y), 0)
        edge_mm, outwards_deg = draw.choice(edges)
        at_mm, from_deg = ahead(edge_mm, outwards_deg, -inwards_mm), outwards_deg + draw.uniform(-35, 35)
        arm = [ahead(at_mm, from_deg, mm) for mm in range(40, 400, 30)]
        if covers_a_piece(stage, t, arm, HAND_REACH_MM):
            t += GLANCE_S / 5
            continue
        hand = _idle_hand(stage, person, "flat", at_mm, from_deg, t)
        t = _glide(hand, t, at_mm, 4)
        for _ in range(draw.randint(6, 20)):
            yield t
            if covers_a_piece(stage, t, arm, HAND_REACH_MM):
                break
            t += GLANCE_S
        t = _leave(stage, hand, t) + draw.uniform(0.3, 3)


def _pieces_mm(stage: Stage, t: float) -> list[Point]:
    return [pose.at_mm for thing in stage.things if (pose := thing.at(t)).present]


def covers_a_piece(stage: Stage, t: float, points_mm: Sequence[Point], within_mm: float) -> bool:
    """Now, or within the next glance."""
    pieces = np.reshape([*_pieces_mm(stage, t), *_pieces_mm(stage, t + GLANCE_S)], (-1, 1, 2))
    return bool((np.linalg.norm(pieces - points_mm, axis=2) < within_mm).any())


def _from_seat_deg(stage: Stage, at_mm: Point, side: Side) -> float:
    (x, y), (width, height) = SEATS[side], stage.board.size_mm
    return heading(at_mm, (x * width, (y if side == "home" else 1 - y) * height))


def _idle_hand(stage: Stage, person: Person, shape: Shape, to_mm: Point, from_deg: float, t: float) -> Hand:
    start = stage.lens.at(t).beyond_edge(to_mm, from_deg, OUT_OF_SIGHT_MM)
    hand = Track(Limb(person, shape, start, from_deg, HOVER_MM, present=False))
    hand.set(t, replace(hand.last, present=True))
    stage.idle_hands.append(hand)
    return hand


def _glide(hand: Hand, t: float, to_mm: Point, lift_mm: float, slowness: float = 1.3) -> float:
    seconds = slowness * travel_s(dist(hand.last.at_mm, to_mm))
    hand.glide(t, seconds, at_mm=to_mm, lift_mm=lift_mm)
    return t + seconds


def _leave(stage: Stage, hand: Hand, t: float) -> float:
    away = stage.lens.at(t).beyond_edge(hand.last.at_mm, hand.last.heading_deg, OUT_OF_SIGHT_MM)
    t = _glide(hand, t, away, HOVER_MM)
    hand.set(t, replace(hand.last, present=False))
    return t
