"""Dice as the camera sees them."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from touchline.simulator.picture.props import paint_disc, plain_face
from touchline.simulator.picture.sprites import Colour, Sprite

BODY_AND_PIPS: tuple[tuple[Colour, Colour], ...] = (
    ((250, 250, 250), (25, 25, 25)),
    ((245, 245, 245), (35, 30, 30)),
    ((215, 238, 246), (25, 25, 25)),
    ((40, 40, 200), (245, 245, 245)),
)
PIP_PAIRS = ((-1, -1), (-1, 1), (-1, 0))
JAPANESE_ONE: Colour = (45, 40, 205)
"""A white die from Japan has a large red pip for its 1."""


def pip_die(draw: Random) -> list[Sprite]:
    """Its faces, from 1 to 6."""
    body, ink = draw.choice(BODY_AND_PIPS)
    side_mm = draw.uniform(14, 18)
    faces = [plain_face(body) for _ in range(6)]
    for pips, face in enumerate(faces, 1):
        places = [(sign * x, sign * y) for x, y in PIP_PAIRS[: pips // 2] for sign in (-0.26, 0.26)]
        for at in places + [(0, 0)] * (pips % 2):
            paint_disc(face, at, 0.095, ink)
    if body == BODY_AND_PIPS[1][0]:
        paint_disc(faces[0], (0, 0), 0.17, JAPANESE_ONE)
    return [Sprite(face, (side_mm, side_mm), side_mm, round=False) for face in faces]


def with_sides(faces: Sequence[Sprite]) -> list[Sprite]:
    """Each face as the top of a cube. The first lies opposite the last, and so on inwards."""
    cubes = []
    for top, face in enumerate(faces):
        around = [side for n, side in enumerate(faces) if n not in (top, len(faces) - 1 - top)] or faces
        cubes.append(replace(face, sides=tuple(around[n % len(around)] for n in (0, 1, 3, 2))))
    return cubes
