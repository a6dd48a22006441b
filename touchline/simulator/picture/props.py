"""Things that no board file has a sample of: coins, buttons, counters, erasers, sweets and the table."""

from random import Random

import cv2
import numpy as np
from cv2.typing import MatLike

from referee.geometry import Point
from touchline.simulator.conditions import Disc
from touchline.simulator.picture.sprites import Colour, Sprite

FACE_PX = 96
METALS: tuple[Colour, ...] = ((175, 175, 172), (75, 115, 175), (90, 165, 195))
PLASTICS: tuple[Colour, ...] = (
    (45, 45, 205),
    (185, 95, 35),
    (40, 200, 240),
    (70, 150, 45),
    (38, 36, 36),
    (30, 125, 240),
    (150, 60, 125),
    (45, 75, 115),
)


def disc(style: Disc, diameter_mm: float, draw: Random) -> Sprite:
    """Within a seventh of the size that the board asks for."""
    colour = draw.choice(METALS if style == "coin" else PLASTICS)
    face = plain_face(colour)
    if style == "coin":
        paint_disc(face, (0, 0), 0.44, _shade(colour, 0.75), thickness=3)
        cv2.putText(face, "10", (20, 62), cv2.FONT_HERSHEY_DUPLEX, 1.4, _shade(colour, 0.7), 3, cv2.LINE_AA)
    elif style == "button":
        paint_disc(face, (0, 0), 0.36, _shade(colour, 0.7), thickness=4)
        for at in ((-0.1, -0.1), (0.1, -0.1), (-0.1, 0.1), (0.1, 0.1)):
            paint_disc(face, at, 0.05, _shade(colour, 0.3))
    diameter_mm *= draw.uniform(6 / 7, 8 / 7)
    return Sprite(face, (diameter_mm, diameter_mm), draw.uniform(1.5, 4), round=True)


def polished_coin(diameter_mm: float, draw: Random) -> Sprite:
    """Of one metal, of two, or with a hole. Its relief catches the light in streaks."""
    kind = draw.choice(("plain", "two metals", "holed"))
    ring, core = draw.sample(METALS, 2)
    face = plain_face(ring)
    if kind == "two metals":
        paint_disc(face, (0, 0), 0.34, core)
    paint_disc(face, (0, 0), 0.45, _shade(ring, 0.7), thickness=2)
    y, x = np.mgrid[:FACE_PX, :FACE_PX] / FACE_PX - 0.5
    relief = np.random.default_rng(draw.getrandbits(32)).normal(1, 0.16, (14, 14))
    glint = cv2.resize(relief, (FACE_PX, FACE_PX)) * (1 + 0.2 * np.cos(2 * np.arctan2(y, x)))
    face = np.clip(face * glint[..., None], 0, 255).astype(np.uint8)
    if kind == "holed":
        face = cv2.cvtColor(face, cv2.COLOR_BGR2BGRA)
        face[np.hypot(x, y) < 0.11] = 0
    diameter_mm *= draw.uniform(6 / 7, 8 / 7)
    return Sprite(face, (diameter_mm, diameter_mm), draw.uniform(1.4, 2.4), round=True, polished=True)


def eraser(draw: Random) -> Sprite:
    face = plain_face(draw.choice(((240, 240, 240), (175, 160, 240))))
    face[:, FACE_PX // 3 :] = draw.choice(PLASTICS)
    return Sprite(face, (draw.uniform(35, 50), draw.uniform(16, 22)), 10, round=False)


def sweet(draw: Random) -> Sprite:
    colour = draw.choice(PLASTICS)
    face = plain_face(colour)
    paint_disc(face, (-0.15, -0.15), 0.1, _shade(colour, 1.5))
    return Sprite(face, (draw.uniform(14, 24), draw.uniform(12, 15)), 7, round=True)


STRAYS = {"eraser": eraser, "sweet": sweet}


def table_top(draw: Random) -> MatLike:
    """Wood, laminate or a cloth, with its grain. It tiles when mirrored."""
    colour = draw.choice(((85, 135, 185), (55, 80, 120), (205, 215, 220), (95, 105, 70), (140, 180, 210)))
    streaks = np.random.default_rng(draw.getrandbits(32)).normal(1, 0.05, (90, 6)).astype(np.float32)
    grain = cv2.resize(streaks, (512, 512), interpolation=cv2.INTER_CUBIC)
    return np.asarray(np.clip(grain[..., None] * colour, 0, 255).astype(np.uint8))


def plain_face(colour: Colour) -> MatLike:
    return np.full((FACE_PX, FACE_PX, 3), colour, np.uint8)


def _shade(colour: Colour, by: float) -> list[float]:
    return [min(level * by, 255) for level in colour]


def paint_disc(
    face: MatLike, at: Point, radius: float, colour: Colour | list[float], thickness: int = -1
) -> None:
    """Measured in face widths from the middle."""
    centre = round((at[0] + 0.5) * FACE_PX), round((at[1] + 0.5) * FACE_PX)
    cv2.circle(face, centre, round(radius * FACE_PX), colour, thickness, cv2.LINE_AA)
