"""The cards that the players hold in their hands."""

from collections.abc import Sequence
from math import dist
from random import Random

import cv2
import numpy as np

from referee.geometry import Point, Side
from touchline.simulator.bystanders import GLANCE_S, Routine, covers_a_piece
from touchline.simulator.handling import OUT_OF_SIGHT_MM
from touchline.simulator.picture.people import Limb, Person
from touchline.simulator.picture.pieces import Placement
from touchline.simulator.picture.sprites import Sprite
from touchline.simulator.stage import Stage
from touchline.simulator.tracks import Track, ahead

FAN_LIFT_MM = 50
TRIES = 30


def fan_of(cards: Sequence[Sprite]) -> Sprite:
    """Cards spread about their bottom edge, as one picture."""
    width_mm, height_mm = cards[0].size_mm
    size_mm = 1.5 * height_mm + width_mm, 1.45 * height_mm
    px_per_mm = cards[0].face.shape[0] / height_mm
    size_px = round(size_mm[0] * px_per_mm), round(size_mm[1] * px_per_mm)
    fan = np.zeros((*size_px[::-1], 4), np.uint8)
    for card, angle_deg in zip(cards, np.linspace(38, -38, len(cards)), strict=True):
        pivot = card.face.shape[1] / 2, 1.1 * card.face.shape[0]
        move = cv2.getRotationMatrix2D(pivot, float(angle_deg), 1)
        move[:, 2] += np.subtract((size_px[0] / 2, 0.85 * size_px[1]), pivot)
        opaque = cv2.cvtColor(card.face, cv2.COLOR_BGR2BGRA)
        cv2.warpAffine(opaque, move, size_px, fan, borderMode=cv2.BORDER_TRANSPARENT)
    return Sprite(fan, size_mm, 0, round=False)


def holding(
    stage: Stage, person: Person, side: Side, fan: Sprite, places: Sequence[Point], draw: Random
) -> Routine:
    """A fan of cards is held at the edge of the picture, and hides neither a piece nor any of `places`."""
    width, height = stage.board.size_mm
    from_deg = (90 if side == "home" else 270) + draw.uniform(10, 50)
    reach_mm = max(fan.size_mm) / 2
    corner_mm = (0.1 * width, height) if side == "home" else (0.9 * width, 0)
    start = stage.lens.last.beyond_edge(corner_mm, from_deg, 2 * OUT_OF_SIGHT_MM)
    cards = Track(Placement(fan, start, from_deg - 90, FAN_LIFT_MM))
    hand = Track(Limb(person, "pinch", ahead(start, from_deg, 0.4 * reach_mm), from_deg, FAN_LIFT_MM + 2))
    stage.held.append(cards)
    stage.idle_hands.append(hand)
    t = 0.0
    while True:
        yield t
        hides_mm = ahead(corner_mm, draw.uniform(0, 360), draw.uniform(0, 25))
        for _ in range(TRIES):
            clear = all(dist(hides_mm, place) > 0.6 * reach_mm for place in places)
            if clear and not covers_a_piece(stage, t, [hides_mm], reach_mm + 10):
                break
            hides_mm = ahead(hides_mm, from_deg, 8)
        at_mm, seconds = stage.lens.at(t).above(hides_mm, FAN_LIFT_MM), draw.uniform(0.4, 0.9)
        cards.glide(t, seconds, at_mm=at_mm, angle_deg=from_deg - 90 + draw.uniform(-20, 20))
        hand.glide(t, seconds, at_mm=ahead(at_mm, from_deg, 0.4 * reach_mm))
        t += seconds
        for _ in range(draw.randint(1, 8)):
            yield t
            if covers_a_piece(stage, t, [hides_mm], reach_mm + 10):
                break
            t += GLANCE_S
