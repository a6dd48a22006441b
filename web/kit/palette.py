"""The kit's inks."""

Colour = tuple[int, int, int]

WHITE = (255, 255, 255)
INK = (28, 34, 56)
GREY = (132, 140, 156)
RED = (222, 44, 50)
ORANGE = (240, 110, 20)
YELLOW = (255, 204, 20)
GREEN = (16, 140, 72)
TEAL = (0, 132, 148)
BLUE = (24, 100, 214)
PURPLE = (128, 56, 180)
PINK = (236, 64, 140)
SAND = (240, 224, 192)
# Light on ink, yet far enough from white and grey that a white button or a silver coin stands out.
GRASS = (200, 232, 178)
MOWN_GRASS = (210, 237, 190)
PITCH_LINE = (84, 164, 96)
SKINS = ((255, 214, 176), (150, 98, 64), (232, 174, 124))
HAIRS = ((120, 68, 32), INK, (60, 42, 36))

TEAM = {"home": BLUE, "away": YELLOW}


def mix(colour: Colour, other: Colour, share: float) -> Colour:
    """`share` of the first and the rest of the other."""
    red, green, blue = (round(a * share + b * (1 - share)) for a, b in zip(colour, other, strict=True))
    return red, green, blue


def tint(colour: Colour, share: float = 0.22) -> Colour:
    return mix(colour, WHITE, share)


def shade(colour: Colour, share: float = 0.55) -> Colour:
    return mix(colour, INK, share)


def legible_on(colour: Colour) -> Colour:
    return INK if colour[1] > 170 else WHITE
